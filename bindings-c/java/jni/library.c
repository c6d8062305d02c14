#include "call.h"

NATIVE(jobjectArray, schemes)(JNIEnv *env, jclass self) {
    size_t count = 0;
    while (waxmark_scheme_name(count).data) count++;
    output out = output_new(env, count);
    for (size_t i = 0; i < count; i++) output_text(&out, waxmark_scheme_name(i));
    return out.array;
}

NATIVE(jobjectArray, generateSecret)(JNIEnv *env, jclass self) {
    waxmark_buffer secret = {{0}};
    waxmark_result *result = waxmark_result_new();
    succeeded(env, waxmark_generate_secret(&secret, result), result);
    waxmark_result_free(result);
    output out = output_new(env, 1);
    output_text(&out, waxmark_text(secret.text));
    return out.array;
}

NATIVE(void, checkCertificate)(JNIEnv *env, jclass self, jobjectArray pem) {
    texts copy = texts_copy(env, pem);
    waxmark_result *result = waxmark_result_new();
    succeeded(env, waxmark_check_certificate(texts_at(copy, 0), result), result);
    waxmark_result_free(result);
    texts_free(copy);
}

NATIVE(jobjectArray, receiverCall)
(JNIEnv *env, jclass self, jobjectArray operation, jlong verifier, jobjectArray values) {
    texts name = texts_copy(env, operation);
    texts copy = texts_copy(env, values);
    waxmark_result *result = waxmark_result_new();
    waxmark_fields *fields;
    waxmark_status status =
        waxmark_receiver_call(texts_at(name, 0), POINTER(verifier), NULL, (const waxmark_header *)copy.items,
                              copy.count / 2, &fields, result);
    succeeded(env, status, result);
    output out = output_new(env, 2 * waxmark_fields_count(fields));
    output_pairs(&out, waxmark_fields_items(fields), waxmark_fields_count(fields));
    waxmark_fields_free(fields);
    waxmark_result_free(result);
    texts_free(copy);
    texts_free(name);
    return out.array;
}
