# make test-debian13   make demo, doctor and the starters in a Debian 13 root, which debootstrap makes: needs root
# make test-oldest     compiles the sources against the oldest libraries' headers: needs micromamba and x86-64
.PHONY: test-debian13 test-oldest

test-debian13:
	@.ci/need debian13
	tests/e2e/debian13.sh

test-oldest:
	@.ci/need validator build
	@tests/e2e/oldest.sh $$($(MAKE) --no-print-directory print-cflags)
