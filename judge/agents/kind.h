/* What agent.c shares with the files that implement the agents. */
#pragma once

#include "judge/agents/agent.h"

typedef void slide_function(struct thinker *thinker, struct turn *turns, size_t count);
typedef struct placement place_function(struct thinker *thinker, const struct position *position,
                                        struct placement drawn, struct random *random);

struct agent {
    const char *name;
    const struct rules *rules;
    slide_function *slide;
    place_function *place; /* NULL to place at random */
};

struct thinker {
    const struct agent *agent;
};

/* simple.c */
slide_function slide_at_random, slide_in_cycle, slide_greedily;
