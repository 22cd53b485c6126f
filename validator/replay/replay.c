#include "validator/replay/replay.h"

static enum fault_kind replay_slide(const struct replay_options *options, struct position *position,
                                    const struct move *move)
{
    struct board after = position->board;
    uint32_t reward;
    if (!board_slide(options->rules, &after, move->slide, &reward))
        return FAULT_SLIDE;
    if (options->check_rewards && move->reward != reward)
        return FAULT_REWARD;
    position_slide(options->rules, position, move->slide, &after, reward);
    return FAULT_NONE;
}

static enum fault_kind check_tile(const struct rules *rules, const struct position *position, int tile)
{
    const bool bonus = supply_is_bonus(rules, tile);
    if (bonus ? tile > supply_top_bonus(game_top_tile(rules->spec.game)) : rules->tile_kind[tile] < 0)
        return FAULT_TILE;
    if (bonus) {
        const int max_tile = board_max_tile(&position->board);
        if (!supply_bonus_allowed(rules, &position->supply, max_tile) || tile > supply_top_bonus(max_tile))
            return FAULT_BONUS;
    }
    if (position->hint && position->hint != supply_hint(tile))
        return FAULT_HINT;
    return bonus || supply_weight(rules, &position->supply, tile) ? FAULT_NONE : FAULT_BAG;
}

static enum fault_kind replay_placement(const struct replay_options *options, struct position *position,
                                        const struct move *move)
{
    if (options->check_rewards && move->reward)
        return FAULT_REWARD;
    if (position->board.cell[move->cell])
        return FAULT_OCCUPIED;
    if (!(position->landing >> move->cell & 1))
        return FAULT_EDGE;
    const enum fault_kind fault = check_tile(options->rules, position, move->tile);
    /* A written hint of 0 is not "no hint": it is one that no tile can match. */
    const int hint = move->hint == NO_HINT ? 0 : move->hint ? move->hint : NO_HINT;
    if (!fault)
        position_place(options->rules, position, move->cell, move->tile, hint);
    return fault;
}

enum fault_kind replay_move(const struct replay_options *options, struct position *position,
                            const struct move *move)
{
    if (position_tile_is_due(position) != (move->slide == NO_SLIDE))
        return FAULT_TURN;
    return move->slide == NO_SLIDE ? replay_placement(options, position, move)
                                   : replay_slide(options, position, move);
}

static struct turn_context take_context(const struct rules *rules, const struct position *position, int tile)
{
    unsigned helpful = 0;
    for (int cell = 0; position->last_slide != NO_SLIDE && cell < rules->cells; cell++)
        helpful |=
            game_merge(rules->spec.game, position->board.cell[cell], tile) ? rules->neighbors[cell] : 0;
    return (struct turn_context){
        .landing = position->landing,
        .helpful = position->landing & helpful,
        .supply_state = position->supply.state,
        .max_tile = rules->spec.bonus == BONUS_NONE || position->last_slide == NO_SLIDE
                        ? 0
                        : board_max_tile(&position->board),
        .board = position->last_slide == NO_SLIDE ? (struct board){{0}} : position->board,
    };
}

uint32_t replay_first_supply(const struct rules *rules, const struct log_game *game)
{
    uint32_t best = 0, most = 0;
    for (int state = 0; state < rules->states && most < game->turn_count; state++) {
        struct supply supply = {.state = state};
        uint32_t given = 0;
        for (; given < game->turn_count; given++) {
            const struct turn *turn = &game->turns[given];
            if (turn->cell == NO_CELL || supply_is_bonus(rules, turn->tile))
                continue;
            if (!supply_weight(rules, &supply, turn->tile))
                break;
            supply_take(rules, &supply, turn->tile);
        }
        best = given > most ? (uint32_t)state : best;
        most = given > most ? given : most;
    }
    return best;
}

struct position replay_resume(const struct rules *rules, const struct log_game *game)
{
    return (struct position){.board = game->start,
                             .supply = {.state = replay_first_supply(rules, game), .placed = RESUMED_TILES},
                             .moves = RESUMED_TILES,
                             .last_slide = NO_SLIDE};
}

void replay_game(const struct replay_options *options, const struct log_game *game,
                 struct turn_context *contexts, struct replay *replay)
{
    const struct rules *rules = options->rules;
    struct position *position = &replay->position;
    struct move_cursor cursor = {0};
    *replay = (struct replay){.position = replay_start(rules, game)};
    while (!replay->fault && log_game_next_move(game, &cursor)) {
        if (contexts && cursor.move.slide == NO_SLIDE)
            *contexts++ = take_context(rules, position, cursor.move.tile);
        replay->fault = replay_move(options, position, &cursor.move);
    }
    replay->move = cursor.move;
    if (game->resumed) {
        position->moves -= RESUMED_TILES;
        position->supply.placed -= RESUMED_TILES;
    }
    if (replay->fault)
        return;
    if (game->has_wrong_step) {
        replay->fault = position_tile_is_due(position) ? FAULT_TURN : FAULT_BOARD;
        replay->move =
            (struct move){cursor.move.number + 1, game->wrong_step.reward, .slide = game->wrong_step.slide};
    } else if (game->syntax) {
        replay->fault = FAULT_SYNTAX;
        replay->move = (struct move){.number = cursor.move.number + 1, .slide = NO_SLIDE};
    } else if (!options->partial &&
               (position_tile_is_due(position) || board_legal_slides(rules, &position->board))) {
        replay->fault = FAULT_UNFINISHED;
    }
}

struct game_outcome replay_outcome(const struct rules *rules, const struct position *position)
{
    return (struct game_outcome){
        .score = position_score(rules, position),
        .slides = position->moves - position->supply.placed,
        .placements = position->supply.placed,
        .max_tile = board_max_tile(&position->board),
    };
}

enum reward_evidence replay_reward_evidence(const struct rules *rules, const struct log_game *game)
{
    if (rules->spec.game == GAME_THREES)
        return REWARDS_LEFT_OUT;
    for (uint32_t i = 0; i < game->turn_count; i++)
        if (game->turns[i].reward)
            return REWARDS_WRITTEN;
    struct replay replay;
    replay_game(&(struct replay_options){.rules = rules}, game, NULL, &replay);
    return replay.position.rewards ? REWARDS_LEFT_OUT : REWARDS_UNKNOWN;
}
