/* A part of a tournament's round: how the batches are shared out, and the job that plays one part. */
#include "judge/build/program.h"
#include "judge/online/worker/job.h"
#include "judge/online/worker/order.h"
#include "judge/tournament/pairing.h"

/* Its place on a Z-order curve over pairs, along which neighbours have entrants in common. */
static uint32_t place_of(const struct match_batch *batch)
{
    uint32_t place = 0;
    for (int bit = 0; bit < 16; bit++)
        for (int side = 0; side < 2; side++)
            place |= (uint32_t)(batch->entrant[0][side] >> bit & 1) << (2 * bit + side);
    return place;
}

static int compare_places(const void *a, const void *b)
{
    const uint32_t left = place_of(a), right = place_of(b);
    return (left > right) - (left < right);
}

static void add_part(cJSON *parts, const struct match_batch *batches, size_t count, int pass)
{
    cJSON *part = json_append_object(parts);
    cJSON *listed = cJSON_AddArrayToObject(part, "tables"),
          *entrants = cJSON_AddArrayToObject(part, "entrants");
    bool seated[ENTRANT_LIMIT] = {0};
    size_t games = 0;
    for (const struct match_batch *batch = batches; batch < batches + count; batch++) {
        cJSON *json = match_batch_to_json(batch);
        if (pass)
            cJSON_AddNumberToObject(json, "pass", pass);
        cJSON_AddItemToArray(listed, json);
        games += match_batch_games(batch);
        for (size_t i = 0; i < batch->count; i++)
            seated[batch->entrant[i][0]] = seated[batch->entrant[i][1]] = true;
    }
    for (int number = 0; number < ENTRANT_LIMIT; number++)
        if (seated[number])
            cJSON_AddItemToArray(entrants, cJSON_CreateNumber(number));
    cJSON_AddNumberToObject(part, "games", (double)games);
}

void job_share_batches(cJSON *outcome, struct match_batch *batches, size_t count, int pass)
{
    /* Each part builds its entrants afresh, so it should have few. */
    qsort(batches, count, sizeof *batches, compare_places);
    cJSON *parts = cJSON_AddArrayToObject(outcome, "parts");
    const size_t shares = count < ORDER_PART_LIMIT ? count : ORDER_PART_LIMIT;
    for (size_t i = 0; i < shares; i++)
        add_part(parts, batches + i * count / shares, (i + 1) * count / shares - i * count / shares, pass);
}

struct job_name job_batch_file(const struct match_batch *batch, int pass)
{
    struct job_name name;
    if (pass)
        snprintf(name.text, sizeof name.text, "table-%u-%d.json", batch->number, pass);
    else
        snprintf(name.text, sizeof name.text, "table-%u.json", batch->number);
    return name;
}

struct job_name job_entrant_name(size_t number)
{
    struct job_name name;
    snprintf(name.text, sizeof name.text, JOB_ENTRANT "%zu", number);
    return name;
}

struct program *job_build_entrant(const struct job *job, size_t number, struct result *result)
{
    struct grading quiet = job->grading;
    quiet.progress = NULL;
    char input[32];
    snprintf(input, sizeof input, "%zu", number);
    quiet.overrides = json_get(json_get(job->order, "entrant_overrides"), input);
    snprintf(input, sizeof input, "entries/%zu", number);
    return program_build(&quiet, job_submission(job, input).text, result);
}

struct seats {
    struct job_name names[ENTRANT_LIMIT];
    struct program *programs[ENTRANT_LIMIT];
    struct duelist duelists[ENTRANT_LIMIT];
};

static void seats_free(struct seats *seats)
{
    for (size_t i = 0; i < ENTRANT_LIMIT; i++)
        program_close(&seats->programs[i]);
}

static bool take_seat(const struct job *job, struct seats *seats, size_t number, struct error *error)
{
    if (seats->programs[number])
        return true;
    AUTO_RESULT struct result result = {0};
    seats->names[number] = job_entrant_name(number);
    seats->programs[number] = job_build_entrant(job, number, &result);
    seats->duelists[number] = (struct duelist){seats->names[number].text, seats->programs[number]};
    return seats->programs[number] || error_set(error, "%s was built before, and now is not: %s",
                                                seats->names[number].text, strbuf_text(&result.message));
}

/* An entrant's times are summed over batches from many machines, so each gives the reference machine's. */
static void scale_times(const cJSON *played, struct calibration calibration)
{
    const cJSON *games = json_get(played, "games");
    FOREACH_ROW (game, games)
        for (int role = 0; role < DUEL_ROLES; role++) {
            cJSON *seconds = cJSON_GetObjectItem(json_get(game, duel_role_names[role]), "cpu_seconds");
            if (seconds)
                cJSON_SetNumberHelper(seconds, seconds->valuedouble * calibration_factor(calibration));
        }
}

bool job_batches(struct job *job, cJSON *outcome, struct error *error)
{
    (void)outcome;
    AUTO_PROBLEM struct problem *problem = problem_load(job->problem.text, error);
    if (!problem || !job_check_machine(job, problem))
        return false;
    calibration_scale_limits(job->calibration, problem->limits);
    job->grading.problem = problem;
    AUTO(seats_free) struct seats seats = {0};
    const struct match_batch_host host = {.rules = problem->rules, .duelists = seats.duelists};
    const cJSON *batches = json_get(job->order, "tables");
    double done = 0;
    FOREACH_ROW (listed, batches) {
        struct match_batch batch;
        grading_progress(&job->grading, "Playing", done++ / cJSON_GetArraySize(batches));
        if (!match_batch_from_json(listed, &batch, error))
            return false;
        for (size_t i = 0; i < match_batch_games(&batch); i++)
            if (!take_seat(job, &seats, batch.entrant[i / 2][i % 2], error))
                return false;
        AUTO_JSON cJSON *played = match_batch_play(&batch, &host, error);
        scale_times(played, job->calibration);
        const struct job_name file = job_batch_file(&batch, (int)row_int(listed, "pass"));
        if (!played || !job_write_json(job->outputs.text, file.text, played, error))
            return false;
    }
    return true;
}
