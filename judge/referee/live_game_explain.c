/* What a live game takes from the validator's replay: the words for an illegal move, and the outcome. */
#include "judge/referee/live_game.h"

#include <inttypes.h>

#include "validator/replay/explain.h"

static void explain_hint(struct strbuf *out, const struct live_game *game)
{
    const struct placement placement = game->answer.placement;
    if (game->rules->spec.chooser != CHOOSER_ADVERSARY)
        strbuf_add_text(out, "the hint is not the one that the judge drew");
    else if (placement.hint != HINT_BONUS)
        strbuf_printf(out, "the hint is %d, but once this tile is placed the bag holds no %d", placement.hint,
                      placement.hint);
    else if (game->rules->spec.bonus == BONUS_NONE)
        strbuf_add_text(out, "the hint is a bonus tile, but these rules have none");
    else if (supply_top_bonus(board_max_tile(&game->position.board)) < BONUS_FIRST_TILE)
        strbuf_add_text(out, "the hint is a bonus tile, but there are none until the board holds a 48");
    else
        strbuf_printf(out, "the hint is a bonus tile, but at most 1 tile in %d may be one", BONUS_PERIOD);
}

void live_game_explain(struct strbuf *out, const struct live_game *game)
{
    const struct rules *rules = game->rules;
    const struct placement placement = game->answer.placement;
    struct move move = {.slide = NO_SLIDE, .cell = placement.cell, .tile = placement.tile, .hint = NO_HINT};
    if (!position_tile_is_due(&game->position))
        move.slide = game->answer.slide;
    struct position position = game->position;
    const enum fault_kind fault = replay_move(&(struct replay_options){.rules = rules}, &position, &move);
    if (fault)
        explain_move(out, rules, &game->position, &move, fault);
    else if (!(live_game_tiles(game) >> placement.tile & 1))
        strbuf_printf(out, "a %" PRIu64 " (index %d) is placed, but the judge drew a %" PRIu64 " (index %d)",
                      rules_face(rules, placement.tile), placement.tile, rules_face(rules, game->drawn.tile),
                      game->drawn.tile);
    else
        explain_hint(out, game);
}

struct game_outcome live_game_outcome(const struct live_game *game)
{
    return replay_outcome(game->rules, &game->position);
}
