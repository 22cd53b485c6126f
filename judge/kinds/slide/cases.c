#include "judge/kinds/slide/cases.h"

#include "validator/engine/random.h"

enum {
    SMALL_TILES = 4, /* every line of these is tried alone, in every direction */
    TILE_SPREAD = 6, /* different tiles on one seeded board: few, so that they often merge */
};

/* Rows come first, as they are the easier to read in a message. */
static const enum direction directions[] = {RIGHT, LEFT, UP, DOWN};

static int line_length(const struct rules *rules, enum direction direction)
{
    return cells_count(rules->line_cells[direction][0]);
}

static int line_count(const struct rules *rules, enum direction direction)
{
    return rules->cells / line_length(rules, direction);
}

/* Steps to the next line of tiles from 0 to `largest`. False after the last. Start from the empty line. */
static bool next_line(uint8_t *line, int length, int largest)
{
    for (int at = 0; at < length; line[at++] = 0)
        if (line[at]++ < largest)
            return true;
    return false;
}

/*
 * No game of 2048 or 2584 gets as far as a merge of its top tile, and their rules say nothing of one. Those
 * of Threes! do.
 */
static bool is_possible(enum game game, const uint8_t *line)
{
    const int top = game_top_tile(game);
    int tops = 0, partners = 0;
    for (int at = 0; at < BOARD_SIDE; at++) {
        tops += line[at] == top;
        partners += game == GAME_2584 && line[at] == top - 1;
    }
    return game == GAME_THREES || !tops || tops + partners == 1;
}

static void put_line(struct slide_case *one, const struct rules *rules, int place, const uint8_t *line)
{
    const unsigned cells = rules->line_cells[one->direction][place];
    for (int at = 0; at < cells_count(cells); at++)
        one->board.cell[cells_select(cells, at)] = line[at];
}

static void add_single(struct slide_cases *cases, const struct rules *rules, enum direction direction,
                       const uint8_t *line)
{
    struct slide_case one = {.direction = direction};
    put_line(&one, rules, (int)(cases->count % line_count(rules, direction)), line);
    vec_push(cases, one);
}

/* The pairs let a wrong merge or reward of any two tiles be shown alone. */
static void add_single_lines(struct slide_cases *cases, const struct rules *rules)
{
    for (int i = 0; i < DIRECTIONS; i++)
        for (uint8_t line[BOARD_SIDE] = {0}; next_line(line, line_length(rules, directions[i]), SMALL_TILES);)
            add_single(cases, rules, directions[i], line);
    const enum direction along = rules->spec.columns > 1 ? RIGHT : DOWN;
    for (uint8_t pair[BOARD_SIDE] = {0}; next_line(pair, 2, game_top_tile(rules->spec.game));)
        if (is_possible(rules->spec.game, pair))
            add_single(cases, rules, along, pair);
}

/* Each line of that length once, on boards that take turns in the directions that have such lines. */
static void add_packed_lines(struct slide_cases *cases, const struct rules *rules, int length)
{
    struct slide_case one = {.direction = LEFT};
    int place = 0;
    for (uint8_t line[BOARD_SIDE] = {0}; next_line(line, length, game_top_tile(rules->spec.game));) {
        if (!is_possible(rules->spec.game, line))
            continue;
        while (!place && line_length(rules, one.direction = (one.direction + 1) % DIRECTIONS) != length)
            continue;
        put_line(&one, rules, place++, line);
        if (place == line_count(rules, one.direction)) {
            vec_push(cases, one);
            one.board = (struct board){0};
            place = 0;
        }
    }
    if (place)
        vec_push(cases, one);
}

static bool merges_with_neighbor(const struct rules *rules, const struct board *board, int cell)
{
    for (int other = 0; other < rules->cells; other++)
        if (rules->neighbors[cell] >> other & 1 &&
            game_merge(rules->spec.game, board->cell[cell], board->cell[other]))
            return true;
    return false;
}

/*
 * In turn: any tiles, a game that is over, and that with one cell emptied, or changed so that it may merge.
 */
static struct slide_case seeded_case(const struct rules *rules, uint64_t seed, int number)
{
    struct random random = random_stream(seed, RANDOM_OTHER, number);
    struct slide_case one = {.direction = random_below(&random, DIRECTIONS)};
    const int shape = number % 4, largest = game_top_tile(rules->spec.game) - 1;
    const int least =
        random_below(&random, 2) ? 1 : 1 + (int)random_below(&random, largest - TILE_SPREAD + 1);
    uint8_t *cells = one.board.cell;
    for (int cell = 0; cell < rules->cells; cell++) {
        /* Its two neighbours so far rule out at most four of the tiles. */
        do
            cells[cell] = least + random_below(&random, TILE_SPREAD);
        while (shape && merges_with_neighbor(rules, &one.board, cell));
        if (!shape && cell && !random_below(&random, 3))
            cells[cell] = 0;
    }
    const int cell = (int)random_below(&random, rules->cells);
    if (shape == 2)
        cells[cell] = 0;
    for (int tile = least; shape == 3 && tile < least + TILE_SPREAD; tile++)
        if (!merges_with_neighbor(rules, &one.board, cell))
            cells[cell] = tile;
    return one;
}

bool slide_cases_make(struct slide_cases *cases, const struct rules *rules, uint64_t seed, int seeded_boards,
                      bool trial)
{
    add_single_lines(cases, rules);
    cases->single_end = cases->count;
    if (!trial)
        add_packed_lines(cases, rules, rules->spec.columns);
    if (!trial && rules->spec.rows != rules->spec.columns)
        add_packed_lines(cases, rules, rules->spec.rows);
    cases->packed_end = cases->count;
    for (int number = 0; number < seeded_boards; number++)
        vec_push(cases, seeded_case(rules, seed, number));
    return !cases->failed;
}

void slide_cases_free(struct slide_cases *cases)
{
    vec_free(cases);
}
