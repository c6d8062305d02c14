#include "call.h"

NATIVE(jlong, newVerifier)
(JNIEnv *env, jclass self, jobjectArray scheme, jobjectArray secrets, jobjectArray options) {
    texts name = texts_copy(env, scheme);
    waxmark_secrets *list = secrets_of(env, secrets);
    waxmark_options *settings = options_of(env, options);
    waxmark_result *result = waxmark_result_new();
    waxmark_verifier *verifier;
    waxmark_status status = waxmark_verifier_new(texts_at(name, 0), list, settings, &verifier, result);
    if (!succeeded(env, status, result)) waxmark_verifier_free(verifier);
    waxmark_result_free(result);
    waxmark_options_free(settings);
    waxmark_secrets_free(list);
    texts_free(name);
    return HANDLE(verifier);
}

NATIVE(jobjectArray, describeVerifier)(JNIEnv *env, jclass self, jlong handle) {
    const waxmark_verifier *verifier = POINTER(handle);
    output out = output_new(env, 5);
    output_text(&out, waxmark_verifier_scheme(verifier));
    output_number(&out, true, (int64_t)waxmark_verifier_header_lengths(verifier));
    output_number(&out, true, (int64_t)waxmark_verifier_max_body_size(verifier));
    output_number(&out, true, waxmark_verifier_has_handshake(verifier));
    output_number(&out, true, waxmark_verifier_needs_certificate(verifier));
    return out.array;
}

NATIVE(jobjectArray, diagnose)
(JNIEnv *env, jclass self, jlong handle, jbyteArray body, jobjectArray headers, jobjectArray context) {
    waxmark_result *result = waxmark_result_new();
    waxmark_findings *findings;
    request sent = request_open(env, body, headers, context);
    waxmark_status status = waxmark_verifier_diagnose(POINTER(handle), sent.body, sent.headers,
                                                      sent.header_count, sent.context, &findings, result);
    request_close(env, sent);
    succeeded(env, status, result);
    waxmark_result_free(result);

    size_t count = waxmark_findings_count(findings);
    output out = output_new(env, 3 * count);
    for (size_t i = 0; i < count; i++) {
        output_text(&out, waxmark_text(waxmark_findings_code(findings, i)));
        output_text(&out, waxmark_text(waxmark_findings_message(findings, i)));
        output_number(&out, true, waxmark_findings_proven(findings, i));
    }
    waxmark_findings_free(findings);
    return out.array;
}

NATIVE(jobjectArray, certificateUrl)
(JNIEnv *env, jclass self, jlong handle, jbyteArray body, jobjectArray headers) {
    waxmark_result *result = waxmark_result_new();
    request sent = request_open(env, body, headers, NULL);
    waxmark_status status = waxmark_verifier_certificate_url_from(POINTER(handle), sent.body, sent.headers,
                                                                  sent.header_count, result);
    request_close(env, sent);
    succeeded(env, status, result);
    output out = output_new(env, 1);
    output_text(&out, waxmark_result_certificate_url(result));
    waxmark_result_free(result);
    return out.array;
}

NATIVE(void, precheck)(JNIEnv *env, jclass self, jlong handle, jobjectArray headers, jlong size) {
    texts copy = texts_copy(env, headers);
    waxmark_result *result = waxmark_result_new();
    const waxmark_header *pairs = (const waxmark_header *)copy.items;
    succeeded(env, waxmark_verifier_precheck(POINTER(handle), pairs, copy.count / 2, (size_t)size, result),
              result);
    waxmark_result_free(result);
    texts_free(copy);
}

NATIVE(void, replaceVerifierSecrets)(JNIEnv *env, jclass self, jlong handle, jobjectArray secrets) {
    waxmark_secrets *list = secrets_of(env, secrets);
    waxmark_result *result = waxmark_result_new();
    succeeded(env, waxmark_verifier_replace_secrets(POINTER(handle), list, result), result);
    waxmark_result_free(result);
    waxmark_secrets_free(list);
}

NATIVE(void, freeVerifier)(JNIEnv *env, jclass self, jlong handle) {
    waxmark_verifier_free(POINTER(handle));
}
