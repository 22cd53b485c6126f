/*
 * Built-in players and adversaries, made from a spec such as "expectimax:depth=3". docs/agents.md lists them.
 *
 * An agent never changes once it is made, so any number of threads may share it, each through a context
 * of its own. A choice depends only on the position and on the stream passed with it. So give each game its
 * own stream, random_stream(seed, RANDOM_PLAYER or RANDOM_ADVERSARY, game), and a seed gives the same games
 * however they are interleaved.
 */
#pragma once

#include "judge/agents/role.h"
#include "validator/engine/environment.h"

struct agent;
struct agent_context;

/* `rules` must outlive the agent. An "ntuple" spec names a file, which is read here. */
struct agent *agent_new(const char *spec, const struct rules *rules, enum agent_role role,
                        struct error *error);
/*
 * Checks a spec from someone who may not read this machine's files or tie it up, and opens nothing. It
 * refuses weights, and a depth above the agent's default (or above 2, where that is 1).
 */
bool agent_check_untrusted(const char *spec, struct error *error);
/* For AUTO(agent_free). Takes NULL. */
void agent_free(struct agent **agent);

/* Whether a spec may start with this word. */
bool agent_exists(const char *name);
/* The file that its spec names, or NULL. Takes NULL. */
const char *agent_weights_path(const struct agent *agent);
/* The spec's first word. */
const char *agent_name(const struct agent *agent);
/* Refuses one that has no adversary of its own. */
bool agent_check_adversary(const struct agent *agent, struct error *error);
/* Whether it looks past the next slide. Such an agent is slow, so threads take its games one by one. */
bool agent_searches(const struct agent *agent);

/* One thread's working memory for an agent, which must outlive it. */
struct agent_context *agent_context_new(const struct agent *agent, struct error *error);
void agent_context_free(struct agent_context **agent_context);

/* One game in which the player is to slide. */
struct decision {
    const struct position *position;
    const struct slides *slides; /* of its board; at least one is legal */
    struct random *random;
    enum direction choice; /* the answer */
};

/* Answers the turns of different games. A network is quicker given several at once. */
void agent_context_slide_all(struct agent_context *agent_context, struct decision *turns, size_t count);

static inline enum direction agent_context_slide(struct agent_context *agent_context,
                                                 const struct position *position, const struct slides *slides,
                                                 struct random *random)
{
    struct decision turn = {position, slides, random, NO_SLIDE};
    agent_context_slide_all(agent_context, &turn, 1);
    return turn.choice;
}

/*
 * Chooses the placement that is due. `drawn` is what environment_draw gave for it. The answer keeps its tile
 * and hint, unless the rules let the adversary choose those too.
 */
struct placement agent_context_place(struct agent_context *agent_context, const struct position *position,
                                     struct placement drawn, struct random *random);
