# make test-sign-on: the recipe of docs/operators.md, in Apache and Chromium, with a provider on loopback.
.PHONY: test-sign-on
test-sign-on: all
	@.ci/need test browser sign-on
	TILEJUDGE=$(BUILD)/tilejudge TILEJUDGE_SIGN_ON=1 $(PYTHON) -m pytest -q -rs tests/e2e/test_sign_on_apache.py
