/* A boxed program in a seat, speaking the play protocol. */
#include "judge/grading/referee/link.h"

#include <inttypes.h>

#include "validator/engine/board_text.h"

enum {
    QUOTE_LIMIT = 60
};

struct program_seat {
    struct seat seat;
    bool wants_results;
    struct strbuf results; /* lines not yet sent */
    struct link link;
};

/* Printable ASCII only, so that a stray byte can be seen. */
static void quote(char out[QUOTE_LIMIT + 4], struct line line)
{
    size_t used = 0, i = 0;
    for (; i < line.length && used + 4 <= QUOTE_LIMIT; i++) {
        const unsigned char byte = line.text[i];
        used += snprintf(out + used, 5, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02X", byte);
    }
    snprintf(out + used, 4, "%s", i < line.length ? "..." : "");
}

/* A banner before "ready" is passed over. */
static bool start(struct program_seat *own)
{
    struct link *link = &own->link;
    if (!link_start(link))
        return false;
    protocol_write_greeting(&link->outgoing, own->seat.rules, own->seat.role);
    if (!link_send(link, 0))
        return false;
    for (struct line line; link_read(link, &line); quote(link->chatter, line))
        if (protocol_read_ready(line, &own->wants_results)) {
            link_ready(link);
            return true;
        }
    return false;
}

static void add_result_batches(struct program_seat *own)
{
    const char *at = strbuf_text(&own->results);
    while (own->wants_results && *at && !own->results.failed) {
        const char *first = at;
        size_t lines = 0;
        for (; *at && lines < BATCH_LIMIT; lines++)
            at = strchr(at, '\n') + 1;
        protocol_write_count(&own->link.outgoing, lines);
        strbuf_add(&own->link.outgoing, first, at - first);
    }
    own->link.outgoing.failed |= own->results.failed;
    strbuf_free(&own->results);
}

static void add_details(struct strbuf *out, const struct live_game *game, const char *received, bool parsed)
{
    const bool placement = parsed && position_tile_is_due(&game->position);
    strbuf_printf(out, "Game %" PRIu64 ", move %" PRIu32 "\n", game->fixture.number,
                  game->position.moves + 1);
    board_draw(
        out, game->rules, &game->position.board,
        (struct board_style){.indent = "  ", .marked = placement ? 1U << game->answer.placement.cell : 0});
    strbuf_add_text(out, "  Sent:     ");
    protocol_write_question(out, game);
    strbuf_printf(out, "  Received: %s\n", received);
}

static void reject_answer(struct program_seat *own, const struct live_game *game, struct line line,
                          bool parsed)
{
    struct result *result = own->seat.result;
    char received[QUOTE_LIMIT + 4];
    quote(received, line);
    result_set_verdict(result, VERDICT_WA, "Game %" PRIu64 ", move %" PRIu32 ": the program answered \"%s\"",
                       game->fixture.number, game->position.moves + 1, received);
    if (parsed) {
        strbuf_add_text(&result->message, ": ");
        live_game_explain(&result->message, game);
        strbuf_add_char(&result->message, '.');
    } else {
        strbuf_printf(&result->message, ", but %s. Write anything else to standard error.",
                      protocol_answer_form(game));
    }
    add_details(&result->details, game, received, parsed);
    own->seat.blamed = true;
    link_reject(&own->link);
}

/* An answer that comes before its question would be taken for another game's. */
static bool check_nothing_ahead(struct program_seat *own)
{
    struct line line;
    if (!link_take_line(&own->link, &line))
        return true;
    char received[QUOTE_LIMIT + 4];
    quote(received, line);
    result_set_verdict(
        own->seat.result, VERDICT_WA,
        "The program wrote \"%s\" when no answer was due. Each game in a batch takes one line, and "
        "the count%s none. Write anything else to standard error.",
        received, own->wants_results ? " and a finished game take" : " takes");
    link_reject(&own->link);
    return false;
}

static size_t ask_program(struct seat *seat, struct live_game *const *games, size_t count)
{
    struct program_seat *own = (struct program_seat *)seat;
    struct link *link = &own->link;
    if ((!link->box && !start(own)) || !check_nothing_ahead(own))
        return 0;
    add_result_batches(own);
    protocol_write_count(&link->outgoing, count);
    for (size_t i = 0; i < count; i++)
        protocol_write_question(&link->outgoing, games[i]);
    if (!link_send(link, count))
        return 0;
    size_t done = 0;
    for (struct line line; done < count && link_read(link, &line); done++) {
        const bool parsed = protocol_read_answer(line, games[done]);
        if (!parsed || !live_game_allows(games[done])) {
            reject_answer(own, games[done], line, parsed);
            break;
        }
        link->pending--;
        seat->moves++;
    }
    return done;
}

static void note_result(struct seat *seat, const struct live_game *game)
{
    struct program_seat *own = (struct program_seat *)seat;
    if (own->wants_results && !seat->spent)
        protocol_write_result(&own->results, game);
}

static void finish_program(struct seat *seat)
{
    struct program_seat *own = (struct program_seat *)seat;
    if (!own->link.box)
        return;
    add_result_batches(own);
    link_finish(&own->link);
}

static void release_program(struct seat *seat)
{
    struct program_seat *own = (struct program_seat *)seat;
    link_free(&own->link);
    strbuf_free(&own->results);
}

struct seat *seat_for_program(const struct program *program, const struct rules *rules, enum agent_role role,
                              struct result *result)
{
    static const struct seat_kind kind = {ask_program, note_result, finish_program, release_program};
    struct program_seat *own = calloc(1, sizeof *own);
    if (!own) {
        (void)result_no_memory(result);
        return NULL;
    }
    own->seat = (struct seat){&kind, rules, role, result, .name = "program"};
    own->link.seat = &own->seat;
    own->link.program = program;
    return &own->seat;
}
