#include "validator/engine/board_text.h"

#include <inttypes.h>

static void draw_border(struct strbuf *out, const char *indent, int width)
{
    strbuf_printf(out, "%s+%.*s+\n", indent, width, "----------------------------------------");
}

static void draw_cell(struct strbuf *out, uint64_t face, int tile, int width, bool marked, bool color)
{
    static const uint8_t hues[] = {110, 174, 250, 222, 215, 209, 203, 227, 191, 120, 87, 213};
    char label[32] = ".";
    if (tile)
        snprintf(label, sizeof label, "%" PRIu64, face);
    strbuf_printf(out, "%*s%c", width - (int)strlen(label), "", marked ? '[' : ' ');
    if (color && tile)
        strbuf_printf(out, "\033[1;38;5;%dm%s\033[0m", hues[(tile - 1) % COUNT_OF(hues)], label);
    else
        strbuf_add_text(out, label);
    strbuf_add_char(out, marked ? ']' : ' ');
}

void board_draw(struct strbuf *out, const struct rules *rules, const struct board *board,
                struct board_style style)
{
    const char *indent = style.indent ? style.indent : "";
    const int columns = rules->spec.columns;
    const int digits = snprintf(NULL, 0, "%" PRIu64, rules_face(rules, board_max_tile(board)));
    const int width = digits < 4 ? 4 : digits;
    draw_border(out, indent, columns * (width + 2));
    for (int cell = 0; cell < rules->cells; cell++) {
        if (cell % columns == 0)
            strbuf_printf(out, "%s|", indent);
        const int tile = board->cell[cell];
        draw_cell(out, rules_face(rules, tile), tile, width, style.marked >> cell & 1, style.color);
        if (cell % columns == columns - 1)
            strbuf_add_text(out, "|\n");
    }
    draw_border(out, indent, columns * (width + 2));
}

void board_draw_beside(struct strbuf *out, const struct rules *rules, const struct board_panel *panels,
                       int count, struct board_style style)
{
    enum {
        PANEL_LIMIT = 3,
        GAP = 2,
    };
    struct strbuf drawn[PANEL_LIMIT] = {0};
    const char *line[PANEL_LIMIT] = {""};
    int padding[PANEL_LIMIT] = {0};
    count = count < PANEL_LIMIT ? count : PANEL_LIMIT;
    strbuf_add_text(out, style.indent ? style.indent : "");
    for (int i = 0; i < count; i++) {
        board_draw(&drawn[i], rules, &panels[i].board,
                   (struct board_style){.marked = panels[i].marked, .color = style.color});
        out->failed |= drawn[i].failed;
        line[i] = strbuf_text(&drawn[i]);
        const int frame = (int)strcspn(line[i], "\n"), caption = (int)strlen(panels[i].caption);
        padding[i] = i + 1 == count ? 0 : GAP + (caption > frame ? caption - frame : 0);
        strbuf_printf(out, "%-*s", padding[i] ? frame + padding[i] : 0, panels[i].caption);
    }
    strbuf_add_char(out, '\n');
    while (*line[0] && !out->failed) {
        strbuf_add_text(out, style.indent ? style.indent : "");
        for (int i = 0; i < count; i++) {
            const int length = (int)strcspn(line[i], "\n");
            strbuf_printf(out, "%.*s%*s", length, line[i], padding[i], "");
            line[i] += length + 1;
        }
        strbuf_add_char(out, '\n');
    }
    for (int i = 0; i < count; i++)
        strbuf_free(&drawn[i]);
}
