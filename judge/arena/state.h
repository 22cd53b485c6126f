/*
 * What the parts of the server share. One thread owns all of it, and nothing that it
 * calls blocks on a client.
 *
 * A client asks for a bout, or the league sets one. A bout opens games, a few at a time. Whatever ends a game
 * or a connection only marks it; each turn of the loop then sweeps up, so no pointer dies under a caller.
 */
#pragma once

#include "judge/arena/accounts.h"
#include "judge/arena/arena.h"
#include "judge/arena/builtin_pool.h"
#include "judge/arena/network.h"
#include "judge/referee/arena_line.h"
#include "judge/referee/duel_game.h"
#include "judge/referee/own_tiles.h"
#include "judge/tournament/pairing.h"

enum {
    BOUT_MATCH_LIMIT = 1000,
    LEAGUE_MATCH_LIMIT = 20, /* of a pair */
    CLIENT_BOUT_LIMIT = 8,   /* that one client has asked for and that are not over */
};

struct name {
    char text[ACCOUNT_NAME_LIMIT + 1];
};

struct client {
    struct name name; /* "" until it has logged in */
    char agent[DUEL_ROLES][ARENA_AGENT_LIMIT + 1];
    bool admin;
    bool leaving;               /* it is in nothing, and only its last lines are still to be sent */
    double since;               /* it connected, or began to leave */
    double credit, credit_time; /* lines that it may send unasked, and when that was worked out */
    int withdrawn;              /* questions whose games ended first: it may still answer them, at no cost */
    double withdrawn_time;
    int bouts;
    int timeouts; /* in a row */
    struct own_tiles tiles;
    struct entrant *entrant;

    /* What it owes, oldest first. Only the oldest is on the clock, so other games cost a game no time. */
    struct side *first_owed, *last_owed;
    double clock_start; /* negative until the oldest question has gone out */
    struct wire wire;
};

/* One role in one game. */
struct side {
    struct arena_game *game;
    struct name name;
    struct client *client; /* NULL for a built-in agent, and once the game is over */
    int resident;          /* -1 for a client */
    enum {
        OWES_NOTHING,
        OWES_ACCEPT,
        OWES_MOVE,
    } owes;
    double seconds_left;
    struct side *next_owed;
    struct seat seat; /* never asked: it gives the live game the name, and who draws the tiles */
};

struct arena_game {
    struct live_game live;
    struct side side[DUEL_ROLES];
    struct bout *bout;
    size_t index;    /* in the bout */
    bool called_off; /* over, with no result */
    bool invited;
    bool thinking;
    struct thought thought;
    struct arena_game *next;
};

/*
 * Games between two. The first is the player in games 0, 2, 4 and so on, and games 2m and 2m + 1 are a match.
 */
struct bout {
    struct name name[2];
    struct client *asker; /* NULL in a league, and once it has left */
    bool in_league;
    uint32_t entrant[2];
    size_t games, begun, ended;
    char cut[128]; /* why it ends early, or "" */
    struct bout *next;
    struct bout_game {
        struct duel_game game;
        uint64_t fingerprint; /* of its moves */
        bool counts;
    } result[];
};

struct archive {
    char *folder;
    uint64_t bytes; /* of saved games, with those of earlier runs */
    struct archive_file {
        int fd;
        uint64_t lines;
    } finished, unfinished, index;
};

struct arena {
    struct arena_spec spec;
    struct listening listener;
    struct security security;
    struct accounts accounts;
    struct residents *residents;
    struct archive archive;
    uint64_t seed, games_begun;
    double now; /* seconds; it stands still while the server itself is held up */
    double accept_after;
    bool failed;
    struct error error;

    struct client *clients[ARENA_CLIENT_LIMIT]; /* oldest first */
    size_t client_count, client_limit;
    struct arena_game *games;
    bool games_to_sweep;
    struct bout *bouts;
    struct league *league;
    unsigned leagues;
};

/* ---- arena.c ---- */

void arena_tell(const struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* The server's own failure, which stops it. Only the first is kept. */
void arena_fail(struct arena *arena, const struct error *error);
void arena_out_of_memory(struct arena *arena);

/* ---- client.c ---- */

void client_greet(struct arena *arena, struct client *client);
/* Adds a line to what it is sent. Takes NULL. */
void client_say(struct client *client, const char *format, ...) PRINTF_LIKE(2);
/* Acts on the lines that have come. */
void client_listen(struct arena *arena, struct client *client);
/* Sends it away with the reason, as an error. It forfeits its open games. */
void client_dismiss(struct arena *arena, struct client *client, const char *format, ...) PRINTF_LIKE(3);
/* The one that is logged in under this name with an agent, or NULL. */
struct client *client_find(const struct arena *arena, const char *name);

static inline bool client_has_agents(const struct client *client)
{
    return *client->agent[AGENT_PLAYER] || *client->agent[AGENT_ADVERSARY];
}

/* ---- requests.c ---- */

/* Acts on a command or a "# open" from a client that has logged in. "% done" or "% refused" ends each. */
void request_take(struct arena *arena, struct client *client, const struct arena_line *line);

/* ---- game.c ---- */

/* The bout's next game. A side that is not there forfeits it. */
void game_open(struct arena *arena, struct bout *bout);
/* A line about a game. False if the client owes none on it. */
bool game_take_line(struct arena *arena, struct client *client, const struct arena_line *line);
void games_take_thoughts(struct arena *arena);
/* Ends its oldest game if the time for that is up. */
void game_check_clock(struct arena *arena, struct client *client);
void games_lose_client(struct arena *arena, const struct client *client, const char *reason);
void games_call_off(struct arena *arena);
/* Saves and frees those that are over. */
void games_sweep(struct arena *arena);

/* ---- bout.c ---- */

/* NULL if memory ran out. */
struct bout *bout_add(struct arena *arena, const char *first, const char *second, size_t games);
void bout_take_game(struct bout *bout, const struct arena_game *game);
/* The first's points from a match. False if one of its games has no result. */
bool bout_points(const struct bout *bout, size_t match, double *points);
void bouts_lose_client(struct arena *arena, const struct client *client);
/* Opens the games that are due, and frees the bouts that are over. */
void bouts_sweep(struct arena *arena);
void bouts_free(struct arena *arena);

/* ---- league.c: a tournament among those connected ---- */

/* The error is a clause. */
bool league_start(struct arena *arena, struct client *asker, enum pairing_system system, size_t matches,
                  struct error *error);
void league_take_bout(struct arena *arena, const struct bout *bout);
void league_find_client(struct arena *arena, struct client *client);
void league_lose_client(struct arena *arena, struct client *client);
/* Sets the bouts that can start, and ends it when none is left. */
void league_sweep(struct arena *arena);
/* Ends it with the standings so far. */
void league_end(struct arena *arena);

/* ---- archive.c ---- */

bool archive_open(struct archive *archive, const struct arena_spec *spec, struct error *error);
/* False once the saved games have reached their limit. The error, which may be NULL, is for the operator. */
bool archive_has_room(const struct archive *archive, const struct arena_spec *spec, struct error *error);
bool archive_add_game(struct archive *archive, const struct arena_game *game, struct error *error);
/* Writes a file beside the games, and deletes the object. */
bool archive_add_json(const struct archive *archive, const char *name, cJSON *json, struct error *error);
void archive_close(struct archive *archive);
