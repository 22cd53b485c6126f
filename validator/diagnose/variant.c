#include "validator/diagnose/variant.h"

#include <math.h>

struct attempt {
    const struct variant *variant;
    struct replay_options options;
    struct position position;
    uint32_t last_reward;
    bool has_boards;  /* so each slide must give the board that the rules give */
    bool second_tile; /* is due, or has just been placed */
    bool stuck;       /* the last slide left no room on the wrong edge, which ends most programs' games */
    bool weigh;
    struct variant_result result;
};

static bool can_slide(const struct attempt *attempt, enum direction direction)
{
    struct board after = attempt->position.board;
    variant_slide(attempt->variant, attempt->options.rules, &after, direction, &(bool){0});
    return !board_equal(&after, &attempt->position.board);
}

/* Whether a wrong test for the end of the game ends it here. */
static bool is_called_over(const struct attempt *attempt)
{
    const struct rules *rules = attempt->options.rules;
    const struct board *board = &attempt->position.board;
    const unsigned quirks = attempt->variant->quirks;
    if (quirks & ENDS_IF_WON && board_max_tile(board) >= rules->spec.winning_tile)
        return true;
    return quirks & ENDING_QUIRKS && !board_empty_cells(rules, board) &&
           (quirks & ENDS_IF_FULL || (quirks & ENDS_BLIND_TO_ROWS && !can_slide(attempt, UP)) ||
            (quirks & ENDS_BLIND_TO_COLUMNS && !can_slide(attempt, LEFT)));
}

static bool is_over(const struct attempt *attempt)
{
    if (position_tile_is_due(&attempt->position))
        return false;
    bool open = false;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        open |= can_slide(attempt, direction);
    return !open || attempt->stuck || is_called_over(attempt);
}

static uint32_t written_reward(const struct attempt *attempt, uint32_t reward)
{
    const unsigned quirks = attempt->variant->quirks;
    const int64_t earlier = quirks & TOTAL_RUNNING ? (int64_t)attempt->position.rewards : 0;
    const int64_t written =
        variant_wrap_reward(attempt->variant, quirks & TOTAL_LATE ? (earlier ? earlier : attempt->last_reward)
                                                                  : earlier + reward);
    return written < 0 ? REWARD_NOT_WHOLE : (uint32_t)written;
}

static bool is_right_slide(const struct attempt *attempt, enum direction written, const struct board *after)
{
    struct board right = attempt->position.board;
    board_slide(attempt->options.rules, &right, written, &(uint32_t){0});
    return board_equal(after, &right);
}

static enum fault_kind try_slide(struct attempt *attempt, const struct move *move)
{
    const struct variant *variant = attempt->variant;
    const struct rules *rules = attempt->options.rules;
    struct position *position = &attempt->position;
    if (position_tile_is_due(position) || is_called_over(attempt))
        return FAULT_TURN;
    const enum direction direction =
        variant->slide_as[move->slide] ? variant->slide_as[move->slide] - 1 : move->slide;
    const bool full = !board_empty_cells(rules, &position->board);
    struct board after = position->board;
    bool merged = false;
    const uint32_t reward = variant_slide(variant, rules, &after, direction, &merged);
    if (attempt->has_boards && !is_right_slide(attempt, move->slide, &after))
        return FAULT_BOARD;
    if (board_equal(&after, &position->board) && !(variant->quirks & NULL_SLIDES))
        return variant->quirks & SKIPS_NULL_SLIDES ? FAULT_NONE : FAULT_SLIDE;
    if (attempt->options.check_rewards && move->reward != written_reward(attempt, reward))
        return FAULT_REWARD;
    position_slide(rules, position, direction, &after, reward);
    if (variant->edge_of[direction])
        position->landing =
            board_empty_cells(rules, &after) & rules->far_edge[variant->edge_of[direction] - 1];
    attempt->stuck = variant->edge_of[direction] && !position->landing;
    if (variant->quirks &
        ((full ? NO_TILE_IF_FULL : 0) | (merged ? NO_TILE_IF_MERGED : NO_TILE_UNLESS_MERGED)))
        position->landing = 0;
    attempt->second_tile = false;
    attempt->last_reward = reward;
    return FAULT_NONE;
}

/* Of a legal placement, in bits. */
static double surprise_of(const struct rules *rules, const struct position *before, int tile)
{
    const int max_tile = board_max_tile(&before->board);
    double ways = cells_count(before->landing);
    if (supply_is_bonus(rules, tile))
        return log2(ways * BONUS_PERIOD * (supply_top_bonus(max_tile) - BONUS_FIRST_TILE + 1));
    if (supply_bonus_allowed(rules, &before->supply, max_tile))
        ways *= BONUS_PERIOD / (BONUS_PERIOD - 1.0);
    return log2(ways * rules->supply[before->supply.state].total /
                supply_weight(rules, &before->supply, tile));
}

static void weigh_placement(struct attempt *attempt, const struct position *before, const struct move *move)
{
    const struct rules *rules = attempt->options.rules;
    attempt->result.surprise += surprise_of(rules, before, move->tile);
    if (before->last_slide == NO_SLIDE)
        return;
    const unsigned off_edge = before->landing & ~rules->far_edge[before->last_slide];
    attempt->result.off_edge += off_edge >> move->cell & 1;
    attempt->result.expected_off_edge += (double)cells_count(off_edge) / cells_count(before->landing);
}

static enum fault_kind try_placement(struct attempt *attempt, const struct move *move)
{
    struct position *position = &attempt->position;
    const unsigned quirks = attempt->variant->quirks, landing = position->landing;
    const bool opening = position->last_slide == NO_SLIDE;
    if (landing && !opening && quirks & (FIRST_CELL | LAST_CELL))
        position->landing = 1U << cells_select(landing, quirks & FIRST_CELL ? 0 : cells_count(landing) - 1);
    if (landing && quirks & OVERWRITES && position->board.cell[move->cell]) {
        position->board.cell[move->cell] = 0;
        position->landing |= 1U << move->cell;
    }
    const struct position before = *position;
    const enum fault_kind fault = replay_move(&attempt->options, position, move);
    if (fault)
        return fault;
    if (attempt->weigh)
        weigh_placement(attempt, &before, move);
    if (quirks & BAG_REFILLED && opening && !position_tile_is_due(position))
        position->supply.state = 0;
    if (quirks & TWO_TILES && !opening && !attempt->second_tile) {
        position->landing = landing & ~(1U << move->cell);
        attempt->second_tile = true;
    }
    return FAULT_NONE;
}

/* Whether the variant gives the board that the log has after its wrong step. */
static enum fault_kind try_wrong_step(struct attempt *attempt, const struct wrong_step *step)
{
    struct position *position = &attempt->position;
    attempt->has_boards = false;
    enum fault_kind fault = try_slide(attempt, &(struct move){.reward = step->reward, .slide = step->slide});
    for (int cell = 0; !fault && cell < attempt->options.rules->cells; cell++) {
        const struct move move = {
            .slide = NO_SLIDE, .cell = cell, .tile = step->came.cell[cell], .hint = NO_HINT};
        if (position->board.cell[cell] != move.tile)
            fault = move.tile ? try_placement(attempt, &move) : FAULT_BOARD;
    }
    return fault ? fault : position_tile_is_due(position) ? FAULT_BOARD : FAULT_NONE;
}

static bool opens_with(const struct log_game *game, uint32_t count)
{
    uint32_t opening = 0;
    while (opening < game->turn_count && game->turns[opening].slide == NO_SLIDE)
        opening++;
    return opening == count && opening < game->turn_count && !game->resumed;
}

struct variant_result variant_replay(const struct variant *variant, const struct replay_options *options,
                                     const struct log_game *game, bool weigh)
{
    if (variant->quirks & OPENING_ONLY)
        return (struct variant_result){.fault =
                                           opens_with(game, variant->spec.opening) ? FAULT_NONE : FAULT_TURN};
    const struct rules *rules = options->rules;
    struct attempt attempt = {
        .variant = variant,
        .options = {.rules = rules,
                    .check_rewards = options->check_rewards && rules->spec.game != GAME_THREES},
        .position = replay_start(rules, game),
        .has_boards = game->has_boards,
        .weigh = weigh,
    };
    if (variant->quirks & BAG_KEPT)
        attempt.position.supply.state = replay_first_supply(rules, game);
    struct variant_result *result = &attempt.result;
    for (struct move_cursor cursor = {0}; !result->fault && log_game_next_move(game, &cursor);) {
        result->fault = (cursor.move.slide == NO_SLIDE ? try_placement : try_slide)(&attempt, &cursor.move);
        result->moves += !result->fault;
    }
    if (!result->fault && game->has_wrong_step)
        result->fault = try_wrong_step(&attempt, &game->wrong_step);
    if (!result->fault && !is_over(&attempt))
        result->fault = FAULT_UNFINISHED;
    result->max_tile = board_max_tile(&attempt.position.board);
    return *result;
}
