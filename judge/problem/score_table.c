#include "judge/problem/score_table.h"

#include <string.h>

static int at_most(size_t count, int limit)
{
    return count < (size_t)limit ? (int)count : limit;
}

void score_table_fill(struct score_table *table, const uint64_t *scores, size_t count)
{
    table->ranked_count = at_most(count, SCORE_RANK_LIMIT);
    table->best_count = at_most(count, BEST_GAME_LIMIT);
    const uint64_t parts = table->ranked_count;
    for (uint64_t part = 1; part <= parts; part++) {
        const uint64_t rank = (part * count + parts - 1) / parts;
        table->ranked[part - 1] = (double)scores[count - rank];
    }
    for (int i = 0; i < table->best_count; i++)
        table->best[i] = (double)scores[count - 1 - i];
}

double score_table_reach(const struct score_table *table, double score)
{
    int reached = 0;
    while (reached < table->ranked_count && table->ranked[reached] >= score)
        reached++;
    return reached ? 100.0 * reached / table->ranked_count : 0;
}

double score_table_mean_best(const struct score_table *table, int count)
{
    count = at_most(count, table->best_count);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += table->best[i];
    return count ? sum / count : 0;
}

static bool best_lead_the_ranks(const struct score_table *table)
{
    for (int i = 0; i < table->best_count; i++)
        if (table->best[i] != table->ranked[i])
            return false;
    return true;
}

void score_table_add_json(const struct score_table *table, cJSON *json)
{
    cJSON_AddItemToObject(json, "scores", cJSON_CreateDoubleArray(table->ranked, table->ranked_count));
    if (!best_lead_the_ranks(table))
        cJSON_AddItemToObject(json, "best_scores", cJSON_CreateDoubleArray(table->best, table->best_count));
}

static bool read_list(const cJSON *list, double *scores, int limit, int *count, struct error *error)
{
    bool valid = cJSON_IsArray(list) && cJSON_GetArraySize(list) <= limit;
    *count = 0;
    for (const cJSON *item = list->child; valid && item; item = item->next) {
        valid = cJSON_IsNumber(item) && item->valuedouble >= 0 &&
                (!*count || item->valuedouble <= scores[*count - 1]);
        scores[(*count)++] = item->valuedouble;
    }
    return valid || error_set(error, "\"%s\": must be a list of at most %d scores, the highest first",
                              list->string, limit);
}

bool score_table_from_json(const cJSON *json, struct score_table *table, struct error *error)
{
    const cJSON *ranked = json_get(json, "scores"), *best = json_get(json, "best_scores");
    *table = (struct score_table){0};
    if (!ranked)
        return true;
    if (!read_list(ranked, table->ranked, SCORE_RANK_LIMIT, &table->ranked_count, error))
        return false;
    if (best)
        return read_list(best, table->best, BEST_GAME_LIMIT, &table->best_count, error);
    table->best_count = at_most(table->ranked_count, BEST_GAME_LIMIT);
    memcpy(table->best, table->ranked, table->best_count * sizeof *table->best);
    return true;
}
