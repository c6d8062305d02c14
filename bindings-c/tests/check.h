// What the C tests share.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <waxmark.h>

#define CHECK(condition)                                                    \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

// Signed with Python's hmac, under the secret "new" at NOW.
#define NOW 1700000000
#define BODY "{\"event_id\": \"evt_1\"}"
#define SIGNATURE "t=1700000000,v1=f4c71142330511be73235c4a47ae77f0c7c79e05e7393be79695bba20fad0d94"

static inline bool same(waxmark_slice left, waxmark_slice right) {
    if (!left.data || !right.data) return left.data == right.data;
    return left.size == right.size && memcmp(left.data, right.data, left.size) == 0;
}

static inline bool is(waxmark_slice slice, const char *text) {
    return same(slice, waxmark_text(text));
}

// One secret, or two, each with its value as its id.
static inline waxmark_secrets *secrets_of(const char *first, const char *second) {
    waxmark_secrets *secrets = waxmark_secrets_new();
    waxmark_secrets_add(secrets, waxmark_text(first), waxmark_text(first), NULL);
    if (second) waxmark_secrets_add(secrets, waxmark_text(second), waxmark_text(second), NULL);
    return secrets;
}

static inline waxmark_verifier *verifier_of(const char *scheme, const char *secret,
                                            const waxmark_options *options) {
    waxmark_secrets *secrets = secrets_of(secret, NULL);
    waxmark_verifier *verifier;
    CHECK(waxmark_verifier_new(waxmark_text(scheme), secrets, options, &verifier, NULL) == WAXMARK_OK);
    waxmark_secrets_free(secrets);
    return verifier;
}

static inline waxmark_context *context_at(int64_t now) {
    waxmark_context *context = waxmark_context_new();
    waxmark_context_set_now(context, now);
    return context;
}

// Verifies `body` with SIGNATURE.
static inline waxmark_status deliver(const waxmark_verifier *verifier, const char *body,
                                     const waxmark_context *context, waxmark_result *result) {
    waxmark_header header = {waxmark_text("X-Webhook-Signature"), waxmark_text(SIGNATURE)};
    return waxmark_verifier_verify(verifier, waxmark_text(body), &header, 1, context, result);
}

#endif
