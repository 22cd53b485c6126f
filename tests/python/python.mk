# make test-python     the Python package with Gymnasium, and its installation with pip
# make test-tutorial   docs/tutorial.md as it is written, and the example with PyTorch
# Both get Gymnasium from environment.sh.
.PHONY: test-python test-tutorial

WITH_GYMNASIUM = gymnasium=$$(tests/python/environment.sh) || exit 1; [ -n "$$gymnasium" ] || exit 0; \
    export TILEJUDGE=$(BUILD)/tilejudge GYMNASIUM_PYTHON=$$gymnasium;

test-python: all
	@$(WITH_GYMNASIUM) PYTHONPATH=$(abspath $(BUILD))/libexec/python "$$gymnasium" -B -m pytest -q -rs tests/python

test-tutorial: all
	@.ci/need test tutorial
	@$(WITH_GYMNASIUM) $(PYTHON) -m pytest -q -rs -s tests/e2e/tutorial.py
