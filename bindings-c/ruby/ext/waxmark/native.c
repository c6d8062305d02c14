// The extension's entry point, and the functions that belong to no object.
#include "native.h"

static VALUE generate_secret(call *call) {
    waxmark_buffer secret;
    call->status = waxmark_generate_secret(&secret, call->result);
    check_status(call);
    return text_value(waxmark_text(secret.text));
}

static VALUE event_key(call *call) {
    waxmark_buffer key;
    Check_Type(call->arguments[0], T_STRING);
    call->status = waxmark_event_key(slice_of(call->arguments[0]), &key, call->result);
    check_status(call);
    return text_value(waxmark_text(key.text));
}

static VALUE parse_form(call *call) {
    call->status = waxmark_parse_form(slice_of(call->arguments[0]), &call->fields, call->result);
    check_status(call);
    return hash_of(waxmark_fields_items(call->fields), waxmark_fields_count(call->fields));
}

// Gives the output as a list of [name, value].
static VALUE receiver_call(call *call) {
    enum { OPERATION, VERIFIER, DELIVERY, VALUES };
    const VALUE *given = call->arguments;
    const waxmark_verifier *verifier = NIL_P(given[VERIFIER]) ? NULL : verifier_of(given[VERIFIER]);
    const waxmark_result *delivery = NIL_P(given[DELIVERY]) ? NULL : result_of(given[DELIVERY]);
    read_headers(call, given[VALUES], NULL, ALL_HEADERS);
    call->status = waxmark_receiver_call(slice_of(given[OPERATION]), verifier, delivery, call->headers,
                                         call->header_count, &call->fields, call->result);
    check_status(call);

    const waxmark_header *items = waxmark_fields_items(call->fields);
    VALUE pairs = rb_ary_new();
    for (size_t i = 0; i < waxmark_fields_count(call->fields); i++)
        rb_ary_push(pairs, rb_assoc_new(text_value(items[i].name), text_value(items[i].value)));
    return pairs;
}

static VALUE schemes(VALUE self) {
    VALUE names = rb_ary_new();
    for (size_t i = 0; waxmark_scheme_name(i).data; i++)
        rb_ary_push(names, text_value(waxmark_scheme_name(i)));
    return names;
}

METHOD(generate_secret, 0)
METHOD(event_key, 1)
METHOD(parse_form, 1)
METHOD(receiver_call, 4)

RUBY_FUNC_EXPORTED void Init_native(void) {
    VALUE waxmark = rb_define_module("Waxmark"), native = rb_define_module_under(waxmark, "Native");
    rb_define_const(waxmark, "VERSION", rb_obj_freeze(text_value(waxmark_text(waxmark_version()))));
    rb_define_singleton_method(waxmark, "generate_secret", generate_secret_method, -1);
    rb_define_singleton_method(waxmark, "event_key", event_key_method, -1);
    rb_define_singleton_method(waxmark, "schemes", schemes, 0);
    rb_define_singleton_method(native, "parse_form", parse_form_method, -1);
    rb_define_singleton_method(native, "receiver_call", receiver_call_method, -1);
    define_scheme_facts(define_verifier(native));
    define_signer(native);
    define_verified(waxmark);
    remember_clock();
}
