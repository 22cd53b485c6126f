#include "judge/online/store/problem_history.h"

cJSON *version_trees(struct db *db, int64_t problem, int64_t version)
{
    return db_row(
        db,
        "SELECT p.name, v.tree, v.source, v.base FROM versions v JOIN problems p ON p.id = v.problem_id "
        "WHERE p.id = $1 AND v.id = $2",
        problem, version);
}

bool problem_remove(struct db *db, const struct event *event)
{
    const int64_t problem = event->problem;
    if (db_int(db, "SELECT 1 FROM submissions WHERE problem_id = $1 LIMIT 1", problem) ||
        db_int(db, "SELECT 1 FROM hand_marks WHERE problem_id = $1 AND marks <> '{}' LIMIT 1", problem) ||
        db_int(db, "SELECT 1 FROM hand_grades WHERE problem_id = $1 LIMIT 1", problem))
        return false;
    AUTO_JSON cJSON *row = db_row(db, "SELECT name FROM problems WHERE id = $1", problem);
    const char *name = row_text(row, "name") ?: "";
    db_run(db, "UPDATE events SET problem_id = NULL, detail = $2 || ': ' || detail WHERE problem_id = $1",
           problem, name);
    db_run(db, "DELETE FROM jobs WHERE problem_id = $1", problem);
    db_run(db, "DELETE FROM rejudges WHERE problem_id = $1", problem);
    db_run(db, "DELETE FROM extensions WHERE problem_id = $1", problem);
    db_run(db, "DELETE FROM overrides WHERE problem_id = $1", problem);
    db_run(db, "DELETE FROM hand_marks WHERE problem_id = $1", problem);
    db_run(db, "DELETE FROM standings WHERE problem_id = $1", problem);
    db_run(db, "DELETE FROM versions WHERE problem_id = $1", problem);
    db_run(db, "DELETE FROM problems WHERE id = $1", problem);
    event_add(db, &(struct event){.actor = event->actor, .course = event->course}, "problem.remove", "%s",
              name);
    return true;
}

bool problem_was_removed(struct db *db, int64_t course, const char *name)
{
    return db_int(
        db, "SELECT 1 FROM events WHERE course_id = $1 AND action = 'problem.remove' AND detail = $2 LIMIT 1",
        course, name);
}
