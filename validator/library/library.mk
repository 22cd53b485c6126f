# make library   libtilejudge, shared and static, in build/lib: needs just a compiler, binutils and cJSON
.PHONY: library

OBJCOPY ?= objcopy
SONAME := libtilejudge.so.0
PUBLIC_LIBRARY := $(addprefix $(BUILD)/lib/,libtilejudge.a $(SONAME) libtilejudge.so tilejudge.pc.in)

library:
	@.ci/need validator
	@+$(AGAIN) $(PUBLIC_LIBRARY)

programs: $(PUBLIC_LIBRARY)

$(BUILD)/obj/validator/%.o: PROJECT_CFLAGS += -fPIC -fvisibility=hidden

# One object, in which every name but those of tilejudge.h is local. So not even a static link can clash.
$(BUILD)/obj/libtilejudge.o: $(call objects,$(call sources,validator/library)) $(VALIDATOR)
	@$(LD) -r -o $@ $^ && $(OBJCOPY) --wildcard --keep-global-symbol='tilejudge_*' $@

$(BUILD)/lib/libtilejudge.a: $(BUILD)/obj/libtilejudge.o

$(BUILD)/lib/$(SONAME): $(BUILD)/obj/libtilejudge.o
	$(LINK) -shared -Wl,-soname,$(SONAME) $(VALIDATOR_LIBS)

$(BUILD)/lib/libtilejudge.so: $(BUILD)/lib/$(SONAME)
	@ln -sf $(SONAME) $@

# The installer adds the line of the prefix.
$(BUILD)/lib/tilejudge.pc.in: validator/library/tilejudge.pc.in validator/tilejudge.h
	@mkdir -p $(@D) && sed -e 's|@LIBS@|$(strip $(VALIDATOR_LIBS))|' \
	    -e "s|@VERSION@|$$(sed -n 's/^#define TILEJUDGE_VERSION "\(.*\)"/\1/p' validator/tilejudge.h)|" $< >$@
