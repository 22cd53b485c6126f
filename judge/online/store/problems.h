/* A course's problems: their times and quotas, and their versions. */
#pragma once

#include "judge/online/store/db.h"
#include "judge/support/string_list.h"

/* A time or a quota of 0 is none. */
struct problem_settings {
    bool hidden, final_run, leaderboard, teams, count_last;
    int64_t opens, due, closes;
    int quota, daily_quota;
    double weight;
};

/* 0 if the name is taken. */
int64_t problems_add(struct db *db, int64_t course, const char *name);
int64_t problems_find(struct db *db, int64_t course, const char *name);
void problems_get_settings(struct db *db, int64_t problem, struct problem_settings *settings);
void problems_set_settings(struct db *db, int64_t problem, const struct problem_settings *settings);

/* The API's ProblemSummary as it stands for this user: of each problem of a course, or of one. */
cJSON *problems_list(struct db *db, int64_t course, int64_t user);
cJSON *problems_view(struct db *db, int64_t problem, int64_t user);
/* The second at which the daily quota lets this user submit again, or 0 if it does now. */
int64_t problems_next_submission(struct db *db, int64_t problem, int64_t user);
/* Whether students may know of the problem of such a summary. */
bool problems_is_shown(const cJSON *summary);

struct new_version {
    int64_t problem, author; /* the author may be 0 */
    const char *source;      /* a tree */
    const char *base;        /* the tree that it is laid over, or NULL */
    bool shipped;            /* it comes from the server's own folder, and has no solutions to check */
};

/* It is "checking" until it is passed or failed. */
int64_t version_add(struct db *db, const struct new_version *version);
/* `description` is version_describe's. The version goes live unless a later one is. */
void version_pass(struct db *db, int64_t version, const char *tree, const cJSON *description,
                  const char *report);
void version_fail(struct db *db, int64_t version, const char *report);
/* False unless it is this problem's, and passed. */
bool version_make_live(struct db *db, int64_t problem, int64_t version);

/* 0 if there is none. */
int64_t version_live(struct db *db, int64_t problem);
/* The last to be added, whatever became of it. */
int64_t version_newest(struct db *db, int64_t problem);
/* The live version's. NaN if there is none. */
double version_full_marks(struct db *db, int64_t problem);
bool version_is_being_checked(struct db *db, int64_t problem);
/* {"id", "name" (the problem's), "tree", "source", "base", "shipped", "kind"}, or NULL. */
cJSON *version_get(struct db *db, int64_t version);
cJSON *version_description(struct db *db, int64_t version);
/*
 * Adds to `names` each setting in which two versions differ and that can change a run, such as "memory_mb".
 * The rubric and the speed limit are not among them: a regrade applies those.
 */
void versions_compare_runs(struct db *db, int64_t first, int64_t second, struct string_list *names);
/* Whether they differ in those, in the rubric or in the speed limit. */
bool versions_grade_differently(struct db *db, int64_t first, int64_t second);
/* The API's Versions, newest first. */
cJSON *versions_list(struct db *db, int64_t problem);
