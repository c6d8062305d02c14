#include "call.h"

bool succeeded(JNIEnv *env, waxmark_status status, const waxmark_result *result) {
    if ((*env)->ExceptionCheck(env)) return false;
    if (status == WAXMARK_OK) return true;

    int64_t skew = 0;
    bool has_skew = waxmark_result_skew(result, &skew);
    output details = output_new(env, 4);
    output_text(&details, waxmark_text(waxmark_status_name(status)));
    output_text(&details, waxmark_text(waxmark_result_message(result)));
    output_text(&details, waxmark_result_secret_id(result));
    output_number(&details, has_skew, skew);

    jclass native = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, "waxmark/Native");
    jmethodID fail = native ? (*env)->GetStaticMethodID(env, native, "fail", "([[B)V") : NULL;
    if (fail) (*env)->CallStaticVoidMethod(env, native, fail, details.array);
    return false;
}

waxmark_secrets *secrets_of(JNIEnv *env, jobjectArray secrets) {
    texts copy = texts_copy(env, secrets);
    waxmark_secrets *list = waxmark_secrets_new();
    for (size_t i = 0; i < copy.count; i += 3) {
        int64_t expires_at;
        bool expires = texts_number_at(copy, i + 2, &expires_at);
        waxmark_secrets_add(list, texts_at(copy, i), texts_at(copy, i + 1), expires ? &expires_at : NULL);
    }
    texts_free(copy);
    return list;
}

waxmark_options *options_of(JNIEnv *env, jobjectArray options) {
    texts copy = texts_copy(env, options);
    waxmark_options *settings = waxmark_options_new();
    int64_t number;
    if (texts_number_at(copy, 0, &number)) waxmark_options_set_tolerance(settings, number);
    if (texts_number_at(copy, 1, &number)) waxmark_options_set_max_body_size(settings, number);
    waxmark_options_set_header(settings, texts_at(copy, 2));
    waxmark_options_set_verify_token(settings, texts_at(copy, 3));
    for (size_t i = 4; i < copy.count; i += 2) {
        waxmark_options_add_expected(settings, texts_at(copy, i), texts_at(copy, i + 1));
    }
    texts_free(copy);
    return settings;
}

waxmark_context *context_of(JNIEnv *env, jobjectArray context) {
    if (!context) return NULL;
    texts copy = texts_copy(env, context);
    waxmark_context *made = waxmark_context_new();
    int64_t now;
    if (texts_number_at(copy, 0, &now)) waxmark_context_set_now(made, now);
    waxmark_context_set_url(made, texts_at(copy, 1));
    waxmark_context_set_method(made, texts_at(copy, 2));
    waxmark_context_set_query(made, texts_at(copy, 3));
    waxmark_context_set_certificate(made, texts_at(copy, 4));
    waxmark_context_set_id(made, texts_at(copy, 5));
    waxmark_context_set_event_type(made, texts_at(copy, 6));
    texts_free(copy);
    return made;
}

waxmark_slice body_hold(JNIEnv *env, jbyteArray body) {
    if ((*env)->ExceptionCheck(env)) return waxmark_text(NULL);
    size_t size = (size_t)(*env)->GetArrayLength(env, body);
    // If this fails, the library refuses a null pointer that has a size.
    return waxmark_bytes((*env)->GetPrimitiveArrayCritical(env, body, NULL), size);
}

void body_release(JNIEnv *env, jbyteArray body, waxmark_slice held) {
    if (held.data) (*env)->ReleasePrimitiveArrayCritical(env, body, (void *)held.data, JNI_ABORT);
}

request request_open(JNIEnv *env, jbyteArray body, jobjectArray headers, jobjectArray context) {
    _Static_assert(sizeof(waxmark_header) == 2 * sizeof(waxmark_slice), "a header is two slices");
    request opened = {.array = body};
    opened.names_and_values = texts_copy(env, headers);
    opened.headers = (const waxmark_header *)opened.names_and_values.items;
    opened.header_count = opened.names_and_values.count / 2;
    opened.context = context_of(env, context);
    opened.body = body_hold(env, body);
    return opened;
}

void request_close(JNIEnv *env, request opened) {
    body_release(env, opened.array, opened.body);
    waxmark_context_free(opened.context);
    texts_free(opened.names_and_values);
}
