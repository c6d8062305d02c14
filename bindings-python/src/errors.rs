//! Raises the exceptions that the Python package defines.

use pyo3::{exceptions::PyTypeError, import_exception, prelude::*};

import_exception!(waxmark._errors, ConfigError);
import_exception!(waxmark._errors, VerificationError);

pub(crate) fn config(error: waxmark::ConfigError) -> PyErr {
    ConfigError::new_err(error.to_string())
}

pub(crate) fn rejected(error: &waxmark::VerificationError) -> PyErr {
    let secret_id = error.secret_id().map(String::from);
    VerificationError::new_err((error.to_string(), error.code().as_str(), error.skew(), secret_id))
}

/// Names the value's type and never the value, which may be a secret.
pub(crate) fn wrong_type(value: &Bound<'_, PyAny>, rule: &str, fix: &str) -> PyErr {
    match value.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{rule}, not {name}{fix}")),
        Err(error) => error,
    }
}
