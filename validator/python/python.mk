# The Python package with its library, as the judge gives it to submissions. pip builds its own: see setup.py.
PYTHON_PACKAGE := $(BUILD)/libexec/python/tilejudge
PYTHON_FILES := $(patsubst validator/python/tilejudge/%,$(PYTHON_PACKAGE)/%,$(wildcard validator/python/tilejudge/*.py)) \
    $(PYTHON_PACKAGE)/libtilejudge.so

programs: $(PYTHON_FILES)

$(PYTHON_PACKAGE)/%.py: validator/python/tilejudge/%.py
	@mkdir -p $(@D) && cp $< $@

# Each box gets a copy, so it has no debugging information.
$(PYTHON_PACKAGE)/libtilejudge.so: $(BUILD)/lib/$(SONAME)
	@mkdir -p $(@D) && $(OBJCOPY) --strip-debug $< $@
