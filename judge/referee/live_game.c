#include "judge/referee/live_game.h"

#include "judge/referee/seat.h"
#include "validator/log/writer.h"

static const char *adversary_name(const struct live_game *game)
{
    return game->setup.adversary ? game->setup.adversary->name : "random";
}

static void end_game(struct live_game *game, const char *winner)
{
    game->over = true;
    log_write_end(&game->log, winner, 0);
}

static void prepare_turn(struct live_game *game)
{
    if (position_tile_is_due(&game->position)) {
        const struct drawn_odds *odds = game->setup.odds;
        const struct rules *rules = odds ? drawn_odds_rules(odds, game->rules, &game->position) : game->rules;
        game->drawn = environment_draw(&game->environment, rules, &game->position);
        return;
    }
    board_slide_all(game->rules, &game->position.board, &game->slides);
    if (!game->slides.legal)
        end_game(game, adversary_name(game));
    else if (game->setup.samples_left && game->slides_made == game->setup.samples_left)
        live_game_cut_off(game);
}

void live_game_begin(struct live_game *game, const struct rules *rules, const struct game_setup *setup)
{
    live_game_free(game);
    *game = (struct live_game){
        .setup = *setup,
        .rules = rules,
        .position = position_start(rules),
        .environment = environment_start(setup->seed, setup->stream),
        .player_random = random_stream(setup->seed, RANDOM_PLAYER, setup->stream),
        .adversary_random = random_stream(setup->seed, RANDOM_ADVERSARY, setup->stream),
    };
    log_write_begin(&game->log, setup->player->name, adversary_name(game), 0);
    prepare_turn(game);
}

void live_game_free(struct live_game *game)
{
    strbuf_free(&game->log);
    strbuf_free(&game->reason);
    strbuf_free(&game->details);
}

uint64_t live_game_tiles(const struct live_game *game)
{
    const struct seat *adversary = game->setup.adversary;
    return game->rules->spec.chooser == CHOOSER_ADVERSARY || (adversary && adversary->draws_tiles)
               ? position_tile_choices(game->rules, &game->position)
               : UINT64_C(1) << game->drawn.tile;
}

unsigned live_game_hints(const struct live_game *game, int tile)
{
    return game->rules->spec.chooser == CHOOSER_ADVERSARY && rules_have_hints(game->rules)
               ? position_hint_choices(game->rules, &game->position, tile)
               : 1U << game->drawn.hint;
}

bool live_game_allows(const struct live_game *game)
{
    if (!position_tile_is_due(&game->position))
        return game->slides.legal >> game->answer.slide & 1;
    const struct placement placement = game->answer.placement;
    return game->position.landing >> placement.cell & 1 && live_game_tiles(game) >> placement.tile & 1 &&
           live_game_hints(game, placement.tile) >> placement.hint & 1;
}

static void place(struct live_game *game, struct placement placement)
{
    position_place(game->rules, &game->position, placement.cell, placement.tile, placement.hint);
    log_write_placement(&game->log, placement.cell, placement.tile);
    prepare_turn(game);
}

void live_game_move(struct live_game *game)
{
    if (position_tile_is_due(&game->position)) {
        place(game, game->answer.placement);
        return;
    }
    const enum direction slide = game->answer.slide;
    position_slide(game->rules, &game->position, slide, &game->slides.after[slide],
                   game->slides.reward[slide]);
    game->slides_made++;
    game->last_reward = game->slides.reward[slide];
    log_write_slide(&game->log, slide, game->slides.reward[slide]);
    prepare_turn(game);
}

void live_game_log_answer(struct live_game *game)
{
    if (position_tile_is_due(&game->position))
        log_write_placement(&game->log, game->answer.placement.cell, game->answer.placement.tile);
    else
        log_write_slide(&game->log, game->answer.slide, 0);
}

void live_game_place_at_random(struct live_game *game)
{
    while (position_tile_is_due(&game->position))
        place(game, game->drawn);
}

void live_game_leave(struct live_game *game, enum agent_role role)
{
    if (role == AGENT_PLAYER) {
        end_game(game, adversary_name(game));
        return;
    }
    game->adversary_left = true;
    game->answer.placement = game->drawn;
}

void live_game_cut_off(struct live_game *game)
{
    game->cut_off = true;
    end_game(game, adversary_name(game));
}

void live_game_forfeit(struct live_game *game, struct seat *seat, enum verdict verdict, const char *reason)
{
    game->forfeiter = seat;
    game->verdict = verdict;
    strbuf_add_text(&game->reason, reason);
    end_game(game, seat == game->setup.player ? adversary_name(game) : game->setup.player->name);
}
