/* The `adversary` kind: the submission places the tiles, against the judge's players. */
#include "judge/kinds/call/driver.h"
#include "judge/kinds/refereed.h"

static void run_adversary(const struct grading *grading, const struct program *program, struct result *result)
{
    AUTO(opponents_close) struct opponents opponents = {0};
    struct error error;
    grading_progress(grading, "Loading the players", 0.15);
    if (!opponents_open(grading->problem, &opponents, &error)) {
        result_set_verdict(result, VERDICT_JE, "The judge could not load the players: %s", error.message);
        return;
    }
    if (*opponents.standard.hash)
        json_add_text(result_findings(result), "weights_hash", opponents.standard.hash);
    refereed_run(grading, program, &opponents, result);
}

const struct kind kind_adversary = {
    .name = "adversary",
    .title = "Place the tiles",
    .unit = "games",
    .keys = KIND_KEYS("call", "on_fault", "opponents", "training_games", "audit"),
    .limit_keys = REFEREED_LIMIT_KEYS,
    .metrics = METRICS_OF_GAMES,
    .check_rules = refereed_check_adversary_rules,
    .run = run_adversary,
    .driver = &call_driver,
    .places_tiles = true,
    .refereed = true,
    .seeded = true,
    .faces_standard_players = true,
    .score = {METRIC_MEAN_SCORE, "Mean score"},
    .speed = {METRIC_MOVES_PER_SECOND, "Moves a second"},
    .lower_is_better = true,
    .compared_as = "both as the adversary of the same players; the lower score wins",
    .templates = "adversary",
};
