/* An arena's built-in agents, and the threads on which they think, so that a search delays no other game. */
#pragma once

#include "judge/agents/agent.h"
#include "judge/referee/live_game.h"

enum {
    BUILTIN_AGENT_LIMIT = 32
};

/* One move to be chosen. The threads own it from builtin_pool_ask until builtin_pool_take returns it. */
struct move_request {
    int builtin;
    struct position position;
    struct slides slides;
    struct placement drawn;
    struct random random;
    struct answer answer;
    void *owner;
    struct move_request *next;
};

struct builtin_pool;

/* Each spec is SPEC or NAME=SPEC, and the list ends with NULL. 0 threads is one for each core but one. */
struct builtin_pool *builtin_pool_open(const char *const *specs, const struct rules *rules, int threads,
                                       struct error *error);
/* Waits for the moves that are being chosen, and drops the rest. Takes NULL. */
void builtin_pool_close(struct builtin_pool **pool);

/* By number. The list ends with NULL. */
const char *const *builtin_pool_names(const struct builtin_pool *pool);

void builtin_pool_ask(struct builtin_pool *pool, struct move_request *request);
/* Readable when there is something to take. */
int builtin_pool_fd(const struct builtin_pool *pool);
/* All that are answered, linked by `next`. */
struct move_request *builtin_pool_take(struct builtin_pool *pool);
