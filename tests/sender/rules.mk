.PHONY: test-sender
test: test-sender
test-sender: $(PYTHON_INSTALLED)
	$(REQUIRE) openssl:openssl
	$(PYTEST) tests/sender
