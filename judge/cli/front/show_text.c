#include "judge/cli/front/show_text.h"

#include <inttypes.h>

#include "validator/engine/board_text.h"
#include "validator/support/text.h"
#include "validator/validate/report.h"

enum {
    PANEL_LIMIT = 5,
    PANEL_MIN_WIDTH = 26, /* a full-size board's, which the captions fit */
};

static void describe_move(struct strbuf *out, const struct rules *rules, const struct frame *frame)
{
    const struct move *move = &frame->move;
    if (!move->number)
        strbuf_add_text(out, "the start");
    else if (move->slide != NO_SLIDE)
        strbuf_printf(out, "slide %s", direction_name(move->slide));
    else if (move->cell == NO_CELL)
        strbuf_add_text(out, "unreadable");
    else if (move->tile && move->tile <= game_top_tile(rules->spec.game))
        strbuf_printf(out, "new %" PRIu64 " on cell %X", rules_face(rules, move->tile), move->cell);
    else
        strbuf_printf(out, "index %d on cell %X", move->tile, move->cell);
}

static void draw_panel(struct strbuf *out, const struct rules *rules, const struct frame *frame, bool chosen,
                       const struct palette *palette)
{
    const struct move *move = &frame->move;
    const char *style = frame->refused ? palette->bad : chosen ? palette->bold : palette->dim;
    strbuf_printf(out, "%s%smove %u%s%s\n", style, chosen ? "> " : "", move->number,
                  frame->refused ? " (refused)" : "", palette->reset);
    describe_move(out, rules, frame);
    strbuf_add_char(out, '\n');
    const bool placed = move->number && move->slide == NO_SLIDE && move->cell != NO_CELL;
    board_draw(out, rules, &frame->position.board,
               (struct board_style){.marked = placed ? 1U << move->cell : 0, .color = *palette->reset});
    strbuf_printf(out, "score %" PRIu64, position_score(rules, &frame->position));
    if (frame->hint)
        strbuf_printf(out, ", next %c", " 123+"[frame->hint]);
    strbuf_add_char(out, '\n');
}

/* The columns that a line of a panel takes: it is ASCII, with escape sequences that end in "m". */
static int line_width(const char *line)
{
    int width = 0;
    for (; *line != '\n'; line++) {
        if (*line == '\033')
            line = strchr(line, 'm');
        else
            width++;
    }
    return width;
}

static int panel_width(const struct strbuf *panel)
{
    int width = PANEL_MIN_WIDTH;
    for (const char *line = strbuf_text(panel); *line; line = strchr(line, '\n') + 1)
        width = line_width(line) > width ? line_width(line) : width;
    return width;
}

static void join_panels(struct strbuf *out, const struct strbuf *panels, int count, int pitch)
{
    size_t at[PANEL_LIMIT] = {0};
    while (at[0] < panels[0].length) {
        for (int i = 0; i < count; i++) {
            const char *line = panels[i].data + at[i];
            const size_t length = strcspn(line, "\n");
            strbuf_printf(out, "%.*s%*s", (int)length, line, i + 1 < count ? pitch - line_width(line) : 0,
                          "");
            at[i] += length + 1;
        }
        strbuf_add_char(out, '\n');
    }
}

/* False, with nothing added, if that many boards are too wide. One always fits. */
static bool write_boards(struct strbuf *out, const struct log_view *view, int count, int width,
                         const struct palette *palette)
{
    struct replay_frames part = *view->opening;
    replay_frames_trim(&part, view->move, count - 1);
    count = (int)(part.last - part.first) + 1;
    struct strbuf panels[PANEL_LIMIT] = {0};
    struct frame frame = replay_frames_at(&part, part.first);
    int widest = 0;
    for (int i = 0; i < count; i++, replay_frames_step(&part, &frame)) {
        draw_panel(&panels[i], part.options.rules, &frame, frame.move.number == view->move, palette);
        out->failed |= panels[i].failed;
        if (!out->failed && panel_width(&panels[i]) > widest)
            widest = panel_width(&panels[i]);
    }
    const int gap = count == 1 ? 1 : (width - count * widest) / (count - 1);
    if (gap > 0 && !out->failed)
        join_panels(out, panels, count, widest + (gap < 3 ? gap : 3));
    for (int i = 0; i < count; i++)
        strbuf_free(&panels[i]);
    return gap > 0;
}

static void write_fault(struct strbuf *out, const struct log_view *view, const struct palette *palette)
{
    const struct fault *fault = &view->opening->fault;
    strbuf_printf(out, "\n%sFault at move %u: %s%s (", palette->bad, fault->move,
                  fault_kind_name(fault->kind), palette->reset);
    if (fault->line)
        strbuf_printf(out, "line %" PRIu64 ", ", fault->line);
    strbuf_printf(out, "%s %" PRIu64 ")\n", fault->line ? "column" : "byte", fault->column);
    text_add_wrapped(out, "    ", fault->message);
    if (fault->kind == FAULT_BOARD)
        validation_draw_wrong_step(out, view->validation.rules, fault, *palette->reset);
    if (*fault->excerpt)
        strbuf_printf(out, "    %s\n    %*s%s^%s\n", fault->excerpt, fault->excerpt_at, "", palette->bad,
                      palette->reset);
    const struct explanation_text cause = validation_cause(&view->validation);
    if (cause.text) {
        strbuf_printf(out, "\n%s%s%s\n", palette->bold, cause.heading, palette->reset);
        text_add_wrapped(out, "    ", cause.text);
    }
}

void show_text_write(struct strbuf *out, const struct log_view *view, int width,
                     const struct palette *palette)
{
    const struct validation *validation = &view->validation;
    const struct replay_frames *frames = view->opening;
    strbuf_printf(out, "%sGame %" PRIu64 " of %" PRIu64 ", move %u of %u%s. Rules: %s%s.", palette->bold,
                  frames->number, validation->games, view->move, frames->length, palette->reset,
                  validation->rules->spec.name, validation->detected_rules ? " (detected)" : "");
    if (*frames->names) {
        strbuf_add_text(out, " Players: ");
        text_add_line(out, frames->names);
    }
    strbuf_add_text(out, "\n\n");
    for (int count = PANEL_LIMIT; !write_boards(out, view, count, width, palette);)
        count--;
    if (frames->fault.kind)
        write_fault(out, view, palette);
}
