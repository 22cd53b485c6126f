#include "judge/kinds/duel/entrant_stats.h"

#include <inttypes.h>
#include <math.h>

#include "judge/referee/ended_games.h"
#include "validator/support/text.h"

void entrant_stats_add(struct entrant_stats *stats, const struct duel_game *game, enum agent_role role)
{
    stats->moves += duel_moves(game, role);
    stats->cpu_seconds += game->cpu_seconds[role];
    stats->least_cpu_seconds += game->cpu_seconds[role] / fmax(game->slowdown[role], 1);
    stats->peak_memory_mb = fmax(stats->peak_memory_mb, game->peak_memory_mb[role]);
    if (game->verdict == VERDICT_AC) {
        stats->finished[role]++;
        if (role == AGENT_PLAYER)
            game_totals_add(&stats->totals, &game->outcome);
        else
            summary_add(&stats->conceded, &game->outcome);
    } else if (game->forfeiter == role) {
        const struct duel_game **first = &stats->first_forfeit[role];
        stats->forfeits[role]++;
        if (!*first || (game->details && !(*first)->details))
            *first = game;
        struct game_outcome outcome = game->outcome;
        outcome.score = 0;
        if (role == AGENT_PLAYER)
            game_totals_add(&stats->totals, &outcome);
    }
}

void entrant_stats_free(struct entrant_stats *stats)
{
    game_totals_free(&stats->totals);
}

static void report_forfeits(const struct entrant_stats *stats, enum agent_role role, struct result *result)
{
    const struct duel_game *game = stats->first_forfeit[role];
    const uint32_t count = stats->forfeits[role];
    if (!game && !stats->finished[role] && result->verdict == VERDICT_AC)
        string_list_printf(&result->warnings,
                           "It was not tested as the %s, because its opponents forfeited every game.",
                           duel_role_names[role]);
    if (!game)
        return;
    const bool fatal = !stats->finished[role] && result->verdict == VERDICT_AC;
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

void entrant_stats_report(struct entrant_stats *stats, const struct rules *rules, struct result *result)
{
    metrics_set(&result->metrics, METRIC_CPU_SECONDS, stats->cpu_seconds);
    if (stats->peak_memory_mb)
        metrics_set(&result->metrics, METRIC_PEAK_MEMORY_MB, stats->peak_memory_mb);
    if (stats->moves)
        metrics_set(&result->metrics, METRIC_MOVES_PER_SECOND,
                    (double)stats->moves / fmax(stats->cpu_seconds, 1e-6));
    if (stats->totals.summary.games && !result_take_games(result, rules, &stats->totals))
        return;
    ended_games_warn(result);
    cJSON *findings = result_findings(result), *forfeits = cJSON_AddObjectToObject(findings, "forfeits");
    json_add_rounded(findings, "mean_conceded",
                     stats->conceded.games ? summary_mean_score(&stats->conceded) : NAN, 2);
    for (int role = 0; role < DUEL_ROLES; role++) {
        cJSON_AddNumberToObject(forfeits, duel_role_names[role], stats->forfeits[role]);
        report_forfeits(stats, role, result);
    }
}

void duel_take_run(struct result *result, const struct result *run)
{
    if (!result->tier.length) {
        strbuf_add_text(&result->tier, strbuf_text(&run->tier));
        strbuf_add_text(&result->backend, strbuf_text(&run->backend));
    }
    ended_games_merge(result, run->findings);
    result->opened_weights |= run->opened_weights;
    result->signal = result->signal ?: run->signal;
    for (size_t i = 0; i < run->warnings.count; i++)
        if (!string_list_has(&result->warnings, run->warnings.item[i]))
            string_list_add(&result->warnings, run->warnings.item[i]);
}
