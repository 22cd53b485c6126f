/*
 * Where an n-tuple network looks, and where it keeps its weights.
 *
 * A feature has a table with a weight for each content of its cells. The tables make one set of weights, and
 * a network has a set for each stage and hint. Both structs are also the file's: see docs/agents.md.
 */
#pragma once

#include <stddef.h>

#include "validator/engine/rules.h"

enum {
    FEATURE_CELLS = 8,
    FEATURE_LIMIT = 256,
    STAGE_LIMIT = 8,
    HINT_KINDS = 4,
};

/* In weights. The default fold is the highest with which a stage fits the budget, 1 GiB. */
#define LAYOUT_STAGE_BUDGET (1ULL << 28)
#define LAYOUT_WEIGHT_LIMIT (1ULL << 31)

struct feature {
    uint32_t table; /* where it starts in the set */
    uint32_t length;
    uint8_t cells[FEATURE_CELLS];
};

struct layout {
    uint32_t game, rows, columns;
    uint32_t fold;  /* larger tiles are read as this one */
    uint32_t hints; /* 1, or HINT_KINDS */
    /* A stage serves the boards that have this tile or a larger one. 0 for the first, and for unused ones. */
    uint32_t stage_tile[STAGE_LIMIT];
    uint32_t set_size;
    uint32_t features;
    struct feature feature[FEATURE_LIMIT];
};

/* What a network's weights rate. */
enum learner {
    LEARNER_AFTERSTATE,
    LEARNER_STATE,
    LEARNER_Q, /* a slide in a state. The set has four equal parts, one for each slide. */
    LEARNERS,
};

extern const char *const learner_names[]; /* ends with NULL */

struct layout_request {
    const char *patterns; /* "lines", "axes-rects", or hex cells such as "0123,4567" */
    enum {
        SYMMETRY_USUAL, /* on, but for "lines" */
        SYMMETRY_ON,
        SYMMETRY_OFF,
    } symmetry;
    bool hinted;
    const char *stages; /* faces such as "2048,8192"; may be NULL */
    int fold;           /* the tile from which all look alike; 0 for the highest that fits the budget */
    enum learner learner;
};

bool layout_make(struct layout *layout, const struct rules *rules, const struct layout_request *request,
                 struct error *error);

/* Checks that a layout from a file is for this game and board, and that every look-up stays in bounds. */
bool layout_check(const struct layout *layout, const struct rules *rules, struct error *error);

/* The slide of a pattern's own board that `slide` is to a feature that sees the board turned or mirrored. */
enum direction layout_slide_as_seen(const struct layout *layout, uint32_t feature, enum direction slide);

uint32_t layout_stages(const struct layout *layout);

/* The weights of one stage. */
static inline size_t layout_stage_size(const struct layout *layout)
{
    return (size_t)layout->hints * layout->set_size;
}

/* How many values tile / 4 takes. */
static inline uint32_t layout_base(const struct layout *layout)
{
    return layout->fold / 4 + 1;
}

static inline uint64_t layout_table_size(const struct layout *layout, uint32_t length)
{
    uint64_t size = 1;
    while (length--)
        size *= 4 * layout_base(layout);
    return size;
}

/*
 * Where a feature's weight for a board is in the set. The tiles' high bits pick a block, and their low two
 * bits a weight in it. The boards of one game then share far more cache lines and pages than they would with
 * a digit for each tile.
 */
static inline uint32_t layout_index(const struct layout *layout, const struct feature *feature,
                                    const struct board *board)
{
    uint32_t block = 0, within = 0;
    for (uint32_t i = feature->length; i--;) {
        const uint32_t seen = board->cell[feature->cells[i]],
                       tile = seen < layout->fold ? seen : layout->fold;
        block = block * layout_base(layout) + tile / 4;
        within = within * 4 + tile % 4;
    }
    return feature->table + (block << 2 * feature->length) + within;
}
