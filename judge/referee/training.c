#include "judge/referee/training.h"

#define FIRST_TRAINING_STREAM (UINT64_C(1) << 48) /* far above the number of any test game */

enum {
    IDLE_GAME_LIMIT = 1000 /* in a row that are over at their opening, and so use none of the budget */
};

struct training {
    const struct referee *test;
    struct seat *player;
    struct learning_curve *curve;
    bool stopped;
    int idle_games;
};

static struct game_setup schedule_game(void *context, uint64_t index)
{
    const struct training *training = context;
    return (struct game_setup){training->player,
                               .number = index + 1,
                               .seed = training->test->seed,
                               .stream = FIRST_TRAINING_STREAM + index,
                               .odds = training->test->odds,
                               .samples_left = training->curve->budget - training->curve->samples};
}

static bool count_game(void *context, const struct live_game *game)
{
    struct training *training = context;
    training->curve->samples += game->slides_made;
    training->idle_games = game->slides_made ? 0 : training->idle_games + 1;
    training->stopped = game->cut_off || training->idle_games == IDLE_GAME_LIMIT;
    if (!game->cut_off) {
        const struct game_outcome outcome = live_game_outcome(game);
        learning_curve_add(training->curve, game->rules, &outcome);
    }
    return true;
}

static void blame_training(struct result *result)
{
    AUTO_FREE char *message = strbuf_detach(&result->message);
    strbuf_printf(&result->message, "During training: %s", message ?: "");
}

bool referee_train(struct referee *referee, uint64_t budget, struct learning_curve *curve)
{
    struct seat *player = referee->seats[AGENT_PLAYER].item[0];
    struct training training = {referee, player, curve, false, 0};
    *curve = (struct learning_curve){.budget = budget};
    if (player->kind->start && !player->kind->start(player))
        return false;
    struct referee games = {.rules = referee->rules,
                            .on_fault = FAULT_STOP,
                            .width = 1,
                            .stop = referee->stop,
                            .result = referee->result,
                            .schedule = schedule_game,
                            .finished = count_game,
                            .context = &training};
    while (player->learns && !training.stopped && curve->samples < budget) {
        if (referee_play(&games, 1))
            continue;
        referee->faulty = games.faulty;
        if (player->result->verdict != VERDICT_JE)
            blame_training(player->result);
        return false;
    }
    player->games = 0;
    return true;
}
