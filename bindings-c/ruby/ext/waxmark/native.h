// Waxmark::Native: the private bridge under lib/. That has already turned times and numbers into
// Integers, and secrets into [value, id, expires_at].
#ifndef WAXMARK_NATIVE_H
#define WAXMARK_NATIVE_H

#include <ruby.h>
#include <waxmark.h>

// One call into the library. Ruby raises by jumping, so run_call owns and frees every handle here.
typedef struct call {
    VALUE self;
    const VALUE *arguments;
    waxmark_status status;
    waxmark_result *result;
    waxmark_secrets *secrets;
    waxmark_options *options;
    waxmark_context *context;
    waxmark_findings *findings;
    waxmark_signature *signature;
    waxmark_reply *reply;
    waxmark_fields *fields;

    // What verify, diagnose and sign read. Another thread cannot change or move any of it.
    const void *handle;
    VALUE frozen_body;
    VALUE body_bytes;
    waxmark_slice body;
    waxmark_header *headers;
    size_t header_count;
} call;

// call.c
VALUE run_call(VALUE self, const VALUE *arguments, VALUE (*work)(call *));
// Raises unless the status is a verdict.
void check_status(const call *call);
// lib/ raises it after telling the observer: to rescue and raise again costs several verifications.
VALUE make_rejection(const call *call);
void read_secrets(call *call, VALUE secrets);
// Takes nil, or an Array in the order of Arguments.context.
void read_context(call *call, VALUE context);
void read_body(call *call, VALUE body);
void hash_body(call *call, void *(*work)(void *call));

// Defines work_method, which Ruby can call with `count` arguments.
#define METHOD(work, count)                                               \
    static VALUE work##_method(int given, VALUE *arguments, VALUE self) { \
        rb_check_arity(given, count, count);                              \
        return run_call(self, arguments, work);                           \
    }

// clock.c
void remember_clock(void);
// The time in seconds, or nil for the system's.
VALUE replaced_clock(void);

// headers.c. With no verifier, every header counts as the scheme's.
typedef enum { SCHEME_HEADERS, ALL_HEADERS } header_choice;
void read_headers(call *call, VALUE headers, const waxmark_verifier *verifier, header_choice choice);
VALUE hash_of(const waxmark_header *pairs, size_t count);

// verified.c
VALUE make_verified(call *call, VALUE headers);
const waxmark_result *result_of(VALUE verified);

// verifier.c
const waxmark_verifier *verifier_of(VALUE object);

VALUE define_verifier(VALUE native);
void define_scheme_facts(VALUE verifier_class);
void define_signer(VALUE native);
void define_verified(VALUE waxmark);

// Use it before Ruby next allocates, since that may move the string. Nil is absent.
static inline waxmark_slice slice_of(VALUE text) {
    if (NIL_P(text)) return waxmark_text(NULL);
    Check_Type(text, T_STRING);
    return waxmark_bytes(RSTRING_PTR(text), (size_t)RSTRING_LEN(text));
}

static inline VALUE text_value(waxmark_slice text) {
    return text.data ? rb_utf8_str_new(text.data, (long)text.size) : Qnil;
}

static inline VALUE truth(bool is_true) {
    return is_true ? Qtrue : Qfalse;
}

static inline VALUE symbol_value(const char *name) {
    return ID2SYM(rb_intern(name));
}

static inline VALUE number_value(bool (*get)(const waxmark_result *, int64_t *),
                                 const waxmark_result *result) {
    int64_t number;
    return get(result, &number) ? LL2NUM(number) : Qnil;
}

#endif
