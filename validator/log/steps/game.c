#include "validator/log/steps/game.h"

#include "validator/engine/position.h"
#include "validator/engine/slide_avx2.h"
#include "validator/support/scramble.h"

enum {
    MIXED_ROWS = 32
};

struct game_rows {
    const struct step_row *row;
    size_t count;
};

/*
 * Equal games get equal seeds, so that the audit sees them repeat. Short ones have too little chance in them.
 */
static uint64_t opening_seed(struct game_rows rows)
{
    uint64_t seed = rows.count < MIXED_ROWS ? scramble(rows.row->line << 32 ^ rows.row->column) : 0;
    for (size_t i = 0; i < rows.count && i < MIXED_ROWS; i++) {
        uint64_t halves[2];
        memcpy(halves, &rows.row[i].board, sizeof halves);
        seed = scramble(seed + halves[0]) + halves[1];
    }
    return seed;
}

/*
 * A board does not tell the order of its opening tiles, and any fixed order would fail the audit. So they get
 * a random one among those that the supply allows, which is how an honest program's are spread.
 */
static void add_opening(const struct rules *rules, struct game_rows rows, struct log_game *game)
{
    const struct board *board = &rows.row->board;
    uint64_t seed = opening_seed(rows);
    struct supply supply = {0};
    for (unsigned left = rules->all_cells & ~board_empty_cells(rules, board); left;) {
        unsigned allowed = 0;
        for (int cell = 0; cell < rules->cells; cell++)
            allowed |= left & (unsigned)(supply_weight(rules, &supply, board->cell[cell]) > 0) << cell;
        const unsigned choices = allowed ? allowed : left;
        seed = scramble(seed + 1);
        const int cell = cells_select(choices, seed % cells_count(choices));
        if (allowed)
            supply_take(rules, &supply, board->cell[cell]);
        game->turns[game->turn_count++] = (struct turn){0, NO_SLIDE, cell, board->cell[cell], NO_HINT};
        game->lone_turns++;
        left &= ~(1U << cell);
    }
}

static bool starts_with_opening(const struct rules *rules, const struct step_row *row)
{
    const int tiles = rules->cells - cells_count(board_empty_cells(rules, &row->board));
    const int max_tile = board_max_tile(&row->board);
    if (row->start == ROW_RESUMES)
        return false;
    if (row->start == ROW_OPENS && tiles <= rules->spec.opening)
        return max_tile <= steps_largest_drawn(rules) + 1;
    return max_tile <= steps_largest_drawn(rules) &&
           (row->start == ROW_OPENS || tiles == rules->spec.opening);
}

/* The board after row i, or NULL if the log does not have it. */
static const struct board *board_after(struct game_rows rows, size_t i)
{
    if (rows.row[i].has_next)
        return &rows.row[i].next;
    return i + 1 < rows.count && !rows.row[i + 1].syntax ? &rows.row[i + 1].board : NULL;
}

#ifdef HAVE_VECTOR_CODE
AVX2 static void slide_quickly(const struct rules *rules, const struct board *board, int slide,
                               struct board *after)
{
    const __m256i lines =
        _mm256_shuffle_epi8(avx2_load_twice(board), avx2_load_twice(rules->to_lines[slide]));
    __m256i merged;
    const __m256i slid = rules->spec.game == GAME_2048   ? avx2_slide_lines(GAME_2048, lines, &merged)
                         : rules->spec.game == GAME_2584 ? avx2_slide_lines(GAME_2584, lines, &merged)
                                                         : avx2_slide_lines(GAME_THREES, lines, &merged);
    _mm_storeu_si128((void *)after, _mm256_castsi256_si128(_mm256_shuffle_epi8(
                                        slid, avx2_load_twice(rules->from_lines[slide]))));
}
#endif

static void slide_board(const struct rules *rules, const struct board *board, int slide, struct board *after)
{
#ifdef HAVE_VECTOR_CODE
    if (rules->vector) {
        slide_quickly(rules, board, slide, after);
        return;
    }
#endif
    uint32_t reward;
    *after = *board;
    board_slide(rules, after, slide, &reward);
}

/* Returns the slides that changed nothing. */
static uint32_t add_steps(const struct rules *rules, struct game_rows rows, struct log_game *game)
{
    uint32_t idle = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const struct step_row *row = &rows.row[i];
        if (row->syntax) {
            game->syntax = row->syntax;
            game->syntax_at = i * sizeof *row;
            break;
        }
        if (row->move == NO_SLIDE)
            continue;
        struct board after;
        slide_board(rules, &row->board, row->move, &after);
        const struct board *slid = &after, *next = board_after(rows, i);
        const unsigned changed = next ? ~board_same_cells(slid, next) & rules->all_cells : 0;
        const bool moved = ~board_same_cells(slid, &row->board) & rules->all_cells;
        if (moved && changed && !(changed & (changed - 1)) && !slid->cell[cells_select(changed, 0)]) {
            const int cell = cells_select(changed, 0);
            game->turns[game->turn_count++] =
                (struct turn){row->reward, row->move, cell, next->cell[cell], NO_HINT};
        } else if (!moved && !changed) {
            idle++;
        } else if (!next) {
            log_game_add_slide(game, row->move, row->reward);
            game->before_last_slide = row->board;
        } else {
            game->has_wrong_step = true;
            game->wrong_step = (struct wrong_step){*next, row->reward, row->move};
            game->syntax_at = i * sizeof *row;
            break;
        }
    }
    return idle;
}

bool steps_next_game(struct log_cursor *cursor, struct turn *turns, struct log_game *game)
{
    if (cursor->at == cursor->end)
        return false;
    const struct rules *rules = cursor->format->rules;
    struct game_rows rows = {(const void *)cursor->at, 1};
    while ((const char *)(rows.row + rows.count) < cursor->end && rows.row[rows.count].start == ROW_CONTINUES)
        rows.count++;
    *game = (struct log_game){
        .turns = turns, .bytes = cursor->at, .length = rows.count * sizeof *rows.row, .has_boards = true};
    cursor->at += game->length;
    if (!rows.row->syntax && starts_with_opening(rules, rows.row)) {
        add_opening(rules, rows, game);
    } else if (!rows.row->syntax) {
        game->resumed = true;
        game->start = rows.row->board;
    }
    cursor->idle_slides += add_steps(rules, rows, game);
    return true;
}

struct log_place steps_locate(const struct log_format *format, const struct log_chunk *chunk,
                              const struct log_game *game, uint32_t move)
{
    (void)chunk;
    const struct game_rows rows = {(const void *)game->bytes, game->length / sizeof *rows.row};
    size_t found = game->syntax_at / sizeof *rows.row;
    if (move && move <= log_game_moves(game)) {
        const struct rules *rules = format->rules;
        uint32_t moves =
            game->resumed ? 0 : rules->cells - cells_count(board_empty_cells(rules, &rows.row->board));
        found = 0;
        /* A new tile is where it is first seen: in the row's next board, or else in the next row. */
        for (size_t i = 0; i < rows.count && moves < move; i++) {
            const struct board *next = board_after(rows, i);
            if (rows.row[i].move == NO_SLIDE || (next && board_equal(next, &rows.row[i].board)))
                continue;
            moves += 2;
            found = i + (moves == move && next && !rows.row[i].has_next);
        }
    }
    return (struct log_place){.line = rows.row[found].line, .column = rows.row[found].column};
}
