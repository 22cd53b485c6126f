#include "judge/kinds/duel_form.h"

#include <inttypes.h>
#include <math.h>

#include "validator/support/text.h"

void duel_form_add(struct duel_form *form, const struct duel_game *game, enum agent_role role)
{
    form->moves += duel_moves(game, role);
    form->cpu_seconds += game->cpu_seconds[role];
    form->peak_memory_mb = fmax(form->peak_memory_mb, game->peak_memory_mb[role]);
    if (game->verdict == VERDICT_AC) {
        form->finished[role]++;
        if (role == AGENT_PLAYER)
            tally_add(&form->tally, &game->outcome);
        else
            summary_add(&form->conceded, &game->outcome);
    } else if (game->forfeiter == role) {
        const struct duel_game **first = &form->first_forfeit[role];
        form->forfeits[role]++;
        if (!*first || (game->details && !(*first)->details))
            *first = game;
        struct game_outcome outcome = game->outcome;
        outcome.score = 0;
        if (role == AGENT_PLAYER)
            tally_add(&form->tally, &outcome);
    }
}

void duel_form_free(struct duel_form *form)
{
    tally_free(&form->tally);
}

static void report_forfeits(const struct duel_form *form, enum agent_role role, struct result *result)
{
    const struct duel_game *game = form->first_forfeit[role];
    const uint32_t count = form->forfeits[role];
    if (!game && !form->finished[role] && result->verdict == VERDICT_AC)
        string_list_printf(&result->warnings,
                           "It is untried as the %s, where its opponents forfeited every game.",
                           duel_role_names[role]);
    if (!game)
        return;
    const bool fatal = !form->finished[role] && result->verdict == VERDICT_AC;
    if (game->details && (fatal || !result->details.length)) {
        strbuf_free(&result->details);
        strbuf_add_text(&result->details, game->details);
    }
    if (fatal)
        result_set_verdict(result, game->verdict, "It finished no game as the %s. Game %" PRIu64 ": %s",
                           duel_role_names[role], game->number, game->reason ?: "");
    else
        string_list_printf(&result->warnings, "It forfeited %u game%s as the %s. Game %" PRIu64 ", %s: %s",
                           count, text_plural(count), duel_role_names[role], game->number,
                           verdict_names[game->verdict], game->reason ?: "");
}

void duel_form_report(struct duel_form *form, const struct rules *rules, struct result *result)
{
    metrics_set(&result->metrics, METRIC_CPU_SECONDS, form->cpu_seconds);
    if (form->peak_memory_mb)
        metrics_set(&result->metrics, METRIC_PEAK_MEMORY_MB, form->peak_memory_mb);
    if (form->moves)
        metrics_set(&result->metrics, METRIC_MOVES_PER_SECOND,
                    (double)form->moves / fmax(form->cpu_seconds, 1e-6));
    if (form->tally.summary.games && !result_take_games(result, rules, &form->tally))
        return;
    cJSON *findings = result_findings(result), *forfeits = cJSON_AddObjectToObject(findings, "forfeits");
    json_add_rounded(findings, "mean_conceded",
                     form->conceded.games ? summary_mean_score(&form->conceded) : NAN, 2);
    for (int role = 0; role < DUEL_ROLES; role++) {
        cJSON_AddNumberToObject(forfeits, duel_role_names[role], form->forfeits[role]);
        report_forfeits(form, role, result);
    }
}

void duel_take_run(struct result *result, const struct result *run)
{
    if (!result->tier.length) {
        strbuf_add_text(&result->tier, strbuf_text(&run->tier));
        strbuf_add_text(&result->backend, strbuf_text(&run->backend));
    }
    for (size_t i = 0; i < run->warnings.count; i++)
        if (!string_list_has(&result->warnings, run->warnings.item[i]))
            string_list_add(&result->warnings, run->warnings.item[i]);
}
