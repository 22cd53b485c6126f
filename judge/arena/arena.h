/* A server for the course's arena protocol. docs/arena.md is its manual. */
#pragma once

#include "validator/engine/rules.h"

enum {
    ARENA_FORMAT = 1,
    ARENA_CLIENT_LIMIT = 1000,
};

/* All that it points to must outlive the arena. */
struct arena_spec {
    const struct rules *rules;
    const char *address;
    const char *certificate, *key; /* NULL for plain TCP */
    const char *accounts;          /* a file; with NULL anyone may take a free name, and is an admin */
    const char *folder;            /* each run makes a new one inside it */
    uint64_t disk_mb;              /* for the games of all the runs in that folder */
    const char *const *agents;     /* SPEC or NAME=SPEC; ends with NULL */
    int threads;                   /* for those; 0 for a default */
    double moves_per_second;
    double reserve_seconds; /* on each side's clock when a game starts */
    double login_seconds;

    /* Gets a line for the operator. It may quote a client. */
    void (*log_line)(void *context, const char *line);
    void *context;
};

struct arena;

#define AUTO_ARENA AUTO(arena_close)

/* Starts to listen. It fails if the games of earlier runs have reached `disk_mb`. */
struct arena *arena_open(const struct arena_spec *spec, struct error *error);
/* Takes NULL. */
void arena_close(struct arena **arena);

const char *arena_address(const struct arena *arena);
bool arena_is_on_loopback(const struct arena *arena);
const char *arena_folder(const struct arena *arena);

/*
 * Serves until `stop` is readable, then saves the open games as they stand and disconnects everyone. It ends
 * the same way, and is false, if a game cannot be saved or memory runs out. Once the saved games reach
 * `disk_mb` it starts no new game, and is false when the open ones have ended and are saved.
 */
bool arena_serve(struct arena *arena, int stop, struct error *error);
