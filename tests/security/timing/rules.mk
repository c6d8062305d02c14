# Evidence of constant time: Valgrind's in `make test`, and a statistical test in `make timing`.

# It is built as the packages are, so it has their compiler settings and shares their dependencies.
TAINT := $(COMPILED)/waxmark-taint
# Valgrind exits with this when it has found a dependence on a secret.
CAUGHT := 42
MEMCHECK := valgrind -q --error-exitcode=$(CAUGHT)

.PHONY: test-constant-time timing
test: test-constant-time
test-constant-time: | $(LINKER)
	$(REQUIRE) valgrind:valgrind cc:gcc
	mkdir -p $(BUILD)/timing
	$(CC) -O2 -Wall -Wextra -Werror -c tests/security/timing/marks.c -o $(BUILD)/timing/marks.o
	$(PLATFORM_CARGO) rustc -q --locked --release -p waxmark-taint -- -C link-arg=$(BUILD)/timing/marks.o
	$(MEMCHECK) $(TAINT)
	for control in leaky unreleased; do \
		status=0; $(MEMCHECK) $(TAINT) $$control 2>/dev/null || status=$$?; \
		test $$status = $(CAUGHT) || { echo "Valgrind missed the $$control control" >&2; exit 1; }; \
	done

.PHONY: timing-native lint-timing
timing: timing-native
timing-native: $(C_PROGRAMS)/dudect
	$<

$(C_PROGRAMS)/dudect: tests/security/timing/dudect.c $(C_HOME)/.ready
	$(REQUIRE) 'pkg-config libcrypto:libssl-dev'
	$(CC) -O2 $(C_WARNINGS) $< $(C_SHARED) -lcrypto -lm -o $@

lint: lint-timing
lint-timing: $(C_PROGRAMS)/dudect
	$(REQUIRE) clang-format:clang-format
	clang-format --style=file:bindings-c/.clang-format --dry-run -Werror tests/security/timing/*.c
