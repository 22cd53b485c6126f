#include "judge/arena/bridge.h"

#include <poll.h>

#include "judge/arena/arena.h"
#include "judge/arena/child.h"
#include "judge/arena/network.h"
#include "validator/support/seconds.h"

#define GREETING_SECONDS 20

struct bridge {
    const struct bridge_spec *spec;
    struct security security;
    struct wire server;
    struct child child; /* with no command, its output is standard input, or nothing */
    bool greeted, welcomed, done;
    bool ends_when_answered;
    bool in_tournament; /* to leave would be to forfeit */
    size_t unanswered;
    struct error *error;
};

static void bridge_free(struct bridge *bridge)
{
    if (bridge->server.fd >= 0)
        wire_hang_up(&bridge->server);
    wire_close(&bridge->server);
    security_free(&bridge->security);
    child_close(&bridge->child);
}

static void add_line(struct wire *wire, struct line line)
{
    strbuf_add(&wire->out, line.text, line.length);
    strbuf_add_char(&wire->out, '\n');
}

static bool send_request(struct bridge *bridge, struct line request)
{
    const enum arena_kind kind = arena_line_read(request).kind;
    if ((kind != ARENA_COMMAND && kind != ARENA_REQUEST) || memchr(request.text, '\n', request.length))
        return error_set(bridge->error,
                         "\"%s\" is not a request; the requests are \"@ who\", \"@ match NAME\", "
                         "\"@ tournament\" and \"# open @PLAYER:@ADVERSARY\"",
                         line_quote(request).text);
    add_line(&bridge->server, request);
    bridge->unanswered++;
    return true;
}

static bool take_note(struct bridge *bridge, const struct arena_line *line, struct line text)
{
    const struct bridge_spec *spec = bridge->spec;
    struct line rest = line->rest;
    uint64_t format;
    if (line_is(line->word, "arena") && line_number(line_take_word(&rest), &format)) {
        if (format > ARENA_FORMAT)
            return error_set(bridge->error, "the arena is newer than this tilejudge");
        return !spec->rules || line_is(rest, spec->rules) ||
               error_set(bridge->error, "the arena plays %s, but the problem's rules are %s",
                         line_quote(rest).text, spec->rules);
    }
    if (line_is(line->word, "refused") && bridge->unanswered && !isatty(bridge->child.output.fd))
        return error_set(bridge->error, "the arena refused: %.*s", (int)rest.length, rest.text);
    const size_t mark = text.length > 1 && text.text[1] == ' ' ? 2 : 1;
    spec->note(spec->context, (struct line){text.text + mark, text.length - mark});
    if (line_is(line->word, "tournament") && line_number(line_take_word(&rest), &(uint64_t){0}))
        bridge->in_tournament = line_is(line_take_word(&rest), "begins:");
    if (line_is(line->word, "done") || line_is(line->word, "refused"))
        bridge->unanswered -= bridge->unanswered > 0;
    if (!line_is(line->word, "welcome") || bridge->welcomed)
        return true;
    bridge->welcomed = true;
    for (const char *const *request = spec->requests; *request; request++)
        if (!send_request(bridge, line_of(*request)))
            return false;
    return true;
}

static bool take_server_line(struct bridge *bridge, struct line text)
{
    const struct bridge_spec *spec = bridge->spec;
    const struct arena_line line = arena_line_read(text);
    const bool command = line.kind == ARENA_COMMAND;
    bridge->greeted = true;
    if (line.kind == ARENA_NOTE)
        return take_note(bridge, &line, text);
    if (command && line_is(line.word, "error"))
        return error_set(bridge->error, "the arena ended the link: %.*s", (int)line.rest.length,
                         line.rest.text);
    if (command && line_is(line.word, "exit")) {
        spec->note(spec->context, line_of("the arena has closed"));
        bridge->done = true;
        return !bridge->unanswered ||
               error_set(bridge->error, "the arena closed before it had done what was asked");
    }
    if (spec->command)
        add_line(&bridge->child.input, text);
    else if (command && line_is(line.word, "login"))
        strbuf_printf(&bridge->server.out, "@ login %s %s\n", spec->account,
                      spec->adapter ? PROTOCOL_ADAPTER_AGENTS : "");
    else if (spec->adapter &&
             !protocol_adapter_take(spec->adapter, &line, &bridge->server.out, bridge->error))
        return false;
    /* Each answer goes out at once: only the oldest question is on the clock. */
    if (spec->adapter && line.kind == ARENA_ASK)
        wire_send(&bridge->server);
    return true;
}

static bool take_local_line(struct bridge *bridge, struct line text, bool too_long)
{
    const struct bridge_spec *spec = bridge->spec;
    struct arena_line line = arena_line_read(text);
    if (!text.length)
        return true;
    if (!spec->command)
        return send_request(bridge, text);
    if (too_long || line.kind == ARENA_CHATTER || line.kind == ARENA_NOTE || line.kind == ARENA_GARBLED) {
        spec->chatter(spec->context, text);
    } else if (line.kind == ARENA_COMMAND && line_is(line.word, "login") && spec->account) {
        line_take_word(&line.rest);
        strbuf_printf(&bridge->server.out, "@ login %s ", spec->account);
        add_line(&bridge->server, line.rest);
    } else {
        add_line(&bridge->server, text);
    }
    return true;
}

static bool explain_end(const struct bridge *bridge)
{
    const struct wire *server = &bridge->server;
    const char *address = bridge->spec->address;
    if (server->untrusted)
        return error_set(bridge->error, "%s: %sIf the arena signed its own, give that with --trust FILE",
                         address, server->failure);
    if (server->tls && !server->secured)
        return error_set(bridge->error, "%s: TLS failed: %s Was the arena given a certificate?", address,
                         *server->failure ? server->failure : "No answer came.");
    if (!bridge->greeted)
        return error_set(bridge->error, "%s sent no greeting. %s", address,
                         server->tls ? "Is it an arena?"
                                     : "If the arena has a certificate, add --tls or --trust FILE");
    return error_set(bridge->error, "the link to %s was lost%s%s", address, *server->failure ? ": " : "",
                     server->failure);
}

static bool take_lines(struct bridge *bridge)
{
    struct line line;
    bool too_long;
    while (!bridge->done && wire_take_line(&bridge->server, &line, &too_long))
        if (!take_server_line(bridge, line))
            return false;
    while (wire_take_line(&bridge->child.output, &line, &too_long))
        if (!take_local_line(bridge, line, too_long))
            return false;
    return true;
}

static bool take_turn(struct bridge *bridge, int stop)
{
    struct wire *server = &bridge->server, *input = &bridge->child.input, *output = &bridge->child.output;
    const bool command = bridge->spec->command;
    const bool listening =
        !output->ended && (command || bridge->welcomed) && server->out.length < WIRE_RECORD_SIZE;
    struct pollfd polls[] = {{stop, POLLIN, 0},
                             {server->fd, wire_events(server), 0},
                             {listening ? output->fd : -1, POLLIN, 0},
                             {input->out.length ? input->fd : -1, POLLOUT, 0}};
    poll(polls, COUNT_OF(polls), bridge->greeted ? -1 : 1000);
    if (polls[1].revents)
        wire_receive(server);
    if (polls[2].revents)
        wire_receive(output);
    if (!take_lines(bridge))
        return false;
    wire_send(server);
    wire_send(input);
    const bool asked_all =
        bridge->ends_when_answered || (!command && !bridge->spec->adapter && output->ended);
    bridge->done |=
        polls[0].revents || (bridge->welcomed && asked_all && !bridge->unanswered && !bridge->in_tournament);
    if (bridge->done)
        return true;
    if (server->ended)
        return explain_end(bridge);
    return !command || !output->ended || child_explain_end(&bridge->child, bridge->welcomed, bridge->error);
}

bool bridge_run(const struct bridge_spec *spec, int stop, struct error *error)
{
    AUTO(bridge_free)
    struct bridge bridge = {spec, .server.fd = -1, .child = CHILD_INIT, .ends_when_answered = *spec->requests,
                            .error = error};
    if ((spec->tls && !security_for_client(&bridge.security, spec->trusted, error)) ||
        !network_dial(spec->address, &bridge.security, &bridge.server, error) ||
        (spec->command && !child_start(&bridge.child, spec->command, error)))
        return false;
    if (!spec->command &&
        (spec->adapter || *spec->requests || (bridge.child.output.fd = dup(STDIN_FILENO)) < 0))
        bridge.child.output.ended = true;
    const double deadline = seconds_now() + GREETING_SECONDS;
    while (!bridge.done) {
        if (!take_turn(&bridge, stop))
            return false;
        if (!bridge.greeted && seconds_now() > deadline)
            return explain_end(&bridge);
    }
    return true;
}
