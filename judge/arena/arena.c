/* The server's loop: wait, read, act, clean up, write. */
#include "judge/arena/state.h"

#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <sys/resource.h>

#include "validator/support/format.h"
#include "validator/support/seconds.h"

#define TICK_SECONDS 0.05
#define LONGEST_STEP 0.1  /* of the arena's clock: past it, the server itself was held up */
#define CLOSING_SECONDS 2 /* for a client to read its last lines */

enum {
    ACCEPTS_A_TURN = 8, /* each may cost a handshake */
    SPARE_DESCRIPTORS = 32,
};

enum {
    POLL_STOP,
    POLL_LISTENER,
    POLL_BUILTIN_POOL,
    POLL_CLIENTS,
};

void arena_log(const struct arena *arena, const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    arena->spec.log_line(arena->spec.context, line);
}

void arena_fail(struct arena *arena, const struct error *error)
{
    if (!arena->failed)
        arena->error = *error;
    arena->failed = true;
}

void arena_out_of_memory(struct arena *arena)
{
    arena_fail(arena, &(struct error){.message = "out of memory"});
}

static void remove_client(struct arena *arena, size_t index)
{
    struct client *client = arena->clients[index];
    wire_close(&client->wire);
    own_tiles_free(&client->tiles);
    free(client);
    memmove(arena->clients + index, arena->clients + index + 1,
            (--arena->client_count - index) * sizeof(struct client *));
}

/* Connections that never log in cannot keep out those that will. */
static bool make_room(struct arena *arena)
{
    for (size_t i = 0; arena->client_count == arena->client_limit && i < arena->client_count; i++)
        if (!*arena->clients[i]->name.text || arena->clients[i]->leaving)
            remove_client(arena, i);
    return arena->client_count < arena->client_limit;
}

static void accept_clients(struct arena *arena)
{
    for (int i = 0; i < ACCEPTS_A_TURN; i++) {
        AUTO_FREE struct client *client = calloc(1, sizeof *client);
        if (!client || !network_accept(&arena->listener, &arena->security, &client->wire)) {
            if (errno != EAGAIN && errno != ECONNABORTED)
                arena->accept_after = arena->now + LONGEST_STEP;
            return;
        }
        if (make_room(arena)) {
            client_greet(arena, client);
            arena->clients[arena->client_count++] = TAKE(client);
            continue;
        }
        client_send_line(client, "@ error the arena is full, with %zu clients", arena->client_count);
        wire_send(&client->wire);
        wire_close(&client->wire);
    }
}

static void check_client(struct arena *arena, struct client *client)
{
    const struct wire *wire = &client->wire;
    if (client->leaving)
        return;
    if (wire->ended || wire->broken)
        client_disconnect(arena, client, "the connection %s%s", *wire->failure ? "failed: " : "was closed",
                          wire->failure);
    else if (!*client->name.text && arena->now - client->since > arena->spec.login_seconds)
        client_disconnect(arena, client, "no login came within %s s; a program must flush each line",
                          format_number(arena->spec.login_seconds).text);
    else
        game_check_clock(arena, client);
}

/*
 * Closing a socket with input unread would throw away its last lines, so a client gets time to close first.
 */
static void send_all(struct arena *arena)
{
    for (size_t i = arena->client_count; i--;) {
        struct client *client = arena->clients[i];
        wire_send(&client->wire);
        if (client->first_owed && client->clock_start < 0)
            client->clock_start = arena->now;
        if (!client->leaving)
            continue;
        if (!client->wire.out.length && !client->wire.broken)
            wire_hang_up(&client->wire);
        if (client->wire.ended || arena->now - client->since > CLOSING_SECONDS)
            remove_client(arena, i);
    }
}

/* False once `stop` is readable. With -1 for it, nothing new is taken on. */
static bool take_turn(struct arena *arena, int stop, double *real_time)
{
    const size_t count = arena->client_count;
    struct pollfd polls[POLL_CLIENTS + ARENA_CLIENT_LIMIT];
    const bool accepting = stop >= 0 && arena->now >= arena->accept_after;
    polls[POLL_STOP] = (struct pollfd){stop, POLLIN, 0};
    polls[POLL_LISTENER] = (struct pollfd){accepting ? arena->listener.fd : -1, POLLIN, 0};
    polls[POLL_BUILTIN_POOL] =
        (struct pollfd){stop >= 0 ? builtin_pool_fd(arena->builtin_pool) : -1, POLLIN, 0};
    for (size_t i = 0; i < count; i++)
        polls[POLL_CLIENTS + i] =
            (struct pollfd){arena->clients[i]->wire.fd, wire_events(&arena->clients[i]->wire), 0};
    const bool idle = accepting && !count && !arena->league && !arena->games && !arena->series_list;
    poll(polls, POLL_CLIENTS + count, arena->games_to_sweep ? 0 : idle ? -1 : (int)(TICK_SECONDS * 1000));
    const double before = *real_time;
    *real_time = seconds_now();
    arena->now += fmin(*real_time - before, LONGEST_STEP);

    for (size_t i = 0; i < count; i++) {
        struct client *client = arena->clients[i];
        if (polls[POLL_CLIENTS + i].revents & ~POLLOUT ||
            (polls[POLL_CLIENTS + i].revents && client->wire.tls))
            client_read_lines(arena, client);
        check_client(arena, client);
    }
    if (polls[POLL_BUILTIN_POOL].revents)
        games_take_builtin_moves(arena);
    if (polls[POLL_LISTENER].revents)
        accept_clients(arena);
    games_sweep(arena);
    pair_series_sweep(arena);
    league_sweep(arena);
    send_all(arena);
    return !polls[POLL_STOP].revents;
}

static void shut_down(struct arena *arena, bool full)
{
    builtin_pool_close(&arena->builtin_pool);
    games_cancel(arena);
    games_sweep(arena);
    league_end(arena);
    pair_series_free_all(arena);
    const char *farewell = full ? "@ error the arena has no room to save more games, and is closing"
                           : arena->failed ? "@ error the arena has failed, and is closing"
                                           : "@ exit";
    for (size_t i = 0; i < arena->client_count; i++) {
        struct client *client = arena->clients[i];
        client_send_line(client, "%s", farewell);
        client->leaving = true;
        client->since = arena->now;
    }
}

bool arena_serve(struct arena *arena, int stop, struct error *error)
{
    double real_time = seconds_now();
    bool full = false;
    while (take_turn(arena, stop, &real_time) && !arena->failed) {
        if (archive_has_room(&arena->archive, &arena->spec, error))
            continue;
        if (!full)
            arena_log(arena, "The saved games have reached --disk-mb. No new game starts, and the arena "
                             "closes when the open ones have ended.");
        full = true;
        if (!arena->games) {
            arena_fail(arena, error);
            break;
        }
    }
    shut_down(arena, full);
    while (arena->client_count)
        take_turn(arena, -1, &real_time);
    if (arena->failed)
        *error = arena->error;
    return !arena->failed;
}

static size_t client_limit(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= ARENA_CLIENT_LIMIT + SPARE_DESCRIPTORS)
        return ARENA_CLIENT_LIMIT;
    return files.rlim_cur > SPARE_DESCRIPTORS ? files.rlim_cur - SPARE_DESCRIPTORS : 1;
}

static bool set_up(struct arena *arena, const struct arena_spec *spec, struct error *error)
{
    *arena = (struct arena){*spec, .listener.fd = -1, .accounts.path = spec->accounts,
                            .client_limit = client_limit()};
    return arena_check_rules(spec->rules, error) && random_fresh_seed(&arena->seed, error) &&
           (!spec->accounts || accounts_refresh(&arena->accounts, error)) &&
           (!spec->certificate ||
            security_for_server(&arena->security, spec->certificate, spec->key, error)) &&
           (arena->builtin_pool = builtin_pool_open(spec->agents, spec->rules, spec->threads, error)) &&
           address_listen(&arena->listener, spec->address, error) &&
           archive_open(&arena->archive, spec, error);
}

struct arena *arena_open(const struct arena_spec *spec, struct error *error)
{
    struct arena *arena = malloc(sizeof *arena);
    if (!arena)
        (void)error_no_memory(error);
    else if (!set_up(arena, spec, error))
        arena_close(&arena);
    return arena;
}

void arena_close(struct arena **arena)
{
    AUTO_FREE struct arena *own = TAKE(*arena);
    if (!own)
        return;
    builtin_pool_close(&own->builtin_pool);
    archive_close(&own->archive);
    accounts_free(&own->accounts);
    security_free(&own->security);
    cleanup_close(&own->listener.fd);
}

const char *arena_address(const struct arena *arena)
{
    return arena->listener.address;
}

bool arena_is_on_loopback(const struct arena *arena)
{
    return arena->listener.loopback;
}

const char *arena_folder(const struct arena *arena)
{
    return arena->archive.folder;
}
