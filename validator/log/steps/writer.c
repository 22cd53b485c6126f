#include "validator/log/steps/writer.h"

#include "validator/engine/slide.h"
#include "validator/support/format.h"

#define MARK "tilejudge"

bool steps_is_own_log(const char *start)
{
    return strncmp(start, MARK ",", strlen(MARK ",")) == 0 ||
           strncmp(start, "{\"" MARK "\":", strlen("{\"" MARK "\":")) == 0;
}

static void add_number(struct strbuf *out, uint64_t number)
{
    char text[20];
    char *const end = text + sizeof text, *start = format_digits_before(end, number);
    strbuf_add(out, start, end - start);
}

static void add_board(struct strbuf *out, const struct rules *rules, const struct board *board, bool csv)
{
    strbuf_add_text(out, csv ? "" : "[[");
    for (int cell = 0; cell < rules->cells; cell++) {
        if (cell)
            strbuf_add_text(out, csv || cell % rules->spec.columns ? "," : "],[");
        add_number(out, rules_face(rules, board->cell[cell]));
    }
    strbuf_add_text(out, csv ? "" : "]]");
}

static void add_cell_names(struct strbuf *out, const struct rules *rules, const char *prefix)
{
    for (int cell = 0; cell < rules->cells; cell++)
        strbuf_printf(out, "%s%d-%d,", prefix, cell / rules->spec.columns + 1,
                      cell % rules->spec.columns + 1);
}

void steps_write_game(struct strbuf *out, const struct rules *rules, const struct log_game *game,
                      uint64_t number, bool csv)
{
    if (csv && number == 1) {
        strbuf_add_text(out, MARK ",game,");
        add_cell_names(out, rules, "");
        strbuf_add_text(out, "move,reward,");
        add_cell_names(out, rules, "next ");
        strbuf_add_text(out, "done\n");
    }
    struct board board = {0};
    for (const struct turn *turn = game->turns, *end = turn + game->turn_count; turn < end; turn++) {
        const struct board before = board;
        uint32_t reward = 0;
        if (turn->slide != NO_SLIDE)
            board_slide(rules, &board, turn->slide, &reward);
        board.cell[turn->cell] = turn->tile;
        if (turn->slide == NO_SLIDE)
            continue;
        strbuf_add_text(out, csv ? "" : "{\"" MARK "\":\"");
        strbuf_add_text(out, game_names[rules->spec.game]);
        strbuf_add_text(out, csv ? "," : "\",\"game\":");
        add_number(out, number);
        strbuf_add_text(out, csv ? "," : ",\"board\":");
        add_board(out, rules, &before, csv);
        strbuf_add_text(out, csv ? "," : ",\"move\":\"");
        strbuf_add_text(out, direction_name(turn->slide));
        strbuf_add_text(out, csv ? "," : "\",\"reward\":");
        add_number(out, reward);
        strbuf_add_text(out, csv ? "," : ",\"next\":");
        add_board(out, rules, &board, csv);
        strbuf_add_text(out, csv ? "," : ",\"done\":");
        if (csv)
            strbuf_add_text(out, turn + 1 == end ? "1\n" : "0\n");
        else
            strbuf_add_text(out, turn + 1 == end ? "true}\n" : "false}\n");
    }
}
