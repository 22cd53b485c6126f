/*
 * The overrides that staff have set for a student in a problem: see judge/build/overrides.h. They hold for
 * all the student's submissions to it. A tournament keeps those that its entrants had when it started.
 */
#pragma once

#include "judge/online/store/db.h"

/* In SQL: those of the submission $1. A team's takes those of who handed it in, or else a teammate's. */
#define OVERRIDES_OF_SUBMISSION "(" OVERRIDES_SELECT "AND s.id = $1 " OVERRIDES_OWN_FIRST ") "
#define OVERRIDES_SELECT                                                                                     \
    "SELECT o.settings FROM submissions s JOIN overrides o ON o.problem_id = s.problem_id "                  \
    "WHERE (o.user_id = s.user_id "                                                                          \
    "OR o.user_id IN (SELECT user_id FROM teammates WHERE submission_id = s.id AND inherited = 0)) "
#define OVERRIDES_OWN_FIRST "ORDER BY o.user_id <> s.user_id, o.user_id LIMIT 1"

/*
 * NULL removes them. The student's submissions are judged again, each with its own seed and version, except
 * one that has a tournament's grade.
 */
void overrides_set(struct db *db, int64_t problem, int64_t user, const cJSON *settings);
/* NULL if there are none. */
cJSON *overrides_get(struct db *db, int64_t problem, int64_t user);
/* The API's Overrides. */
cJSON *overrides_list(struct db *db, int64_t problem);

/* Once its entrants are added. */
void overrides_keep_for_tournament(struct db *db, int64_t tournament);
/* An object that maps the numbers of those entrants that have overrides to them. */
cJSON *overrides_of_entrants(struct db *db, int64_t tournament);
