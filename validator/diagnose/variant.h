/* The game as a mistaken program would play it. */
#pragma once

#include "validator/replay/replay.h"

enum line_quirk {
    LINE_RIGHT,
    LINE_MERGES_AGAIN, /* a merged tile takes the next one too: 2 2 4 */
    LINE_MERGES_BACK,  /* it also merges into the one before: 4 2 2 */
    LINE_FROM_FAR_END, /* pairs form from the other side */
    LINE_ONE_MERGE,
    LINE_OTHER_DISTANCE, /* all the way in Threes!, one cell in the others */
    LINE_ONES_DO_NOT_MERGE,
};

enum reward_quirk {
    REWARD_RIGHT,
    REWARD_INDEX,
    REWARD_POWER_OF_TWO,
    REWARD_ONE_PARENT, /* the face before the merge */
    REWARD_RUNNING_TOTAL,
};

/* Everything but `spec` is right when it is 0. */
struct variant {
    struct rule_spec spec;
    enum line_quirk line;
    enum reward_quirk reward;
    uint8_t slide_as[DIRECTIONS]; /* 1 + the way that each written slide really goes */
    uint8_t edge_of[DIRECTIONS];  /* 1 + the slide whose far edge is used after each slide */
    bool null_slides;             /* a slide that changes nothing is followed by a tile all the same */
    bool skips_null_slides;       /* or it is written, and followed by none */
    bool two_tiles;
    bool bag_kept;     /* a game may start with any content of the bag */
    bool bag_refilled; /* once the opening is placed */
    bool opening_only; /* only the number of opening tiles is looked at */
    bool stops_early;
};

/* Slides with its quirks of lines and rewards, and returns the reward. `rules` give only the board's shape.
 */
uint32_t variant_slide(const struct variant *variant, const struct rules *rules, struct board *board,
                       enum direction direction);

enum variant_end {
    VARIANT_REFUSED, /* a program with these quirks could not have written the game */
    VARIANT_UNFINISHED,
    VARIANT_FINISHED,
};

/* `rules` are made from variant->spec. */
enum variant_end variant_replay(const struct variant *variant, const struct rules *rules,
                                const struct log_game *game, bool check_rewards);
