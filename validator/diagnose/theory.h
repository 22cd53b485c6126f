/*
 * A theory is a set of bugs. This file replays sampled games under one, and says whether it can be trusted.
 */
#pragma once

#include "validator/diagnose/mistakes.h"
#include "validator/diagnose/sample.h"

enum {
    BUG_LIMIT = 6,
    SURE_GAMES = 3, /* so many games are more than luck */
};

/* A set of a sample's games has bit i for game i. */
_Static_assert(SAMPLE_GAMES <= 64, "a set of games is 64 bits");

static inline size_t count_games(uint64_t games)
{
    return __builtin_popcountll(games);
}

struct theory {
    struct bug bug[BUG_LIMIT];
    int count;
};

/* The work on one log. */
struct inquiry {
    const struct symptoms *symptoms;
    int64_t moves_left; /* to replay. Once it is negative, every trial fails. */
    bool choosing_rules;
};

struct trial {
    uint64_t games;  /* that the theory explains */
    double progress; /* the sum over the games of the part that replays, and more for each one explained */
    unsigned faults; /* bit k for each kind of fault that is left */
    int max_tile;
    /* Only from theory_weigh: see struct variant_result. */
    double surprise[SAMPLE_GAMES], off_edge, expected_off_edge;
};

struct theory theory_with(const struct theory *theory, struct bug bug);

/* Replays the first `count` games of one of the symptoms' samples. All 0 if the bugs do not go together. */
struct trial theory_try(const struct theory *theory, struct inquiry *inquiry, const struct sample *sample,
                        size_t count);
struct trial theory_weigh(const struct theory *theory, struct inquiry *inquiry, const struct sample *sample);

/*
 * The faulty games that it explains. None unless they are nearly all, the valid games fit too, each bug is
 * needed, and all this is more than luck.
 */
uint64_t theory_prove(const struct theory *theory, struct inquiry *inquiry);

void theory_write(struct strbuf *out, const struct theory *theory, const struct rule_spec *spec);
