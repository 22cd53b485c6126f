# make test-cluster: two servers, four workers and PostgreSQL in network namespaces, with faults in mid-run.
SUBMISSIONS ?= 1000
.PHONY: test-cluster
test-cluster: all
	@.ci/need test cluster
	TILEJUDGE=$(BUILD)/tilejudge $(PYTHON) tests/e2e/cluster.py $(SUBMISSIONS)
