// The calls whose headers come packed in one array, since each call to JNI costs a fiftieth of a
// verification.
#include "call.h"

typedef struct {
    waxmark_slice body, headers;
} held;

// No JNI call may come between this and let_go. After a failure, the library refuses a null pointer that has
// a size.
static held hold(JNIEnv *env, jbyteArray body, jbyteArray headers) {
    size_t body_size = (size_t)(*env)->GetArrayLength(env, body);
    size_t headers_size = (size_t)(*env)->GetArrayLength(env, headers);
    held arrays = {waxmark_bytes((*env)->GetPrimitiveArrayCritical(env, body, NULL), body_size), {NULL, 1}};
    if (!arrays.body.data) return arrays;
    arrays.headers = waxmark_bytes((*env)->GetPrimitiveArrayCritical(env, headers, NULL), headers_size);
    return arrays;
}

static void let_go(JNIEnv *env, jbyteArray body, jbyteArray headers, held arrays) {
    body_release(env, headers, arrays.headers);
    body_release(env, body, arrays.body);
}

static jbyteArray describe(JNIEnv *env, waxmark_verdict verdict) {
    int64_t numbers[] = {verdict.has_timestamp, verdict.timestamp_signed, verdict.timestamp, verdict.skew};
    jsize start = sizeof numbers, id_size = (jsize)verdict.secret_id.size;
    jbyteArray bytes = (*env)->NewByteArray(env, start + id_size);
    char *space = bytes ? (*env)->GetPrimitiveArrayCritical(env, bytes, NULL) : NULL;
    if (!space) return NULL;
    memcpy(space, numbers, sizeof numbers);
    memcpy(space + start, verdict.secret_id.data, verdict.secret_id.size);
    (*env)->ReleasePrimitiveArrayCritical(env, bytes, space, 0);
    return bytes;
}

NATIVE(jbyteArray, verify)
(JNIEnv *env, jclass self, jlong handle, jbyteArray body, jbyteArray headers, jobjectArray request,
 jboolean may_be_handshake) {
    waxmark_context *context = context_of(env, request);
    if (context && (*env)->ExceptionCheck(env)) {
        waxmark_context_free(context);
        return NULL;
    }
    waxmark_result *result = waxmark_result_new();
    held sent = hold(env, body, headers);
    waxmark_verdict verdict =
        waxmark_packed_verify(POINTER(handle), sent.body.data, sent.body.size, sent.headers.data,
                              sent.headers.size, context, may_be_handshake, result);
    let_go(env, body, headers, sent);
    jbyteArray described = NULL;
    if (verdict.status == WAXMARK_OK) {
        described = describe(env, verdict);
    } else if (verdict.status != WAXMARK_HANDSHAKE) {
        succeeded(env, verdict.status, result);
    }
    waxmark_reply_free(verdict.reply);
    waxmark_result_free(result);
    waxmark_context_free(context);
    return described;
}

NATIVE(jobjectArray, events)
(JNIEnv *env, jclass self, jlong scheme, jbyteArray body, jbyteArray headers, jobjectArray request,
 jboolean split) {
    waxmark_context *context = context_of(env, request);
    waxmark_result *result = waxmark_result_new();
    waxmark_fields *fields = NULL;
    if (!(*env)->ExceptionCheck(env)) {
        held sent = hold(env, body, headers);
        waxmark_status status =
            waxmark_packed_events(POINTER(scheme), sent.body, sent.headers, context, split, &fields, result);
        let_go(env, body, headers, sent);
        succeeded(env, status, result);
    }
    output out = output_new(env, 2 * waxmark_fields_count(fields));
    output_pairs(&out, waxmark_fields_items(fields), waxmark_fields_count(fields));
    waxmark_fields_free(fields);
    waxmark_result_free(result);
    waxmark_context_free(context);
    return out.array;
}

NATIVE(jlong, newScheme)(JNIEnv *env, jclass self, jlong verifier) {
    return HANDLE(waxmark_packed_scheme_new(POINTER(verifier)));
}

NATIVE(void, freeScheme)(JNIEnv *env, jclass self, jlong scheme) {
    waxmark_packed_scheme_free(POINTER(scheme));
}
