// What the native methods of waxmark.Native share. That class gives the order of each byte[][].
#ifndef CALL_H
#define CALL_H

#include "texts.h"

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_waxmark_Native_##name
#define POINTER(handle) ((void *)(intptr_t)(handle))
#define HANDLE(pointer) ((jlong)(intptr_t)(pointer))

// Throws the exception for a status that is not WAXMARK_OK, unless one is pending.
bool succeeded(JNIEnv *env, waxmark_status status, const waxmark_result *result);

// The caller frees these.
waxmark_secrets *secrets_of(JNIEnv *env, jobjectArray secrets);
waxmark_options *options_of(JNIEnv *env, jobjectArray options);
waxmark_context *context_of(JNIEnv *env, jobjectArray context);

// The collector may not move the array until it is released, so no JNI call may come between the two.
waxmark_slice body_hold(JNIEnv *env, jbyteArray body);
void body_release(JNIEnv *env, jbyteArray body, waxmark_slice held);

// One request, as the library takes it. No JNI call may come between opening and closing it.
typedef struct {
    jbyteArray array;
    waxmark_slice body;
    texts names_and_values;
    const waxmark_header *headers;
    size_t header_count;
    waxmark_context *context;
} request;

request request_open(JNIEnv *env, jbyteArray body, jobjectArray headers, jobjectArray context);
void request_close(JNIEnv *env, request opened);

#endif
