/*
 * Which of two submissions is stronger. Both play game 1, both play game 2, and so on, each pair of games
 * from one random stream, until the sequential test has an answer. The problem's kind says how:
 *
 *     play        each is the player, against the random environment
 *     adversary   each is the adversary of the same players, and the lower score wins
 *     duel        a pair of games is a match between the two
 */
#pragma once

#include "judge/grading.h"
#include "judge/tournament/sequential.h"

enum {
    COMPARE_FORMAT = 1,
    COMPARE_GAME_LIMIT = 1000000,
};

struct contender {
    const char *name, *submission;
    struct result result; /* its verdict is AC unless it failed, which ends the comparison */
    struct summary summary;
    struct moments scores;
};

/*
 * Set the first three, the contenders' names and submissions, and the test's risk and margin. Zero the rest.
 */
struct comparison {
    const struct grading *grading;
    uint64_t most_games; /* for each */
    struct contender side[2];
    struct sequential test;

    uint64_t seed;
    enum sequential_verdict verdict;
    struct moments differences; /* the first's score less the second's */
    bool repetitive;            /* each opponent's games all had the same two scores */
};

/* False if there is nothing to compare or the judge failed. Call comparison_free either way. */
bool comparison_run(struct comparison *comparison, struct error *error);
void comparison_free(struct comparison *comparison);

static inline bool comparison_failed(const struct comparison *comparison)
{
    return comparison->side[0].result.verdict != VERDICT_AC ||
           comparison->side[1].result.verdict != VERDICT_AC;
}

/* NULL if memory ran out. */
cJSON *comparison_to_json(const struct comparison *comparison);
/* For a terminal. */
void comparison_write_text(struct strbuf *out, const struct comparison *comparison);
