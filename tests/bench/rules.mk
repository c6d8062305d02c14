BENCH_REPORT := PYTHONPATH=tests/docs python3 tests/bench/report.py

.PHONY: bench bench-publish bench-rust bench-python
# One at a time, whatever -j says, so that none disturbs another.
bench: dist
	$(MAKE) -j1 $(addprefix bench-,rust c python js php ruby)
	@$(BENCH_REPORT)

bench-publish:
	@$(BENCH_REPORT) --publish

bench-rust:
	mkdir -p $(BUILD)/bench
	cargo run -q --locked --release -p waxmark-bench >$(BUILD)/bench/rust.jsonl

bench-python: $(PYTHON_INSTALLED)
	mkdir -p $(BUILD)/bench
	$(PYTHON) tests/bench/python.py >$(BUILD)/bench/python.jsonl
