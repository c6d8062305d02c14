# The conformance vectors and the receiver's scenarios are committed, and checked against their writers.

.PHONY: vectors test-vectors
vectors:
	python3 tests/reference/write_vectors.py tests/vectors
	python3 tests/flows/write_scenarios.py > tests/flows/scenarios.json

test: test-vectors
test-vectors:
	rm -rf $(BUILD)/vectors && mkdir -p $(BUILD)/vectors
	python3 tests/reference/write_vectors.py $(BUILD)/vectors
	diff -rq $(BUILD)/vectors tests/vectors
	python3 tests/flows/write_scenarios.py | cmp - tests/flows/scenarios.json
