/* The `play` kind: the judge runs the environment, and the submission answers with slides. */
#include "judge/kinds/call/driver.h"
#include "judge/kinds/refereed.h"

static void run_play(const struct grading *grading, const struct program *program, struct result *result)
{
    refereed_run(grading, program, NULL, result);
}

const struct kind kind_play = {
    .name = "play",
    .title = "Play",
    .unit = "games",
    .keys = KIND_KEYS("call", "on_fault", "training_moves", "odds"),
    .limit_keys = REFEREED_LIMIT_KEYS,
    .metrics = METRICS_OF_GAMES,
    .run = run_play,
    .driver = &call_driver,
    .slides = true,
    .refereed = true,
    .seeded = true,
    .score = {METRIC_MEAN_SCORE, "Mean score"},
    .speed = {METRIC_MOVES_PER_SECOND, "Moves a second"},
    .compared_as = "both as the player, dealt the same random tiles",
    .templates = "play",
};
