/* The `play` kind: the judge runs the environment, and the submission answers with slides. */
#include "judge/kinds/kind.h"
#include "judge/kinds/refereed.h"

static void run_play(const struct grading *grading, const struct program *program, struct result *result)
{
    refereed_run(grading, program, NULL, result);
}

static bool check_player(const struct problem *problem, const char *agent, struct error *error)
{
    return refereed_check_builtin(problem, agent, AGENT_PLAYER, error);
}

const struct kind kind_play = {.run = run_play, .check_builtin = check_player, .seeded = true};
