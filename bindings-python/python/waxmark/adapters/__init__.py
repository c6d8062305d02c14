"""Each module has an `endpoint(receiver)`, or `endpoint(verifier, handler)`, for its framework."""
