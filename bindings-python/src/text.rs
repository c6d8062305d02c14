//! Borrows the bytes of a `str` or `bytes`.

use pyo3::{
    intern,
    prelude::*,
    pybacked::{PyBackedBytes, PyBackedStr},
    types::{PyBytes, PyMemoryView, PyString},
};

use crate::errors::wrong_type;

/// From this size on, hashing takes long enough to repay releasing the GIL.
const RELEASE_GIL_SIZE: usize = 32 * 1024;

/// Immutable bytes that Python owns. They can be read without the GIL.
pub(crate) enum Text {
    Str(PyBackedStr),
    Bytes(PyBackedBytes),
}

impl Text {
    /// `None` for any other type.
    #[inline]
    pub(crate) fn of(value: &Bound<'_, PyAny>) -> Option<Self> {
        if let Ok(bytes) = value.cast_exact::<PyBytes>() {
            return Some(Self::Bytes(bytes.clone().into()));
        }
        let Ok(text) = value.cast_exact::<PyString>().or_else(|_| value.cast()) else {
            return Some(Self::Bytes(value.cast::<PyBytes>().ok()?.clone().into()));
        };
        // Some servers put lone surrogates in a request's text, which must get a verdict like any other.
        let lossy = || Self::Bytes(PyBytes::new(value.py(), text.to_string_lossy().as_bytes()).into());
        Some(text.clone().try_into().map_or_else(|_| lossy(), Self::Str))
    }

    /// A body in any container. `check_size` can refuse a buffer before it is copied.
    #[inline]
    pub(crate) fn body(
        value: &Bound<'_, PyAny>,
        check_size: impl Fn(usize) -> PyResult<()>,
    ) -> PyResult<Self> {
        if let Some(text) = Self::of(value) {
            return Ok(text);
        }
        let py = value.py();
        let view = PyMemoryView::from(value).map_err(|_| {
            let fix = ": pass the raw bytes as they arrived, such as request.get_data() in Flask, \
                       request.body in Django or await request.body() in FastAPI";
            wrong_type(value, "the body must be bytes or str", fix)
        })?;
        let size = view.getattr(intern!(py, "nbytes"))?.extract()?;
        check_size(size)?;
        let bytes = match view.getattr(intern!(py, "obj"))?.cast_into::<PyBytes>() {
            Ok(whole) if whole.as_bytes().len() == size && view.getattr("c_contiguous")?.is_truthy()? => {
                whole
            }
            _ => view.call_method0(intern!(py, "tobytes"))?.cast_into()?,
        };
        Ok(Self::Bytes(bytes.into()))
    }

    /// Runs `work` on the bytes, letting other threads run if there are many.
    #[inline]
    pub(crate) fn hash_with<'a, T: Send>(
        &'a self,
        py: Python<'_>,
        work: impl FnOnce(&'a [u8]) -> T + Send,
    ) -> T {
        let bytes = self.as_ref();
        if bytes.len() < RELEASE_GIL_SIZE { work(bytes) } else { py.detach(|| work(bytes)) }
    }
}

impl AsRef<[u8]> for Text {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Str(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }
}
