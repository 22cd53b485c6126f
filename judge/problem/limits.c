#include "judge/problem/limits.h"

#include <math.h>
#include <stddef.h>

#define CPU_SECONDS_LIMIT 1e6
#define LONG_GAME_MOVES 20000

const char *const language_class_names[] = {"native", "python", NULL};

#define KEY(field) #field, offsetof(struct limits, field)

static const struct key {
    const char *name;
    size_t offset;
    double min, max, default_value;
} keys[] = {
    {KEY(memory_mb), 8, 1 << 20, 1024},    {KEY(cpu_seconds), 0.01, CPU_SECONDS_LIMIT, 60},
    {KEY(wall_seconds), 0.01, 1e7, 0},     {KEY(output_mb), 1, 1 << 16, 256},
    {KEY(processes), 1, 4096, 64},         {KEY(moves_per_second), 0, 1e15, 0},
    {KEY(startup_seconds), 0.01, 1e6, 10}, {KEY(submission_mb), 0.001, 1 << 16, 2560},
    {KEY(build_seconds), 0.1, 1e5, 60},    {KEY(build_memory_mb), 32, 1 << 20, 2048},
    {KEY(idle_seconds), 0.1, 1e6, 5},      {KEY(move_seconds), 0.01, 1e6, 0},
    {KEY(game_seconds), 0.01, 1e6, 0},
};

static bool read_limit(const cJSON *json, const struct key *key, enum language_class language, double *value,
                       struct error *error)
{
    const cJSON *item = json_get(json, key->name);
    *value = key->default_value;
    if (!cJSON_IsObject(item))
        return json_get_number(json, key->name, key->min, key->max, value, error);
    const char *name = language_class_names[language];
    return (json_check_keys(item, language_class_names, error) && json_require(item, name, error) &&
            json_get_number(item, name, key->min, key->max, value, error)) ||
           error_prefix(error, "\"%s\"", key->name);
}

/* Loose, so that a busy machine does not fail a correct program. */
static double default_wall_seconds(const struct limits *limits)
{
    return 3 * limits->cpu_seconds + 5;
}

bool limits_from_json(const cJSON *json, struct limits limits[LANGUAGE_CLASSES], struct error *error)
{
    const char *names[COUNT_OF(keys) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        names[i] = keys[i].name;
    if (json && !json_check_keys(json, names, error))
        return false;
    for (int language = 0; language < LANGUAGE_CLASSES; language++) {
        struct limits *own = &limits[language];
        for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++)
            if (!read_limit(json, key, language, (double *)((char *)own + key->offset), error))
                return false;
        if (!own->wall_seconds)
            own->wall_seconds = default_wall_seconds(own);
    }
    return true;
}

void limits_fit_clocks(const cJSON *json, struct limits limits[LANGUAGE_CLASSES], int games)
{
    for (struct limits *own = limits; own < limits + LANGUAGE_CLASSES; own++) {
        if (!limits_have_clock(own) || json_get(json, "cpu_seconds"))
            continue;
        /* A program is started again after an overrun. */
        const double game = (own->game_seconds ?: LONG_GAME_MOVES * own->move_seconds) + own->startup_seconds;
        own->cpu_seconds = fmin(fmax(own->cpu_seconds, ceil(games * game)), CPU_SECONDS_LIMIT);
        if (!json_get(json, "wall_seconds"))
            own->wall_seconds = default_wall_seconds(own);
    }
}

cJSON *limits_to_json(const struct limits limits[LANGUAGE_CLASSES])
{
    cJSON *json = cJSON_CreateObject();
    for (int language = 0; language < LANGUAGE_CLASSES; language++) {
        cJSON *own = cJSON_AddObjectToObject(json, language_class_names[language]);
        for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
            const double value = *(const double *)((const char *)&limits[language] + key->offset);
            if (value >= key->min)
                cJSON_AddNumberToObject(own, key->name, value);
        }
    }
    return json;
}
