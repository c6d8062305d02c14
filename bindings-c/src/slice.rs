//! Borrowed bytes and headers. Their layout is part of the ABI, and never changes.

use std::ffi::c_char;

use crate::failure::Failure;

/// Bytes that need no terminator. A null pointer with size zero is empty, or absent where it may be.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Slice {
    data: *const c_char,
    size: usize,
}

/// One header. Its name may be in any case, or in CGI form. Repeat a name to give several values.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Header {
    pub(crate) name: Slice,
    pub(crate) value: Slice,
}

impl Slice {
    /// The caller must hand it to C, never read it after `text` is gone.
    pub(crate) fn of(text: Option<&str>) -> Self {
        Self::of_bytes(text.map(str::as_bytes))
    }

    pub(crate) fn of_bytes(bytes: Option<&[u8]>) -> Self {
        match bytes {
            None => Self { data: std::ptr::null(), size: 0 },
            // An empty Rust slice may point nowhere, which a garbage collector takes for corruption.
            Some([]) => Self { data: c"".as_ptr(), size: 0 },
            Some(bytes) => Self { data: bytes.as_ptr().cast(), size: bytes.len() },
        }
    }

    pub(crate) fn is_absent(self) -> bool {
        self.data.is_null() && self.size == 0
    }

    /// # Safety
    /// That of [`array`].
    #[inline]
    pub(crate) unsafe fn bytes<'a>(self, argument: &'static str) -> Result<&'a [u8], Failure> {
        // SAFETY: passed on to the caller.
        unsafe { array(self.data.cast(), self.size, argument) }
    }

    /// # Safety
    /// [`bytes`](Self::bytes) must have accepted this slice.
    #[inline]
    unsafe fn checked_bytes<'a>(self) -> &'a [u8] {
        // SAFETY: passed on to the caller.
        if self.size == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.data.cast(), self.size) } }
    }

    /// The text, or `None` for a null pointer.
    ///
    /// # Safety
    /// That of [`array`].
    pub(crate) unsafe fn text<'a>(self, argument: &'static str) -> Result<Option<&'a str>, Failure> {
        // SAFETY: passed on to the caller.
        let text = str::from_utf8(unsafe { self.bytes(argument) }?).or(Err(Failure::NotUtf8(argument)))?;
        Ok(if self.is_absent() { None } else { Some(text) })
    }
}

/// # Safety
/// Unless `items` is null, it must point to `count` items that stay unchanged for `'a`.
#[inline]
pub unsafe fn array<'a, T>(
    items: *const T,
    count: usize,
    argument: &'static str,
) -> Result<&'a [T], Failure> {
    match count {
        0 => Ok(&[]),
        _ if items.is_null() => Err(Failure::Null(argument)),
        // A negative length, such as a failed read's, has been cast to size_t.
        _ if count > isize::MAX as usize / size_of::<T>() => Err(Failure::TooLong(argument)),
        // SAFETY: the pointer is not null, the size is possible, and the caller promises the rest.
        _ => Ok(unsafe { std::slice::from_raw_parts(items, count) }),
    }
}

/// Checks every pointer, and gives each header's name and value.
///
/// # Safety
/// That of [`array`], for the headers and for their names and values.
#[inline]
pub unsafe fn pairs<'a>(
    headers: *const Header,
    count: usize,
) -> Result<impl Iterator<Item = (&'a [u8], &'a [u8])>, Failure> {
    // SAFETY: passed on to the caller.
    let headers: &'a [Header] = unsafe { array(headers, count, "headers") }?;
    for header in headers {
        // SAFETY: passed on to the caller.
        let _ = unsafe { (header.name.bytes("a header's name")?, header.value.bytes("a header's value")?) };
    }
    // SAFETY: each slice has just been checked.
    Ok(headers.iter().map(|header| unsafe { (header.name.checked_bytes(), header.value.checked_bytes()) }))
}
