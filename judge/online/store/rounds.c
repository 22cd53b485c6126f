#include "judge/online/store/rounds.h"

#include "judge/online/store/queue.h"

static void keep_outputs(struct db *db, int64_t tournament, const char *outputs)
{
    if (outputs)
        db_run(db, "INSERT INTO tournament_parts VALUES ($1, $2) ON CONFLICT DO NOTHING", tournament,
               outputs);
}

void round_begin(struct db *db, int64_t tournament, const cJSON *outcome, const char *outputs)
{
    keep_outputs(db, tournament, outputs);
    db_run(db, "UPDATE tournaments SET games_total = $2 WHERE id = $1", tournament,
           row_int(outcome, "games"));
    AUTO_JSON cJSON *row =
        db_row(db, "SELECT problem_id, version_id FROM tournaments WHERE id = $1", tournament);
    const cJSON *parts = json_get(outcome, "parts");
    FOREACH_ROW (part, parts)
        queue_add(db, &(struct new_job){.kind = JOB_BATCHES,
                                        .subject = tournament,
                                        .problem = row_int(row, "problem_id"),
                                        .version = row_int(row, "version_id"),
                                        .detail = part});
}

void round_take_part(struct db *db, int64_t tournament, const cJSON *part, const char *outputs)
{
    /* This also locks the row, so that of two parts that end together one sees that the other is gone. */
    const int64_t problem = db_int(db,
                                   "UPDATE tournaments SET games_played = games_played + $2 WHERE id = $1 "
                                   "AND state = 'queued' RETURNING problem_id",
                                   tournament, row_int(part, "games"));
    keep_outputs(db, tournament, outputs);
    if (problem &&
        !db_int(db, "SELECT 1 FROM jobs WHERE subject = $1 AND kind = 'tables' LIMIT 1", tournament))
        queue_add(db, &(struct new_job){.kind = JOB_TOURNAMENT, .subject = tournament, .problem = problem});
}

void round_abandon(struct db *db, int64_t tournament)
{
    db_run(db, "DELETE FROM jobs WHERE subject = $1 AND kind = 'tables' AND running = 0", tournament);
}

cJSON *rounds_outputs(struct db *db, int64_t tournament)
{
    return db_rows(db, "SELECT tree FROM tournament_parts WHERE tournament_id = $1 ORDER BY tree",
                   tournament);
}
