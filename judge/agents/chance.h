/* What environment_draw can give, with the chances. A test holds the two together. */
#pragma once

#include "validator/engine/position.h"

enum {
    CHANCE_LIMIT = 32 /* eight bonus tiles, each before four hints */
};

struct chance {
    uint8_t tile, hint;
    double probability;
};

/*
 * Lists each tile that may be placed now with each hint that may follow it, and returns their number. Each
 * lands on any of position->landing with equal chance. Without `hints` each tile is listed once, with hint 0.
 */
int chances_list(const struct rules *rules, const struct position *position, bool hints,
                 struct chance chances[CHANCE_LIMIT]);
