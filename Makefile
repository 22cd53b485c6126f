# make                  build/tilejudge and its helper programs
# make validator        only the front program (validate, show, play, ...): needs just a compiler and cJSON
# make library          libtilejudge, shared and static (validator/tilejudge.h): needs the same
# make web              build/tilejudge.html, the validator as one page for browsers
# make demo             validates a good and a bad log, and grades a solution
# make test             unit and end-to-end tests
# make test-slow        the end-to-end tests that take several seconds each
# make test-sandbox     the sandbox's tests under each user, tier and backend: needs root, and uses QEMU
# make test-sanitized   the unit tests under ASan and UBSan
# make install          under PREFIX (/usr/local), within DESTDIR; also uninstall, and deb for a Debian package
# make lint, bench, fuzz, clean
#
# These targets first install the Debian packages that they lack (.ci/need), and then run make again, so that
# pkg-config is asked only once its answers are there.

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
AGAIN = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.PHONY: all validator demo test test-slow test-sandbox test-sanitized lint bench fuzz clean programs unit-tests print-cflags
.PHONY: manual install uninstall deb
.SECONDARY:
.DELETE_ON_ERROR:

all:
	@.ci/need validator build
	@+$(AGAIN) programs

validator:
	@.ci/need validator
	@+$(AGAIN) $(BUILD)/tilejudge

demo: all
	@docs/examples/demo.sh $(BUILD)/tilejudge

END_TO_END = TILEJUDGE=$(BUILD)/tilejudge $(PYTHON) -m pytest -q -rs -n $$(($(JOBS) + 1)) --dist loadfile tests/e2e
test: all
	@.ci/need test browser install deb
	@+$(AGAIN) unit-tests
	$(END_TO_END) -m "not slow"

test-slow: all
	@.ci/need test browser install deb
	$(END_TO_END) -m slow

# Every setting of tests/sandbox/matrix.sh, or those in ONLY="NAME ...".
test-sandbox: all
	@.ci/need test sandbox
	@+$(AGAIN) $(SANDBOX_TESTS)
	@PYTHON=$(PYTHON) tests/sandbox/matrix.sh $(BUILD) $(ONLY)

test-sanitized:
	@.ci/need validator build test
	@+$(AGAIN) BUILD=$(BUILD)/sanitized \
	    CFLAGS="-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all" unit-tests

lint:
	@.ci/lint

# Every tests/bench/bench_NAME.py, or those in ONLY="NAME ...". docs/performance.md lists the options.
bench: all
	@.ci/need bench
	@+$(AGAIN) $(BENCH_PROGRAMS) $(SANDBOX_TOOLS) programs
	@TILEJUDGE=$(BUILD)/tilejudge $(PYTHON) tests/bench/main.py $(ONLY)

# Every tests/fuzz/fuzz_NAME.c, or those in ONLY="NAME ...", for FUZZ_SECONDS each.
FUZZ_SECONDS ?= 600
fuzz:
	@.ci/need validator build fuzz
	@+$(AGAIN) BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS="-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all $(CLANG_WARNINGS)" \
	    $(addprefix fuzz-,$(or $(ONLY),$(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))))

manual: all
	@.ci/need install
	@rm -rf $(BUILD)/man && $(PYTHON) judge/install/manual.py $(BUILD)/tilejudge $(BUILD)/man

install: manual
	judge/install/install.sh $(BUILD) "$(PREFIX)" "$(DESTDIR)"

uninstall:
	judge/install/install.sh --remove "$(PREFIX)" "$(DESTDIR)"

deb: manual web
	@.ci/need deb
	judge/install/deb.sh $(BUILD)

clean:
	rm -rf $(BUILD)

# ---- Flags ----

installed = $(foreach name,$1,$(shell pkg-config --exists $(name) 2>/dev/null && echo $(name)))
libs = $(shell pkg-config --libs $(call installed,$1))

JUDGE_PACKAGES := libarchive libsodium libcmark-gfm gnutls sqlite3 libpq libmicrohttpd libcurl glib-2.0
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wundef -Wvla \
    -Wwrite-strings -Wpointer-arith $(if $(WERROR),-Werror)
HEADERS := $(call installed,libcjson zlib libseccomp $(JUDGE_PACKAGES) cmocka)
# No fused multiply-add: a seed gives the same bits on every processor.
PROJECT_CFLAGS := -std=gnu11 -D_GNU_SOURCE -I. -pthread -ffp-contract=off $(WARNINGS) \
    $(if $(filter zlib,$(HEADERS)),-DHAVE_ZLIB) \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(HEADERS) 2>/dev/null))

MACOS := $(filter Darwin,$(shell uname))
VALIDATOR_LIBS = $(call libs,libcjson zlib) -lm $(if $(MACOS),-liconv)
JUDGE_LIBS = $(call libs,$(JUDGE_PACKAGES)) $(VALIDATOR_LIBS)

print-cflags:
	@echo $(PROJECT_CFLAGS)

# ---- Programs ----

sources = $(sort $(shell find $1 -name '*.c' -not -path '*/assets/*' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
LINK = @mkdir -p $(@D) && echo "LD $@" && $(CC) $(CFLAGS) $(LDFLAGS) -pthread $(if $(MACOS),,-Wl,--as-needed) -o $@ $^

VALIDATOR := $(BUILD)/libvalidator.a
SANDBOX := $(BUILD)/libsandbox.a
AGENTS := $(BUILD)/libagents.a
PAGES := $(BUILD)/libpages.a
JUDGE := $(BUILD)/libjudge.a
CLI := $(BUILD)/libcli.a
FRONT_CLI := $(BUILD)/libfrontcli.a
LIBRARIES := $(CLI) $(JUDGE) $(PAGES) $(AGENTS) $(SANDBOX) $(VALIDATOR)

$(VALIDATOR): $(call objects,$(filter-out validator/python/% validator/web/%,$(call sources,validator)))
$(SANDBOX): $(call objects,$(filter-out sandbox/isolation/generator/%,$(call sources,sandbox)) $(BUILD)/generated/filters.c)
$(AGENTS): $(call objects,$(call sources,judge/agents))
$(PAGES): $(call objects,$(call sources,judge/pages))
$(JUDGE): $(call objects,$(filter-out judge/agents/% judge/pages/% judge/cli/%,$(call sources,judge)))
$(CLI): $(call objects,$(wildcard judge/cli/*.c))
# Without the files that need the headers of the judge's libraries.
$(FRONT_CLI): $(call objects,$(filter-out %/class_options.c %/judging.c,$(wildcard judge/cli/*.c)))

# One program for each main.c in judge/cli. The front one runs the others, so that it loads none of their libraries.
HELPERS := $(filter-out front,$(patsubst judge/cli/%/main.c,%,$(wildcard judge/cli/*/main.c)))
programs: $(BUILD)/tilejudge $(HELPERS:%=$(BUILD)/libexec/tilejudge-%)

# `run` is in the front program, because starting a helper would add a seventh to a short run. It needs the sandbox,
# so it is linked only by a full build, and from then on.
RUN := $(call objects,judge/cli/run/run.c)
ifneq ($(wildcard $(RUN)),)
FRONT_RUN := $(RUN) $(JUDGE) $(SANDBOX)
else ifneq ($(filter programs,$(MAKECMDGOALS)),)
FRONT_RUN := $(RUN) $(JUDGE) $(SANDBOX)
# Under .SECONDARY, a missing object would not outdate the program that `make validator` linked.
.PHONY: $(BUILD)/tilejudge
else
FRONT_RUN := $(call objects,judge/cli/run/not_built.c)
endif

$(BUILD)/tilejudge: $(call objects,$(call sources,judge/cli/front)) $(FRONT_RUN) $(FRONT_CLI) $(PAGES) $(AGENTS) \
    $(VALIDATOR)
	$(LINK) $(VALIDATOR_LIBS)

.SECONDEXPANSION:
$(BUILD)/libexec/tilejudge-%: $$(call objects,$$(call sources,judge/cli/$$*)) $(LIBRARIES)
	$(LINK) $(JUDGE_LIBS)

# For tools of the build and of the tests: from source in one step, and never with a sanitizer.
PLAIN = @mkdir -p $(@D) && echo "CC $<" && $(CC) $(PROJECT_CFLAGS) -O2 -Wl,--as-needed -o $@ $(filter %.c,$^)

$(BUILD)/generated/make-filters: sandbox/isolation/generator/filters.c sandbox/isolation/filter.h
	$(PLAIN) $(call libs,libseccomp)

$(BUILD)/generated/filters.c: $(BUILD)/generated/make-filters
	@$< >$@

$(BUILD)/%.a:
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

# An object is also rebuilt when a file that its source names in EMBED_FILE changes.
$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D) && echo "CC $<"
	@embedded=$$(validator/support/embed.sh $< $(@:.o=.embed.h)) && \
	    $(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) $$embedded -MMD -MP -c -o $@ $<
	@sed -n 's|^EMBED_FILE(.*"\(.*\)");$$|$@: \1\n\1:|p' $< >>$(@:.o=.d)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

include $(wildcard validator/*/*.mk)

# ---- Tests ----

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(shell find tests -name 'test_*.c')))
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
TEST_SUPPORT := $(BUILD)/libtestsupport.a
VALIDATOR_TESTS := $(filter $(BUILD)/tests/validator/%,$(UNIT_TESTS))
SANDBOX_TESTS := $(filter $(BUILD)/tests/sandbox/%,$(UNIT_TESTS))
SANDBOX_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/sandbox/tools/*.c))

$(TEST_SUPPORT): $(call objects,$(wildcard tests/support/*.c))

$(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(LIBRARIES)
	$(LINK) -fsanitize=fuzzer $(JUDGE_LIBS)

$(BUILD)/tests/bench/%: $(BUILD)/obj/tests/bench/%.o $(LIBRARIES)
	$(LINK) $(JUDGE_LIBS)

# Without the commands' library, whose print_error would take the place of cmocka's.
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) $(filter-out $(CLI),$(LIBRARIES))
	$(LINK) $(JUDGE_LIBS) $(call libs,cmocka)

$(VALIDATOR_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(TEST_SUPPORT) $(VALIDATOR)
	$(LINK) $(VALIDATOR_LIBS) $(call libs,cmocka)

$(SANDBOX_TOOLS): $(BUILD)/%: %.c
	$(PLAIN) $(call libs,libseccomp)

$(SANDBOX_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(call objects,tests/sandbox/harness.c) $(SANDBOX) | $(SANDBOX_TOOLS)
	$(LINK) $(call libs,cmocka)

unit-tests: $(UNIT_TESTS)
	@failed=; for test in $^; do $$test || failed="$$failed $$test"; done; \
	    [ -z "$$failed" ] || { echo "Failed:$$failed"; exit 1; }

fuzz-%: $(BUILD)/tests/fuzz/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 -print_final_stats=1 \
	    -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*)

# Checks that take too long for `make test`, each beside what it checks.
include $(wildcard tests/*/*.mk)
