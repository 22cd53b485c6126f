#include "judge/online/store/overrides.h"

#include "judge/online/store/reruns.h"
#include "judge/online/store/teams.h"

void overrides_set(struct db *db, int64_t problem, int64_t user, const cJSON *settings)
{
    db_run(db, "DELETE FROM overrides WHERE problem_id = $1 AND user_id = $2", problem, user);
    if (settings)
        db_run(db, "INSERT INTO overrides VALUES ($1, $2, $3)", problem, user, settings);
    AUTO_JSON cJSON *submissions = db_rows(db,
                                           "SELECT s.id, r.version_id FROM submissions s "
                                           "LEFT JOIN results r ON r.id = s.result_id AND r.ranked = 0 "
                                           "WHERE s.id IN " AUTHORED "ORDER BY s.id DESC",
                                           problem, user);
    FOREACH_ROW (submission, submissions)
        rerun_add(db, row_int(submission, "id"), row_int(submission, "version_id"));
}

cJSON *overrides_get(struct db *db, int64_t problem, int64_t user)
{
    AUTO_JSON cJSON *row =
        db_row(db, "SELECT settings AS \"settings{}\" FROM overrides WHERE problem_id = $1 AND user_id = $2",
               problem, user);
    return cJSON_DetachItemFromObject(row, "settings");
}

cJSON *overrides_list(struct db *db, int64_t problem)
{
    return db_rows(db,
                   "SELECT u.name AS \"user\", o.settings AS \"settings{}\" FROM overrides o "
                   "JOIN users u ON u.id = o.user_id WHERE o.problem_id = $1 ORDER BY lower(u.name)",
                   problem);
}

void overrides_keep_for_tournament(struct db *db, int64_t tournament)
{
    db_run(db,
           "UPDATE entrants SET overrides = (" OVERRIDES_SELECT
           "AND s.id = entrants.submission_id " OVERRIDES_OWN_FIRST ") WHERE tournament_id = $1",
           tournament);
}

cJSON *overrides_of_entrants(struct db *db, int64_t tournament)
{
    AUTO_JSON cJSON *rows = db_rows(db,
                                    "SELECT CAST(number AS TEXT) AS entrant, overrides AS \"settings{}\" "
                                    "FROM entrants WHERE tournament_id = $1 AND overrides IS NOT NULL",
                                    tournament);
    cJSON *all = cJSON_CreateObject();
    FOREACH_ROW (row, rows)
        cJSON_AddItemToObject(all, row_text(row, "entrant"), cJSON_DetachItemFromObject(row, "settings"));
    return all;
}
