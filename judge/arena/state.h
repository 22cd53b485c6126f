/*
 * What the parts of the server share. One thread owns all of it, and nothing that it calls waits for a
 * client.
 *
 * A pair series is some games between two opponents. A client asks for one, or the league (a tournament among
 * the connected clients) starts one. Code that ends a game or a connection only marks it as ended. Each turn
 * of the loop then frees what is marked, so no caller is left with a pointer to freed memory.
 */
#pragma once

#include "judge/arena/accounts.h"
#include "judge/arena/arena.h"
#include "judge/arena/builtin_pool.h"
#include "judge/arena/network.h"
#include "judge/referee/arena_line.h"
#include "judge/referee/own_tiles.h"
#include "judge/tournament/match_score.h"
#include "judge/tournament/pairing.h"

enum {
    SERIES_MATCH_LIMIT = 1000,
    LEAGUE_MATCH_LIMIT = 20, /* of a pair */
    CLIENT_SERIES_LIMIT = 8, /* that one client has asked for and that are not over */
};

struct name {
    char text[ACCOUNT_NAME_LIMIT + 1];
};

struct client {
    struct name name; /* "" until it has logged in */
    char agent[DUEL_ROLES][ARENA_AGENT_LIMIT + 1];
    bool admin;
    bool leaving;               /* it is in no game, and only its last lines are still to be sent */
    double since;               /* it connected, or began to leave */
    double credit, credit_time; /* lines that it may send unasked, and when that was worked out */
    int withdrawn;              /* questions whose games ended first: it may still answer them, at no cost */
    double withdrawn_time;
    int series_count;                     /* that it asked for, and that are not over */
    int timeouts;                         /* in a row */
    size_t offered_games, accepted_games; /* that are not closed; the first count includes the second */
    size_t most_games;                    /* as many as it had accepted when it rejected one; 0 until then */
    uint64_t closed_games;                /* that it had accepted, or may have */
    struct own_tiles tiles;
    struct entrant *entrant;

    /* Its unanswered questions, oldest first. Only the oldest is on the clock, so a game pays no time for
     * others. */
    struct side *first_owed, *last_owed;
    double clock_start; /* negative until the oldest question has gone out */
    struct wire wire;
};

/* One role in one game. */
struct side {
    struct arena_game *game;
    struct name name;
    struct client *client; /* NULL for a built-in agent, and once the game is over */
    int builtin;           /* -1 for a client */
    enum {
        OWES_NOTHING,
        OWES_ACCEPT,
        OWES_MOVE,
    } owes;
    enum {
        OFFER_NONE, /* also for a built-in agent, and for the second role of a client that takes both */
        OFFER_SENT,
        OFFER_ACCEPTED,
    } offer;
    uint64_t closed_at_offer; /* its client's closed_games */
    double seconds_left;
    struct side *next_owed;
    struct seat seat; /* never asked: it gives the live game the name, and who draws the tiles */
};

struct arena_game {
    struct live_game live;
    struct side side[DUEL_ROLES];
    struct pair_series *series;
    size_t index;   /* in the series */
    bool cancelled; /* over, with no result */
    bool waiting;   /* to be offered, once its clients have room */
    bool rejected;  /* by one side, and the other has yet to answer */
    bool thinking;
    struct move_request request;
    struct arena_game *next;
};

/*
 * Games between two. The first is the player in games 0, 2, 4 and so on, and games 2m and 2m + 1 are a match.
 */
struct pair_series {
    struct name name[2];
    struct client *requester; /* NULL in a league, and once it has left */
    bool in_league;
    uint32_t entrant[2];
    size_t games, begun, ended;
    char end_reason[128]; /* why it ends early, or "" */
    struct pair_series *next;
    struct series_match {
        struct duel_game game[2];
        uint64_t log_hash[2];
        bool counts[2]; /* it is over, and was not cancelled */
    } match[];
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
    struct builtin_pool *builtin_pool;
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
    struct pair_series *series_list;
    struct league *league;
    unsigned leagues;
};

/* ---- arena.c ---- */

void arena_log(const struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* The server's own failure, which stops it. Only the first is kept. */
void arena_fail(struct arena *arena, const struct error *error);
void arena_out_of_memory(struct arena *arena);

/* ---- client.c ---- */

void client_greet(struct arena *arena, struct client *client);
/* Adds a line to what it is sent. Takes NULL. */
void client_send_line(struct client *client, const char *format, ...) PRINTF_LIKE(2);
/* Acts on the lines that have come. */
void client_read_lines(struct arena *arena, struct client *client);
/* Disconnects it, and sends the reason as an error. It forfeits its open games. */
void client_disconnect(struct arena *arena, struct client *client, const char *format, ...) PRINTF_LIKE(3);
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

/* The series's next game. A side that is not there forfeits it. */
void game_open(struct arena *arena, struct pair_series *series);
/* A line about a game. False if the client owes none on it. */
bool game_take_line(struct arena *arena, struct client *client, const struct arena_line *line);
void games_take_builtin_moves(struct arena *arena);
/* Ends its oldest game if the time for that is up. */
void game_check_clock(struct arena *arena, struct client *client);
void games_lose_client(struct arena *arena, const struct client *client, const char *reason);
void games_cancel(struct arena *arena);
/* Saves and frees those that are over, and offers those that waited for them. */
void games_sweep(struct arena *arena);

/* ---- pair_series.c ---- */

/* NULL if memory ran out. */
struct pair_series *pair_series_add(struct arena *arena, const char *first, const char *second, size_t games);
void pair_series_take_game(struct pair_series *series, const struct arena_game *game);
/* The result of match `index`. False if one of its games has no result. */
bool pair_series_score(const struct pair_series *series, size_t index, struct match *match);
void pair_series_lose_client(struct arena *arena, const struct client *client);
/* Opens the games that are due, and frees the series that are over. */
void pair_series_sweep(struct arena *arena);
void pair_series_free_all(struct arena *arena);

/* ---- league.c: a tournament among those connected ---- */

/* The error is a clause. */
bool league_start(struct arena *arena, struct client *requester, enum pairing_system system, size_t matches,
                  struct error *error);
void league_take_series(struct arena *arena, const struct pair_series *series);
void league_find_client(struct arena *arena, struct client *client);
void league_lose_client(struct arena *arena, struct client *client);
/* Sets the series that can start, and ends it when none is left. */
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
