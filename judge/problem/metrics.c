#include "judge/problem/metrics.h"

#include <float.h>
#include <math.h>

const char *const metric_names[] = {
    [METRIC_GAMES] = "games",
    [METRIC_MEAN_SCORE] = "mean_score",
    [METRIC_MEDIAN_SCORE] = "median_score",
    [METRIC_MIN_SCORE] = "min_score",
    [METRIC_MAX_SCORE] = "max_score",
    [METRIC_MAX_TILE] = "max_tile",
    [METRIC_MAX_TILE_INDEX] = "max_tile_index",
    [METRIC_WIN_RATE] = "win_rate",
    [METRIC_MOVES_PER_SECOND] = "moves_per_second",
    [METRIC_SPEED_LIMIT] = "speed_limit",
    [METRIC_CPU_SECONDS] = "cpu_seconds",
    [METRIC_PEAK_MEMORY_MB] = "peak_memory_mb",
    [METRIC_SOLVED_PERCENT] = "solved_percent",
    [METRIC_TREE_SECONDS] = "tree_seconds",
    [METRIC_MS_PER_QUESTION] = "ms_per_question",
    [METRIC_DAYS_LATE] = "days_late",
    [METRIC_RANK] = "rank",
    [METRIC_ENTRANTS] = "entrants",
    [METRIC_POINTS_PERCENT] = "points_percent",
    [METRIC_REACH] = "reach",
    [METRIC_REACH_SCORE] = "reach_score",
    [METRIC_MEAN_BEST_SCORE] = "mean_best_score",
    [METRIC_MEAN_BEST_TILE] = "mean_best_tile",
    [METRIC_MEAN_BEST_TILE_INDEX] = "mean_best_tile_index",
    [METRICS] = NULL,
};

void metrics_set(struct metrics *metrics, enum metric metric, double value)
{
    metrics->measured |= METRIC_BIT(metric);
    metrics->value[metric] = value;
}

double metrics_reach(const struct metrics *metrics, double face)
{
    for (int i = 0; i < metrics->reach_count; i++)
        if (metrics->reach[i].face >= face)
            return metrics->reach[i].percent;
    return 0;
}

/* Of the largest tile of each game, over the `count` games in which it is largest. */
static double mean_best_tile(const struct metrics *metrics, enum game game, double count, bool as_index)
{
    double taken = 0, sum = 0;
    for (int i = metrics->reach_count; i--;) {
        const double face = metrics->reach[i].face;
        const double reached = round(metrics->reach[i].percent * metrics->value[METRIC_GAMES] / 100);
        const double more = fmax(fmin(reached, count) - taken, 0);
        sum += more * (as_index ? game_tile_of_face(game, (uint64_t)face) : face);
        taken += more;
    }
    return taken ? sum / taken : 0;
}

double metrics_look_up(const struct metrics *metrics, enum game game, enum metric metric, double argument)
{
    switch (metric) {
    case METRIC_REACH_SCORE:
        return score_table_reach(&metrics->scores, argument);
    case METRIC_MEAN_BEST_SCORE:
        return score_table_mean_best(&metrics->scores, (int)argument);
    case METRIC_MEAN_BEST_TILE:
    case METRIC_MEAN_BEST_TILE_INDEX:
        return mean_best_tile(metrics, game, argument, metric == METRIC_MEAN_BEST_TILE_INDEX);
    default:
        return metrics_reach(metrics, argument);
    }
}

static void add_reach(struct metrics *metrics, double face, double percent)
{
    metrics->reach[metrics->reach_count].face = face;
    metrics->reach[metrics->reach_count++].percent = percent;
}

static int compare_scores(const void *a, const void *b)
{
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static double median(uint64_t *scores, size_t count)
{
    qsort(scores, count, sizeof *scores, compare_scores);
    const size_t low = (count - 1) / 2, high = count / 2;
    return ((double)scores[low] + (double)scores[high]) / 2;
}

void metrics_set_games(struct metrics *metrics, const struct rules *rules, const struct summary *summary,
                       uint64_t *scores)
{
    metrics_set(metrics, METRIC_GAMES, (double)summary->games);
    if (!summary->games)
        return;
    const int max_tile = summary_max_tile(summary);
    metrics_set(metrics, METRIC_MEAN_SCORE, summary_mean_score(summary));
    metrics_set(metrics, METRIC_MEDIAN_SCORE, median(scores, summary->games));
    metrics_set(metrics, METRIC_MIN_SCORE, (double)summary->min_score);
    metrics_set(metrics, METRIC_MAX_SCORE, (double)summary->max_score);
    metrics_set(metrics, METRIC_MAX_TILE, (double)rules_face(rules, max_tile));
    metrics_set(metrics, METRIC_MAX_TILE_INDEX, max_tile);
    if (rules->spec.winning_tile)
        metrics_set(metrics, METRIC_WIN_RATE, summary_reach(summary, rules->spec.winning_tile));
    metrics->measured |= METRICS_OF_TILE_TABLE | METRICS_OF_SCORE_TABLE;
    score_table_fill(&metrics->scores, scores, summary->games);
    metrics->reach_count = 0;
    for (int tile = 1; tile <= max_tile; tile++)
        if (metrics->reach_count || summary->ended_on[tile])
            add_reach(metrics, (double)rules_face(rules, tile), summary_reach(summary, tile));
}

cJSON *metrics_to_json(const struct metrics *metrics)
{
    cJSON *json = cJSON_CreateObject();
    for (int metric = 0; metric < METRIC_REACH; metric++)
        if (metrics_have(metrics, metric))
            cJSON_AddNumberToObject(json, metric_names[metric], metrics->value[metric]);
    if (metrics->named.count)
        cJSON_AddItemToObject(json, "named", named_metrics_to_json(&metrics->named));
    if (metrics->scores.ranked_count)
        score_table_add_json(&metrics->scores, json);
    if (!metrics_have(metrics, METRIC_REACH))
        return json;
    cJSON *reach = cJSON_AddObjectToObject(json, metric_names[METRIC_REACH]);
    for (int i = 0; i < metrics->reach_count; i++) {
        char face[32];
        snprintf(face, sizeof face, "%.15g", metrics->reach[i].face);
        cJSON_AddNumberToObject(reach, face, metrics->reach[i].percent);
    }
    return json;
}

static int compare_faces(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static bool reach_from_json(const cJSON *json, struct metrics *metrics, struct error *error)
{
    if (!cJSON_IsObject(json) || cJSON_GetArraySize(json) > TILE_INDICES)
        return error_set(error, "must be an object of at most %d tiles", TILE_INDICES);
    for (const cJSON *tile = json->child; tile; tile = tile->next) {
        char *end;
        const double face = (double)strtoull(tile->string, &end, 10);
        double percent = 0;
        if (*end || !face)
            return error_set(error, "\"%.80s\" is not a tile", tile->string);
        if (!json_get_number(json, tile->string, 0, 100, &percent, error))
            return false;
        add_reach(metrics, face, percent);
    }
    /* Some JSON tools sort keys as text. */
    qsort(metrics->reach, metrics->reach_count, sizeof *metrics->reach, compare_faces);
    metrics->measured |= METRICS_OF_TILE_TABLE;
    return true;
}

bool metrics_from_json(const cJSON *json, struct metrics *metrics, struct error *error)
{
    *metrics = (struct metrics){0};
    if (!cJSON_IsObject(json))
        return error_set(error, "must be an object, in { }");
    for (int metric = 0; metric < METRIC_REACH; metric++) {
        if (!json_get_number(json, metric_names[metric], 0, DBL_MAX, &metrics->value[metric], error))
            return false;
        metrics->measured |= json_get(json, metric_names[metric]) ? METRIC_BIT(metric) : 0;
    }
    if (!score_table_from_json(json, &metrics->scores, error))
        return false;
    metrics->measured |= metrics->scores.ranked_count ? METRICS_OF_SCORE_TABLE : 0;
    const cJSON *named = json_get(json, "named");
    if (named && !named_metrics_from_json(named, &metrics->named, error))
        return error_prefix(error, "\"named\"");
    const cJSON *reach = json_get(json, metric_names[METRIC_REACH]);
    return !reach || reach_from_json(reach, metrics, error) || error_prefix(error, "\"reach\"");
}
