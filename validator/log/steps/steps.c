/* The parser of the dialect "steps". row.h says how its files divide the work. */
#include <inttypes.h>

#include "validator/engine/slide.h"
#include "validator/log/steps/fit.h"
#include "validator/log/steps/game.h"
#include "validator/log/steps/input.h"
#include "validator/log/text_scan.h"

enum {
    CHUNK_ROWS = CHUNK_SIZE / sizeof(struct step_row),
    SAMPLE_ROWS = 2048, /* from which the reading is found */
    SAMPLE_ROW_LIMIT =
        100000, /* while two numbers for moves have not been seen, and so cannot be told apart */
};

struct steps_state {
    struct steps_layout layout;
    struct steps_input input;
    bool is_json;
    struct steps_json json;
    struct steps_csv csv;
    struct steps_fit fit;
    uint64_t game; /* the last one named; a row that names none belongs to it */
    int largest_drawn;
    struct step_row last; /* the row read last, with its move still a code; its line is 0 before the first */
    int last_max_tile;
    struct step_row held; /* the first row of the next chunk, if it has a line */
};

/* Whether a line without quotes has a slide as the course writes it. JSON may be the banner of such a log. */
static bool has_course_moves(const char *start, size_t length)
{
    const char *end = start + length;
    for (const char *at = start; (at = memchr(at, '#', end - at)) && end - at > 3; at++) {
        if (!text_starts_slide(at))
            continue;
        const char *before = at;
        while (before > start && before[-1] != '\n' && before[-1] != '"')
            before--;
        if (before == start || before[-1] == '\n')
            return true;
    }
    return false;
}

static bool recognize(const char *start, size_t length)
{
    return !has_course_moves(start, length) && !memchr(start, '\0', length) &&
           (steps_json_recognize(start, length) || steps_csv_recognize(start, length));
}

static enum row_result read_row(struct steps_state *state, struct step_row *row, struct error *error)
{
    const enum row_result result =
        state->is_json ? steps_json_next(&state->json, &state->input, &state->layout, row, error)
                       : steps_csv_next(&state->csv, &state->input, &state->layout, row, error);
    if (result == ROW_READ && !row->syntax && !row->has_board)
        row->syntax = "the row has no board";
    if (result == ROW_READ)
        state->game = row->game = row->game ? row->game : state->game;
    return result;
}

static enum row_start find_start(const struct steps_state *state, const struct step_row *row, int max_tile)
{
    const struct step_row *last = &state->last;
    const bool *has = state->layout.has;
    if (state->fit.shuffled)
        return ROW_RESUMES;
    if (!last->line)
        return has[FIELD_NEXT] && !has[FIELD_GAME] && !has[FIELD_DONE] ? ROW_MAY_OPEN : ROW_OPENS;
    if (steps_game_ends(last, row))
        return ROW_OPENS;
    if (last->syntax || row->syntax)
        return ROW_CONTINUES;
    if (last->has_next)
        return board_equal(&last->next, &row->board) ? ROW_CONTINUES : ROW_MAY_OPEN;
    /* Large tiles never leave a board, so where nothing names the games, their absence starts one. */
    const bool cleared = max_tile <= state->largest_drawn && state->last_max_tile > state->largest_drawn;
    return cleared && !has[FIELD_GAME] ? ROW_OPENS : ROW_CONTINUES;
}

/* Finishes a row whose boards hold tiles: its move becomes a direction, and it learns if it starts a game. */
static void settle(struct steps_state *state, struct step_row *row)
{
    const int max_tile = board_max_tile(&row->board);
    const uint8_t slide = state->fit.slide_of_code[row->move];
    if (!row->syntax &&
        (max_tile == NOT_A_TILE || (row->has_next && board_max_tile(&row->next) == NOT_A_TILE)))
        row->syntax = "a number on the board is not a tile of this game";
    if (!row->syntax && slide == NO_SLIDE && row->move != MOVE_MISSING)
        row->syntax = "the move's number is not one of the four that the other rows use";
    if (!row->syntax && row->move == MOVE_MISSING && row->has_next && !board_equal(&row->board, &row->next))
        row->syntax = "the row has a next board but no move";
    /* Only the last row of a game may lack its move, and a new game has no large tile. */
    if (!row->syntax && !state->fit.shuffled && state->last.line && !state->last.syntax &&
        state->last.move == MOVE_MISSING && row->start != ROW_OPENS && row->game == state->last.game &&
        max_tile > state->largest_drawn)
        row->syntax = "the game goes on, but the row before this one has no move";
    row->start = find_start(state, row, max_tile);
    state->last = *row;
    state->last_max_tile = max_tile;
    row->move = slide;
}

static size_t count_rows(const struct log_chunk *chunk)
{
    return chunk->bytes.length / sizeof(struct step_row);
}

/* Room for one more row, which keep_row then adds. NULL if memory ran out. */
static struct step_row *new_row(struct log_reader *reader, struct log_chunk *chunk, struct error *error)
{
    struct strbuf *bytes = &chunk->bytes;
    if (bytes->capacity > bytes->length + sizeof(struct step_row) || strbuf_reserve(bytes, CHUNK_SIZE))
        return (struct step_row *)(void *)(bytes->data + bytes->length);
    reader->system = true;
    error_format(error, "out of memory");
    return NULL;
}

static void keep_row(struct log_chunk *chunk, const struct step_row *row)
{
    chunk->turn_room += 1 + (row->start == ROW_CONTINUES ? 0 : BOARD_CELLS);
    chunk->bytes.length += sizeof *row;
}

/* Adds rows up to the first game that starts after the chunk is full. */
static bool fill_chunk(struct log_reader *reader, struct log_chunk *chunk, struct error *error)
{
    struct steps_state *state = reader->format.state;
    for (size_t game_rows = 0;; game_rows++) {
        struct step_row *row = new_row(reader, chunk, error);
        if (!row)
            return false;
        if (state->held.line) {
            *row = state->held;
            state->held.line = 0;
        } else {
            const enum row_result result = read_row(state, row, error);
            if (result != ROW_READ)
                return result == ROW_END;
            settle(state, row);
        }
        if (row->start != ROW_CONTINUES && count_rows(chunk) >= CHUNK_ROWS) {
            state->held = *row;
            return true;
        }
        game_rows = row->start == ROW_CONTINUES ? game_rows : 0;
        if (game_rows == MOVE_LIMIT)
            return error_set(error, "line %" PRIu64 ": a game has more rows than the limit of %d", row->line,
                             MOVE_LIMIT);
        keep_row(chunk, row);
    }
}

static bool read_chunk(struct log_reader *reader, struct log_chunk *chunk, struct error *error)
{
    strbuf_set_length(&chunk->bytes, 0);
    *chunk = (struct log_chunk){.bytes = chunk->bytes, .turn_room = 4};
    reader->failed = !fill_chunk(reader, chunk, error);
    return !reader->failed && count_rows(chunk);
}

static bool read_sample(struct log_reader *reader, struct log_chunk *chunk, struct error *error)
{
    for (unsigned numbers = 0;
         count_rows(chunk) <
         (numbers && cells_count(numbers) < DIRECTIONS - 1 ? SAMPLE_ROW_LIMIT : SAMPLE_ROWS);) {
        struct step_row *row = new_row(reader, chunk, error);
        const enum row_result result = row ? read_row(reader->format.state, row, error) : ROW_FAILED;
        if (result != ROW_READ)
            return result == ROW_END;
        numbers |= 1U << row->move >> MOVE_NUMBER;
        chunk->bytes.length += sizeof *row;
    }
    return true;
}

static bool open_steps(struct log_reader *reader, struct error *error)
{
    static const struct dialect dialect = {.name = "steps", .partial = true};
    struct steps_state *state = reader->format.state;
    struct steps_layout *layout = &state->layout;
    struct log_chunk *chunk = &reader->first;
    reader->format.dialect = &dialect;
    state->input = (struct steps_input){.reader = reader, .line = 1};
    steps_set_tiles(layout, NULL);
    if (!steps_input_refill(&state->input, error))
        return false;
    state->is_json = steps_json_recognize(state->input.at, state->input.end - state->input.at);
    if (!(state->is_json ? steps_json_open(&state->json, &state->input, layout, error)
                         : steps_csv_open(&state->csv, &state->input, layout, error)) ||
        !read_sample(reader, chunk, error))
        return false;
    struct step_row *rows = (void *)chunk->bytes.data;
    const size_t count = count_rows(chunk);
    if (!count)
        return error_set(error, "it has no rows, so there are no games to check");
    struct steps_fit *fit = &state->fit;
    if (!steps_fit(layout, rows, count, reader->request.rules, fit, error) ||
        !log_reader_set_board(reader, fit->game, fit->rows, fit->columns, error))
        return false;
    reader->format.reading = fit->reading;
    /* Not the rule set's own largest tile: games must be divided alike before and after it is detected. */
    state->largest_drawn = fit->game == GAME_2048 ? 2 : 3;
    steps_set_tiles(layout, fit->tile_of_code);
    *chunk = (struct log_chunk){.bytes = chunk->bytes, .turn_room = 4};
    chunk->bytes.length = 0;
    for (struct step_row *row = rows; row < rows + count; row++) {
        steps_fit_board(fit, &row->board);
        steps_fit_board(fit, &row->next);
        settle(state, row);
        keep_row(chunk, row);
    }
    return fill_chunk(reader, chunk, error);
}

const struct log_parser steps_parser = {
    .has_fields = true,
    .state_size = sizeof(struct steps_state),
    .recognize = recognize,
    .open = open_steps,
    .read_chunk = read_chunk,
    .next_game = steps_next_game,
    .locate = steps_locate,
};
