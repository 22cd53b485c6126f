/*
 * What counts: the one place that chooses a student's submission and gives their grade in a problem. Every
 * page, route and export asks here.
 *
 * A grade is stored with the full marks that it was given under. Grades are compared by their share of those,
 * and shown out of the live rubric's full marks. So 8 of 10 beats 70 of 100, and is shown as 80 of 100.
 */
#pragma once

#include "judge/online/store/teams.h"

/* ---- Grades and their full marks ---- */

/* A grade out of `from`, as one out of `to`. It stays as it is unless both are above 0. */
double grade_scale(double grade, double from, double to);
/*
 * What grades are compared by, in C and in SQL: whole billionths of full marks, so that 8.1 of 10 equals 81
 * of 100. One without full marks is taken to be out of 100.
 */
double grade_share(double grade, double full_marks);
#define GRADE_SHARE(row) "ROUND(" row ".grade * 1e9 / COALESCE(NULLIF(" row ".full_marks, 0), 100))"

/* ---- Which submission counts: a student's standing ---- */

/*
 * Of the submissions `s` that one student is an author of, to the problem `p`, except those with JE, the
 * first in this order counts: one that has a tournament's grade, or else the best or the last of those that a
 * final run has not passed over (final_runs.h). Of equal grades, the one from a final run is the best.
 */
#define COUNTING_ORDER(share)                                                                                \
    "s.ranked DESC, s.passed_over, CASE WHEN s.ranked = 0 AND p.counting = 'best' THEN " share               \
    " ELSE 0 END DESC, CASE WHEN p.counting = 'best' AND s.final_run IS NOT NULL THEN 0 ELSE 1 END, "        \
    "s.id DESC"

/* After a change to a student's submissions or results; to many students'; and to someone's role. */
void standing_refresh(struct db *db, int64_t problem, int64_t user);
/* For everyone whose standing depends on this submission. */
void standings_refresh_submission(struct db *db, int64_t submission);
/* The same, from a row with its "problem_id", "user_id" and "team". */
void standings_refresh_owner(struct db *db, const cJSON *owner);
void standings_refresh(struct db *db, int64_t problem);
void standings_refresh_member(struct db *db, int64_t course, int64_t user);
/* After a change to how the event's problem counts. Each grade that changes gets an event. */
void standings_recount(struct db *db, struct event event);

/* ---- The grade that counts: one set by hand, or else the standing's ---- */

/*
 * In SQL: the live version `v` marks other things by hand than the one that graded the submission `s`. That
 * grade would miss their marks, or be scaled up to include their points, so it is unmarked until a regrade.
 */
#define NEEDS_REGRADE                                                                                        \
    "(v.hand_entries IS NOT NULL AND EXISTS "                                                                \
    "(SELECT 1 FROM results r JOIN versions w ON w.id = r.version_id "                                       \
    "WHERE r.id = s.result_id AND COALESCE(w.hand_entries, '') <> v.hand_entries))"

/* The API's Cell. */
cJSON *counted_grade(struct db *db, int64_t problem, int64_t user);
/* Such a cell's grade out of other full marks, not rounded. NaN if it has none. */
double counted_grade_out_of(const cJSON *cell, double full_marks);
/* Only the cell's "grade", or NaN. */
double grade_get(struct db *db, int64_t problem, int64_t user);

/* For the audit log, around a change. It adds the grade to each {"user_id"} of `users`, and returns those. */
cJSON *grades_before(struct db *db, int64_t problem, cJSON *users);
/* Each of those grades that has changed since gets an event. */
void grades_record(struct db *db, const cJSON *before, struct event event, const char *action);

/* A `grade` of NaN goes back to the judge's. */
void grade_set_by_hand(struct db *db, int64_t problem, int64_t user, double grade, double full_marks,
                       const char *comment);
