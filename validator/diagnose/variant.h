/* The game as a mistaken program would play it. */
#pragma once

#include "validator/replay/replay.h"

/* Ways to slide or score one line. A line can have several. */
enum line_quirk {
    LINE_MERGES_AGAIN = 1 << 0, /* a merged tile takes the next one too: 2 2 4 */
    LINE_MERGES_BACK = 1 << 1,  /* it also merges into the one before: 4 2 2 */
    LINE_FROM_FAR_END = 1 << 2, /* pairs form from the other side */
    LINE_ONE_MERGE = 1 << 3,
    LINE_OTHER_DISTANCE = 1 << 4, /* all the way in Threes!, one cell in the others */
    LINE_ONES_DO_NOT_MERGE = 1 << 5,
    LINE_NO_MERGE = 1 << 6,
    LINE_GAP_BLOCKS = 1 << 7, /* only tiles that touch before the slide merge */
    LINE_GAP_STAYS = 1 << 8,  /* nothing closes the gap that a merge leaves */
    LINE_JUMPS = 1 << 9,      /* a tile merges with one that lies behind another */
    LINE_STAYS = 1 << 10,
    LINE_FAR_CELL_STAYS = 1 << 11,
    LINE_WRONG_WAY = 1 << 12,
    LINE_MIRRORED = 1 << 13, /* the right result, back to front */

    REWARD_INDEX = 1 << 16,
    REWARD_POWER_OF_TWO = 1 << 17,
    REWARD_ONE_PARENT = 1 << 18, /* the face before the merge */
    REWARD_DOUBLED = 1 << 19,
    REWARD_COUNT = 1 << 20,
    REWARD_NONE = 1 << 21,
    REWARD_LAST_MERGE = 1 << 22, /* of the line */

    LINE_QUIRKS = REWARD_INDEX - 1, /* all that change the board */
};

/* Ways to take a turn or end a game. */
enum quirk {
    TOTAL_RUNNING = 1 << 0,     /* the written reward is the score so far */
    TOTAL_LATE = 1 << 1,        /* it is that of the slide before */
    NULL_SLIDES = 1 << 2,       /* a slide that changes nothing is followed by a tile all the same */
    SKIPS_NULL_SLIDES = 1 << 3, /* or it is written, and followed by none */
    TWO_TILES = 1 << 4,
    NO_TILE_IF_FULL = 1 << 5, /* before the slide */
    NO_TILE_IF_MERGED = 1 << 6,
    NO_TILE_UNLESS_MERGED = 1 << 7,
    OVERWRITES = 1 << 8,
    FIRST_CELL = 1 << 9, /* of those that a tile may land on */
    LAST_CELL = 1 << 10,
    BAG_KEPT = 1 << 11,     /* a game may start with any content of the bag */
    BAG_REFILLED = 1 << 12, /* once the opening is placed */
    OPENING_ONLY = 1 << 13, /* only the number of opening tiles is looked at */
    STOPS_EARLY = 1 << 14,
    ENDS_IF_FULL = 1 << 15,
    ENDS_BLIND_TO_ROWS = 1 << 16, /* on a full board, it sees no merge within a row */
    ENDS_BLIND_TO_COLUMNS = 1 << 17,
    ENDS_IF_WON = 1 << 18,

    ENDING_QUIRKS = ENDS_IF_FULL | ENDS_BLIND_TO_ROWS | ENDS_BLIND_TO_COLUMNS | ENDS_IF_WON,
};

/* What a merge of two of the largest tiles that a program can hold gives. */
enum cap {
    CAP_NO_MERGE,
    CAP_SAME_TILE,
    CAP_SAME_TILE_AND_REWARD,
    CAP_EMPTY_CELL,
    CAP_KINDS,
};

/* Everything but `spec` is right when it is 0. */
struct variant {
    struct rule_spec spec;
    unsigned quirks;
    unsigned line[DIRECTIONS][BOARD_SIDE]; /* the quirks of each line in each slide */
    uint8_t slide_as[DIRECTIONS];          /* 1 + the way that each written slide really goes */
    uint8_t edge_of[DIRECTIONS];           /* 1 + the slide whose far edge is used after each slide */
    uint8_t cap_tile;
    enum cap cap;
    uint8_t reward_bits;
    bool reward_signed;
};

/* Slides the board, and returns the reward. `merged` tells whether any tiles merged. */
uint32_t variant_slide(const struct variant *variant, const struct rules *rules, struct board *board,
                       enum direction direction, bool *merged);

/* What is left of a reward in the variant's integer. */
int64_t variant_wrap_reward(const struct variant *variant, int64_t reward);

/* Whether its boards can differ from those of the right game. */
bool variant_changes_boards(const struct variant *variant, enum game game);

struct variant_result {
    /* FAULT_NONE or FAULT_UNFINISHED if a program with these quirks could have written the game. */
    enum fault_kind fault;
    uint32_t moves; /* that it accepts */
    uint8_t max_tile;
    /* Only if it is weighed. */
    double surprise;                    /* in bits, of the new tiles and their cells */
    double off_edge, expected_off_edge; /* new tiles that do not land opposite the slide */
};

/* options->rules are made from variant->spec. */
struct variant_result variant_replay(const struct variant *variant, const struct replay_options *options,
                                     const struct log_game *game, bool weigh);
