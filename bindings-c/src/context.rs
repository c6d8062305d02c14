//! `waxmark_context`.

use crate::{boundary::Failure, settings::Settings, slice::Slice};

/// What a call knows besides the body and the headers. A null context is a POST at this moment.
#[derive(Default)]
pub struct Context(Settings<Values>);

#[derive(Default)]
struct Values {
    now: Option<i64>,
    url: Option<String>,
    method: Option<String>,
    id: Option<String>,
}

/// Whole seconds are all that is needed, and `SystemTime` takes some 25 ns longer to give more.
fn at_this_second<'a>() -> waxmark::Context<'a> {
    // SAFETY: it accepts a null pointer.
    waxmark::Context::at(unsafe { libc::time(std::ptr::null_mut()) })
}

impl Context {
    /// Calls `work` with the core's context and the id to sign with.
    #[inline]
    pub fn lend<R>(
        context: Option<&Self>,
        work: impl FnOnce(waxmark::Context<'_>, Option<&str>) -> Result<R, Failure>,
    ) -> Result<R, Failure> {
        Settings::read(context.map(|context| &context.0), |values| {
            let at = values.now.map_or_else(at_this_second, waxmark::Context::at);
            work(at.url(values.url.as_deref()).method(values.method.as_deref()), values.id.as_deref())
        })
    }

    /// # Safety
    /// The contract, for `text`.
    unsafe fn set_text(
        context: Option<&Self>,
        field: fn(&mut Values) -> &mut Option<String>,
        text: Slice,
        argument: &'static str,
    ) {
        Settings::change(context.map(|context| &context.0), |values| {
            // SAFETY: passed on to the caller.
            *field(values) = unsafe { text.text(argument) }?.map(String::from);
            Ok(())
        });
    }
}

/// Makes the default context.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_context_new() -> Box<Context> {
    Box::default()
}

/// Sets the time in Unix seconds, in place of the system clock.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_context_set_now(context: Option<&Context>, now: i64) {
    Settings::change(context.map(|context| &context.0), |values| {
        values.now = Some(now);
        Ok(())
    });
}

/// Sets the public URL, as the sender has it, for a scheme that signs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn waxmark_context_set_url(context: Option<&Context>, url: Slice) {
    // SAFETY: the contract.
    unsafe { Context::set_text(context, |values| &mut values.url, url, "url") }
}

/// Sets the method, for a scheme that signs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn waxmark_context_set_method(context: Option<&Context>, method: Slice) {
    // SAFETY: the contract.
    unsafe { Context::set_text(context, |values| &mut values.method, method, "method") }
}

/// Sets the value that a signer gives the scheme's id header. Keep it the same on every retry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn waxmark_context_set_id(context: Option<&Context>, id: Slice) {
    // SAFETY: the contract.
    unsafe { Context::set_text(context, |values| &mut values.id, id, "id") }
}

/// Frees the context.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_context_free(context: Option<Box<Context>>) {
    drop(context);
}
