#include "judge/agents/kind.h"
#include "validator/support/cleanup.h"
#include "validator/support/suggest.h"

struct agent *agent_new(const char *spec, const struct rules *rules, enum agent_role role,
                        struct error *error)
{
    static const char *const names[] = {"random", "cycle", "greedy", NULL};
    static slide_function *const slides[] = {slide_at_random, slide_in_cycle, slide_greedily};
    (void)role;
    const int found = suggest_find(spec, names);
    if (found < 0) {
        suggest_error(error, "agent", spec, names);
        return NULL;
    }
    struct agent *agent = malloc(sizeof *agent);
    if (agent)
        *agent = (struct agent){names[found], rules, slides[found], NULL};
    else
        error_format(error, "out of memory");
    return agent;
}

void agent_free(struct agent **agent)
{
    free(TAKE(*agent));
}

const char *agent_name(const struct agent *agent)
{
    return agent->name;
}

bool agent_searches(const struct agent *agent)
{
    return agent->place;
}

struct thinker *thinker_new(const struct agent *agent, struct error *error)
{
    struct thinker *thinker = malloc(sizeof *thinker);
    if (thinker)
        thinker->agent = agent;
    else
        error_format(error, "out of memory");
    return thinker;
}

void thinker_free(struct thinker **thinker)
{
    free(TAKE(*thinker));
}

void thinker_slide_all(struct thinker *thinker, struct turn *turns, size_t count)
{
    thinker->agent->slide(thinker, turns, count);
}

struct placement thinker_place(struct thinker *thinker, const struct position *position,
                               struct placement drawn, struct random *random)
{
    return thinker->agent->place ? thinker->agent->place(thinker, position, drawn, random) : drawn;
}
