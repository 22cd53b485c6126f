/* What a client may ask of the arena. */
#include "judge/arena/state.h"

#include "validator/support/suggest.h"

static bool list_present(struct arena *arena, struct client *client, struct line rest, struct error *error)
{
    if (rest.length)
        return error_set(error, "\"@ who\" takes nothing more");
    size_t count = 0;
    for (const char *const *name = builtin_pool_names(arena->builtin_pool); *name; name++, count++)
        client_send_line(client, "%% here %s player adversary built-in", *name);
    for (size_t i = 0; i < arena->client_count; i++) {
        const struct client *other = arena->clients[i];
        if (other->leaving || !*other->name.text || !client_has_agents(other))
            continue;
        client_send_line(client, "%% here %s%s%s", other->name.text,
                         *other->agent[AGENT_PLAYER] ? " player" : "",
                         *other->agent[AGENT_ADVERSARY] ? " adversary" : "");
        count++;
    }
    client_send_line(client, "%% done %zu can play", count);
    return true;
}

/* The course writes an account as @NAME or $NAME, and a client's own side also as its agent's name. */
static bool read_name(const struct client *client, struct line word, enum agent_role role, struct name *name,
                      struct error *error)
{
    *name = (struct name){0};
    if (word.length && (*word.text == '@' || *word.text == '$'))
        word = (struct line){word.text + 1, word.length - 1};
    else if (client && word.length && line_is(word, client->agent[role]))
        word = line_of(client->name.text);
    if (!account_check_name(word, error))
        return false;
    memcpy(name->text, word.text, word.length);
    return true;
}

static bool check_can_play(const struct arena *arena, const char *name, enum agent_role role,
                           struct error *error)
{
    if (suggest_find(name, builtin_pool_names(arena->builtin_pool)) >= 0)
        return true;
    const struct client *client = client_find(arena, name);
    if (!client)
        return error_set(error, "nobody called %s is here with an agent; \"@ who\" lists who can play", name);
    if (client->entrant)
        return error_set(error, "%s is playing in the tournament", name);
    return *client->agent[role] || error_set(error, "%s has no %s", name, duel_role_names[role]);
}

static bool start_series(struct arena *arena, struct client *client, const char *first, const char *second,
                         size_t games, struct error *error)
{
    if (client->series_count == CLIENT_SERIES_LIMIT)
        return error_set(error, "%d requests of yours are still being played", CLIENT_SERIES_LIMIT);
    const bool plays = strcmp(first, client->name.text) == 0 || strcmp(second, client->name.text) == 0;
    if (plays && !client_has_agents(client))
        return error_set(error, "you logged in with no agents; the course's framework needs --play= --evil=");
    if (!plays && !client->admin)
        return error_set(error, "only an admin may ask for a game between others");
    for (size_t game = 0; game < games && game < 2; game++)
        if (!check_can_play(arena, game ? second : first, AGENT_PLAYER, error) ||
            !check_can_play(arena, game ? first : second, AGENT_ADVERSARY, error))
            return false;
    struct pair_series *series = pair_series_add(arena, first, second, games);
    if (!series)
        return error_no_memory(error);
    series->requester = client;
    client->series_count++;
    return true;
}

static bool start_game(struct arena *arena, struct client *client, struct line rest, struct error *error)
{
    struct name player, adversary;
    const struct line first = line_take_until(&rest, ':');
    if (!rest.length)
        return error_set(error, "one game is asked for as \"# open @PLAYER:@ADVERSARY\"");
    return read_name(client, first, AGENT_PLAYER, &player, error) &&
           read_name(client, rest, AGENT_ADVERSARY, &adversary, error) &&
           start_series(arena, client, player.text, adversary.text, 1, error);
}

/* Leaves *matches alone if there is no word. */
static bool read_matches(struct line word, int limit, uint64_t *matches, struct error *error)
{
    return !word.length || (line_number(word, matches) && *matches >= 1 && *matches <= (uint64_t)limit) ||
           error_set(error, "\"%s\" is not a number of matches from 1 to %d", line_quote(word).text, limit);
}

static bool start_matches(struct arena *arena, struct client *client, struct line rest, struct error *error)
{
    struct name opponent;
    uint64_t matches = 1;
    if (!rest.length)
        return error_set(error, "matches are asked for as \"@ match NAME [MATCHES]\"");
    if (!read_name(NULL, line_take_word(&rest), AGENT_PLAYER, &opponent, error) ||
        !read_matches(rest, SERIES_MATCH_LIMIT, &matches, error))
        return false;
    return start_series(arena, client, client->name.text, opponent.text, 2 * matches, error);
}

static bool start_tournament(struct arena *arena, struct client *client, struct line rest,
                             struct error *error)
{
    if (!client->admin)
        return error_set(error, "only an admin may start a tournament");
    int system = PAIRING_ROUND_ROBIN;
    uint64_t matches = 3;
    if (rest.length && (*rest.text < '0' || *rest.text > '9')) {
        const struct quote word = line_quote(line_take_word(&rest));
        if ((system = suggest_find(word.text, pairing_system_names)) < 0) {
            suggest_error(error, "system", word.text, pairing_system_names);
            return false;
        }
    }
    return read_matches(rest, LEAGUE_MATCH_LIMIT, &matches, error) &&
           league_start(arena, client, system, matches, error);
}

static bool take_command(struct arena *arena, struct client *client, const struct arena_line *line,
                         struct error *error)
{
    static const char *const names[] = {"who", "match", "tournament", NULL};
    static bool (*const actions[])(struct arena *, struct client *, struct line,
                                   struct error *) = {list_present, start_matches, start_tournament};
    const struct quote word = line_quote(line->word);
    const int found = suggest_find(word.text, names);
    if (found < 0)
        suggest_error(error, "command", word.text, names);
    return found >= 0 && actions[found](arena, client, line->rest, error);
}

void request_take(struct arena *arena, struct client *client, const struct arena_line *line)
{
    struct error error;
    if (!(line->kind == ARENA_REQUEST ? start_game(arena, client, line->rest, &error)
                                      : take_command(arena, client, line, &error)))
        client_send_line(client, "%% refused %s", error.message);
}
