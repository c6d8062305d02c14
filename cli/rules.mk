WAXMARK := $(BUILD)/bin/waxmark
CLI_HOST := $(shell rustc --print host-tuple 2>/dev/null)
CLI_ARCHIVE := $(DIST)/waxmark-cli-$(VERSION)-$(CLI_HOST).tar.gz

$(CLI_ARCHIVE): $(CORE_SOURCES) cli/Cargo.toml $(wildcard cli/src/*)
	cargo build -q --locked --release -p waxmark-cli
	mkdir -p $(@D)
	tar czf $@ LICENSE -C target/release waxmark$(if $(findstring windows,$(CLI_HOST)),.exe)

$(WAXMARK): $(CLI_ARCHIVE)
	mkdir -p $(@D) && tar xzmf $< -C $(@D) waxmark

.PHONY: dist-cli install-cli test-cli
install-cli: $(WAXMARK)

dist: dist-cli
dist-cli: $(CLI_ARCHIVE)

test: test-cli
test-cli: $(WAXMARK) $(VENV)/.ready
	$(REQUIRE) curl:curl openssl:openssl
	PATH=$(BUILD)/bin:$$PATH $(PYTHON) -m pytest cli/tests
