#include "judge/kinds/refereed.h"

#include <inttypes.h>
#include <math.h>

#include "judge/kinds/refereed_report.h"
#include "judge/referee/training.h"
#include "validator/support/format.h"
#include "validator/support/temporary.h"

#define PROGRESS_AT_START 0.2 /* unpacking and building come before the games */

struct refereed_games {
    const struct grading *grading;
    struct result *result;
    struct referee referee;
    struct drawn_odds odds;
    struct learning_curve curve;
    struct seat *submission;
    size_t opponent_count;
    struct game_totals totals;
    struct score_stats overall, against[PROBLEM_OPPONENT_LIMIT];
};

static void refereed_games_free(struct refereed_games *run)
{
    referee_free(&run->referee);
    drawn_odds_free(&run->odds);
    game_totals_free(&run->totals);
}

static bool add_seats(struct refereed_games *run, const struct program *program,
                      const struct opponents *opponents)
{
    for (size_t i = 0; opponents && i < opponents->count; i++) {
        struct seat *seat = referee_add_agent(&run->referee, opponents->agent[i], AGENT_PLAYER, run->result);
        if (!seat)
            return false;
        seat->name = opponents->log_names.item[i];
        run->opponent_count++;
    }
    run->submission = referee_add_submission(&run->referee, program,
                                             opponents ? AGENT_ADVERSARY : AGENT_PLAYER, run->result);
    if (run->submission)
        run->submission->may_share_core = !opponents;
    return run->submission;
}

void refereed_show_progress(const struct grading *grading, uint64_t done, uint64_t games)
{
    if (!done || done * 100 / games > (done - 1) * 100 / games)
        grading_progress(grading, "Playing",
                         PROGRESS_AT_START + (1 - PROGRESS_AT_START) * (double)done / (double)games);
}

static bool fail_to_save_games(struct result *result)
{
    return result_fail_errno(result, "The judge could not keep the games in a temporary file");
}

static bool write_game(struct result *result, const struct live_game *game)
{
    if (!result->games)
        result->games = temporary_file();
    return (result->games && fwrite(game->log.data, game->log.length, 1, result->games) == 1) ||
           fail_to_save_games(result);
}

static bool save_game(void *context, const struct live_game *game)
{
    struct refereed_games *run = context;
    struct result *result = run->result;
    const struct game_outcome outcome = live_game_outcome(game);
    game_totals_add(&run->totals, &outcome);
    score_stats_add(&run->overall, &outcome);
    if (run->opponent_count)
        score_stats_add(&run->against[(game->setup.number - 1) % run->opponent_count], &outcome);
    refereed_show_progress(run->grading, run->overall.summary.games, grading_games(run->grading));
    return write_game(result, game);
}

static void watch_game(void *context, const struct live_game *game)
{
    const struct grading *grading = ((const struct refereed_games *)context)->grading;
    grading->watch(grading->context, game->setup.number, &game->position,
                   (game->setup.adversary ? game->answer.placement : game->drawn).cell);
}

/* The games before it that are still unfinished are left out, so its number in the log can be lower. */
static void save_faulty_game(const struct refereed_games *run)
{
    const struct live_game *game = &run->referee.faulty;
    const uint64_t saved_as = run->overall.summary.games + 1;
    if (!game->over || game->log.failed || !write_game(run->result, game))
        return;
    result_set_faulty_game(run->result, game->setup.number, game->position.moves + 1, saved_as);
    if (saved_as != game->setup.number)
        strbuf_printf(&run->result->details, "Among the saved games, this one is game %" PRIu64 ".\n",
                      saved_as);
}

static void report_speed(const struct seat *seat, struct result *result)
{
    cJSON *findings = result_findings(result);
    cJSON_AddNumberToObject(findings, "moves", (double)seat->moves);
    json_add_rounded(findings, "charged_seconds", seat->cpu_seconds, 6);
    json_add_rounded(findings, "startup_seconds", seat->startup_seconds, 6);
    if (seat->moves)
        metrics_set(&result->metrics, METRIC_MOVES_PER_SECOND,
                    (double)seat->moves / fmax(seat->cpu_seconds, 1e-6));
}

static void explain_timeout(const struct refereed_games *run)
{
    const struct seat *seat = run->submission;
    struct result *result = run->result;
    if (result->verdict == VERDICT_TLE && seat->moves && !seat_is_too_slow(seat, 0) &&
        result->metrics.value[METRIC_CPU_SECONDS] >= seat->limits.cpu_seconds)
        strbuf_printf(
            &result->message, " By then it had made %s moves, at %s a second, and finished %s of %s games.",
            format_number((double)seat->moves).text,
            format_number(result->metrics.value[METRIC_MOVES_PER_SECOND]).text,
            format_number((double)seat->games).text, format_number(grading_games(run->grading)).text);
}

static bool train(struct refereed_games *run)
{
    const int budget = run->grading->problem->training_moves;
    if (!budget)
        return true;
    grading_progress(run->grading, "Training", PROGRESS_AT_START);
    return referee_train(&run->referee, budget, &run->curve);
}

void refereed_run(const struct grading *grading, const struct program *program,
                  const struct opponents *opponents, struct result *result)
{
    const struct rules *rules = grading->problem->rules;
    AUTO(refereed_games_free) struct refereed_games run = {.grading = grading, .result = result};
    run.referee = (struct referee){.rules = rules,
                                   .seed = result->seed,
                                   .odds = &run.odds,
                                   .on_fault = FAULT_STOP,
                                   .threads = grading->threads,
                                   .result = result,
                                   .finished = save_game,
                                   .watch = grading->watch ? watch_game : NULL,
                                   .context = &run};
    if (!odds_draw(&grading->problem->odds, rules, result->seed, &run.odds)) {
        (void)result_no_memory(result);
        return;
    }
    if (!add_seats(&run, program, opponents))
        return;
    const bool trained = train(&run);
    refereed_show_progress(grading, 0, grading_games(grading));
    const bool played = trained && referee_play(&run.referee, grading_games(grading));
    if (result->verdict == VERDICT_JE)
        return;
    seat_finish(run.submission);
    report_speed(run.submission, result);
    save_faulty_game(&run);
    if (result->games && fflush(result->games) != 0)
        fail_to_save_games(result);
    if (!played) {
        explain_timeout(&run);
    } else if (result_take_games(result, rules, &run.totals)) {
        refereed_report_intervals(result, rules, &run.overall);
        if (run.curve.budget)
            learning_curve_report(&run.curve, rules, result);
        if (opponents)
            refereed_report_opponents(result, rules, opponents, run.against);
    }
}

bool refereed_check_adversary_rules(const struct kind *kind, const struct rules *rules, struct error *error)
{
    return rules->spec.chooser != CHOOSER_RANDOM ||
           error_set(error, "kind \"%s\" needs rules in which an adversary chooses, such as \"%s-duel\"",
                     kind->name, game_names[rules->spec.game]);
}

bool refereed_check_builtin(const struct problem *problem, const char *spec, enum agent_role role,
                            struct error *error)
{
    AUTO(agent_free) struct agent *agent = agent_new(spec, problem->rules, role, error);
    return agent && (role == AGENT_PLAYER || agent_check_adversary(agent, error));
}
