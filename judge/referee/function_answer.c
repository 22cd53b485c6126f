#include "judge/referee/function_answer.h"

#include "validator/support/text.h"

enum {
    REASON_LIMIT = 400
};

struct line function_answer_split(struct line *line)
{
    struct line value = *line;
    *line = line_take_word(&value);
    return value.length ? value : *line;
}

void function_answer_write_form(struct strbuf *out, const struct call *call, const struct live_game *game)
{
    if (live_game_turn(game) == AGENT_PLAYER) {
        strbuf_add_text(out, "a move is ");
        call_write_moves(out, call);
        if (call->batch)
            strbuf_add_text(out, ", and a batch takes one move for each board");
        return;
    }
    strbuf_printf(out, "it must give a cell from 0 to %d", game->rules->cells - 1);
    if (game->rules->spec.chooser == CHOOSER_ADVERSARY)
        strbuf_add_text(out, ", and may add a tile and a hint from their lists");
}

bool function_is_missing(struct line line, struct result *result)
{
    if (!line_is(line_take_word(&line), "!"))
        return false;
    AUTO_STRBUF struct strbuf reason = {0};
    text_add_clean(&reason, line.text, line.length < REASON_LIMIT ? line.length : REASON_LIMIT);
    result_set_verdict(result, VERDICT_CE, "%s", strbuf_text(&reason));
    return true;
}
