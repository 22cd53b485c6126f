# Builds of the validator for other systems. Each runs make again, with its own compiler and libraries.
#
# make test-musl      the validator's unit tests and its commands' tests, with musl
# make test-aarch64   its unit tests for 64-bit ARM, under qemu-user, where the others take too long
.PHONY: test-musl test-aarch64 foreign-sources foreign-tests

FOREIGN_SOURCES ?= $(BUILD)/sources
# Unlike GCC, clang warns of an initializer that leaves the last fields zero.
CLANG_WARNINGS := -Wno-missing-field-initializers

foreign-sources:
	@.ci/need sources
	@[ -f $(FOREIGN_SOURCES)/cjson/cJSON.c ] || validator/foreign/sources.sh $(FOREIGN_SOURCES)

# $(call foreign,FOLDER,COMPILER,ARCHIVER,LIBRARIES) is the command of that make.
foreign = { [ -f $(BUILD)/$1/lib/$(lastword $4).pc ] || \
    CC="$2" AR=$3 validator/foreign/libraries.sh $(FOREIGN_SOURCES) $(BUILD)/$1/lib $4; } && \
    PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR=$(abspath $(BUILD)/$1/lib) $(AGAIN) BUILD=$(BUILD)/$1 CC="$2" AR=$3

test-musl: foreign-sources
	@.ci/need musl test
	@+$(call foreign,musl,musl-gcc,ar,libcjson zlib cmocka) LDFLAGS=-static foreign-tests

test-aarch64: foreign-sources
	@.ci/need aarch64 test
	@[ -d $(FOREIGN_SOURCES)/arm64 ] || validator/foreign/sources.sh $(FOREIGN_SOURCES) arm64
	@+$(call foreign,aarch64,clang --target=aarch64-linux-gnu,ar,libcjson zlib cmocka) \
	    CFLAGS="$(CFLAGS) $(CLANG_WARNINGS)" LDFLAGS=-fuse-ld=lld \
	    EMULATOR="qemu-aarch64 -L $(abspath $(FOREIGN_SOURCES))/arm64" foreign-tests

COMMAND_TESTS := $(patsubst %,tests/e2e/test_%.py,validate logs diagnosis audit)

.SECONDEXPANSION:
foreign-tests: $$(VALIDATOR_TESTS) $(BUILD)/tilejudge
	@for test in $(VALIDATOR_TESTS); do $(EMULATOR) $$test || exit 1; done
	$(if $(EMULATOR),,TILEJUDGE=$(BUILD)/tilejudge $(PYTHON) -m pytest -q -rs $(COMMAND_TESTS))
