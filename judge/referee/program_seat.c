/*
 * A boxed program in a seat, speaking the play protocol. It gets a batch only once it has answered the one
 * before, but the next is drafted meanwhile, and goes out the moment that the last answer is in.
 */
#include "judge/referee/function_answer.h"
#include "judge/referee/link.h"

struct program_seat {
    struct seat seat;
    struct protocol_options wants;
    enum {
        PHASE_NONE,
        PHASE_TRAINING,
        PHASE_TEST
    } phase;               /* that the running program was last told of */
    struct strbuf results; /* lines not yet sent */
    struct strbuf draft;
    size_t drafted; /* questions in it */
    struct link link;
};

/* A banner before "ready" is ignored. */
static bool start(struct program_seat *own)
{
    struct link *link = &own->link;
    strbuf_free(&own->draft);
    own->drafted = 0;
    own->phase = PHASE_NONE;
    if (!link_start(link))
        return false;
    protocol_write_greeting(&link->outgoing, own->seat.rules, own->seat.role);
    if (!link_send(link, 0))
        return false;
    for (struct line line; link_read(link, &line); link->last_ignored_line = line_quote(line)) {
        if (protocol_read_ready(line, &own->wants)) {
            own->seat.learns = own->wants.training;
            link_ready(link);
            return true;
        }
        if (link->program->call && function_is_missing(line, own->seat.result)) {
            link_reject(link);
            return false;
        }
    }
    return false;
}

static bool start_program(struct seat *seat)
{
    return start((struct program_seat *)seat);
}

static void add_result_batches(struct program_seat *own)
{
    const char *at = strbuf_text(&own->results);
    while (own->wants.results && *at && !own->results.failed) {
        const char *first = at;
        size_t lines = 0;
        for (; *at && lines < BATCH_LIMIT; lines++)
            at = strchr(at, '\n') + 1;
        protocol_write_count(&own->draft, lines);
        strbuf_add(&own->draft, first, at - first);
    }
    own->draft.failed |= own->results.failed;
    strbuf_free(&own->results);
}

static void write_question(const struct program_seat *own, struct strbuf *out, const struct live_game *game)
{
    if (own->wants.training) {
        protocol_write_step(out, game);
        return;
    }
    protocol_write_question(out, game);
    if (own->wants.scores)
        protocol_add_score(out, game);
}

static void announce_phase(struct program_seat *own, const struct live_game *game)
{
    const unsigned phase = game->setup.samples_left ? PHASE_TRAINING : PHASE_TEST;
    if (own->wants.training && own->phase != phase)
        protocol_write_phase(&own->draft, game);
    own->phase = phase;
}

static void reject_returned_value(struct program_seat *own, const struct live_game *game, struct line value,
                                  bool parsed)
{
    AUTO_STRBUF struct strbuf form = {0};
    function_answer_write_form(&form, own->link.program->call, game);
    link_reject_answer(&own->link, game, NULL, line_quote(value).text, parsed ? NULL : strbuf_text(&form));
}

static void reject_answer(struct program_seat *own, const struct live_game *game, struct line line,
                          bool parsed)
{
    AUTO_STRBUF struct strbuf sent = {0};
    write_question(own, &sent, game);
    const struct quote received = line_quote(line);
    size_t lines = 1;
    for (struct line more; !own->seat.limits.fault_ends_game && link_take_line(&own->link, &more);)
        lines++;
    const bool overlong = parsed && lines > own->link.pending;
    link_reject_answer(&own->link, game, strbuf_text(&sent), received.text,
                       parsed ? NULL : protocol_answer_form(game));
    if (own->seat.result->verdict != VERDICT_WA)
        return;
    if (!parsed && own->wants.results && *received.text == '-')
        strbuf_add_text(&own->seat.result->message, " A finished game's line takes no answer.");
    else if (overlong)
        strbuf_add_text(&own->seat.result->message,
                        " It also wrote more lines than the batch has games, so this one may be meant for "
                        "another game.");
}

/* An answer that comes before its question would be taken for another game's. */
static bool check_nothing_ahead(struct program_seat *own)
{
    struct line line;
    if (!link_take_line(&own->link, &line))
        return true;
    result_set_verdict(
        own->seat.result, VERDICT_WA,
        "The program wrote \"%s\" when no answer was due. Each game in a batch takes one line, and "
        "the count%s none. Write anything else to standard error.",
        line_quote(line).text, own->wants.results ? " and a finished game take" : " takes");
    link_reject(&own->link);
    return false;
}

static void hand_over_draft(struct program_seat *own)
{
    strbuf_add(&own->link.outgoing, own->draft.data, own->draft.length);
    own->link.outgoing.failed |= own->draft.failed;
    strbuf_set_length(&own->draft, 0);
    own->drafted = 0;
}

static bool send_draft(struct program_seat *own)
{
    const size_t count = own->drafted;
    hand_over_draft(own);
    return check_nothing_ahead(own) && link_send(&own->link, count);
}

static bool post_batch(struct seat *seat, struct live_game *const *games, size_t count)
{
    struct program_seat *own = (struct program_seat *)seat;
    if (!own->link.box && !start(own))
        return false;
    add_result_batches(own);
    announce_phase(own, games[0]);
    protocol_write_count(&own->draft, count);
    for (size_t i = 0; i < count; i++)
        write_question(own, &own->draft, games[i]);
    own->drafted = count;
    return own->link.pending || send_draft(own);
}

static size_t ask_program(struct seat *seat, struct live_game *const *games, size_t count)
{
    struct program_seat *own = (struct program_seat *)seat;
    struct link *link = &own->link;
    if (!(link->box && link->pending) && !post_batch(seat, games, count))
        return 0;
    size_t done = 0;
    for (struct line line; done < count && link_read(link, &line); done++) {
        if (protocol_read_stop(line, games[done])) {
            live_game_cut_off(games[done]);
            link->pending--;
            continue;
        }
        const struct line value = link->program->call ? function_answer_split(&line) : line;
        const bool parsed = protocol_read_answer(line, games[done]);
        if (!parsed || !live_game_allows(games[done])) {
            (link->program->call ? reject_returned_value : reject_answer)(own, games[done], value, parsed);
            break;
        }
        link->pending--;
        seat->moves++;
    }
    return done < count || !own->drafted || send_draft(own) ? done : 0;
}

static void note_result(struct seat *seat, const struct live_game *game)
{
    struct program_seat *own = (struct program_seat *)seat;
    const bool stopped = game->cut_off && game->slides_made < game->setup.samples_left;
    if (own->wants.results && !seat->exhausted && !stopped)
        (own->wants.training ? protocol_write_step : protocol_write_result)(&own->results, game);
}

static void finish_program(struct seat *seat)
{
    struct program_seat *own = (struct program_seat *)seat;
    if (!own->link.box)
        return;
    add_result_batches(own);
    hand_over_draft(own);
    link_finish(&own->link);
}

static void release_program(struct seat *seat)
{
    struct program_seat *own = (struct program_seat *)seat;
    link_free(&own->link);
    strbuf_free(&own->results);
    strbuf_free(&own->draft);
}

struct seat *seat_for_program(const struct program *program, const struct rules *rules, enum agent_role role,
                              struct result *result)
{
    static const struct seat_kind kind = {
        ask_program,           post_batch, note_result, finish_program, .release = release_program,
        .start = start_program};
    static const struct link_hints hints = {
        .ready = "\"ready\"",
        .flush = "after \"ready\" and after each batch",
        .owed = "Every game in a batch takes one line.",
        .not_ready =
            "In this problem the judge runs the games, and speaks to the program on its standard input "
            "and output. If it is built on the course's framework and has --shell, give it a "
            "submission.json with {\"protocol\": \"arena\"}.",
    };
    struct program_seat *own = calloc(1, sizeof *own);
    if (!own) {
        (void)result_no_memory(result);
        return NULL;
    }
    own->seat = (struct seat){&kind, rules, role, result, .name = "program"};
    own->link.seat = &own->seat;
    own->link.program = program;
    own->link.hints = &hints;
    return &own->seat;
}
