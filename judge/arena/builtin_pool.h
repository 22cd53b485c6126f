/* An arena's built-in agents, and the threads on which they think, so that a search holds up nobody else. */
#pragma once

#include "judge/agents/agent.h"
#include "judge/referee/live_game.h"

enum {
    RESIDENT_LIMIT = 32
};

/* One move to be chosen. It is the threads' from residents_ask until residents_take returns it. */
struct thought {
    int resident;
    struct position position;
    struct slides slides;
    struct placement drawn;
    struct random random;
    struct answer answer;
    void *owner;
    struct thought *next;
};

struct residents;

/* Each spec is SPEC or NAME=SPEC, and the list ends with NULL. 0 threads is one for each core but one. */
struct residents *residents_open(const char *const *specs, const struct rules *rules, int threads,
                                 struct error *error);
/* Waits for the moves in hand, and drops the rest. Takes NULL. */
void residents_close(struct residents **residents);

/* By number. The list ends with NULL. */
const char *const *residents_names(const struct residents *residents);

void residents_ask(struct residents *residents, struct thought *thought);
/* Readable when there is something to take. */
int residents_fd(const struct residents *residents);
/* All that are answered, linked by `next`. */
struct thought *residents_take(struct residents *residents);
