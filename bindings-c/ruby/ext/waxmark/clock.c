// The library reads the system's clock itself, unless something such as travel_to has replaced Time.now.
#include "native.h"

// Ruby's own Time.now, or nil if that was replaced before the gem was loaded.
static VALUE own_now = Qnil;

static VALUE current_now(void) {
    return rb_obj_method(rb_cTime, ID2SYM(rb_intern("now")));
}

void remember_clock(void) {
    rb_global_variable(&own_now);
    VALUE now = current_now(), source = rb_funcall(now, rb_intern("source_location"), 0);
    // From Ruby 3.1, it is written in Ruby.
    bool is_own = NIL_P(source) || RTEST(rb_funcall(rb_ary_entry(source, 0), rb_intern("start_with?"), 1,
                                                    rb_str_new_cstr("<internal:")));
    if (is_own) own_now = now;
}

// Comparing the methods takes a third of the time of calling one.
VALUE replaced_clock(void) {
    if (RTEST(rb_equal(current_now(), own_now))) return Qnil;
    return rb_funcall(rb_funcall(rb_cTime, rb_intern("now"), 0), rb_intern("to_i"), 0);
}
