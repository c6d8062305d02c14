.PHONY: test-rust conformance-rust demo-rust
test: test-rust
test-rust:
	cargo test -q --locked -p waxmark

conformance-rust:
	cargo test -q --locked -p waxmark --test conformance verify_vectors

demo: demo-rust
demo-rust:
	@cargo run -q --locked -p waxmark --example demo
