/*
 * A tournament's own job, which plays no game. It takes in the batches played so far and lists the next
 * round's, or ends the tournament. Then its one output is games.txt, in which "spans" finds each match.
 */
#include "judge/build/program.h"
#include "judge/online/worker/job.h"
#include "judge/tournament/tournament.h"
#include "validator/support/csv.h"

#define BUILDS "builds.json" /* the first job's output: what came of each entry's build */

enum {
    RETIMING_PASSES = 5 /* how often games are timed again before an entry whose speed is in doubt keeps JE */
};

/* A tournament's games are played in pass 0. Each later pass times some of them again. */
struct progress {
    int pass;
    size_t retimed_games; /* listed so far */
};

static double number_of(const char *name)
{
    return name && strncmp(name, JOB_ENTRANT, strlen(JOB_ENTRANT)) == 0
               ? strtod(name + strlen(JOB_ENTRANT), NULL)
               : -1;
}

static bool add_standings(cJSON *outcome, const struct tournament *tournament, struct error *error)
{
    AUTO_JSON cJSON *json = tournament_to_json(tournament);
    const cJSON *lines = json_get(json, "standings");
    cJSON *standings = cJSON_AddArrayToObject(outcome, "standings");
    FOREACH_ROW (line, lines) {
        cJSON *row = json_append_object(standings);
        cJSON_AddNumberToObject(row, "entrant", number_of(row_text(line, "name")));
        row_copy(row, line,
                 KEYS("rank", "points", "wins", "draws", "losses", "forfeits", "elo", "elo_low", "elo_high",
                      "verdict", "grade", "mean_score", "mean_conceded", "buchholz", "head_to_head",
                      "sonneborn_berger"));
    }
    return json || error_no_memory(error);
}

/*
 * games.csv has a row for each game, and games.txt a line. The first entrant of a match plays its first game.
 */
static bool add_matches(cJSON *outcome, const char *folder, struct error *error)
{
    AUTO_CSV struct csv games = {0};
    if (!csv_read_file(path_join(folder, "games.csv").text, &games, error))
        return false;
    AUTO_FCLOSE FILE *log = fopen(path_join(folder, "games.txt").text, "re");
    if (!log)
        return error_errno(error, "cannot read the tournament's games");
    const int player = csv_column(games.row, KEYS("player")),
              points = csv_column(games.row, KEYS("player_points"));
    cJSON *matches = cJSON_AddArrayToObject(outcome, "matches"),
          *spans = cJSON_AddArrayToObject(outcome, "spans");
    cJSON_AddItemToArray(spans, cJSON_CreateNumber(0));
    AUTO_FREE char *line = NULL;
    for (size_t number = 1, room = 0; 2 * number < games.count; number++) {
        const struct csv_row *first = &games.row[2 * number - 1];
        cJSON *match = json_append_object(matches);
        cJSON_AddNumberToObject(match, "number", (double)number);
        cJSON_AddNumberToObject(match, "first", number_of(csv_cell(first, player)));
        cJSON_AddNumberToObject(match, "second", number_of(csv_cell(first + 1, player)));
        cJSON_AddNumberToObject(match, "points", strtod(csv_cell(first, points), NULL));
        for (int game = 0; game < 2; game++)
            if (getline(&line, &room, log) < 0)
                return error_set(error, "the tournament's games end before match %zu", number);
        cJSON_AddItemToArray(spans, cJSON_CreateNumber((double)ftello(log)));
    }
    return true;
}

static void add_results(cJSON *outcome, const struct tournament *tournament, const cJSON *entries)
{
    cJSON *results = cJSON_AddArrayToObject(outcome, "results");
    size_t number = 0;
    FOREACH_ROW (entry, entries) {
        cJSON *result = result_to_json(tournament_result(tournament, number++));
        cJSON_DeleteItemFromObject(result, "submission");
        json_add_text(result, "submission", row_text(entry, "name"));
        cJSON_AddItemToArray(results, result);
    }
}

static struct path earlier_file(const struct job *job, const char *name)
{
    return path_join(path_join(job->folder, "earlier").text, name);
}

static cJSON *build_entries(const struct job *job, size_t count, struct error *error)
{
    AUTO_JSON cJSON *builds = cJSON_CreateArray();
    for (size_t number = 0; number < count; number++) {
        char step[64];
        snprintf(step, sizeof step, "Building: %zu of %zu entries", number, count);
        grading_progress(&job->grading, step, 0);
        AUTO_RESULT struct result result = {0};
        struct program *program = job_build_entrant(job, number, &result);
        program_close(&program);
        cJSON_AddItemToArray(builds, result_to_json(&result));
    }
    return job_write_json(job->outputs.text, BUILDS, builds, error) ? TAKE(builds) : NULL;
}

static bool admit_entries(const struct job *job, struct tournament *tournament, size_t count,
                          struct error *error)
{
    const struct path kept = earlier_file(job, BUILDS);
    AUTO_JSON cJSON *builds = access(kept.text, F_OK) == 0
                                  ? json_read_file(kept.text, MATCH_BATCH_JSON_LIMIT, error)
                                  : build_entries(job, count, error);
    for (size_t number = 0; builds && number < count; number++) {
        AUTO_RESULT struct result built = {0};
        if (!result_from_json(cJSON_GetArrayItem(builds, (int)number), &built, error) ||
            !tournament_admit(tournament, number, &built, error))
            return false;
    }
    return builds;
}

/* Merges each round that has been played. Gives the outcome "parts" if one is left. */
static bool go_through_rounds(const struct job *job, struct tournament *tournament, struct progress *progress,
                              cJSON *outcome, struct error *error)
{
    for (;;) {
        AUTO_FREE struct match_batch *batches = NULL;
        size_t count, unplayed = 0, played, total;
        if (!tournament_list(tournament, &batches, &count, error))
            return false;
        for (size_t i = 0; i < count; i++) {
            const struct path path = earlier_file(job, job_batch_file(&batches[i], progress->pass).text);
            progress->retimed_games += progress->pass ? match_batch_games(&batches[i]) : 0;
            if (access(path.text, F_OK) != 0) {
                batches[unplayed++] = batches[i];
                continue;
            }
            AUTO_JSON cJSON *batch = json_read_file(path.text, MATCH_BATCH_JSON_LIMIT, error);
            if (!batch || !tournament_merge(tournament, batch, error))
                return false;
            unlink(path.text);
        }
        if (unplayed) {
            job_share_batches(outcome, batches, unplayed, progress->pass);
            tournament_count_games(tournament, &played, &total);
            cJSON_AddNumberToObject(outcome, "games", (double)(total + progress->retimed_games));
        }
        if (unplayed || !count)
            return true;
    }
}

bool job_tournament(struct job *job, cJSON *outcome, struct error *error)
{
    const cJSON *listed = json_get(job->order, "entries");
    const size_t count = cJSON_GetArraySize(listed);
    AUTO_FREE struct job_name *names = calloc(count + 1, sizeof *names);
    AUTO_FREE struct tournament_entry *entries = calloc(count + 1, sizeof *entries);
    if (!names || !entries)
        return error_no_memory(error);
    size_t number = 0;
    FOREACH_ROW (entry, listed) {
        names[number] = job_entrant_name(number);
        entries[number] = (struct tournament_entry){.name = names[number].text,
                                                    .digest = row_text(entry, "tree"),
                                                    .days_late = row_number(entry, "days_late")};
        number++;
    }
    int system = PAIRING_ROUND_ROBIN;
    AUTO_PROBLEM struct problem *problem = problem_load(job->problem.text, error);
    if (!problem || !job_check_machine(job, problem) ||
        !json_get_choice(job->order, "system", pairing_system_names, &system, error))
        return false;
    job->grading.problem = problem;
    const struct path folder = path_join(job->folder, "tournament");
    const struct tournament_spec spec = {.grading = &job->grading,
                                         .plan = {.system = system},
                                         .entries = entries,
                                         .count = count,
                                         .folder = folder.text};
    AUTO_TOURNAMENT struct tournament *tournament = NULL;
    struct progress progress = {0};
    do {
        tournament_close(&tournament);
        tournament = tournament_open(&spec, error);
        if (!tournament || (!progress.pass && !admit_entries(job, tournament, count, error)) ||
            !go_through_rounds(job, tournament, &progress, outcome, error))
            return false;
        if (json_get(outcome, "parts"))
            return true;
        if (!tournament_finish(tournament, error))
            return false;
    } while (tournament_is_in_doubt(tournament) && progress.pass++ < RETIMING_PASSES);
    if (!add_standings(outcome, tournament, error) || !add_matches(outcome, folder.text, error))
        return false;
    add_results(outcome, tournament, listed);
    return rename(path_join(folder.text, "games.txt").text, path_join(job->outputs.text, "games.txt").text) ==
               0 ||
           error_errno(error, "cannot keep the tournament's games");
}
