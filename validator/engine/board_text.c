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
