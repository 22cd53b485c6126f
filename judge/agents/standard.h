/*
 * The five standard players that an adversary faces, and the cache of their two networks.
 *
 * The networks are trained side by side, each from a fixed seed on one thread, so every machine gets the same
 * bits. Rule sets that deal the same tiles, such as threes-hard and threes-duel, share them.
 */
#pragma once

#include "judge/agents/agent.h"
#include "validator/support/path.h"

enum {
    STANDARD_PLAYERS = 5,
    STANDARD_GAMES = 1000000, /* the course's training */
};

struct standard_request {
    const struct rules *rules; /* must outlive the players */
    uint64_t games;            /* of training, for each network; 0 for STANDARD_GAMES */
    /* NULL for $TILEJUDGE_CACHE, else $XDG_CACHE_HOME/tilejudge, else ~/.cache/tilejudge. */
    const char *cache;
};

struct standard_progress {
    bool waiting;         /* for another process, which is training them; the rest is then 0 */
    uint64_t games, goal; /* of each network */
    double seconds_left;  /* rough at first, as games lengthen while the networks learn */
};

/* Called after each thousand games, and a few times a second while waiting. False stops the training. */
typedef bool standard_watcher(void *context, const struct standard_progress *progress);

/*
 * Trains what the cache lacks, making its folder if need be. Of several processes or threads, one trains and
 * the others wait. A stop loses nothing and a kill at most two minutes: the next call goes on from there, to
 * the same bits. A damaged file is trained again. `watch` may be NULL.
 */
bool standard_prepare(const struct standard_request *request, standard_watcher *watch, void *context,
                      struct error *error);

/* Whether the cache has both networks. It reads neither. */
bool standard_is_prepared(const struct standard_request *request);

struct standard_players {
    struct agent *player[STANDARD_PLAYERS]; /* any number of threads may share them */
    char hash[17];                          /* of both networks, in hex */
    struct network *network[2];
};

/* Loads them from the cache, and never trains or writes. Close them whether or not this succeeds. */
bool standard_open(const struct standard_request *request, struct standard_players *players,
                   struct error *error);
/* For AUTO(standard_close). Takes a zeroed struct. */
void standard_close(struct standard_players *players);

/*
 * The path in the cache for other weights that are trained on these rules, ending in `name`. With `make`, the
 * folder is made if need be. The caller frees the path.
 */
char *standard_cache_path(const struct rules *rules, const char *name, bool make, struct error *error);

/* The cache's folder, as a request with no `cache` finds it. It need not exist. */
bool standard_cache_folder(struct path *folder, struct error *error);

/* For reports, such as "Lines, one ply of expectimax". `player` counts from 0. */
const char *standard_name(int player);
