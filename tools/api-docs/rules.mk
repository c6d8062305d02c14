# Each language's API reference, generated from the source into build/reference/.

REFERENCE := $(BUILD)/reference
REFERENCE_TOOLS := $(BUILD)/reference-tools
REFERENCE_PARTS := $(addprefix reference-,python js php ruby go java dotnet rust c)

.PHONY: reference $(REFERENCE_PARTS)
reference: $(REFERENCE_PARTS)
	@echo 'The reference is in build/reference/. docs/reference.md lists its first pages.'

# pdoc imports the package, so it runs on top of the environment that holds the wheel and the frameworks.
# It looks for a class's types under the module that exports it, so the native module's stub is copied there.
reference-python: install-python
	rm -rf $(REFERENCE)/python
	mkdir -p $(REFERENCE_TOOLS)/waxmark-stubs
	sed -Ef tools/api-docs/stub.sed bindings-python/python/waxmark/_native.pyi >$(REFERENCE_TOOLS)/waxmark-stubs/__init__.pyi
	PYTHONPATH=$(REFERENCE_TOOLS) DJANGO_SETTINGS_MODULE=django.conf.global_settings \
		$(UV) run -q --no-project --python $(PYTHON) --with-requirements tools/api-docs/requirements.txt \
		python -m pdoc --no-show-source --output-directory $(REFERENCE)/python \
		waxmark waxmark.adapters '!waxmark.adapters._base' waxmark.observers waxmark.stores

# TypeDoc needs an older TypeScript than the build does, so it has a lock file of its own.
$(REFERENCE_TOOLS)/.dependencies: tools/api-docs/package.json tools/api-docs/package-lock.json
	$(NPM_CI) --ignore-scripts
	touch $@

reference-js: dist-js $(REFERENCE_TOOLS)/.dependencies
	rm -rf $(REFERENCE_TOOLS)/types
	cp -R $(NPM)/types tools/api-docs/tsconfig.json $(REFERENCE_TOOLS)
	cd $(REFERENCE_TOOLS) && npx typedoc types/index.d.ts --name Waxmark --readme none --disableSources \
		--validation.notExported false --logLevel Warn --out $(REFERENCE)/js

# YARD reads no RBS, so the signatures go beside its pages.
reference-ruby:
	$(REQUIRE) yard:yard
	rm -rf $(REFERENCE)/ruby
	cd bindings-c/ruby && yard doc --quiet --no-save --title Waxmark --output-dir $(REFERENCE)/ruby lib
	cat bindings-c/ruby/sig/*.rbs >$(REFERENCE)/ruby/types.txt

reference-go: install-go
	mkdir -p $(REFERENCE)/go
	PATH=$(GO_TOOLS):$$PATH $(GO) doc -all >$(REFERENCE)/go/index.txt

reference-java: java-tools
	rm -rf $(REFERENCE)/java
	javadoc -quiet -Xdoclint:all,-missing -notimestamp -cp $(SERVLET_API):$(SPRING) -sourcepath bindings-c/java/src \
		-subpackages waxmark -d $(REFERENCE)/java

reference-rust:
	cargo doc -q --locked --no-deps -p waxmark -p waxmark-tower
	rm -rf $(REFERENCE)/rust && mkdir -p $(REFERENCE)
	cp -R target/doc $(REFERENCE)/rust

# Debian's Doxygen cannot read today's C#.
DOXYGEN := $(BUILD)/conda/doxygen/bin/doxygen
$(DOXYGEN):
	$(call conda,doxygen=1.18.0)

# $(call doxygen,FOLDER,SOURCES) documents SOURCES in that folder of the reference.
doxygen = rm -rf $(REFERENCE)/$(1) && mkdir -p $(REFERENCE) \
	&& OUTPUT=$(REFERENCE)/$(1) SOURCES='$(2)' $(DOXYGEN) tools/api-docs/Doxyfile

reference-php: $(DOXYGEN)
	$(call doxygen,php,bindings-c/php/stubs bindings-c/php/src)

reference-dotnet: $(DOXYGEN)
	$(call doxygen,dotnet,bindings-c/dotnet/Waxmark bindings-c/dotnet/Waxmark.AspNetCore)

reference-c: $(DOXYGEN)
	$(call doxygen,c,bindings-c/include)
