/* What the audit reads of a valid game: its placements, each with the slide before it and its situation. */
#pragma once

#include "validator/replay/replay.h"

struct audited_game {
    const struct turn *turns;
    const struct turn_context *contexts;
    uint32_t placements;
};

/* Each turn has a placement, unless the game is unfinished and ends with a slide. */
static inline struct audited_game audited_game(const struct log_game *game,
                                               const struct turn_context *contexts)
{
    const uint32_t turns = game->turn_count;
    return (struct audited_game){game->turns, contexts,
                                 turns - (turns && game->turns[turns - 1].cell == NO_CELL)};
}
