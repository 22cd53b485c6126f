/* The routes, their handlers, and the helpers that they share. */
#pragma once

#include "judge/online/http/route.h"
#include "judge/online/store/accounts.h"
#include "validator/support/csv.h"

extern const struct route api_routes[];

typedef bool api_handler(struct request *request);

/* service.c */
api_handler get_shell, get_asset, get_font, get_openapi, get_health, get_metrics;

/* sessions.c */
api_handler post_login, post_logout, get_session, get_me, patch_me, put_password, get_tokens, post_token,
    delete_token;
/* sign_on.c */
api_handler get_sign_on;
/* users.c */
api_handler get_users, post_user, patch_user, post_password_reset;
/* audit.c */
api_handler get_audit;

/* courses.c */
api_handler get_courses, get_course, post_course, patch_course, get_queue;

/* members.c */
api_handler get_members, post_members, put_member, delete_member, post_roster, post_roster_columns;

/* files.c */
api_handler post_file, post_missing;

/* problems.c */
api_handler get_problem, get_problems, get_starter, get_leaderboard;
/* attachments.c */
api_handler get_attachment;

/* authoring.c */
api_handler patch_problem, delete_problem, get_shipped, post_problem, get_versions, post_version;
/* version_files.c */
api_handler get_version_files, get_version_file, get_version_zip;

/* submissions.c */
api_handler get_submission, post_submission, get_submissions, get_results, get_submitted_file, get_output,
    get_gradescope;

/* replays.c */
api_handler post_validate, post_problem_log, get_replay, get_match;

/* grades.c */
api_handler get_extensions, put_extension, delete_extension, put_grade, delete_grade, get_gradebook,
    get_grades_csv, post_export;

/* marks.c */
api_handler get_marks, post_marks, patch_marks;
/* overrides.c */
api_handler get_overrides, put_overrides, delete_overrides;

/* final_runs.c */
api_handler get_final_run, post_final_run, post_final_run_release;

/* rejudges.c */
api_handler get_rejudges, get_rejudge, post_rejudge, post_rejudge_apply, delete_rejudge;

/* tournaments.c */
api_handler get_tournaments, get_tournament, post_tournament, post_tournament_publish,
    delete_tournament_publish, get_entries;

/* jobs.c */
api_handler post_claim, post_renew, get_job_file, post_job_file, post_finish, post_fail, post_release;

/* ---- Shared. If one fails, it has already refused the request. ---- */

/* Writes to the audit log. */
void api_record(struct request *request, const char *action, const char *detail);
/*
 * The same for the body's keys whose values differ in two views of one thing: "Weight: 1 → 2". If none
 * differs, it writes nothing.
 */
void api_record_changes(struct request *request, const char *action, const cJSON *before, const cJSON *after);
/* Logs `request->caller.id` in with a cookie, in the caller's transaction. */
void api_begin_session(struct request *request);
/* The files of one of the problem's versions. For one that did not pass, they are what was checked. */
cJSON *api_load_version(struct request *request, int64_t version);
/* Adds the body's "nickname" to the change, and makes it. */
bool api_change_user(struct request *request, int64_t user, struct user_change *change);
cJSON *api_password_json(const char *name, const struct secret *password);

cJSON *api_describe_problem(struct request *request);
int64_t api_live_version(struct request *request);
/* False while only some of the problem's students have the results of a regrade or a rejudge. */
bool api_check_not_applying(struct request *request);

/* The body's "files". Read them, store their list, and then in the transaction keep them. */
struct uploaded_files {
    cJSON *files;
    int64_t owner; /* whose uploads they are; 0 for the server's own files */
    int64_t size;
    struct hash tree;
};

bool api_read_files(struct request *request, struct uploaded_files *uploaded);
bool api_store_files(struct request *request, struct uploaded_files *uploaded);
bool api_keep_files(struct request *request, const struct uploaded_files *uploaded);
void uploaded_files_free(struct uploaded_files *uploaded);

/* NULL gives an empty list. */
cJSON *api_load_tree(struct request *request, const char *tree);

/* Adds HTML from one of the shared writers to an answer, and frees it. */
bool api_add_html(struct request *request, cJSON *json, const char *key, struct strbuf *html);
/* Reads the body as CSV, in the encoding that the query names. */
bool api_read_csv(struct request *request, struct csv *table);
