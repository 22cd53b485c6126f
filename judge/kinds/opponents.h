/* The players that a problem sets against an adversary: those it lists, or else the five standard ones. */
#pragma once

#include "judge/agents/standard.h"
#include "judge/problem/problem.h"

struct opponents {
    size_t count;
    struct agent *agent[PROBLEM_OPPONENT_LIMIT];
    struct string_list names, log_names;
    struct standard_players standard; /* zeroed where the problem lists its own */
};

/* Whether the problem needs the standard players, and if so, which. */
bool opponents_are_standard(const struct problem *problem, struct standard_request *request);

/* False, with the command to run in the error, if they need training. It reads no weights. */
bool opponents_check_prepared(const struct problem *problem, struct error *error);

/* The agent's spec for an entry of "opponents". A relative path to weights starts at the problem's folder. */
void opponents_write_spec(struct strbuf *spec, const struct problem *problem, const char *entry);

/* Into a zeroed one. It never trains. Close them whether or not this succeeds. */
bool opponents_open(const struct problem *problem, struct opponents *opponents, struct error *error);
void opponents_close(struct opponents *opponents);
