/* From a spec to an agent. */
#include "judge/agents/heuristic.h"
#include "judge/agents/kind.h"
#include "judge/agents/weights_file.h"
#include "validator/support/cleanup.h"
#include "validator/support/suggest.h"

#define DEFAULT_CUTOFF 0.0001
#define DEFAULT_EXPLORATION 1.0
#define DEFAULT_SIMULATIONS 200

static const struct kind {
    const char *name;
    slide_function *slide;
    place_function *place;
    int depth;
    bool prunes;
    enum {
        JUDGES_NOTHING,
        JUDGES_REWARDS,
        JUDGES_HEURISTIC, /* unless given weights */
        JUDGES_WEIGHTS,
    } judges;
    const char *keys[5];
} kinds[] = {
    {"random", slide_at_random, .depth = 1},
    {"cycle", slide_in_cycle, .depth = 1},
    {"greedy", slide_by_expectimax, place_by_minimax, 1, true, JUDGES_REWARDS, {"depth"}},
    {"heuristic", slide_by_expectimax, NULL, 1, false, JUDGES_HEURISTIC, {"depth"}},
    {"minimax", slide_by_minimax, place_by_minimax, 3, false, JUDGES_HEURISTIC, {"depth", "weights"}},
    {"alphabeta", slide_by_minimax, place_by_minimax, 4, true, JUDGES_HEURISTIC, {"depth", "weights"}},
    {"expectimax", slide_by_expectimax, NULL, 4, false, JUDGES_HEURISTIC, {"depth", "cutoff", "weights"}},
    {"mcts", slide_by_mcts, NULL, 1, false, JUDGES_NOTHING, {"simulations", "exploration"}},
    {"ntuple",
     slide_by_expectimax,
     place_by_minimax,
     1,
     true,
     JUDGES_WEIGHTS,
     {"weights", "depth", "search", "cutoff"}},
};

static const struct kind *find_kind(const char *name, struct error *error)
{
    const char *names[COUNT_OF(kinds) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        names[i] = kinds[i].name;
    const int found = suggest_find(name, names);
    if (found >= 0)
        return &kinds[found];
    suggest_error(error, "agent", name, names);
    return NULL;
}

static bool set_search(struct agent *agent, const char *value, struct error *error)
{
    static const char *const searches[] = {"expectimax", "minimax", NULL};
    const int found = suggest_find(value, searches);
    if (found < 0)
        suggest_error(error, "search", value, searches);
    agent->slide = found ? slide_by_minimax : slide_by_expectimax;
    return found >= 0;
}

static bool set_option(struct agent *agent, const struct kind *kind, char *option, const char **weights,
                       struct error *error)
{
    const char *key = strsep(&option, "="), *value = option;
    if (!kind->keys[0])
        return error_set(error, "it has no options");
    if (suggest_find(key, kind->keys) < 0) {
        suggest_error(error, "option", key, kind->keys);
        return false;
    }
    if (!value || !*value)
        return error_set(error, "write %s=VALUE", key);
    if (strcmp(key, "weights") == 0) {
        *weights = value;
        return true;
    }
    if (strcmp(key, "search") == 0)
        return set_search(agent, value, error);
    char *end;
    if (strcmp(key, "cutoff") == 0) {
        agent->cutoff = strtod(value, &end);
        return (!*end && agent->cutoff >= 0 && agent->cutoff <= 1) ||
               error_set(error, "cutoff is a probability from 0 to 1, not \"%s\"", value);
    }
    if (strcmp(key, "exploration") == 0) {
        agent->exploration = strtod(value, &end);
        return (!*end && agent->exploration >= 0 && agent->exploration <= 100) ||
               error_set(error, "exploration is a number from 0 to 100, not \"%s\"", value);
    }
    if (strcmp(key, "simulations") == 0) {
        const long simulations = strtol(value, &end, 10);
        agent->simulations = (uint32_t)simulations;
        return (!*end && simulations >= 1 && simulations <= SIMULATION_LIMIT) ||
               error_set(error, "simulations is a whole number from 1 to %d, not \"%s\"", SIMULATION_LIMIT,
                         value);
    }
    const long depth = strtol(value, &end, 10);
    agent->depth = (int)depth;
    return (!*end && depth >= 1 && depth <= DEPTH_LIMIT) ||
           error_set(error, "depth is a whole number from 1 to %d, not \"%s\"", DEPTH_LIMIT, value);
}

static bool set_evaluation(struct agent *agent, const struct kind *kind, const char *weights,
                           struct error *error)
{
    if (weights) {
        agent->own_network = weights_file_load(weights, agent->rules, error);
    } else if (kind->judges == JUDGES_WEIGHTS) {
        return error_set(error,
                         "it needs weights, as in ntuple:weights=FILE; \"tilejudge train\" makes them");
    } else if (kind->judges == JUDGES_HEURISTIC) {
        agent->own_network = heuristic_network(agent->rules, error);
        agent->reward_weight = 0;
        agent->lost = HEURISTIC_LOST;
    } else {
        agent->lost = -1; /* worse than a slide that earns nothing */
        return true;
    }
    agent->network = agent->own_network;
    return agent->network;
}

/* A search of one slide is a choice among four values, which has quicker ways. */
static void shorten_search(struct agent *agent)
{
    if (agent->depth == 1 && agent->reward_weight == 0)
        agent->slide = slide_by_expectimax;
    else if (agent->depth == 1 && agent->network)
        agent->slide = slide_by_network;
    else if (agent->depth == 1 && agent->slide == slide_by_expectimax)
        agent->slide = slide_greedily;
}

/* Cuts the first option off a list. Two commas in a row stand for one within it. */
static char *take_option(char **list)
{
    char *option = *list, *from = option, *to = option;
    while (*from && (*from != ',' || *++from == ','))
        *to++ = *from++;
    *list = from;
    *to = '\0';
    return option;
}

/* Cuts `spec` up, and leaves *weights pointing into it. */
static const struct kind *parse_spec(char *spec, struct agent *agent, const char **weights,
                                     struct error *error)
{
    const struct kind *kind = find_kind(strsep(&spec, ":"), error);
    if (!kind)
        return NULL;
    *agent = (struct agent){kind->name,  NULL,           kind->slide,  kind->place,
                            kind->depth, DEFAULT_CUTOFF, kind->prunes, .reward_weight = 1};
    if (kind->slide == slide_by_mcts) {
        agent->simulations = DEFAULT_SIMULATIONS;
        agent->exploration = DEFAULT_EXPLORATION;
    }
    while (spec && *spec) {
        if (!set_option(agent, kind, take_option(&spec), weights, error)) {
            error_format_prefix(error, "agent %s", kind->name);
            return NULL;
        }
    }
    return kind;
}

static bool configure(struct agent *agent, char *spec, const struct rules *rules, enum agent_role role,
                      struct error *error)
{
    const char *weights = NULL;
    const struct kind *kind = parse_spec(spec, agent, &weights, error);
    if (!kind)
        return false;
    agent->rules = rules;
    if (weights && !(agent->weights_path = strdup(weights)))
        return error_no_memory(error);
    if (role == AGENT_ADVERSARY && !kind->place) {
        agent->slide = slide_at_random;
        agent->depth = 1;
        agent->simulations = 0;
        return true;
    }
    if (!set_evaluation(agent, kind, weights, error))
        return error_prefix(error, "agent %s", kind->name);
    if (agent->network && agent->network->learner != LEARNER_AFTERSTATE &&
        (agent->depth > 1 || role == AGENT_ADVERSARY))
        return error_set(
            error, "agent %s: %s was trained with --learner %s, so it can only be a player with depth=1",
            kind->name, weights, learner_names[agent->network->learner]);
    shorten_search(agent);
    return true;
}

struct agent *agent_new(const char *spec, const struct rules *rules, enum agent_role role,
                        struct error *error)
{
    AUTO_FREE char *copy = strdup(spec);
    AUTO(agent_free) struct agent *agent = calloc(1, sizeof *agent);
    return (copy && agent ? configure(agent, copy, rules, role, error) : error_no_memory(error)) ? TAKE(agent)
                                                                                                 : NULL;
}

bool agent_check_untrusted(const char *spec, struct error *error)
{
    AUTO_FREE char *copy = strdup(spec);
    if (!copy)
        return error_no_memory(error);
    struct agent agent;
    const char *weights = NULL;
    const struct kind *kind = parse_spec(copy, &agent, &weights, error);
    if (!kind)
        return false;
    if (weights || kind->judges == JUDGES_WEIGHTS)
        return error_set(error, "agent %s: weights files cannot be used here", kind->name);
    if (agent.simulations > DEFAULT_SIMULATIONS)
        return error_set(error, "agent %s: the simulations here are at most %d", kind->name,
                         DEFAULT_SIMULATIONS);
    const int limit = kind->depth > 1 ? kind->depth : 2;
    return agent.depth <= limit ||
           error_set(error, "agent %s: the depth here is at most %d", kind->name, limit);
}

struct agent *agent_on_network(const struct network *network, const struct rules *rules, int depth,
                               bool use_minimax, struct error *error)
{
    struct agent *agent = malloc(sizeof *agent);
    if (!agent) {
        error_format(error, "out of memory");
        return NULL;
    }
    *agent = (struct agent){
        .name = "ntuple",
        .rules = rules,
        .slide = use_minimax ? slide_by_minimax : slide_by_expectimax,
        .depth = depth,
        .cutoff = DEFAULT_CUTOFF,
        .prunes = true,
        .network = network,
        .reward_weight = 1,
    };
    shorten_search(agent);
    return agent;
}

void agent_free(struct agent **agent)
{
    if (*agent) {
        network_free(&(*agent)->own_network);
        free((*agent)->weights_path);
    }
    free(TAKE(*agent));
}

bool agent_exists(const char *name)
{
    struct error unknown;
    return find_kind(name, &unknown);
}

const char *agent_weights_path(const struct agent *agent)
{
    return agent ? agent->weights_path : NULL;
}

const char *agent_name(const struct agent *agent)
{
    return agent->name;
}

bool agent_check_adversary(const struct agent *agent, struct error *error)
{
    return agent->place || strcmp(agent->name, "random") == 0 ||
           error_set(error,
                     "agent %s can only be a player; the adversaries are random, greedy, minimax, alphabeta "
                     "and ntuple",
                     agent->name);
}

bool agent_searches(const struct agent *agent)
{
    return agent->depth > 1 || agent->simulations;
}

struct agent_context *agent_context_new(const struct agent *agent, struct error *error)
{
    AUTO_FREE struct agent_context *agent_context = calloc(1, sizeof *agent_context);
    if (!agent_context) {
        error_format(error, "out of memory");
        return NULL;
    }
    agent_context->agent = agent;
    if (agent->simulations && !mcts_prepare(agent_context, error))
        return NULL;
    return agent->slide != slide_by_expectimax || expectimax_prepare(agent_context, error)
               ? TAKE(agent_context)
               : NULL;
}

void agent_context_free(struct agent_context **agent_context)
{
    if (*agent_context) {
        free((*agent_context)->table);
        free((*agent_context)->nodes);
    }
    free(TAKE(*agent_context));
}

void agent_context_slide_all(struct agent_context *agent_context, struct decision *turns, size_t count)
{
    agent_context->agent->slide(agent_context, turns, count);
}

struct placement agent_context_place(struct agent_context *agent_context, const struct position *position,
                                     struct placement drawn, struct random *random)
{
    return agent_context->agent->place ? agent_context->agent->place(agent_context, position, drawn, random)
                                       : drawn;
}
