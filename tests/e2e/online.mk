# make test-online-kills: SIGKILL of the server at 100 random moments, where `make test-slow` has 5.
.PHONY: test-online-kills
test-online-kills: all
	@.ci/need test
	TILEJUDGE=$(BUILD)/tilejudge TILEJUDGE_KILLS=100 $(PYTHON) -m pytest -q -s tests/e2e/test_online_durable.py -k kills

# make test-online-terms: 20 terms of random changes on each database, where `make test-slow` has one.
.PHONY: test-online-terms
test-online-terms: all
	@.ci/need test
	TILEJUDGE=$(BUILD)/tilejudge TILEJUDGE_TERMS=20 $(PYTHON) -m pytest -q tests/e2e/test_online_term.py

# make test-online-postgres: the online judge's end-to-end tests, with each server on PostgreSQL.
.PHONY: test-online-postgres
test-online-postgres: all
	@.ci/need test
	TILEJUDGE=$(BUILD)/tilejudge $(PYTHON) -m pytest -q -rs -n $$(($(JOBS) + 1)) --dist loadfile --postgres \
	    tests/e2e/test_online_*.py tests/e2e/test_worker.py
