/*
 * Teams. A course's student is in at most one, which is only a name. A problem says whether it is for teams.
 *
 * A submission's authors are the student who handed it in, and their teammates at that time. It is in the
 * history, the quota and the standing of each, whatever happens to the team later. Until a problem is due,
 * someone who joins a team also shares its earlier submissions, and gives those up on leaving.
 */
#pragma once

#include "judge/online/store/events.h"

/* In SQL: the ids of the submissions to the problem $1 of which the user $2 is an author. */
#define AUTHORED "(SELECT submission_id FROM authors WHERE problem_id = $1 AND user_id = $2) "

/* In SQL: the team that the user $2 now submits for in the problem `p`, or NULL. */
#define TEAM_IN_PROBLEM                                                                                      \
    "(SELECT team FROM members "                                                                             \
    "WHERE course_id = p.course_id AND user_id = $2 AND role = 'student' AND p.teams = 1)"

/* In SQL, of the problem `p`. Only a transaction that runs alone makes it true, so it needs no lock. */
#define HAS_TEAMS                                                                                            \
    "(p.teams = 1 OR EXISTS (SELECT 1 FROM submissions WHERE problem_id = p.id AND team IS NOT NULL)) "

/* In a SELECT of the submission `s` to the problem `p`: whose it is. */
#define OWNER_COLUMNS "s.problem_id, s.user_id, s.team, " HAS_TEAMS "AS \"teams?\""

/*
 * Puts the event's user in a team, or with "" in none, and records that and any change of their grades. A
 * name that differs from a team's only in case is that team's. False if nothing changed.
 */
bool team_set(struct db *db, struct event event, const char *name);
/* The API's Team of the user in this problem, or JSON's null. */
cJSON *team_view(struct db *db, int64_t problem, int64_t user);

/* Gives a new submission its team and its other authors. */
void team_share(struct db *db, int64_t submission);
bool submission_has_author(struct db *db, int64_t submission, int64_t user);
/* A {"user_id"} for each. */
cJSON *submission_authors(struct db *db, int64_t submission);
/* The same for the user, and for everyone who shares a submission to the problem with them. */
cJSON *coauthors(struct db *db, int64_t problem, int64_t user);
/* The same for everyone who is an author of one of the team's submissions to the problem. */
cJSON *team_authors(struct db *db, int64_t problem, const char *team);

/*
 * Before a read of the user's submissions or standing that a write depends on. It locks the user; or, if the
 * problem has teams, the problem, because teams overlap and locks on their members could deadlock.
 */
void history_lock(struct db *db, int64_t problem, int64_t user);
/* The same for a submission, from a row with its OWNER_COLUMNS. */
void history_lock_owner(struct db *db, const cJSON *owner);
