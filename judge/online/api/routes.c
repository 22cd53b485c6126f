/*
 * Every route, and who may call it. The tests check that assets/openapi.json describes the same ones.
 */
#include "judge/online/api/api.h"

#define API "/api/v1"
#define COURSE API "/courses/{course}"
#define PROBLEM COURSE "/problems/{problem}"
#define VERSION PROBLEM "/versions/{version}"
#define SUBMISSION API "/submissions/{submission}"
#define REJUDGE API "/rejudges/{rejudge}"
#define TOURNAMENT API "/tournaments/{tournament}"
#define JOB API "/jobs/{job}/{lease}"

/* clang-format off */
#define ROUTE(verb, url, least, handler, ...) \
    {.method = #verb, .path = (url), .access = ACCESS_##least, .handle = (handler), __VA_ARGS__}
#define TAKES(kind) .body = BODY_##kind
#define SLOW .own_transactions = true
#define IN_ARCHIVE .in_archive = true
const struct route api_routes[] = {
    ROUTE(GET,    "/",                              ANYONE,     get_shell),
    ROUTE(GET,    "/assets/{name}",                 ANYONE,     get_asset),
    ROUTE(GET,    "/assets/fonts/{name}",           ANYONE,     get_font),
    ROUTE(GET,    "/healthz",                       ANYONE,     get_health),
    ROUTE(GET,    "/metrics",                       ANYONE,     get_metrics),
    ROUTE(GET,    "/sign-on",                       ANYONE,     get_sign_on),
    ROUTE(GET,    API "/openapi.json",              ANYONE,     get_openapi),

    ROUTE(POST,   API "/login",                     ANYONE,     post_login, TAKES(JSON), SLOW),
    ROUTE(GET,    API "/session",                   ANYONE,     get_session),
    ROUTE(POST,   API "/logout",                    USER,       post_logout),
    ROUTE(GET,    API "/me",                        USER,       get_me),
    ROUTE(PATCH,  API "/me",                        USER,       patch_me, TAKES(JSON)),
    ROUTE(PUT,    API "/me/password",               USER,       put_password, TAKES(JSON), SLOW),
    ROUTE(GET,    API "/me/tokens",                 USER,       get_tokens),
    ROUTE(POST,   API "/me/tokens",                 USER,       post_token, TAKES(JSON)),
    ROUTE(DELETE, API "/me/tokens/{token}",         USER,       delete_token),

    ROUTE(GET,    API "/users",                     ADMIN,      get_users),
    ROUTE(POST,   API "/users",                     ADMIN,      post_user, TAKES(JSON)),
    ROUTE(PATCH,  API "/users/{user}",              ADMIN,      patch_user, TAKES(JSON)),
    ROUTE(POST,   API "/users/{user}/password",     ADMIN,      post_password_reset),
    ROUTE(GET,    API "/audit",                     ADMIN,      get_audit),

    ROUTE(POST,   API "/files",                     USER,       post_file, TAKES(FILE), SLOW),
    ROUTE(POST,   API "/files/missing",             USER,       post_missing, TAKES(LIST), SLOW),
    ROUTE(POST,   API "/validate",                  USER,       post_validate, TAKES(LOG), SLOW),
    ROUTE(GET,    API "/shipped",                   USER,       get_shipped),

    ROUTE(GET,    API "/courses",                   USER,       get_courses),
    ROUTE(POST,   API "/courses",                   ADMIN,      post_course, TAKES(JSON)),
    ROUTE(GET,    COURSE,                           MEMBER,     get_course),
    ROUTE(PATCH,  COURSE,                           INSTRUCTOR, patch_course, TAKES(JSON), IN_ARCHIVE),
    ROUTE(GET,    COURSE "/members",                ASSISTANT,  get_members),
    ROUTE(POST,   COURSE "/members",                INSTRUCTOR, post_members, TAKES(LIST), IN_ARCHIVE),
    ROUTE(POST,   COURSE "/roster",                 INSTRUCTOR, post_roster, TAKES(CSV), IN_ARCHIVE),
    ROUTE(POST,   COURSE "/roster/columns",         INSTRUCTOR, post_roster_columns, TAKES(CSV), IN_ARCHIVE),
    ROUTE(PUT,    COURSE "/members/{name}",         INSTRUCTOR, put_member, TAKES(JSON), IN_ARCHIVE),
    ROUTE(DELETE, COURSE "/members/{user}",         INSTRUCTOR, delete_member, IN_ARCHIVE),
    ROUTE(POST,   COURSE "/members/{user}/password", INSTRUCTOR, post_password_reset, IN_ARCHIVE),
    ROUTE(GET,    COURSE "/submissions",            MEMBER,     get_submissions),
    ROUTE(GET,    COURSE "/queue",                  ASSISTANT,  get_queue),
    ROUTE(GET,    COURSE "/gradebook",              MEMBER,     get_gradebook),
    ROUTE(GET,    COURSE "/grades.csv",             ASSISTANT,  get_grades_csv),
    ROUTE(POST,   COURSE "/export",                 ASSISTANT,  post_export, TAKES(CSV), SLOW, IN_ARCHIVE),
    ROUTE(GET,    COURSE "/audit",                  ASSISTANT,  get_audit),
    ROUTE(GET,    COURSE "/rejudges",               ASSISTANT,  get_rejudges),
    ROUTE(GET,    COURSE "/tournaments",            MEMBER,     get_tournaments),
    ROUTE(GET,    COURSE "/problems",               MEMBER,     get_problems),
    ROUTE(POST,   COURSE "/problems",               INSTRUCTOR, post_problem, TAKES(LIST), SLOW),

    ROUTE(GET,    PROBLEM,                          MEMBER,     get_problem),
    ROUTE(PATCH,  PROBLEM,                          INSTRUCTOR, patch_problem, TAKES(JSON)),
    ROUTE(DELETE, PROBLEM,                          INSTRUCTOR, delete_problem),
    ROUTE(GET,    PROBLEM "/versions",              ASSISTANT,  get_versions),
    ROUTE(POST,   PROBLEM "/versions",              INSTRUCTOR, post_version, TAKES(LIST), SLOW),
    ROUTE(GET,    VERSION "/files",                 ASSISTANT,  get_version_files),
    ROUTE(GET,    VERSION "/file",                  ASSISTANT,  get_version_file),
    ROUTE(GET,    VERSION "/zip",                   ASSISTANT,  get_version_zip),
    ROUTE(POST,   PROBLEM "/validate",              MEMBER,     post_problem_log, TAKES(LOG), SLOW, IN_ARCHIVE),
    ROUTE(GET,    PROBLEM "/starter",               MEMBER,     get_starter),
    ROUTE(GET,    PROBLEM "/attachment",            MEMBER,     get_attachment),
    ROUTE(GET,    PROBLEM "/leaderboard",           MEMBER,     get_leaderboard),
    ROUTE(POST,   PROBLEM "/submissions",           MEMBER,     post_submission, TAKES(LIST), SLOW),
    ROUTE(GET,    PROBLEM "/extensions",            ASSISTANT,  get_extensions),
    ROUTE(PUT,    PROBLEM "/extensions/{user}",     ASSISTANT,  put_extension, TAKES(JSON)),
    ROUTE(DELETE, PROBLEM "/extensions/{user}",     ASSISTANT,  delete_extension),
    ROUTE(GET,    PROBLEM "/marks",                 ASSISTANT,  get_marks),
    ROUTE(POST,   PROBLEM "/marks",                 ASSISTANT,  post_marks, TAKES(CSV), SLOW),
    ROUTE(PATCH,  PROBLEM "/marks/{user}",          ASSISTANT,  patch_marks, TAKES(JSON)),
    ROUTE(GET,    PROBLEM "/overrides",             ASSISTANT,  get_overrides),
    ROUTE(PUT,    PROBLEM "/overrides/{user}",      ASSISTANT,  put_overrides, TAKES(JSON)),
    ROUTE(DELETE, PROBLEM "/overrides/{user}",      ASSISTANT,  delete_overrides),
    ROUTE(PUT,    PROBLEM "/grades/{user}",         ASSISTANT,  put_grade, TAKES(JSON)),
    ROUTE(DELETE, PROBLEM "/grades/{user}",         ASSISTANT,  delete_grade),
    ROUTE(GET,    PROBLEM "/final-run",             ASSISTANT,  get_final_run),
    ROUTE(POST,   PROBLEM "/final-run",             INSTRUCTOR, post_final_run, SLOW),
    ROUTE(POST,   PROBLEM "/final-run/release",     INSTRUCTOR, post_final_run_release, IN_ARCHIVE),
    ROUTE(POST,   PROBLEM "/rejudges",              INSTRUCTOR, post_rejudge, TAKES(JSON), SLOW),
    ROUTE(GET,    PROBLEM "/entries",               ASSISTANT,  get_entries),
    ROUTE(POST,   PROBLEM "/tournaments",           INSTRUCTOR, post_tournament, TAKES(JSON)),

    ROUTE(GET,    SUBMISSION,                       OWNER,      get_submission),
    ROUTE(GET,    SUBMISSION "/results",            OWNER,      get_results),
    ROUTE(GET,    SUBMISSION "/replay",             OWNER,      get_replay),
    ROUTE(GET,    SUBMISSION "/file",               OWNER,      get_submitted_file),
    ROUTE(GET,    SUBMISSION "/outputs/{name}",     OWNER,      get_output),
    ROUTE(GET,    SUBMISSION "/gradescope",         ASSISTANT,  get_gradescope),

    ROUTE(GET,    REJUDGE,                          ASSISTANT,  get_rejudge),
    ROUTE(POST,   REJUDGE "/apply",                 INSTRUCTOR, post_rejudge_apply, SLOW),
    ROUTE(DELETE, REJUDGE,                          INSTRUCTOR, delete_rejudge),

    ROUTE(GET,    TOURNAMENT,                       MEMBER,     get_tournament),
    ROUTE(GET,    TOURNAMENT "/matches/{match}",    MEMBER,     get_match),
    ROUTE(POST,   TOURNAMENT "/publish",            INSTRUCTOR, post_tournament_publish, TAKES(JSON)),
    ROUTE(DELETE, TOURNAMENT "/publish",            INSTRUCTOR, delete_tournament_publish),

    ROUTE(POST,   API "/jobs/claim",                WORKER,     post_claim, TAKES(JSON), SLOW),
    ROUTE(POST,   JOB "/renew",                     WORKER,     post_renew, TAKES(JSON), SLOW),
    ROUTE(GET,    JOB "/files/{name}",              WORKER,     get_job_file),
    ROUTE(POST,   JOB "/files",                     WORKER,     post_job_file, TAKES(FILE), SLOW),
    ROUTE(POST,   JOB "/finish",                    WORKER,     post_finish, TAKES(OUTCOME), SLOW),
    ROUTE(POST,   JOB "/fail",                      WORKER,     post_fail, TAKES(JSON), SLOW),
    ROUTE(POST,   JOB "/release",                   WORKER,     post_release, SLOW),
    {0},
};
/* clang-format on */
