#include "validator/log/steps/fit.h"

#include "validator/engine/slide.h"

/* What one step says for a reading. Partial credit lets the reading of a program with a bug be found too. */
enum {
    POINTS_FOLLOWS = 4,
    POINTS_NEARLY = 2, /* the slide is right, but there is not exactly one new tile, or it is too large */
    POINTS_NO_TILE = -2,
    LARGEST_USUAL_TILE = 3,
    TRIED_ROWS = 512, /* for each way to write a move */
};

struct evidence {
    int64_t points[MOVE_CODES][DIRECTIONS];
    int64_t shifted[MOVE_CODES][DIRECTIONS]; /* if each row held the board after its move */
    int64_t other_points, steps;
};

static int step_points(const struct rules *rules, const struct board *before, const struct board *slid,
                       const struct board *next)
{
    const unsigned changed = ~board_same_cells(slid, next) & rules->all_cells;
    if (changed & ~board_empty_cells(rules, slid))
        return 0;
    if (board_equal(before, slid))
        return changed ? 1 : POINTS_FOLLOWS;
    return cells_count(changed) == 1 && (next->cell[cells_select(changed, 0)] <= LARGEST_USUAL_TILE ||
                                         rules->spec.game == GAME_THREES)
               ? POINTS_FOLLOWS
               : POINTS_NEARLY;
}

static void weigh_rows(const struct rules *rules, const struct steps_fit *fit, const struct step_row *rows,
                       size_t count, struct evidence *evidence)
{
    size_t tried[MOVE_CODES] = {0};
    for (const struct step_row *row = rows; row < rows + count; row++) {
        if (row->syntax || tried[row->move]++ >= TRIED_ROWS)
            continue;
        const bool continued =
            !row->has_next && row + 1 < rows + count && !row[1].syntax && !steps_game_ends(row, row + 1);
        struct board board = row->board, next = continued ? row[1].board : row->next;
        if (!steps_fit_board(fit, &board) || !steps_fit_board(fit, &next)) {
            evidence->other_points += POINTS_NO_TILE;
            continue;
        }
        if (!continued && !row->has_next)
            continue;
        struct slides slides;
        board_slide_all(rules, &board, &slides);
        evidence->steps++;
        for (int slide = 0; slide < DIRECTIONS; slide++) {
            const int points = step_points(rules, &board, &slides.after[slide], &next);
            evidence->points[row->move][slide] += points;
            if (continued)
                evidence->shifted[row[1].move][slide] += points;
        }
    }
}

/* Sets the best numbering, and returns its points. Of equal ones, the judge's own order comes first. */
static int64_t choose_numbering(int64_t points[MOVE_CODES][DIRECTIONS], struct steps_fit *fit)
{
    uint8_t *numbered = fit->slide_of_code + MOVE_NUMBER + fit->reading.first_number;
    int64_t best = -1;
    for (int order = 0; order < 256; order++) {
        const int slides[DIRECTIONS] = {order >> 6, order >> 4 & 3, order >> 2 & 3, order & 3};
        if ((1 << slides[0] | 1 << slides[1] | 1 << slides[2] | 1 << slides[3]) != 15)
            continue;
        int64_t sum = 0;
        for (int i = 0; i < DIRECTIONS; i++)
            sum += points[MOVE_NUMBER + fit->reading.first_number + i][slides[i]];
        for (int i = 0; sum > best && i < DIRECTIONS; i++)
            numbered[i] = slides[i];
        best = sum > best ? sum : best;
    }
    for (int code = 0; code < MOVE_NUMBER; code++)
        best += fit->slide_of_code[code] == NO_SLIDE ? 0 : points[code][fit->slide_of_code[code]];
    return best;
}

static void read_moves(const struct step_row *rows, size_t count, struct steps_fit *fit)
{
    size_t seen[MOVE_CODES] = {0};
    for (size_t i = 0; i < count; i++)
        seen[rows[i].move]++;
    memset(fit->slide_of_code, NO_SLIDE, sizeof fit->slide_of_code);
    size_t keys = 0, letters = 0;
    for (int slide = 0; slide < DIRECTIONS; slide++) {
        fit->slide_of_code[slide] = fit->slide_of_code[MOVE_WAS + slide] = slide;
        keys += seen[MOVE_WAS + slide];
        letters += seen[slide];
    }
    fit->slide_of_code[MOVE_D] = keys > letters ? RIGHT : DOWN;
    fit->reading.first_number = seen[MOVE_NUMBER + DIRECTIONS] > seen[MOVE_NUMBER];
    for (int code = MOVE_NUMBER; code < MOVE_CODES; code++)
        fit->reading.numbered |= seen[code] > 0;
}

static void set_form(struct steps_fit *fit, bool indices)
{
    fit->reading.boards = indices ? "indices" : "faces";
    for (int code = 0; code < 256; code++) {
        const uint64_t value = steps_code_value(code);
        const int tile = !indices                                      ? game_tile_of_face(fit->game, value)
                         : value <= (uint64_t)game_top_tile(fit->game) ? (int)value
                                                                       : 0;
        fit->tile_of_code[code] = tile || !code ? tile : NOT_A_TILE;
    }
}

static bool check_order(const struct steps_layout *layout, const struct step_row *rows, size_t count,
                        struct steps_fit *fit, struct error *error)
{
    size_t continued = 0, returns = 0;
    for (size_t i = 1; i < count; i++) {
        continued += !steps_game_ends(&rows[i - 1], &rows[i]) &&
                     (!rows[i - 1].has_next || board_equal(&rows[i - 1].next, &rows[i].board));
        returns += rows[i].game != rows[i - 1].game;
    }
    fit->shuffled = layout->has[FIELD_NEXT] && 2 * continued < count;
    return layout->has[FIELD_NEXT] || count < 4 || 2 * returns < count ||
           error_set(error, "the rows of its games are mixed, so no board can be compared with the next one; "
                            "sort the rows by game, or add the next board to each row");
}

struct search {
    struct steps_fit best;
    int64_t points, shifted, steps; /* `shifted` is the most that any reading got */
};

static bool try_board(struct steps_fit fit, const struct step_row *rows, size_t count, struct search *search,
                      struct error *error)
{
    AUTO_FREE struct rules *rules = rules_of_size(fit.game, fit.rows, fit.columns, error);
    for (int indices = 0; rules && indices < 2; indices++) {
        struct evidence evidence = {0};
        set_form(&fit, indices);
        weigh_rows(rules, &fit, rows, count, &evidence);
        const int64_t shifted = choose_numbering(evidence.shifted, &fit) + evidence.other_points;
        const int64_t points = choose_numbering(evidence.points, &fit) + evidence.other_points;
        search->shifted = shifted > search->shifted ? shifted : search->shifted;
        if (points > search->points)
            *search = (struct search){fit, points, search->shifted, evidence.steps};
    }
    return rules;
}

bool steps_fit(const struct steps_layout *layout, const struct step_row *rows, size_t count,
               const struct rules *rules, struct steps_fit *fit, struct error *error)
{
    const struct board_shape shape = layout->shape;
    struct steps_fit trial = {0};
    read_moves(rows, count, &trial);
    if (!check_order(layout, rows, count, &trial, error))
        return false;
    struct search search = {.points = INT64_MIN};
    for (trial.game = 0; game_names[trial.game]; trial.game++) {
        for (trial.columns = BOARD_SIDE; trial.columns >= 2; trial.columns--) {
            trial.rows = shape.cells / trial.columns;
            const int columns = shape.columns                          ? shape.columns
                                : rules && rules->cells == shape.cells ? rules->spec.columns
                                                                       : trial.columns;
            if ((!rules || rules->spec.game == trial.game) && trial.columns == columns &&
                trial.rows * columns == shape.cells && trial.rows >= 2 && trial.rows <= BOARD_SIDE &&
                !try_board(trial, rows, count, &search, error))
                return false;
        }
    }
    if (search.points == INT64_MIN)
        return error_set(error,
                         "its first board has %d cells, which do not make 2 to 4 rows of 2 to 4 columns",
                         shape.cells);
    if (search.steps >= 8 && 10 * search.shifted > 9 * POINTS_FOLLOWS * search.steps &&
        2 * search.shifted > 3 * search.points)
        return error_set(error, "each row holds the board after its move; save the board before the move");
    *fit = search.best;
    memcpy(fit->reading.slides, fit->slide_of_code + MOVE_NUMBER + fit->reading.first_number, DIRECTIONS);
    return true;
}
