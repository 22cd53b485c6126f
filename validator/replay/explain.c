#include "validator/replay/explain.h"

#include <inttypes.h>

#include "validator/support/format.h"
#include "validator/support/text.h"

static void add_cells(struct strbuf *out, unsigned cells)
{
    for (int i = 0, count = cells_count(cells); i < count; i++)
        strbuf_printf(out, "%s%X", format_separator(i, count, " or "), cells_select(cells, i));
}

static void explain_turn(struct strbuf *out, const struct rules *rules, const struct position *position,
                         const struct move *move)
{
    const bool opening = position->last_slide == NO_SLIDE;
    if (move->slide != NO_SLIDE && opening)
        strbuf_printf(out, "a slide comes after %u opening tile%s, but a game opens with %d",
                      position->supply.placed, text_plural(position->supply.placed), rules->spec.opening);
    else if (move->slide != NO_SLIDE)
        strbuf_add_text(out, "two slides come in a row, but every slide is followed by a new tile");
    else if (opening)
        strbuf_printf(out,
                      "one more tile is placed, but a game opens with just %d, and then the player slides",
                      rules->spec.opening);
    else
        strbuf_add_text(out, "two tiles are placed in a row, but every slide is followed by just one");
}

static void add_legal_slides(struct strbuf *out, unsigned legal)
{
    for (int i = 0, count = cells_count(legal); i < count; i++)
        strbuf_printf(out, "%s%s", format_separator(i, count, " or "),
                      direction_name(cells_select(legal, i)));
}

static void explain_slide(struct strbuf *out, const struct rules *rules, const struct position *position,
                          const struct move *move)
{
    const unsigned legal = board_legal_slides(rules, &position->board);
    strbuf_printf(out, "sliding %s changes nothing, so it is illegal; %s", direction_name(move->slide),
                  legal ? "the board can slide " : "no slide is left, so the game is over");
    add_legal_slides(out, legal);
}

static void explain_reward(struct strbuf *out, const struct rules *rules, const struct position *position,
                           const struct move *move)
{
    if (move->slide == NO_SLIDE) {
        strbuf_add_text(out, "a placement has a reward, but only slides earn one");
        return;
    }
    struct board after = position->board;
    uint32_t reward;
    board_slide(rules, &after, move->slide, &reward);
    strbuf_printf(out, "sliding %s earns %u, the sum of the tiles that it makes, but the log ",
                  direction_name(move->slide), reward);
    if (move->reward == REWARD_NOT_WHOLE)
        strbuf_add_text(out, "has a number that no slide earns");
    else if (move->reward)
        strbuf_printf(out, "says %u", move->reward);
    else
        strbuf_add_text(out, "has no reward here");
}

static void explain_edge(struct strbuf *out, const struct rules *rules, const struct position *position,
                         const struct move *move)
{
    static const char *const far_edges[] = {"bottom row", "left column", "top row", "right column"};
    strbuf_printf(out, "a tile lands on cell %X, but ", move->cell);
    if (move->cell >= rules->cells) {
        strbuf_printf(out, "a %dx%d board has only the cells 0 to %X", rules->spec.rows, rules->spec.columns,
                      rules->cells - 1);
        return;
    }
    strbuf_printf(out, "after a slide %s it must land in the %s%s: on cell ",
                  direction_name(position->last_slide), far_edges[position->last_slide],
                  rules->spec.landing == LANDS_MOVED_LINE ? ", in a line that moved" : "");
    add_cells(out, position->landing);
}

static void explain_tile(struct strbuf *out, const struct rules *rules, int tile)
{
    if (tile && tile <= game_top_tile(rules->spec.game))
        strbuf_printf(out, "a %" PRIu64 " (index %d) is placed", rules_face(rules, tile), tile);
    else
        strbuf_add_text(out, "the placed index is not a tile of this game");
    strbuf_printf(out, ", but under %s a new tile is ", rules->spec.name);
    for (int kind = 0; kind < rules->kinds; kind++)
        strbuf_printf(out, "%s%" PRIu64, format_separator(kind, rules->kinds, " or "),
                      rules_face(rules, rules->kind_tile[kind]));
    strbuf_add_text(out, rules->spec.bonus == BONUS_NONE ? "" : ", or a bonus tile from 6 to 768");
}

static void explain_bonus(struct strbuf *out, const struct rules *rules, const struct position *position,
                          int tile)
{
    const int max_tile = board_max_tile(&position->board);
    const struct supply *supply = &position->supply;
    strbuf_printf(out, "a bonus tile, %" PRIu64 ", is placed, but ", rules_face(rules, tile));
    if (supply_top_bonus(max_tile) < BONUS_FIRST_TILE)
        strbuf_add_text(out, "bonus tiles may not appear until the board holds a 48");
    else if (tile > supply_top_bonus(max_tile))
        strbuf_printf(out, "it may be at most an eighth of the largest tile, which is %" PRIu64,
                      rules_face(rules, max_tile));
    else
        strbuf_printf(out, "at most 1 tile in %d may be a bonus tile, and this makes %u of %u", BONUS_PERIOD,
                      supply->bonuses + 1, supply->placed + 1);
}

static void explain_hint(struct strbuf *out, const struct rules *rules, const struct position *position,
                         int tile)
{
    strbuf_printf(out, "a %" PRIu64 " is placed, but the placement before it ", rules_face(rules, tile));
    if (position->hint > HINT_BONUS)
        strbuf_add_text(out, "has a hint that names no tile; hints are 1, 2, 3, and 4 for a bonus tile");
    else if (position->hint == HINT_BONUS)
        strbuf_add_text(out, "announced a bonus tile");
    else
        strbuf_printf(out, "announced a %d", position->hint);
}

static void explain_bag(struct strbuf *out, const struct rules *rules, const struct position *position,
                        int tile)
{
    const struct supply_state *state = &rules->supply[position->supply.state];
    const bool cycle = rules->spec.draw == DRAW_CYCLE;
    strbuf_printf(out, "a %" PRIu64 " is placed, but %s ", rules_face(rules, tile),
                  cycle ? "the next tile of the cycle is" : "the bag holds only");
    for (int kind = 0, shown = 0; kind < rules->kinds; kind++) {
        if (state->weight[kind])
            strbuf_printf(out, "%s%" PRIu64, shown++ ? " and " : "",
                          rules_face(rules, rules->kind_tile[kind]));
        if (state->weight[kind] > 1)
            strbuf_printf(out, " (%u times)", state->weight[kind]);
    }
    strbuf_add_text(out, cycle ? "; it starts again with every game"
                               : "; it is full at the start of every game, and refilled only when empty");
}

static void explain_unfinished(struct strbuf *out, const struct rules *rules, const struct position *position)
{
    if (!position->moves) {
        strbuf_add_text(out, "the game has no moves");
    } else if (position_tile_is_due(position)) {
        strbuf_printf(out, "the game stops %s",
                      position->last_slide == NO_SLIDE
                          ? "in its opening"
                          : "after a slide, with no new tile; a game ends after a placement");
    } else {
        strbuf_add_text(out, "the game stops although the board can still slide ");
        add_legal_slides(out, board_legal_slides(rules, &position->board));
    }
}

void explain_move(struct strbuf *out, const struct rules *rules, const struct position *position,
                  const struct move *move, enum fault_kind kind)
{
    switch (kind) {
    case FAULT_TURN:
        explain_turn(out, rules, position, move);
        break;
    case FAULT_SLIDE:
        explain_slide(out, rules, position, move);
        break;
    case FAULT_REWARD:
        explain_reward(out, rules, position, move);
        break;
    case FAULT_OCCUPIED:
        strbuf_printf(out, "a tile lands on cell %X, which already holds a %" PRIu64, move->cell,
                      rules_face(rules, position->board.cell[move->cell]));
        break;
    case FAULT_EDGE:
        explain_edge(out, rules, position, move);
        break;
    case FAULT_TILE:
        explain_tile(out, rules, move->tile);
        break;
    case FAULT_BONUS:
        explain_bonus(out, rules, position, move->tile);
        break;
    case FAULT_HINT:
        explain_hint(out, rules, position, move->tile);
        break;
    case FAULT_BAG:
        explain_bag(out, rules, position, move->tile);
        break;
    default:
        explain_unfinished(out, rules, position);
    }
}

static void explain_board(struct strbuf *out, const struct rules *rules, const struct fault *fault)
{
    const unsigned changed = ~board_same_cells(&fault->expected, &fault->came) & rules->all_cells;
    const unsigned wrong = changed & ~board_empty_cells(rules, &fault->expected);
    const char *slide = direction_name(fault->slide);
    if (board_equal(&fault->board, &fault->expected))
        strbuf_printf(out, "sliding %s changes nothing, so the next board must be the same, but it is not",
                      slide);
    else if (board_equal(&fault->board, &fault->came))
        strbuf_printf(out, "sliding %s moves tiles, but the next board is the same as before", slide);
    else if (!changed)
        strbuf_printf(out, "the slide %s is right, but the next board has no new tile", slide);
    else if (!wrong)
        strbuf_printf(
            out, "after the slide %s the next board has %d new tiles, but a slide is followed by just one",
            slide, cells_count(changed));
    else
        strbuf_printf(out, "the next board is not what sliding %s gives, with one new tile", slide);
}

void explain_fault(const struct rules *rules, const struct log_format *format, const struct log_chunk *chunk,
                   const struct log_game *game, const struct replay *replay, struct fault *fault)
{
    const bool syntax = replay->fault == FAULT_SYNTAX,
               placement = !syntax && replay->fault != FAULT_UNFINISHED && replay->move.slide == NO_SLIDE;
    *fault = (struct fault){
        .kind = replay->fault,
        .move = replay->move.number,
        .board = replay->position.board,
        .marked = placement ? 1U << replay->move.cell : 0,
    };
    if (fault->kind == FAULT_BOARD) {
        uint32_t reward;
        fault->slide = game->wrong_step.slide;
        fault->came = game->wrong_step.came;
        fault->expected = fault->board;
        board_slide(rules, &fault->expected, fault->slide, &reward);
    }
    AUTO_STRBUF struct strbuf message = {0};
    if (syntax)
        strbuf_add_text(&message, game->syntax);
    else if (fault->kind == FAULT_BOARD)
        explain_board(&message, rules, fault);
    else
        explain_move(&message, rules, &replay->position, &replay->move, replay->fault);
    snprintf(fault->message, sizeof fault->message, "%s", strbuf_text(&message));

    const uint32_t move = fault->move ? fault->move : 1;
    const struct log_place place = format->parser->locate(format, chunk, game, syntax ? 0 : move);
    fault->line = place.line;
    fault->column = place.column;
    snprintf(fault->excerpt, sizeof fault->excerpt, "%s", place.excerpt);
    fault->excerpt_at = place.excerpt_at;
}
