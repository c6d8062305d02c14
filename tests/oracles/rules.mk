ORACLES := $(BUILD)/oracles-python
$(ORACLES)/.ready: tests/oracles/requirements.txt | $(UV)
	$(call venv,$(ORACLES),$<)

.PHONY: oracles-python
test-oracles: oracles-python
oracles-python: $(ORACLES)/.ready $(WHEEL_STAMP)
	$(UV) pip install -q --python $(ORACLES)/bin/python --reinstall --no-index $(DIST)/waxmark-*.whl
	$(ORACLES)/bin/python -m pytest tests/oracles
