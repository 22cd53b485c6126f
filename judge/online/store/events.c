#include "judge/online/store/events.h"

#include <math.h>
#include <stdarg.h>

#include "judge/online/clock.h"
#include "judge/result/regrade.h"

#define EVENT_VIEW                                                                                           \
    "SELECT e.id, e.created_at, a.name AS actor, e.action, c.name AS course, p.name AS problem, "            \
    "u.name AS \"user\", e.detail FROM events e LEFT JOIN users a ON a.id = e.actor_id "                     \
    "LEFT JOIN courses c ON c.id = e.course_id LEFT JOIN problems p ON p.id = e.problem_id "                 \
    "LEFT JOIN users u ON u.id = e.user_id WHERE e.id < $1 "

void event_add(struct db *db, const struct event *event, const char *action, const char *format, ...)
{
    AUTO_FREE char *detail = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&detail, format, arguments) < 0) {
        detail = NULL;
        db_fail(db, DB_FAILED, "out of memory");
    }
    va_end(arguments);
    db_run(db,
           "INSERT INTO events (created_at, actor_id, action, course_id, problem_id, user_id, detail) "
           "VALUES ($1, $2, $3, $4, $5, $6, $7)",
           clock_now(), db_optional(event->actor), action, db_optional(event->course),
           db_optional(event->problem), db_optional(event->user), detail);
}

void event_add_grade(struct db *db, const struct event *event, const char *action, double from, double to,
                     const char *why)
{
    char before[32] = "none", after[32] = "none";
    if (!isnan(from))
        snprintf(before, sizeof before, "%.10g", from);
    if (!isnan(to))
        snprintf(after, sizeof after, "%.10g", to);
    event_add(db, event, action, "%s to %s%s%s", before, after, *why ? ": " : "", why);
}

void event_add_if_grade_changed(struct db *db, const struct event *event, const char *action, double from,
                                double to)
{
    if (regrade_grades_differ(from, to))
        event_add_grade(db, event, action, from, to, "");
}

cJSON *events_list(struct db *db, int64_t course, int64_t before, int limit)
{
    return course ? db_rows(db, EVENT_VIEW "AND e.course_id = $3 ORDER BY e.id DESC LIMIT $2", before, limit,
                            course)
                  : db_rows(db, EVENT_VIEW "ORDER BY e.id DESC LIMIT $2", before, limit);
}
