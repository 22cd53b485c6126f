# make check-problems         `problem check` on every shipped problem. The first run trains the standard players,
#                             which takes over half an hour.
# make check-quick-problems   the same on those that need no training, and the commands of docs/authors.md
.PHONY: check-problems check-quick-problems

PROBLEMS := $(patsubst problems/%/problem.json,%,$(wildcard problems/*/problem.json))
TRAINED := $(shell grep -l '"weights":' problems/*/solutions/*/solution.json | cut -d/ -f2)

check-problems: all
	@for problem in $(PROBLEMS); do $(BUILD)/tilejudge prepare problems/$$problem || exit; done
	$(BUILD)/tilejudge problem check $(addprefix problems/,$(PROBLEMS))

check-quick-problems: all
	$(BUILD)/tilejudge problem check $(addprefix problems/,$(filter-out $(TRAINED),$(PROBLEMS)))
	rm -rf $(BUILD)/guide && mkdir $(BUILD)/guide
	sed -n '/^```sh/,/^```/{/^```/!p}' docs/authors.md >$(BUILD)/guide/steps.sh
	cd $(BUILD)/guide && PATH="$(abspath $(BUILD)):$$PATH" sh -e steps.sh >output.txt || { cat output.txt; exit 1; }
