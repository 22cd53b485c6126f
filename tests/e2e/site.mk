# make test-site: every page of the online judge in Chromium, where the other targets have the main paths.
# It leaves a picture of each in $(BUILD)/pictures.
.PHONY: test-site
test-site: all
	@.ci/need test browser
	@mkdir -p $(BUILD)/pictures
	TILEJUDGE=$(BUILD)/tilejudge TILEJUDGE_WHOLE_SITE=1 TILEJUDGE_PICTURES=$(BUILD)/pictures \
	    $(PYTHON) -m pytest -q -rs $(wildcard tests/e2e/test_site_*.py)
