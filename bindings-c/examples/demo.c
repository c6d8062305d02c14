// Two deliveries accepted and two refused.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <waxmark.h>

static const char BODY[] = "{\"event_id\": \"evt_1\", \"amount\": 100}";
static const char FORGED[] = "{\"event_id\": \"evt_1\", \"amount\": 900}";

static void must(waxmark_status status) {
    if (status != WAXMARK_OK) {
        fprintf(stderr, "%s\n", waxmark_status_name(status));
        exit(1);
    }
}

static waxmark_signature *sign(const char *secret, int age) {
    waxmark_secrets *secrets = waxmark_secrets_new();
    waxmark_secrets_add(secrets, waxmark_text(secret), waxmark_text(NULL), NULL);
    waxmark_context *context = waxmark_context_new();
    waxmark_context_set_now(context, time(NULL) - age);

    waxmark_signer *signer;
    waxmark_signature *signature;
    must(waxmark_signer_new(waxmark_text("timestamped"), secrets, NULL, &signer, NULL));
    must(waxmark_signer_sign(signer, waxmark_text(BODY), NULL, 0, context, &signature, NULL));

    waxmark_signer_free(signer);
    waxmark_context_free(context);
    waxmark_secrets_free(secrets);
    return signature;
}

static void show(const waxmark_verifier *verifier, const char *label, const char *body,
                 waxmark_signature *signature) {
    waxmark_result *result = waxmark_result_new();
    waxmark_status status =
        waxmark_verifier_verify(verifier, waxmark_text(body), waxmark_signature_headers(signature),
                                waxmark_signature_count(signature), NULL, result);
    if (status == WAXMARK_OK) {
        waxmark_slice event = waxmark_result_event_id(result), secret = waxmark_result_secret_id(result);
        printf("  %-8s accepted %.*s with secret %.*s\n", label, (int)event.size, event.data,
               (int)secret.size, secret.data);
    } else {
        printf("  %-8s refused, %s: %s\n", label, waxmark_status_name(status),
               waxmark_result_message(result));
    }
    waxmark_result_free(result);
    waxmark_signature_free(signature);
}

int main(void) {
    waxmark_buffer fresh, old;
    must(waxmark_generate_secret(&fresh, NULL));
    must(waxmark_generate_secret(&old, NULL));

    int64_t tomorrow = time(NULL) + 86400;
    waxmark_secrets *secrets = waxmark_secrets_new();
    waxmark_secrets_add(secrets, waxmark_text(fresh.text), waxmark_text("new"), NULL);
    waxmark_secrets_add(secrets, waxmark_text(old.text), waxmark_text("old"), &tomorrow);
    waxmark_verifier *verifier;
    must(waxmark_verifier_new(waxmark_text("timestamped"), secrets, NULL, &verifier, NULL));
    waxmark_secrets_free(secrets);

    puts("C");
    show(verifier, "genuine", BODY, sign(fresh.text, 0));
    show(verifier, "rotation", BODY, sign(old.text, 0));
    show(verifier, "forged", FORGED, sign(fresh.text, 0));
    show(verifier, "stale", BODY, sign(fresh.text, 3600));
    waxmark_verifier_free(verifier);
    return 0;
}
