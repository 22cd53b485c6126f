/* One connection: its login, its allowance of lines, and its leaving. */
#include "judge/arena/state.h"

#include <math.h>
#include <stdarg.h>

#include "validator/support/suggest.h"
#include "validator/support/text.h"

/* A line that answers no question costs credit, and a client that has none left is disconnected. */
enum {
    CREDIT_LIMIT = 1000,
    CREDIT_A_SECOND = 20,
    CREDIT_AN_ANSWER = 10, /* so a program may print a board with each move */
    REQUEST_COST = 10,
};

void client_send_line(struct client *client, const char *format, ...)
{
    if (!client || client->leaving)
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_add_line(&client->wire.out, line);
    strbuf_add_char(&client->wire.out, '\n');
}

void client_greet(struct arena *arena, struct client *client)
{
    client->since = client->credit_time = arena->now;
    client->credit = CREDIT_LIMIT;
    client_send_line(client, "%% arena %d %s", ARENA_FORMAT, arena->spec.rules->spec.name);
    client_send_line(client, "@ login");
}

void client_disconnect(struct arena *arena, struct client *client, const char *format, ...)
{
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (*client->name.text) {
        games_lose_client(arena, client, reason);
        pair_series_lose_client(arena, client);
        league_lose_client(arena, client);
        arena_log(arena, "%s left: %s", client->name.text, reason);
    }
    client_send_line(client, "@ error %s", reason);
    client->leaving = true;
    client->since = arena->now;
}

struct client *client_find(const struct arena *arena, const char *name)
{
    for (size_t i = 0; i < arena->client_count; i++) {
        struct client *client = arena->clients[i];
        if (!client->leaving && client_has_agents(client) && strcmp(client->name.text, name) == 0)
            return client;
    }
    return NULL;
}

static size_t count_logins(const struct arena *arena, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < arena->client_count; i++)
        count += !arena->clients[i]->leaving && strcmp(arena->clients[i]->name.text, name) == 0;
    return count;
}

static bool check_login(struct arena *arena, const char *name, const struct arena_login *login, bool *admin,
                        struct error *error)
{
    enum {
        LOGIN_LIMIT = 4 /* under one name: a program, and some that only send commands */
    };
    *admin = true;
    if (suggest_find(name, builtin_pool_names(arena->builtin_pool)) >= 0)
        return error_set(error, "%s is the name of a built-in agent", name);
    if (arena->accounts.path && !accounts_refresh(&arena->accounts, error))
        arena_log(arena, "The accounts stay as they were: %s", error->message);
    if (arena->accounts.path && !accounts_verify(&arena->accounts, name, login->password, admin))
        return error_set(error, "the account or the password is wrong; log in as NAME|PASSWORD");
    return count_logins(arena, name) < LOGIN_LIMIT ||
           error_set(error, "%s is logged in %d times already", name, LOGIN_LIMIT);
}

/* Whoever has the password takes over from an earlier connection, which may be dead without knowing it. */
static bool log_in(struct arena *arena, struct client *client, struct line rest, struct error *error)
{
    struct arena_login login;
    struct name name = {0};
    if (!arena_read_login(rest, &login, error) || !account_check_name(login.account, error))
        return false;
    memcpy(name.text, login.account.text, login.account.length);
    if (!check_login(arena, name.text, &login, &client->admin, error))
        return false;
    memcpy(client->agent, login.agent, sizeof client->agent);
    struct client *earlier = client_has_agents(client) ? client_find(arena, name.text) : NULL;
    if (earlier && !arena->accounts.path)
        return error_set(error, "the name %s is taken; choose another with --login", name.text);
    if (earlier)
        client_disconnect(arena, earlier, "the account logged in again from elsewhere");
    client->name = name;
    league_find_client(arena, client);
    static const char *const teams[] = {"no agents", "a player", "an adversary", "a player and an adversary"};
    const char *team = teams[!!*client->agent[AGENT_PLAYER] + 2 * !!*client->agent[AGENT_ADVERSARY]];
    client_send_line(client, "%% welcome %s, with %s", name.text, team);
    arena_log(arena, "%s logged in, with %s", name.text, team);
    return true;
}

/* Returns what the line costs. */
static int take_line(struct arena *arena, struct client *client, struct line text)
{
    const struct arena_line line = arena_line_read(text);
    struct error error;
    if (!*client->name.text) {
        if (line.kind == ARENA_COMMAND && line_is(line.word, "login") &&
            !log_in(arena, client, line.rest, &error))
            client_disconnect(arena, client, "%s", error.message);
        return 1;
    }
    if (line.kind == ARENA_COMMAND || line.kind == ARENA_REQUEST) {
        request_take(arena, client, &line);
        return REQUEST_COST;
    }
    if (line.kind == ARENA_NOTE && line_is(line.word, "exception"))
        client_send_line(client, "%% your program reported an exception: %s", line_quote(line.rest).text);
    const bool answer =
        (line.kind == ARENA_MOVE || line.kind == ARENA_OPEN) && game_take_line(arena, client, &line);
    return answer ? -CREDIT_AN_ANSWER : 1;
}

void client_read_lines(struct arena *arena, struct client *client)
{
    wire_receive(&client->wire);
    client->credit =
        fmin(client->credit + CREDIT_A_SECOND * (arena->now - client->credit_time), CREDIT_LIMIT);
    client->credit_time = arena->now;
    struct line line;
    for (bool too_long; wire_take_line(&client->wire, &line, &too_long);) {
        if (client->leaving)
            continue;
        if (too_long) {
            client_disconnect(arena, client, "a line is over %d bytes", WIRE_LINE_LIMIT);
            continue;
        }
        client->credit = fmin(client->credit - take_line(arena, client, line), CREDIT_LIMIT);
        if (client->credit < 0 && !client->leaving)
            client_disconnect(arena, client,
                              "too many lines that answer no question; write debugging to standard error");
    }
}
