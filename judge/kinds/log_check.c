#include "judge/kinds/log_check.h"

#include <inttypes.h>

#include "validator/support/text.h"
#include "validator/validate/report.h"

static void count_game(void *totals, const struct game_outcome *game)
{
    game_totals_add(totals, game);
}

/* A sentence of the validator's, with its full stop. */
static void add_sentence(struct strbuf *out, const char *lead, const char *sentence)
{
    strbuf_add_text(out, lead);
    text_add_line(out, sentence);
    if (*sentence && !strchr(".?!", sentence[strlen(sentence) - 1]))
        strbuf_add_char(out, '.');
}

static void add_first_fault(struct strbuf *out, const struct validation *validation)
{
    const struct fault *first = &validation->faults[0];
    strbuf_printf(out, "Game %" PRIu64 ", move %" PRIu32, first->game, first->move);
    add_sentence(out, ": ", first->message);
    if (validation->diagnosis)
        add_sentence(out, " Likely cause: ", validation->diagnosis);
    else if (validation->pattern)
        add_sentence(out, " ", validation->pattern);
}

static void reject_faults(const struct validation *validation, struct result *result)
{
    const uint64_t faulty = validation->games - validation->summary.games;
    result_set_verdict(result, VERDICT_WA, "%" PRIu64 " of %" PRIu64 " game%s break%s the rules.", faulty,
                       validation->games, text_plural(validation->games), faulty == 1 ? "s" : "");
    strbuf_add_char(&result->message, ' ');
    add_first_fault(&result->message, validation);
}

static void judge_validation(const struct grading *grading, const struct validation *validation,
                             struct result *result)
{
    const int wanted = grading_games(grading);
    if (validation->verdict == LOG_INVALID) {
        reject_faults(validation, result);
    } else if (validation->resumed_games) {
        result_set_verdict(
            result, VERDICT_WA,
            "%" PRIu64 " of %" PRIu64
            " game%s start%s in the middle. Save every game from its opening board, with its rows in order.",
            validation->resumed_games, validation->games, text_plural(validation->games),
            validation->resumed_games == 1 ? "s" : "");
    } else if (validation->games != (uint64_t)wanted) {
        result_set_verdict(result, VERDICT_WA,
                           "The log holds %" PRIu64
                           " game%s, and must hold exactly %d: play and save as many "
                           "as --total=%d asks for.",
                           validation->games, text_plural(validation->games), wanted, wanted);
    } else if (validation->verdict == LOG_SUSPECT) {
        AUTO_STRBUF struct strbuf finding = {0};
        add_sentence(&finding, "Every move is legal, but the new tiles are not as random as the rules ask: ",
                     validation->audit.item[0].message);
        if (validation->diagnosis)
            add_sentence(&finding, " Likely cause: ", validation->diagnosis);
        if (grading->problem->audit == AUDIT_REJECT)
            result_set_verdict(result, VERDICT_WA, "%s", strbuf_text(&finding));
        else
            string_list_add(&result->warnings, strbuf_text(&finding));
    }
}

static bool validate(const struct grading *grading, FILE *log, bool check_rewards, struct game_totals *totals,
                     struct validation *validation, struct error *error)
{
    const struct validate_options options = {.rules = grading->problem->rules,
                                             .fields = grading->log_fields,
                                             .no_audit = grading->problem->audit == AUDIT_OFF,
                                             .no_reward_check = !check_rewards,
                                             .threads = grading->threads,
                                             .on_game = count_game,
                                             .context = totals};
    game_totals_free(totals);
    *totals = (struct game_totals){0};
    validation_free(validation);
    lseek(fileno(log), 0, SEEK_SET);
    return validate_log(fileno(log), &options, validation, error);
}

/* Where wrong rewards are only a warning, a log that has them is validated again without its rewards. */
static bool validate_as_asked(const struct grading *grading, struct game_totals *totals,
                              struct validation *validation, struct result *result, struct error *error)
{
    const struct problem *problem = grading->problem;
    if (!validate(grading, result->games, problem->check_rewards || problem->warn_of_rewards, totals,
                  validation, error))
        return false;
    if (!problem->warn_of_rewards || !validation->fault_counts[FAULT_REWARD])
        return true;
    AUTO_STRBUF struct strbuf warning = {0};
    strbuf_printf(&warning,
                  "The rewards in %" PRIu64 " of %" PRIu64
                  " game%s are wrong. The judge computes the scores itself, so this costs no points. ",
                  validation->fault_counts[FAULT_REWARD], validation->games, text_plural(validation->games));
    add_first_fault(&warning, validation);
    if (!validate(grading, result->games, false, totals, validation, error))
        return false;
    if (validation->verdict != LOG_INVALID)
        string_list_add(&result->warnings, strbuf_text(&warning));
    return true;
}

bool log_check(const struct grading *grading, const char *name, double cpu_seconds, struct result *result,
               struct summary *summary, struct error *error)
{
    AUTO(game_totals_free) struct game_totals totals = {0};
    AUTO(validation_free) struct validation validation = {0};
    grading_progress(grading, "Checking the games", 0.9);
    if (!validate_as_asked(grading, &totals, &validation, result, error)) {
        if (validation.failure == VALIDATE_SYSTEM)
            result_set_verdict(result, VERDICT_JE, "The judge could not check the log: %s.", error->message);
        return validation.failure == VALIDATE_SYSTEM;
    }
    if (cpu_seconds > 0 && validation.verdict != LOG_INVALID)
        metrics_set(&result->metrics, METRIC_MOVES_PER_SECOND, (double)validation.moves / cpu_seconds);
    if (validation.verdict != LOG_VALID)
        validation_write_faults(&result->details, &validation, name, false);
    cJSON_AddItemToObject(result_findings(result), "validation", validation_to_json(&validation, name));
    if (summary)
        *summary = totals.summary;
    result->evidence = EVIDENCE_UNPROVEN;
    if (result_take_games(result, grading->problem->rules, &totals))
        judge_validation(grading, &validation, result);
    return true;
}
