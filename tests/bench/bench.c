// Times the C library beside a careful OpenSSL routine. Reads headers.json and prints JSON lines.
#include <cJSON.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/resource.h>
#include <time.h>
#include <waxmark.h>

#define SECRET "whsec_0123456789abcdefghijklmnopqrstuv"
enum { ROUNDS = 200, MAX_HEADERS = 32, LARGEST = 32 << 20 };

typedef struct {
    const char *name;
    bool (*accepts)(void);
} contender;

static waxmark_header headers[MAX_HEADERS];
static size_t header_count;
static char signature[4096];
static waxmark_slice body;
static waxmark_verifier *verifier;
static waxmark_result *result;
static EVP_MAC_CTX *hmac;

static void hex_tag(const char *timestamp, size_t timestamp_size, char hex[64]) {
    unsigned char tag[32];
    EVP_MAC_init(hmac, (const unsigned char *)SECRET, strlen(SECRET), NULL);
    EVP_MAC_update(hmac, (const unsigned char *)timestamp, timestamp_size);
    EVP_MAC_update(hmac, (const unsigned char *)".", 1);
    EVP_MAC_update(hmac, (const unsigned char *)body.data, body.size);
    EVP_MAC_final(hmac, tag, NULL, sizeof tag);
    for (size_t i = 0; i < 64; i++) hex[i] = "0123456789abcdef"[i % 2 ? tag[i / 2] & 15 : tag[i / 2] >> 4];
}

static bool by_hand(void) {
    const char *value = NULL;
    for (size_t i = 0; i < header_count && !value; i++) {
        if (strcasecmp(headers[i].name.data, "Stripe-Signature") == 0) value = headers[i].value.data;
    }
    if (!value || strncmp(value, "t=", 2) != 0) return false;
    char expected[64];
    hex_tag(value + 2, strcspn(value + 2, ","), expected);
    bool matched = false;
    for (const char *entry = value; (entry = strstr(entry, ",v1=")); entry += 4) {
        matched |= strcspn(entry + 4, ",") == 64 && CRYPTO_memcmp(entry + 4, expected, 64) == 0;
    }
    return matched && llabs(time(NULL) - atoll(value + 2)) <= 300;
}

static waxmark_verifier *build(void) {
    waxmark_secrets *secrets = waxmark_secrets_new();
    waxmark_secrets_add(secrets, waxmark_text(SECRET), waxmark_text(NULL), NULL);
    waxmark_verifier *built;
    if (waxmark_verifier_new(waxmark_text("stripe"), secrets, NULL, &built, NULL)) exit(1);
    waxmark_secrets_free(secrets);
    return built;
}

static bool verify(void) {
    return waxmark_verifier_verify(verifier, body, headers, header_count, NULL, result) == WAXMARK_OK;
}

static bool build_and_verify(void) {
    waxmark_verifier *built = build();
    waxmark_status status = waxmark_verifier_verify(built, body, headers, header_count, NULL, result);
    waxmark_verifier_free(built);
    return status == WAXMARK_OK;
}

// With no forgeries, the delivery is genuine.
static void deliver(size_t size, int forgeries) {
    char timestamp[32], tag[64];
    body.size = size;
    hex_tag(timestamp, (size_t)sprintf(timestamp, "%lld", (long long)time(NULL)), tag);
    int length = sprintf(signature, "t=%s", timestamp);
    if (forgeries == 0) sprintf(signature + length, ",v1=%.64s", tag);
    for (int i = 0; i < forgeries; i++) length += sprintf(signature + length, ",v1=%064x", (unsigned)i);
    headers[header_count - 1] = (waxmark_header){waxmark_text("Stripe-Signature"), waxmark_text(signature)};
}

static void print(const char *name, const char *who, double value, const char *unit) {
    printf("{\"runtime\":\"c\",\"case\":\"%s\",\"size\":%zu,\"contender\":\"%s\",", name, body.size, who);
    printf("\"value\":%.3f,\"unit\":\"%s\"}\n", value, unit);
}

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void race(const char *name, size_t size, int forgeries, bool (*waxmark)(void)) {
    contender contenders[] = {{"waxmark", waxmark}, {"by-hand", by_hand}};
    size_t count = size == LARGEST ? 1 : 2, calls = 1 + (1 << 19) / size;
    double best[] = {1e18, 1e18};
    deliver(size, forgeries);
    for (int round = 0; round < (size == LARGEST ? 10 : ROUNDS); round++) {
        for (size_t who = 0; who < count; who++) {
            double start = microseconds();
            for (size_t call = 0; call < calls; call++) {
                if (contenders[who].accepts() != (forgeries == 0)) exit(1);
            }
            double each = (microseconds() - start) / (double)calls;
            if (each < best[who]) best[who] = each;
        }
    }
    for (size_t who = 0; who < count; who++) print(name, contenders[who].name, best[who], "us");
}

static double peak_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss;
}

int main(void) {
    static char json[8192], bytes[LARGEST];
    cJSON *pairs = cJSON_ParseWithLength(json, fread(json, 1, sizeof json, stdin)), *pair;
    if (!pairs || cJSON_GetArraySize(pairs) >= MAX_HEADERS) return 1;
    cJSON_ArrayForEach(pair, pairs) {
        headers[header_count].name = waxmark_text(pair->child->valuestring);
        headers[header_count++].value = waxmark_text(pair->child->next->valuestring);
    }
    header_count++;
    body.data = memset(bytes, 'x', LARGEST);
    verifier = build();
    result = waxmark_result_new();
    hmac = EVP_MAC_CTX_new(EVP_MAC_fetch(NULL, "HMAC", NULL));
    OSSL_PARAM digest[] = {OSSL_PARAM_utf8_string("digest", "SHA256", 6), OSSL_PARAM_END};
    EVP_MAC_CTX_set_params(hmac, digest);

    deliver(LARGEST, 0);
    double before = peak_kib();
    if (!verify()) return 1;
    print("memory-growth", "waxmark", peak_kib() - before, "KiB");

    race("verify", 1024, 0, verify);
    race("verify", 20480, 0, verify);
    race("verify", 1 << 20, 0, verify);
    race("verify", LARGEST, 0, verify);
    race("build-and-verify", 1024, 0, build_and_verify);
    race("forgery-1", 1024, 1, verify);
    race("forgery-32", 1024, 32, verify);
    return 0;
}
