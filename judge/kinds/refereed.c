#include "judge/kinds/refereed.h"

#include <math.h>

#include "judge/kinds/refereed_report.h"
#include "judge/referee/referee.h"
#include "validator/support/format.h"

#define FIRST_FRACTION 0.2 /* of the whole road; unpacking and building come before */

struct sitting {
    const struct grading *grading;
    struct result *result;
    struct referee referee;
    struct seat *submission;
    size_t opponent_count;
    struct tally tally;
    struct showing overall, against[PROBLEM_OPPONENT_LIMIT];
};

static void sitting_free(struct sitting *sitting)
{
    referee_free(&sitting->referee);
    tally_free(&sitting->tally);
}

static bool take_seats(struct sitting *sitting, const struct program *program,
                       const struct opponents *opponents)
{
    for (size_t i = 0; opponents && i < opponents->count; i++) {
        struct seat *seat =
            referee_add_agent(&sitting->referee, opponents->agent[i], AGENT_PLAYER, sitting->result);
        if (!seat)
            return false;
        seat->name = opponents->log_names.item[i];
        sitting->opponent_count++;
    }
    sitting->submission = referee_add_submission(&sitting->referee, program,
                                                 opponents ? AGENT_ADVERSARY : AGENT_PLAYER, sitting->result);
    if (sitting->submission)
        sitting->submission->may_share_core = !opponents;
    return sitting->submission;
}

static void show_progress(const struct sitting *sitting)
{
    const uint64_t done = sitting->overall.summary.games, games = grading_games(sitting->grading);
    if (!done || done * 100 / games > (done - 1) * 100 / games)
        grading_progress(sitting->grading, "Playing",
                         FIRST_FRACTION + (1 - FIRST_FRACTION) * (double)done / (double)games);
}

static bool games_not_kept(struct result *result)
{
    return result_fail_errno(result, "The judge could not keep the games in a temporary file");
}

static bool keep_game(void *context, const struct live_game *game)
{
    struct sitting *sitting = context;
    struct result *result = sitting->result;
    const struct game_outcome outcome = live_game_outcome(game);
    tally_add(&sitting->tally, &outcome);
    showing_add(&sitting->overall, &outcome);
    if (sitting->opponent_count)
        showing_add(&sitting->against[(game->setup.number - 1) % sitting->opponent_count], &outcome);
    show_progress(sitting);
    if (!result->games)
        result->games = scratch_file();
    return (result->games && fwrite(game->log.data, game->log.length, 1, result->games) == 1) ||
           games_not_kept(result);
}

static void take_speed(const struct seat *seat, struct result *result)
{
    cJSON *findings = result_findings(result);
    cJSON_AddNumberToObject(findings, "moves", (double)seat->moves);
    json_add_rounded(findings, "charged_seconds", seat->cpu_seconds, 6);
    json_add_rounded(findings, "startup_seconds", seat->startup_seconds, 6);
    if (seat->moves)
        metrics_set(&result->metrics, METRIC_MOVES_PER_SECOND,
                    (double)seat->moves / fmax(seat->cpu_seconds, 1e-6));
}

static void tell_how_far(const struct sitting *sitting)
{
    const struct seat *seat = sitting->submission;
    struct result *result = sitting->result;
    if (result->verdict == VERDICT_TLE && seat->moves && !seat_is_too_slow(seat, 0) &&
        result->metrics.value[METRIC_CPU_SECONDS] >= seat->limits.cpu_seconds)
        strbuf_printf(
            &result->message, " By then it had made %s moves, at %s a second, and finished %s of %s games.",
            format_number((double)seat->moves).text,
            format_number(result->metrics.value[METRIC_MOVES_PER_SECOND]).text,
            format_number((double)seat->games).text, format_number(grading_games(sitting->grading)).text);
}

void refereed_run(const struct grading *grading, const struct program *program,
                  const struct opponents *opponents, struct result *result)
{
    const struct rules *rules = grading->problem->rules;
    AUTO(sitting_free) struct sitting sitting = {.grading = grading, .result = result};
    sitting.referee = (struct referee){.rules = rules,
                                       .seed = result->seed,
                                       .on_fault = FAULT_STOP,
                                       .threads = grading->threads,
                                       .result = result,
                                       .finished = keep_game,
                                       .context = &sitting};
    if (!take_seats(&sitting, program, opponents))
        return;
    show_progress(&sitting);
    const bool played = referee_play(&sitting.referee, grading_games(grading));
    if (result->verdict == VERDICT_JE)
        return;
    seat_finish(sitting.submission);
    take_speed(sitting.submission, result);
    if (result->games && fflush(result->games) != 0)
        games_not_kept(result);
    if (!played) {
        tell_how_far(&sitting);
    } else if (result_take_games(result, rules, &sitting.tally)) {
        refereed_report_luck(result, rules, &sitting.overall);
        if (opponents)
            refereed_report_opponents(result, rules, opponents, sitting.against);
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
