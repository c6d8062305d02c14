# $(call conda,PACKAGE) installs a program from conda-forge in the folder two above the target.
conda = command -v micromamba >/dev/null || { echo 'Missing: micromamba, to install $(1)' >&2; exit 1; }; \
	micromamba create -y -q -p $(dir $(@D)) -c conda-forge $(1)

$(BUILD)/conda/python-%/bin/python:
	$(call conda,python=$*)

$(BUILD)/conda/actionlint/bin/actionlint:
	$(call conda,actionlint)

PYTHON_310 ?= $(BUILD)/conda/python-3.10/bin/python
PYTHON_313 ?= $(BUILD)/conda/python-3.13/bin/python
ACTIONLINT ?= $(BUILD)/conda/actionlint/bin/actionlint

.PHONY: test-installs lint-workflow
test-packaging: test-installs lint-workflow
test-installs: dist-python $(VENV)/.ready $(PYTHON_310) $(PYTHON_313) servers
	PYTHON_310=$(PYTHON_310) PYTHON_313=$(PYTHON_313) $(WITH_SERVERS) $(PYTEST) tests/packaging/test_installs.py

lint-workflow: $(ACTIONLINT)
	PATH=$(<D):$$PATH $< .github/workflows/*.yml
