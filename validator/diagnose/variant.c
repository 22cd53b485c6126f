#include "validator/diagnose/variant.h"

/* A line being slid, and the tiles that its merges have made. */
struct sliding {
    const struct variant *variant;
    uint8_t tile[BOARD_SIDE];
    int length;
    uint32_t reward;
};

static int merge(struct sliding *line, int a, int b)
{
    const enum game game = line->variant->spec.game;
    const int made =
        line->variant->line == LINE_ONES_DO_NOT_MERGE && a == 1 && b == 1 ? 0 : game_merge(game, a, b);
    const enum reward_quirk quirk = line->variant->reward;
    if (made)
        line->reward += quirk == REWARD_INDEX          ? (uint32_t)made
                        : quirk == REWARD_POWER_OF_TWO ? (uint32_t)(1ULL << made)
                                                       : game_face(game, made - (quirk == REWARD_ONE_PARENT));
    return made;
}

static void remove_cell(struct sliding *line, int at)
{
    memmove(line->tile + at, line->tile + at + 1, BOARD_SIDE - 1 - at);
    line->tile[BOARD_SIDE - 1] = 0;
}

static bool merge_at(struct sliding *line, int at)
{
    const int made = merge(line, line->tile[at], line->tile[at + 1]);
    if (made) {
        line->tile[at] = made;
        remove_cell(line, at + 1);
    }
    return made;
}

static void slide_one_cell(struct sliding *line)
{
    if (line->variant->line == LINE_FROM_FAR_END && !memchr(line->tile, 0, line->length)) {
        for (int at = BOARD_SIDE - 2; at >= 0 && !merge_at(line, at);)
            at--;
        return;
    }
    for (int at = 0; at + 1 < BOARD_SIDE && !merge_at(line, at); at++) {
        if (!line->tile[at]) {
            remove_cell(line, at);
            return;
        }
    }
}

static void slide_to_the_wall(struct sliding *line)
{
    const enum line_quirk quirk = line->variant->line;
    for (int at = BOARD_SIDE - 2; at >= 0; at--)
        if (!line->tile[at])
            remove_cell(line, at);
    if (quirk == LINE_FROM_FAR_END) {
        for (int at = BOARD_SIDE - 2; at >= 0; at--)
            at -= merge_at(line, at);
        return;
    }
    for (int at = 0; at + 1 < BOARD_SIDE; at++) {
        if (!merge_at(line, at))
            continue;
        if (quirk == LINE_ONE_MERGE)
            return;
        at = quirk == LINE_MERGES_BACK ? -1 : at - (quirk == LINE_MERGES_AGAIN);
    }
}

uint32_t variant_slide(const struct variant *variant, const struct rules *rules, struct board *board,
                       enum direction direction)
{
    uint32_t reward = 0;
    for (int first = 0; first < BOARD_CELLS; first += BOARD_SIDE) {
        const uint8_t *cells = &rules->to_lines[direction][first];
        struct sliding line = {.variant = variant};
        for (; line.length < BOARD_SIDE && cells[line.length] != OUTSIDE; line.length++)
            line.tile[line.length] = board->cell[cells[line.length]];
        if ((variant->spec.game == GAME_THREES) != (variant->line == LINE_OTHER_DISTANCE))
            slide_one_cell(&line);
        else
            slide_to_the_wall(&line);
        for (int i = 0; i < line.length; i++)
            board->cell[cells[i]] = line.tile[i];
        reward += line.reward;
    }
    return reward;
}

struct attempt {
    const struct variant *variant;
    struct replay_options options;
    struct position position;
    bool has_boards;  /* so each slide must give the board that the rules give */
    bool second_tile; /* is due, or has just been placed */
    bool stuck;       /* the last slide left no room on the wrong edge, which ends most programs' games */
};

static bool try_slide(struct attempt *attempt, const struct move *move)
{
    const struct variant *variant = attempt->variant;
    const struct rules *rules = attempt->options.rules;
    struct position *position = &attempt->position;
    const enum direction direction =
        variant->slide_as[move->slide] ? variant->slide_as[move->slide] - 1 : move->slide;
    struct board after = position->board;
    const uint32_t reward = variant_slide(variant, rules, &after, direction);
    if (attempt->has_boards) {
        struct board logged = position->board;
        board_slide(rules, &logged, move->slide, &(uint32_t){0});
        if (!board_equal(&after, &logged))
            return false;
    }
    if (board_equal(&after, &position->board) && !variant->null_slides)
        return variant->skips_null_slides;
    if (attempt->options.check_rewards &&
        move->reward != reward + (variant->reward == REWARD_RUNNING_TOTAL ? position->rewards : 0))
        return false;
    position_slide(rules, position, direction, &after, reward);
    if (variant->edge_of[direction])
        position->landing =
            board_empty_cells(rules, &after) & rules->far_edge[variant->edge_of[direction] - 1];
    attempt->second_tile = false;
    attempt->stuck = variant->edge_of[direction] && !position->landing;
    return true;
}

static bool try_placement(struct attempt *attempt, const struct move *move)
{
    struct position *position = &attempt->position;
    const unsigned landing = position->landing;
    if (replay_move(&attempt->options, position, move))
        return false;
    if (attempt->variant->bag_refilled && position->last_slide == NO_SLIDE && !position_tile_is_due(position))
        position->supply.state = 0;
    if (attempt->variant->two_tiles && position->last_slide != NO_SLIDE && !attempt->second_tile) {
        position->landing = landing & ~(1U << move->cell);
        attempt->second_tile = true;
    }
    return true;
}

static bool is_over(const struct attempt *attempt)
{
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        struct board after = attempt->position.board;
        variant_slide(attempt->variant, attempt->options.rules, &after, direction);
        if (!board_equal(&after, &attempt->position.board))
            return false;
    }
    return !position_tile_is_due(&attempt->position);
}

/* Whether the variant gives the board that the log has after its wrong step. */
static bool try_wrong_step(struct attempt *attempt, const struct wrong_step *step)
{
    const struct rules *rules = attempt->options.rules;
    struct position *position = &attempt->position;
    attempt->has_boards = false;
    if (position_tile_is_due(position) ||
        !try_slide(attempt, &(struct move){.reward = step->reward, .slide = step->slide}))
        return false;
    for (int cell = 0; cell < rules->cells; cell++) {
        const struct move move = {
            .slide = NO_SLIDE, .cell = cell, .tile = step->came.cell[cell], .hint = NO_HINT};
        if (position->board.cell[cell] != move.tile &&
            (!position_tile_is_due(position) || !try_placement(attempt, &move)))
            return false;
    }
    return !position_tile_is_due(position);
}

static bool opens_with(const struct log_game *game, uint32_t count)
{
    uint32_t opening = 0;
    while (opening < game->turn_count && game->turns[opening].slide == NO_SLIDE)
        opening++;
    return opening == count && opening < game->turn_count;
}

enum variant_end variant_replay(const struct variant *variant, const struct rules *rules,
                                const struct log_game *game, bool check_rewards)
{
    if (variant->opening_only)
        return opens_with(game, variant->spec.opening) ? VARIANT_UNFINISHED : VARIANT_REFUSED;
    struct attempt attempt = {
        .variant = variant,
        .options = {.rules = rules, .check_rewards = check_rewards && rules->spec.game != GAME_THREES},
        .position = replay_start(rules, game),
        .has_boards = game->has_boards,
    };
    if (variant->bag_kept)
        attempt.position.supply.state = replay_first_supply(rules, game);
    for (struct move_cursor cursor = {0}; log_game_next_move(game, &cursor);) {
        const bool placement = cursor.move.slide == NO_SLIDE;
        if (placement != position_tile_is_due(&attempt.position) ||
            !(placement ? try_placement : try_slide)(&attempt, &cursor.move))
            return VARIANT_REFUSED;
    }
    if (game->has_wrong_step && !try_wrong_step(&attempt, &game->wrong_step))
        return VARIANT_REFUSED;
    return attempt.stuck || is_over(&attempt) ? VARIANT_FINISHED : VARIANT_UNFINISHED;
}
