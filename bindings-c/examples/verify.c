// Verifies one delivery. It compiles as C and as C++.
// Usage: WAXMARK_SECRET=... verify SCHEME BODY [HEADER VALUE]...
#include <stdio.h>
#include <stdlib.h>
#include <waxmark.h>

enum { MAX_HEADERS = 32 };

int main(int argc, char **argv) {
    if (argc < 3 || argc % 2 == 0 || argc > 3 + 2 * MAX_HEADERS) {
        fputs("usage: verify SCHEME BODY [HEADER VALUE]...\n", stderr);
        return 2;
    }
    waxmark_header headers[MAX_HEADERS];
    size_t count = 0;
    for (int i = 3; i < argc; i += 2, count++) {
        headers[count].name = waxmark_text(argv[i]);
        headers[count].value = waxmark_text(argv[i + 1]);
    }

    waxmark_secrets *secrets = waxmark_secrets_new();
    waxmark_secrets_add(secrets, waxmark_text(getenv("WAXMARK_SECRET")), waxmark_text("current"), NULL);
    waxmark_result *result = waxmark_result_new();
    waxmark_verifier *verifier;
    waxmark_status status = waxmark_verifier_new(waxmark_text(argv[1]), secrets, NULL, &verifier, result);
    waxmark_secrets_free(secrets);

    if (status == WAXMARK_OK) {
        status = waxmark_verifier_verify(verifier, waxmark_text(argv[2]), headers, count, NULL, result);
    }
    if (status == WAXMARK_OK) {
        printf("accepted: event key %s\n", waxmark_result_event_key(result));
    } else {
        printf("%s: %s\n", waxmark_status_name(status), waxmark_result_message(result));
    }

    waxmark_result_free(result);
    waxmark_verifier_free(verifier);
    return status == WAXMARK_OK ? 0 : 1;
}
