/*
 * Finds logs that hold only the better games of those played. Such games escape from nearly full boards too
 * often, up to the length or the tile that got them chosen.
 *
 * Each way that a draw can fall has a risk, from 0 to 1, where 1 is the end of the game. The gambler bets
 * against it: a stake L multiplies the fortune by (1 - L x risk) / (1 - L x the mean risk of that draw). That
 * is fair whatever the risks are, as long as they depend only on the draw and on what came before it. So the
 * formula for the risk decides the power of the test, and never its false alarms.
 *
 * Without hints, a draw is a tile and its cell. With hints the player has seen the tile before sliding, so a
 * draw is the cell and the next ordinary tile, and the risk looks at all slides, not at the one that was
 * made. Bonus tiles are no part of any draw, so it does not matter when a program decides on them.
 */
#pragma once

#include "validator/audit/audited_game.h"

enum {
    RISK_SCALE = 360, /* a risk of 1. Tenths, quarters and thirds are exact. */
    /*
     * A game's progress is its placements or its score, and each doubling of it has 16 stages. Many chosen
     * games end just past the progress that got them chosen, so a gambler must be able to stop just before.
     */
    STAGE_BITS = 4,
    STAGES_PER_DOUBLING = 1 << STAGE_BITS,
    PROGRESS_STAGES = 14 * STAGES_PER_DOUBLING,
    STAGES = PROGRESS_STAGES + TILE_INDICES, /* then one for each largest tile */
};

/* The score of Threes! says more than the length of the game does. In other games, the two go together. */
static inline bool progress_is_score(const struct rules *rules)
{
    return rules->spec.scoring == SCORING_THREES;
}

/* Stage 0 ends at 16, the next ones at 17, 18 and so on to 31, then at 33, 35 and so on to 63. */
static inline int progress_stage(uint64_t progress)
{
    if (progress < STAGES_PER_DOUBLING)
        return 0;
    const int shift = 63 - STAGE_BITS - __builtin_clzll(progress);
    const int stage = STAGES_PER_DOUBLING * shift + (int)((progress >> shift) % STAGES_PER_DOUBLING);
    return stage < PROGRESS_STAGES ? stage : PROGRESS_STAGES - 1;
}

/* The least progress that is past this stage. */
static inline uint64_t progress_stage_end(int stage)
{
    return (STAGES_PER_DOUBLING + 1ULL + stage % STAGES_PER_DOUBLING) << stage / STAGES_PER_DOUBLING;
}

/* Each bet is counted in two stages: that of the game's progress, and that of the largest tile. */
struct survival_tally {
    uint32_t bets[STAGES];
    /* The draws that had this risk, less those whose mean risk it was. Read it as signed. */
    uint32_t balance[STAGES][RISK_SCALE + 1];
};

void survival_count(struct survival_tally *tally, const struct rules *rules, const struct audited_game *games,
                    size_t count);
