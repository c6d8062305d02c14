// The parts of a call into the library, and its errors.
#include "native.h"

#include <ruby/thread.h>

// Hashing this much takes some 40 microseconds, which is worth handing the interpreter's lock over for.
enum { LARGE_BODY = 64 * 1024 };

typedef struct {
    call call;
    VALUE (*work)(call *);
} job;

static VALUE start(VALUE pointer) {
    job *self = (job *)pointer;
    return self->work(&self->call);
}

static VALUE finish(VALUE pointer) {
    call *call = &((job *)pointer)->call;
    waxmark_result_free(call->result);
    waxmark_secrets_free(call->secrets);
    waxmark_options_free(call->options);
    waxmark_context_free(call->context);
    waxmark_findings_free(call->findings);
    waxmark_signature_free(call->signature);
    waxmark_reply_free(call->reply);
    waxmark_fields_free(call->fields);
    ruby_xfree(call->headers);
    return Qnil;
}

VALUE run_call(VALUE self, const VALUE *arguments, VALUE (*work)(call *)) {
    job job = {{.self = self, .arguments = arguments, .result = waxmark_result_new()}, work};
    // Work that never reaches the library must not pass for an accepted delivery.
    job.call.status = WAXMARK_INTERNAL_ERROR;
    return rb_ensure(start, (VALUE)&job, finish, (VALUE)&job);
}

static VALUE message_of(const call *call) {
    return text_value(waxmark_text(waxmark_result_message(call->result)));
}

void check_status(const call *call) {
    if (call->status < WAXMARK_CONFIG_ERROR || call->status == WAXMARK_HANDSHAKE) return;
    VALUE class =
        call->status == WAXMARK_CONFIG_ERROR ? rb_path2class("Waxmark::ConfigError") : rb_eRuntimeError;
    rb_exc_raise(rb_exc_new_str(class, message_of(call)));
}

VALUE make_rejection(const call *call) {
    VALUE details[] = {
        message_of(call),
        symbol_value(waxmark_status_name(call->status)),
        number_value(waxmark_result_skew, call->result),
        text_value(waxmark_result_secret_id(call->result)),
    };
    return rb_class_new_instance(4, details, rb_path2class("Waxmark::VerificationError"));
}

void read_secrets(call *call, VALUE secrets) {
    Check_Type(secrets, T_ARRAY);
    call->secrets = waxmark_secrets_new();
    for (long i = 0; i < RARRAY_LEN(secrets); i++) {
        VALUE secret = rb_ary_entry(secrets, i);
        Check_Type(secret, T_ARRAY);
        VALUE expiry = rb_ary_entry(secret, 2);
        int64_t expires_at = NIL_P(expiry) ? 0 : NUM2LL(expiry);
        waxmark_secrets_add(call->secrets, slice_of(rb_ary_entry(secret, 0)),
                            slice_of(rb_ary_entry(secret, 1)), NIL_P(expiry) ? NULL : &expires_at);
    }
}

void read_context(call *call, VALUE context) {
    enum { NOW, URL, HTTP_METHOD, QUERY, CERTIFICATE, EVENT_ID, EVENT_TYPE };
    if (!NIL_P(context)) Check_Type(context, T_ARRAY);
    VALUE now = NIL_P(context) ? Qnil : rb_ary_entry(context, NOW);
    if (NIL_P(now)) now = replaced_clock();
    if (NIL_P(now) && NIL_P(context)) return;

    call->context = waxmark_context_new();
    if (!NIL_P(now)) waxmark_context_set_now(call->context, NUM2LL(now));
    if (NIL_P(context)) return;
    waxmark_context_set_url(call->context, slice_of(rb_ary_entry(context, URL)));
    waxmark_context_set_method(call->context, slice_of(rb_ary_entry(context, HTTP_METHOD)));
    waxmark_context_set_query(call->context, slice_of(rb_ary_entry(context, QUERY)));
    waxmark_context_set_certificate(call->context, slice_of(rb_ary_entry(context, CERTIFICATE)));
    waxmark_context_set_id(call->context, slice_of(rb_ary_entry(context, EVENT_ID)));
    waxmark_context_set_event_type(call->context, slice_of(rb_ary_entry(context, EVENT_TYPE)));
}

void read_body(call *call, VALUE body) {
    if (!RB_TYPE_P(body, T_STRING)) {
        rb_raise(rb_eTypeError,
                 "the body must be the raw String as received, not %s: pass request.raw_post or "
                 "request.body.read, never what a parser made of it",
                 rb_obj_classname(body));
    }
    // This shares the bytes, until the caller changes its string. The stack keeps it from moving.
    call->frozen_body = rb_str_new_frozen(body);
    // Interning a frozen string can replace its memory, so the bytes that are hashed without the
    // interpreter's lock belong to a string that no other thread can reach.
    bool is_large = RSTRING_LEN(body) >= LARGE_BODY;
    call->body_bytes = is_large ? rb_str_dup(call->frozen_body) : call->frozen_body;
}

void hash_body(call *call, void *(*work)(void *call)) {
    call->body = slice_of(call->body_bytes);
    if (call->body.size < LARGE_BODY) {
        work(call);
    } else {
        rb_thread_call_without_gvl(work, call, NULL, NULL);
    }
    check_status(call);
}
