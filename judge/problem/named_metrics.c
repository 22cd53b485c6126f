#include "judge/problem/named_metrics.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define VALUE_LIMIT 1e15

static bool check_name(const char *name, struct error *error)
{
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    return (*name >= 'a' && !name[length] && length < METRIC_NAME_SIZE) ||
           error_set(error,
                     "\"%.80s\": a name has at most %d small letters, digits and \"_\", and starts with a "
                     "letter",
                     name, METRIC_NAME_SIZE - 1);
}

const struct metric_declaration *metric_declarations_find(const struct metric_declarations *declared,
                                                          const char *name)
{
    for (int i = 0; i < declared->count; i++)
        if (strcmp(declared->item[i].name, name) == 0)
            return &declared->item[i];
    return NULL;
}

static bool read_range(const cJSON *json, struct metric_declaration *metric, struct error *error)
{
    return json_check_keys(json, (const char *const[]){"min", "max", NULL}, error) &&
           json_require(json, "max", error) &&
           json_get_number(json, "min", -VALUE_LIMIT, VALUE_LIMIT, &metric->min, error) &&
           json_get_number(json, "max", -VALUE_LIMIT, VALUE_LIMIT, &metric->max, error) &&
           (metric->min < metric->max || error_set(error, "\"max\": must be more than \"min\""));
}

bool metric_declarations_read(const cJSON *json, bool (*is_reserved)(const char *name),
                              struct metric_declarations *declared, struct error *error)
{
    if (!json)
        return true;
    if (!cJSON_IsObject(json))
        return error_set(error, "must be an object, such as {\"right\": {\"max\": 100}}");
    if (declared->count + cJSON_GetArraySize(json) > NAMED_METRIC_LIMIT)
        return error_set(error, "there may be at most %d", NAMED_METRIC_LIMIT - declared->count);
    for (const cJSON *item = json->child; item; item = item->next) {
        if (!check_name(item->string, error))
            return false;
        if (is_reserved(item->string) || metric_declarations_find(declared, item->string))
            return error_set(error, "\"%s\" already means something in a formula; choose another name",
                             item->string);
        struct metric_declaration *metric = &declared->item[declared->count++];
        *metric = (struct metric_declaration){0};
        snprintf(metric->name, sizeof metric->name, "%s", item->string);
        if (!read_range(item, metric, error))
            return error_prefix(error, "\"%s\"", metric->name);
    }
    return true;
}

static int index_of(const struct named_metrics *metrics, const char *name)
{
    int i = 0;
    while (i < metrics->count && strcmp(metrics->item[i].name, name) != 0)
        i++;
    return i;
}

bool named_metrics_set(struct named_metrics *metrics, const char *name, double value)
{
    const int i = index_of(metrics, name);
    if (i == NAMED_METRIC_LIMIT)
        return false;
    metrics->count += i == metrics->count;
    snprintf(metrics->item[i].name, METRIC_NAME_SIZE, "%s", name);
    metrics->item[i].value = value;
    return true;
}

double named_metrics_get(const struct named_metrics *metrics, const char *name)
{
    const int i = index_of(metrics, name);
    return i < metrics->count ? metrics->item[i].value : NAN;
}

struct formatted named_metric_text(double value)
{
    struct formatted shown;
    snprintf(shown.text, sizeof shown.text, "%.*g", value == floor(value) ? 16 : 8, value + 0.0);
    return shown;
}

cJSON *named_metrics_to_json(const struct named_metrics *metrics)
{
    cJSON *json = cJSON_CreateObject();
    for (int i = 0; i < metrics->count; i++)
        cJSON_AddNumberToObject(json, metrics->item[i].name, metrics->item[i].value);
    return json;
}

bool named_metrics_from_json(const cJSON *json, struct named_metrics *metrics, struct error *error)
{
    if (!cJSON_IsObject(json) || cJSON_GetArraySize(json) > NAMED_METRIC_LIMIT)
        return error_set(error, "must be an object of at most %d numbers", NAMED_METRIC_LIMIT);
    for (const cJSON *item = json->child; item; item = item->next) {
        double value = 0;
        if (!check_name(item->string, error) ||
            !json_get_number(json, item->string, -DBL_MAX, DBL_MAX, &value, error))
            return false;
        named_metrics_set(metrics, item->string, value);
    }
    return true;
}
