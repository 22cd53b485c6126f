/* Submissions and their results. A submission has one current result, and keeps all that it has had. */
#pragma once

#include "judge/online/store/db.h"

struct new_submission {
    int64_t course, problem, user;
    const char *name, *tree;
    const char *key; /* the client's, or NULL */
    int64_t size;
};

/* Adds it with a fresh seed, and its job. */
int64_t submission_add(struct db *db, const struct new_submission *submission);
int64_t submission_find_key(struct db *db, int64_t problem, int64_t user, const char *key);
/* That have no result yet, in all courses. */
int64_t submissions_waiting(struct db *db, int64_t user);

/*
 * The rows of submission_view, submission_get and results_list have "secret_seed": give them to seal_result
 * before anyone sees their result. The first two have "sealed": if it is true, nobody may read the outputs.
 */

/* The API's Submission, with "tree" and "output_tree" in place of its files and outputs. "counted" is for the
 * author `viewer`, or with 0 for any author. */
cJSON *submission_view(struct db *db, int64_t submission, int64_t viewer);
/*
 * {"id", "problem", "user", "name", "tree", "seed", "days_late"}, and of its current result, "version",
 * "ranked", "outputs" and "result".
 */
cJSON *submission_get(struct db *db, int64_t submission);
/*
 * {"result", "version"} of the result that it had before tournaments graded it, or NULL. "regraded" is the
 * version of the last regrade that was applied since, or else the same version.
 */
cJSON *submission_own_result(struct db *db, int64_t submission);
/* Its OWNER_COLUMNS (teams.h), "days_late", and "marks": whether anyone has marks by hand in its problem. */
cJSON *submission_brief(struct db *db, int64_t submission);
/* The version that its current games were played under, which a regrade does not change. */
int64_t submission_version_played(struct db *db, int64_t submission);
/* Whether a result's JSON takes its submission to be more or less late than this. */
bool result_lateness_differs(const cJSON *result, double days_late);
/* An {"id"} for each judged one to the problem that this user is an author of. */
cJSON *submissions_judged(struct db *db, int64_t problem, int64_t user);
/* The same, for those that have a tournament's grade, `except` that of one tournament. */
cJSON *submissions_ranked(struct db *db, int64_t problem, int64_t user, int64_t except);

/* For metrics: {"total", "failed"}, the second those that now have JE. */
cJSON *submissions_counts(struct db *db);

struct submission_filter {
    int64_t course;
    int64_t problem, user; /* 0 for any */
    const char *verdict;   /* NULL for any */
    int64_t before;
    int limit;
};

/* The API's SubmissionSummaries, newest first. */
cJSON *submissions_list(struct db *db, const struct submission_filter *filter);

struct new_result {
    int64_t submission, version;
    int64_t rejudge; /* if set, the result waits for that to be applied; otherwise it is current at once */
    const char *cause;
    bool ranked;                  /* its games are a tournament's */
    const cJSON *body;            /* as result_to_json gives */
    const char *outputs, *worker; /* may be NULL */
    int64_t tournament;           /* that gives a ranked one; 0 if that is the same as before */
    bool has_marks;               /* the body already has the marks by hand */
    bool one_of_many;             /* the caller refreshes the standings after the last */
    const cJSON *brief;           /* submission_brief, if the caller has read it in this transaction */
};

/* In an UPDATE of submissions: makes the result `r` current. */
#define TAKE_RESULT                                                                                          \
    "result_id = r.id, verdict = r.verdict, grade = r.grade, full_marks = r.full_marks, score = r.score, "   \
    "ranked = r.ranked, unmarked = r.unmarked"

/* In a SELECT: what staff should know of the result `r`. */
#define RESULT_CAUTIONS "r.unproven AS \"unproven?\", r.unloaded_weights AS \"unloaded_weights?\" "

/* It gives the result the submission's marks by hand. */
void result_add(struct db *db, const struct new_result *result);
/* For the API, newest first. Those of a rejudge appear once it is applied. */
cJSON *results_list(struct db *db, int64_t submission);

/* The metric that the leaderboard shows for this kind of problem. */
const char *score_metric(const char *kind);
