# make web        build/tilejudge.html, the validator as one page: needs clang, wasi-libc and Debian's sources
# make test-web   its tests, in Chromium
.PHONY: web test-web

WASM_CC := clang --target=wasm32-wasi -mbulk-memory -msign-ext -mnontrapping-fptoint -msimd128

web: foreign-sources
	@.ci/need validator web
	@+$(call foreign,wasm,$(WASM_CC),llvm-ar,libcjson zlib) CFLAGS="-O3 -ftls-model=local-exec $(CLANG_WARNINGS)" LDFLAGS= \
	    CPPFLAGS="-no-pthread -Ivalidator/web/include -include missing.h" $(BUILD)/wasm/tilejudge.wasm
	@+$(AGAIN) $(BUILD)/tilejudge.html

test-web: all web
	@.ci/need test browser
	TILEJUDGE=$(BUILD)/tilejudge $(PYTHON) -m pytest -q -rs tests/e2e/web.py

# The stack comes first in memory, so that to overrun it is a trap.
$(BUILD)/tilejudge.wasm: $(call objects,validator/web/check.c validator/web/play.c) $(PAGES) $(VALIDATOR)
	@echo "LD $@" && $(CC) $(CFLAGS) -mexec-model=reactor -o $@ $^ $(VALIDATOR_LIBS) \
	    -Wl,--strip-all,--stack-first,-z,stack-size=8388608,--export=malloc,--export=free

$(BUILD)/generated/make-page: $(call objects,validator/web/make_page.c) $(PAGES) $(VALIDATOR)
	$(LINK) $(VALIDATOR_LIBS)

$(BUILD)/tilejudge.html: $(BUILD)/generated/make-page $(BUILD)/wasm/tilejudge.wasm
	@base64 -w0 $(BUILD)/wasm/tilejudge.wasm >$(BUILD)/wasm/base64
	@{ echo cJSON && cat $(FOREIGN_SOURCES)/cjson/LICENSE && sed -n '1,/\*\//p' $(FOREIGN_SOURCES)/zlib/zlib.h && \
	    cat $(wildcard /usr/share/doc/wasi-libc/copyright) </dev/null; } >$(BUILD)/wasm/notices
	@$< $(BUILD)/wasm/base64 $(BUILD)/wasm/notices >$@ && echo "Wrote $@"
