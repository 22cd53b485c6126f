/* A rule set: what an author writes (struct rule_spec), and the tables that are worked out from it. */
#pragma once

#include "validator/engine/game.h"
#include "validator/support/error.h"

enum {
    RULES_NAME_SIZE = 64,
    KIND_LIMIT = 8,            /* different tiles that a rule set draws */
    CYCLE_LIMIT = 64,          /* tiles in a cycle */
    SUPPLY_STATE_LIMIT = 4096, /* different contents of a bag */
    ODDS_SCALE = 1000000000,
};

enum draw {
    DRAW_ODDS,
    DRAW_BAG,
    DRAW_CYCLE,
};

enum bonus {
    BONUS_NONE,
    BONUS_CAPPED,
    BONUS_UNCAPPED,
};

enum landing {
    LANDS_ANYWHERE,
    LANDS_OPPOSITE_EDGE,
    LANDS_MOVED_LINE, /* the far cell of a line that moved */
};

enum chooser {
    CHOOSER_RANDOM,
    CHOOSER_ADVERSARY_CELL, /* the judge draws the tile */
    CHOOSER_ADVERSARY,      /* tile, hint and cell */
};

enum scoring {
    SCORING_MERGE,
    SCORING_THREES,
    SCORING_TILE_SUM,
};

struct rule_spec {
    char name[RULES_NAME_SIZE];
    enum game game;
    int rows, columns;
    int opening;
    enum draw draw;
    uint32_t amount[TILE_INDICES]; /* by tile: its odds out of ODDS_SCALE, or how many a full bag holds */
    uint8_t cycle[CYCLE_LIMIT];    /* tiles, ended by 0 unless it is full */
    enum bonus bonus;
    enum landing landing;
    enum chooser chooser;
    enum scoring scoring;
    int winning_tile; /* an index; 0 for none */
};

/*
 * Odds, bags and cycles are all one machine, which starts every game in state 0. Odds have one state, a bag
 * one for each content, and a cycle one for each position.
 */
struct supply_state {
    uint32_t weight[KIND_LIMIT]; /* by kind; its chance is weight / total */
    uint32_t total;
    uint16_t next[KIND_LIMIT]; /* by kind: the state once it is drawn */
};

struct rules {
    struct rule_spec spec;

    int cells;
    unsigned all_cells;
    /*
     * Line i's cell j from the wall is board cell to_lines[direction][4 * i + j], or
     * OUTSIDE. from_lines undoes it.
     */
    uint8_t to_lines[DIRECTIONS][BOARD_CELLS];
    uint8_t from_lines[DIRECTIONS][BOARD_CELLS];
    unsigned line_cells[DIRECTIONS][BOARD_SIDE];
    unsigned far_edge[DIRECTIONS];
    unsigned neighbors[BOARD_CELLS];

    uint8_t reward_bytes[3][32];   /* [b][tile - 1]: byte b of game_merge_reward */
    uint32_t points[TILE_INDICES]; /* what a tile on the board adds to the score; all 0 in merge scoring */
    bool vector;                   /* use AVX2 */
    bool avx512;                   /* where `vector` is set, use AVX-512 too */

    int kinds;
    uint8_t kind_tile[KIND_LIMIT]; /* ascending */
    int8_t tile_kind[256];         /* -1 for a tile that the supply never gives */
    int states;
    struct supply_state supply[];
};

enum {
    OUTSIDE = 0x80
}; /* also what makes a vector shuffle write 0 */

/* Whether this processor has AVX2. TILEJUDGE_PORTABLE=1 in the environment makes it false. */
bool engine_can_use_vectors(void);
/* Whether it also has the AVX-512 of Ice Lake and Zen 4. TILEJUDGE_PORTABLE=avx2 makes it false. */
bool engine_can_use_avx512(void);

/* Checks the spec and builds its tables. The caller frees the result with free(). */
struct rules *rules_new(const struct rule_spec *spec, struct error *error);

/* The built-in rule sets, ended by one with no name. */
extern const struct rule_spec rules_builtin[];
/* NULL, with the nearest name in the error, if there is none. */
const struct rule_spec *rules_find_builtin(const char *name, struct error *error);

/* A game's usual rules on a board of any size, named like "2048-3x3". The caller frees the result. */
struct rules *rules_of_size(enum game game, int rows, int columns, struct error *error);

static inline uint64_t rules_face(const struct rules *rules, int tile)
{
    return game_face(rules->spec.game, tile);
}

/* Whether the player sees the next tile before sliding. */
static inline bool rules_have_hints(const struct rules *rules)
{
    return rules->spec.game == GAME_THREES;
}
