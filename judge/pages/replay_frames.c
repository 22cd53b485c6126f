#include "judge/pages/replay_frames.h"

#include <inttypes.h>

#include "validator/engine/board_text.h"

static int hint_of(const struct replay_frames *frames, const struct frame *frame)
{
    if (!rules_have_hints(frames->options.rules) || !frame->position.moves)
        return 0;
    if (frame->position.hint)
        return frame->position.hint <= HINT_BONUS ? frame->position.hint : 0;
    struct move_cursor ahead = frame->cursor;
    for (int tries = 2; tries-- && log_game_next_move(&frames->game, &ahead);)
        if (ahead.move.slide == NO_SLIDE)
            return supply_hint(ahead.move.tile);
    return 0;
}

bool replay_frames_step(const struct replay_frames *frames, struct frame *frame)
{
    const uint32_t number = frame->move.number + 1;
    if (number > frames->length)
        return false;
    const bool readable = log_game_next_move(&frames->game, &frame->cursor);
    frame->move = readable ? frame->cursor.move : (struct move){number, .slide = NO_SLIDE, .cell = NO_CELL};
    if (!readable && frames->game.has_wrong_step)
        frame->move.slide = frames->game.wrong_step.slide;
    frame->refused = !readable || replay_move(&frames->options, &frame->position, &frame->move);
    if (!frame->refused)
        frame->hint = hint_of(frames, frame);
    return true;
}

struct frame replay_frames_at(const struct replay_frames *frames, uint32_t number)
{
    struct frame frame = {.position = replay_start(frames->options.rules, &frames->game)};
    while (frame.move.number < number && replay_frames_step(frames, &frame))
        continue;
    return frame;
}

void replay_frames_trim(struct replay_frames *frames, uint32_t around, uint32_t moves)
{
    const uint32_t wanted = around < moves / 2 ? moves : around + moves / 2;
    frames->last = wanted < frames->length ? wanted : frames->length;
    frames->first = frames->last > moves ? frames->last - moves : 0;
}

/* A tile moves as it would with no tiles behind it. It is then the last one left in its line. */
static int destination(const struct rules *rules, const struct board *board, const uint8_t *cells, int index)
{
    uint8_t line[BOARD_SIDE] = {0};
    for (int i = 0; i <= index; i++)
        line[i] = board->cell[cells[i]];
    game_slide_line(rules->spec.game, line);
    while (index && !line[index])
        index--;
    return cells[index];
}

static void add_digits(struct strbuf *out, int a, int b, int c)
{
    strbuf_add(out, (char[]){BASE36_DIGITS[a], BASE36_DIGITS[b], BASE36_DIGITS[c]}, 3);
}

static void add_slide(struct strbuf *out, const struct rules *rules, const struct board *before,
                      const struct frame *frame)
{
    const uint8_t *cells = rules->to_lines[frame->move.slide];
    strbuf_add_char(out, DIRECTION_LETTERS[frame->move.slide]);
    for (int i = 0; i < BOARD_CELLS; i++) {
        if (cells[i] == OUTSIDE || !before->cell[cells[i]])
            continue;
        const int to = destination(rules, before, cells + i - i % BOARD_SIDE, i % BOARD_SIDE);
        if (to != cells[i])
            add_digits(out, cells[i], to, frame->position.board.cell[to]);
    }
}

void replay_frames_add_move(struct strbuf *out, const struct rules *rules, const struct position *before,
                            const struct frame *frame)
{
    if (out->length)
        strbuf_add_char(out, ' ');
    if (frame->refused) {
        strbuf_add_char(out, 'X');
    } else if (frame->move.slide == NO_SLIDE) {
        strbuf_add_char(out, 'P');
        add_digits(out, frame->move.cell, frame->move.tile, frame->hint);
    } else {
        add_slide(out, rules, &before->board, frame);
    }
    const int64_t gain = (int64_t)(position_score(rules, &frame->position) - position_score(rules, before));
    if (gain)
        strbuf_printf(out, ":%" PRId64, gain);
}

static void add_fault(cJSON *object, const struct replay_frames *frames)
{
    const struct fault *fault = &frames->fault;
    const struct frame frame = replay_frames_at(frames, frames->length);
    cJSON_AddStringToObject(object, "kind", fault_kind_name(fault->kind));
    json_add_text(object, "message", fault->message);
    cJSON_AddNumberToObject(object, "line", (double)fault->line);
    cJSON_AddNumberToObject(object, "column", (double)fault->column);
    json_add_text(object, "excerpt", fault->excerpt);
    cJSON_AddNumberToObject(object, "at", fault->excerpt_at);
    if (fault->kind == FAULT_BOARD) {
        char digits[BOARD_CELLS + 1] = "";
        board_write_digits(digits, frames->options.rules, &fault->expected);
        cJSON_AddStringToObject(object, "expected", digits);
        board_write_digits(digits, frames->options.rules, &fault->came);
        cJSON_AddStringToObject(object, "next", digits);
    }
    if (frame.refused && frame.move.slide != NO_SLIDE) {
        cJSON_AddStringToObject(object, "slide", (char[]){DIRECTION_LETTERS[frame.move.slide], 0});
    } else if (frame.refused && frame.move.cell != NO_CELL) {
        cJSON_AddNumberToObject(object, "cell", frame.move.cell);
        cJSON_AddNumberToObject(object, "tile", frame.move.tile);
        if (fault->kind == FAULT_EDGE || fault->kind == FAULT_OCCUPIED)
            cJSON_AddNumberToObject(object, "landing", frame.position.landing);
    }
}

/* Whether the log stops at a position in which play could go on. */
static bool ends_early(const struct replay_frames *frames)
{
    if (frames->fault.kind || !frames->options.partial)
        return false;
    const struct position end = replay_frames_at(frames, frames->length).position;
    struct slides slides;
    board_slide_all(frames->options.rules, &end.board, &slides);
    return position_tile_is_due(&end) || slides.legal;
}

void replay_frames_add_start(cJSON *json, const struct rules *rules, const struct frame *frame)
{
    char board[BOARD_CELLS + 1] = "";
    board_write_digits(board, rules, &frame->position.board);
    cJSON *start = cJSON_AddObjectToObject(json, "start");
    cJSON_AddNumberToObject(start, "move", frame->move.number);
    cJSON_AddStringToObject(start, "board", board);
    cJSON_AddNumberToObject(start, "score", (double)position_score(rules, &frame->position));
    cJSON_AddNumberToObject(start, "hint", frame->hint);
}

cJSON *replay_frames_to_json(const struct replay_frames *frames)
{
    const struct rules *rules = frames->options.rules;
    struct frame frame = replay_frames_at(frames, frames->first);

    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "number", (double)frames->number);
    json_add_text(json, "names", frames->names);
    json_add_text(json, "note", ends_early(frames) ? "ended early" : frames->note);
    cJSON_AddNumberToObject(json, "length", frames->length);
    cJSON_AddNumberToObject(json, "score", (double)frames->outcome.score);
    if (frames->fault.kind)
        add_fault(cJSON_AddObjectToObject(json, "fault"), frames);
    replay_frames_add_start(json, rules, &frame);

    AUTO_STRBUF struct strbuf moves = {0};
    for (struct position before = frame.position;
         frame.move.number < frames->last && replay_frames_step(frames, &frame); before = frame.position)
        replay_frames_add_move(&moves, rules, &before, &frame);
    return !moves.failed && cJSON_AddStringToObject(json, "moves", strbuf_text(&moves)) ? TAKE(json) : NULL;
}
