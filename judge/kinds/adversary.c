/* The `adversary` kind: the submission places the tiles, against players of the judge's. */
#include "judge/kinds/kind.h"
#include "judge/kinds/refereed.h"

static void run_adversary(const struct grading *grading, const struct program *program, struct result *result)
{
    AUTO(opponents_close) struct opponents opponents = {0};
    struct error error;
    grading_progress(grading, "Loading the players", 0.15);
    if (!opponents_open(grading->problem, &opponents, &error)) {
        result_set_verdict(result, VERDICT_JE, "The judge has no players: %s", error.message);
        return;
    }
    if (*opponents.standard.hash)
        json_add_text(result_findings(result), "weights_hash", opponents.standard.hash);
    refereed_run(grading, program, &opponents, result);
}

static bool check_adversary(const struct problem *problem, const char *agent, struct error *error)
{
    return refereed_check_builtin(problem, agent, AGENT_ADVERSARY, error);
}

const struct kind kind_adversary = {.run = run_adversary,
                                    .check_builtin = check_adversary,
                                    .check_prepared = opponents_check_prepared,
                                    .seeded = true};
