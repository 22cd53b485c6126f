# make test-online-kills: SIGKILL of the server at 100 random moments, where `make test` has 5.
.PHONY: test-online-kills
test-online-kills: all
	@.ci/need test
	TILEJUDGE=$(BUILD)/tilejudge TILEJUDGE_KILLS=100 $(PYTHON) -m pytest -q -s tests/e2e/test_online_durable.py -k kills
