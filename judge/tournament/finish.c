/* From the played batches to the standings, each entry's result, and the files of the games. */
#include "judge/build/weights.h"
#include "judge/result/regrade.h"
#include "judge/result/result_timing.h"
#include "judge/tournament/state.h"
#include "validator/support/file.h"
#include "validator/support/format.h"

static bool copy_batch(struct tournament *tournament, const struct match_batch *batch,
                       struct file_draft *draft, uint64_t *offset, struct error *error)
{
    AUTO(played_batch_free) struct played_batch played = {0};
    AUTO_JSON cJSON *json = tournament_load_batch(tournament, batch, &played, error);
    if (!json)
        return false;
    AUTO_STRBUF struct strbuf lines = {0};
    bool seen[ENTRANT_LIMIT] = {0};
    for (size_t i = 0; i < batch->count; i++) {
        struct match_record *record = &tournament->records[batch->first_match - 1 + i];
        record->offset = *offset + lines.length;
        for (int side = 0; side < 2; side++) {
            const uint16_t entry = batch->entrant[i][side];
            strbuf_printf(&lines, "%s\n", played.logs[2 * i + side]);
            if (!seen[entry])
                played_batch_take_runs(&played, entry, &tournament->entrants[entry].result);
            seen[entry] = true;
        }
        record->length = *offset + lines.length - record->offset;
    }
    *offset += lines.length;
    return lines.failed ? error_no_memory(error) : file_draft_write(draft, lines.data, lines.length, error);
}

static bool save_games(struct tournament *tournament, struct error *error)
{
    AUTO(file_draft_close) struct file_draft draft = FILE_DRAFT_INIT;
    if (!file_draft_open(&draft, tournament_path(tournament, "games.txt").text, error))
        return false;
    uint64_t offset = 0;
    FOREACH_ELEMENT (listed, &tournament->batches)
        if (!copy_batch(tournament, &listed->batch, &draft, &offset, error))
            return false;
    return file_draft_commit(&draft, error);
}

static uint32_t pair_of(const struct tournament *tournament, uint32_t match)
{
    const uint32_t *entrant = tournament_games(tournament, match)->entrant;
    return entrant[AGENT_PLAYER] * ENTRANT_LIMIT + entrant[AGENT_ADVERSARY];
}

static int compare_by_pair(const void *left, const void *right, void *tournament)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (int)pair_of(tournament, a) - (int)pair_of(tournament, b) ?: (int)a - (int)b;
}

size_t tournament_pair_length(const struct tournament *tournament, size_t first)
{
    size_t end = first;
    while (end < tournament->match_count &&
           pair_of(tournament, tournament->by_pair[end]) == pair_of(tournament, tournament->by_pair[first]))
        end++;
    return end - first;
}

static void mark_repeats(struct tournament *tournament)
{
    uint32_t *order = tournament->by_pair;
    for (size_t i = 0; i < tournament->match_count; i++)
        order[i] = i;
    qsort_r(order, tournament->match_count, sizeof *order, compare_by_pair, tournament);
    for (size_t first = 0, end; first < tournament->match_count; first = end) {
        end = first + tournament_pair_length(tournament, first);
        for (size_t i = first; i < end; i++) {
            struct match_record *record = &tournament->records[order[i]];
            for (size_t j = first; j < i && !record->repeat; j++)
                record->repeat = record->moves_hash == tournament->records[order[j]].moves_hash;
            tournament->repeats += record->repeat;
        }
    }
}

static bool rank_field(struct tournament *tournament)
{
    tournament->standings = calloc(tournament->field_count, sizeof *tournament->standings);
    tournament->ratings = calloc(tournament->field_count, sizeof *tournament->ratings);
    tournament->by_pair = calloc(tournament->match_count, sizeof *tournament->by_pair);
    if (!tournament->standings || !tournament->ratings || !tournament->by_pair)
        return false;
    mark_repeats(tournament);
    for (const struct duel_game *game = tournament->games;
         game < tournament->games + 2 * tournament->match_count; game++)
        for (int role = 0; role < DUEL_ROLES; role++)
            entrant_stats_add(&tournament->entrants[game->entrant[role]].stats, game, role);
    size_t count;
    AUTO_FREE struct match *matches = tournament_matches(tournament, &count);
    if (matches)
        standings_compute(tournament->field_count, matches, count, tournament->standings);
    return matches && ratings_compute(tournament->field_count, matches, count, tournament->ratings);
}

static void report_standing(const struct tournament *tournament, size_t row)
{
    struct entrant *entrant = tournament_ranked(tournament, row);
    struct result *result = &entrant->result;
    const struct standing *standing = &tournament->standings[row];
    const struct rating *rating = &tournament->ratings[entrant->place];
    entrant_stats_report(&entrant->stats, tournament->grading.problem->rules, result);
    weights_report(result, &result->unloaded_weights);
    metrics_set(&result->metrics, METRIC_RANK, standing->rank);
    metrics_set(&result->metrics, METRIC_ENTRANTS, (double)tournament->field_count);
    metrics_set(&result->metrics, METRIC_POINTS_PERCENT, standing_points_percent(standing));
    json_add_rounded(result_findings(result), "elo", rating->elo, 1);
    interval_add_json(result_findings(result), "elo_interval", rating->interval);
    strbuf_printf(
        &result->summary,
        "%sRank %u of %zu, with %g of %u points. Elo %.0f, and with 95%% confidence %.0f to %.0f.\n",
        result->summary.length ? "\n" : "", standing->rank, tournament->field_count, standing->points,
        standing->wins + standing->draws + standing->losses + standing->byes, rating->elo,
        rating->interval.low, rating->interval.high);
}

static bool grade_entrants(struct tournament *tournament, struct error *error)
{
    const struct problem *problem = tournament->grading.problem;
    for (size_t row = 0; row < tournament->field_count; row++)
        report_standing(tournament, row);
    for (size_t i = 0; i < tournament->spec.count; i++) {
        struct result *result = &tournament->entrants[i].result;
        if (tournament->speed_limit_changed)
            regrade_speed_limit(result, problem);
        metrics_set(&result->metrics, METRIC_DAYS_LATE, tournament->spec.entries[i].days_late);
        cJSON_Delete(result->hand_marks);
        result->hand_marks = cJSON_Duplicate(tournament->spec.entries[i].hand_marks, true);
        const struct rubric *rubric = tournament->spec.rubric ?: &problem->rubric;
        const struct entrant_stats *stats = &tournament->entrants[i].stats;
        if (result_shortfall(result, rubric) * stats->least_cpu_seconds < stats->cpu_seconds) {
            result_set_verdict(result, VERDICT_JE, TIMING_TOO_BUSY);
            if (!retiming_ask(tournament, i, error))
                return false;
        }
        result_apply_rubric(result, rubric);
    }
    return true;
}

bool tournament_finish(struct tournament *tournament, struct error *error)
{
    AUTO_FREE struct match_batch *left = NULL;
    size_t count;
    if (tournament->ended)
        return error_set(error, "the tournament is finished once; open it again to write its files again");
    if (!tournament_list(tournament, &left, &count, error))
        return false;
    if (count)
        return error_set(error, "the tournament is not over: %s of its %s games are played",
                         format_number(2 * (double)tournament->merged_matches).text,
                         format_number(2 * (double)tournament->match_total).text);
    tournament->ended = true;
    grading_progress(tournament->spec.grading, "Ranking", 1);
    if (!rank_field(tournament))
        return error_no_memory(error);
    if (!save_games(tournament, error))
        return false;
    return grade_entrants(tournament, error) && tournament_save_games_csv(tournament, error);
}
