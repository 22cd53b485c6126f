#include "judge/cli/live_view.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

#include "judge/cli/print.h"
#include "validator/engine/board_text.h"

void live_view_show(struct live_view *view, uint64_t game, const struct position *position, int placed)
{
    const struct rules *rules = view->rules;
    const bool over = !board_legal_slides(rules, &position->board);
    AUTO_STRBUF struct strbuf frame = {0};
    if (view->frame_lines)
        strbuf_printf(&frame, "\033[%dA\033[J", view->frame_lines);
    strbuf_printf(&frame, "Game %" PRIu64 ", move %" PRIu32 ", score %" PRIu64, game, position->moves,
                  position_score(rules, position));
    if (position->last_slide != NO_SLIDE)
        strbuf_printf(&frame, ", slid %s", direction_name(position->last_slide));
    if (position->hint && !over)
        strbuf_printf(&frame, ", next %c", " 123+"[position->hint]);
    strbuf_add_text(&frame, over ? ", game over\n" : "\n");
    board_draw(&frame, rules, &position->board,
               (struct board_style){.marked = 1U << placed, .color = print_in_color(stdout)});
    print_text(&frame);
    fflush(stdout);
    if (!isatty(STDOUT_FILENO))
        return;
    view->frame_lines = over ? 0 : rules->spec.rows + 3;
    const double delay = view->delay;
    nanosleep(&(struct timespec){(time_t)delay, (long)(fmod(delay, 1) * 1e9)}, NULL);
}
