// Runs the vectors that flatten_vectors.py prints. Each field has an allocation of its exact size, so
// that AddressSanitizer sees a read past its end.
#include <inttypes.h>

#include "check.h"

enum { MAX_FIELDS = 4096, MAX_HEADERS = 1024, MAX_EXPECTED = 32 };

typedef struct {
    waxmark_slice kind, name, scheme, body, status, expected[MAX_EXPECTED];
    waxmark_secrets *secrets;
    waxmark_options *options;
    waxmark_context *context;
    waxmark_header headers[MAX_HEADERS];
    size_t header_count, expected_count;
} vector;

static char *fields[MAX_FIELDS];
static size_t field_count;

static waxmark_slice read_field(void) {
    long size;
    CHECK(scanf("%ld:", &size) == 1 && field_count < MAX_FIELDS);
    if (size < 0) return waxmark_text(NULL);
    char *data = fields[field_count++] = malloc(size ? (size_t)size : 1);
    CHECK(data && fread(data, 1, (size_t)size, stdin) == (size_t)size);
    return waxmark_bytes(data, (size_t)size);
}

static bool read_number(int64_t *number) {
    waxmark_slice field = read_field();
    char digits[32];
    if (!field.data) return false;
    snprintf(digits, sizeof digits, "%.*s", (int)field.size, field.data);
    *number = strtoll(digits, NULL, 10);
    return true;
}

static size_t read_count(int64_t limit) {
    int64_t count;
    CHECK(read_number(&count) && count <= limit);
    return (size_t)count;
}

static void read_vector(vector *v) {
    int64_t number;
    v->kind = read_field();
    v->name = read_field();
    v->scheme = read_field();
    v->secrets = waxmark_secrets_new();
    for (size_t left = read_count(MAX_FIELDS); left > 0; left--) {
        waxmark_slice value = read_field(), id = read_field();
        waxmark_secrets_add(v->secrets, value, id, read_number(&number) ? &number : NULL);
    }
    v->options = waxmark_options_new();
    if (read_number(&number)) waxmark_options_set_tolerance(v->options, number);
    if (read_number(&number)) waxmark_options_set_max_body_size(v->options, number);
    waxmark_options_set_header(v->options, read_field());
    v->context = waxmark_context_new();
    if (read_number(&number)) waxmark_context_set_now(v->context, number);
    waxmark_context_set_url(v->context, read_field());
    waxmark_context_set_method(v->context, read_field());
    waxmark_context_set_id(v->context, read_field());
    v->body = read_field();
    v->header_count = read_count(MAX_HEADERS);
    for (size_t i = 0; i < v->header_count; i++) {
        v->headers[i].name = read_field();
        v->headers[i].value = read_field();
    }
    v->status = read_field();
    v->expected_count = read_count(MAX_EXPECTED);
    for (size_t i = 0; i < v->expected_count; i++) v->expected[i] = read_field();
}

static void free_vector(vector *v) {
    waxmark_secrets_free(v->secrets);
    waxmark_options_free(v->options);
    waxmark_context_free(v->context);
    while (field_count > 0) free(fields[--field_count]);
}

static bool is_number(waxmark_slice expected, bool (*get)(const waxmark_result *, int64_t *),
                      const waxmark_result *result) {
    int64_t number;
    char digits[32];
    if (!get(result, &number)) return !expected.data;
    snprintf(digits, sizeof digits, "%" PRId64, number);
    return is(expected, digits);
}

static bool contains(const char *text, waxmark_slice part) {
    for (; strlen(text) >= part.size; text++) {
        if (memcmp(text, part.data, part.size) == 0) return true;
    }
    return false;
}

static bool verifies(const vector *v, const waxmark_verifier *verifier, waxmark_result *result) {
    waxmark_status status =
        waxmark_verifier_verify(verifier, v->body, v->headers, v->header_count, v->context, result);
    if (is(v->kind, "published") || !is(v->status, waxmark_status_name(status))) return true;
    if (status != WAXMARK_OK) return is_number(v->expected[0], waxmark_result_skew, result);
    return same(v->expected[0], waxmark_result_secret_id(result)) &&
           is_number(v->expected[1], waxmark_result_timestamp, result) &&
           is(v->expected[2], waxmark_result_timestamp_signed(result) ? "1" : "0") &&
           same(v->expected[3], waxmark_result_event_id(result)) &&
           is(v->expected[4], waxmark_result_event_key(result));
}

static bool diagnoses(const vector *v, const waxmark_verifier *verifier, waxmark_result *result) {
    waxmark_findings *findings;
    bool right = waxmark_verifier_diagnose(verifier, v->body, v->headers, v->header_count, v->context,
                                           &findings, result) == WAXMARK_OK &&
                 waxmark_findings_count(findings) == v->expected_count;
    for (size_t i = 0; right && i < v->expected_count; i++) {
        char found[64];
        snprintf(found, sizeof found, "%s %d", waxmark_findings_code(findings, i),
                 waxmark_findings_proven(findings, i));
        right = is(v->expected[i], found);
    }
    waxmark_findings_free(findings);
    return right;
}

static bool signs(const vector *v, const waxmark_signer *signer, waxmark_result *result) {
    waxmark_signature *signature;
    if (waxmark_signer_sign(signer, v->body, v->headers, v->header_count, v->context, &signature, result)) {
        return false;
    }
    size_t count = waxmark_signature_count(signature), matches = 0;
    for (size_t i = 0; i < count; i++) {
        waxmark_header header = waxmark_signature_headers(signature)[i];
        char line[16384];
        snprintf(line, sizeof line, "%.*s: %.*s", (int)header.name.size, header.name.data,
                 (int)header.value.size, header.value.data);
        for (size_t j = 0; j < v->expected_count; j++) matches += is(v->expected[j], line);
    }
    waxmark_signature_free(signature);
    return matches == count && count == v->expected_count;
}

static bool passes(const vector *v, waxmark_result *result) {
    waxmark_verifier *verifier = NULL;
    waxmark_signer *signer = NULL;
    bool details;
    if (is(v->kind, "sign")) {
        details = waxmark_signer_new(v->scheme, v->secrets, v->options, &signer, result) == WAXMARK_OK &&
                  signs(v, signer, result);
    } else {
        details = waxmark_verifier_new(v->scheme, v->secrets, v->options, &verifier, result) == WAXMARK_OK &&
                  (is(v->kind, "diagnose") ? diagnoses : verifies)(v, verifier, result);
    }
    waxmark_signer_free(signer);
    waxmark_verifier_free(verifier);
    if (!is(v->status, waxmark_status_name(waxmark_result_status(result)))) return false;
    return is(v->status, "config_error") ? contains(waxmark_result_message(result), v->expected[0]) : details;
}

int main(void) {
    static vector v;
    waxmark_result *result = waxmark_result_new();
    size_t total = 0, verify_cases = 0, failures = 0;
    for (int next; (next = getchar()) != EOF; total++) {
        ungetc(next, stdin);
        read_vector(&v);
        verify_cases += is(v.kind, "verify");
        if (!passes(&v, result)) {
            failures++;
            printf("FAIL %.*s: got %s %s\n", (int)v.name.size, v.name.data,
                   waxmark_status_name(waxmark_result_status(result)), waxmark_result_message(result));
        }
        free_vector(&v);
    }
    waxmark_result_free(result);
    printf("C: %zu cases, %zu failed\n", total, failures);
    return failures > 0 || verify_cases == 0;
}
