#include <math.h>
#include <string.h>

#include "judge/course/gradescope.h"
#include "judge/online/api/api.h"
#include "judge/online/api/student_view.h"
#include "judge/online/clock.h"
#include "judge/online/files/tree.h"
#include "judge/online/sealed_result.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/submissions.h"
#include "judge/online/store/teams.h"
#include "judge/online/submission_result.h"
#include "judge/problem/limits.h"
#include "judge/result/result_html.h"
#include "validator/support/file.h"
#include "validator/support/format.h"
#include "validator/support/path.h"
#include "validator/support/suggest.h"

enum {
    WAITING_LIMIT = 50,           /* submissions of one user that have no result yet */
    SHOWN_OUTPUT_LIMIT = 1 << 20, /* bytes of build.txt or errors.txt in a page */
};

static bool is_staff(const struct request *request)
{
    return request->role >= ROLE_ASSISTANT;
}

static bool students_see_seeds(struct request *request)
{
    AUTO_JSON cJSON *summary = problems_view(request->db, request->problem, request->caller.id);
    return row_is(summary, "state", "closed");
}

static bool may_read_output(const struct request *request, const cJSON *submission, const char *name)
{
    return !row_flag(submission, "sealed") &&
           (is_staff(request) || student_view_has_output(json_get(submission, "result"), name));
}

cJSON *api_load_tree(struct request *request, const char *tree)
{
    cJSON *files =
        tree ? tree_load(&request->server->home.blobs, tree, &request->error) : cJSON_CreateArray();
    if (!files)
        request->refusal = REFUSAL_INTERNAL;
    return files;
}

bool get_submission(struct request *request)
{
    AUTO_JSON cJSON *view =
        submission_view(request->db, request->id, is_staff(request) ? 0 : request->caller.id);
    AUTO_JSON cJSON *files = api_load_tree(request, row_text(view, "tree"));
    AUTO_JSON cJSON *outputs = files ? api_load_tree(request, row_text(view, "output_tree")) : NULL;
    if (!view || !outputs)
        return false;
    cJSON_DeleteItemFromObject(view, "tree");
    cJSON_DeleteItemFromObject(view, "output_tree");
    cJSON_AddItemToObject(view, "files", TAKE(files));
    cJSON *names = cJSON_AddArrayToObject(view, "outputs");
    FOREACH_ROW (output, outputs)
        if (may_read_output(request, view, row_text(output, "path")))
            json_add_text(names, "", row_text(output, "path"));
    seal_result(view);
    if (row_is(view, "state", "done") && !is_staff(request))
        student_view_result(view, students_see_seeds(request));
    return reply_json(request, TAKE(view));
}

static bool check_size(struct request *request, int64_t size)
{
    AUTO_JSON cJSON *description = version_description(request->db, api_live_version(request));
    const cJSON *classes = json_get(description, "limits");
    double most = 0;
    FOREACH_ROW (limits, classes)
        most = fmax(most, row_number(limits, "submission_mb") * BOX_MB);
    return description &&
           ((double)size <= most + SPARE_MB * BOX_MB ||
            refuse(request, REFUSAL_TOO_LARGE, "These files take %s, and this problem's limit is %s.",
                   format_size((double)size).text, format_size(most).text));
}

static bool check_allowed(struct request *request)
{
    if (submissions_waiting(request->db, request->caller.id) >= WAITING_LIMIT)
        return refuse(request, REFUSAL_TOO_MANY,
                      "You have %d submissions in the queue. Wait for one to be judged.", WAITING_LIMIT);
    if (is_staff(request))
        return true;
    AUTO_JSON cJSON *problem = problems_view(request->db, request->problem, request->caller.id);
    if (!problems_is_shown(problem) || row_is(problem, "state", "closed"))
        return refuse(request, REFUSAL_CLOSED,
                      "This problem is closed. Ask the course's staff for an extension.");
    if (row_number(problem, "used") >= row_number(problem, "quota"))
        return refuse(request, REFUSAL_QUOTA,
                      "You have used all your submissions to this problem: its quota is %.0f.",
                      row_number(problem, "quota"));
    if (row_number(problem, "used_today") >= row_number(problem, "daily_quota"))
        return refuse(request, REFUSAL_QUOTA,
                      "You have used this problem's quota of %.0f in 24 hours. You can submit again at %s.",
                      row_number(problem, "daily_quota"),
                      clock_text(problems_next_submission(request->db, request->problem, request->caller.id)
                                     ?: clock_now())
                          .text);
    return true;
}

/* "main.py", or "main.py and 2 more". */
static void name_after(const cJSON *files, struct strbuf *name)
{
    const char *path = row_text(files->child, "path");
    const int more = cJSON_GetArraySize(files) - 1;
    strbuf_add_text(name, path_name(path));
    if (more)
        strbuf_printf(name, " and %d more", more);
}

bool post_submission(struct request *request)
{
    AUTO(uploaded_files_free) struct uploaded_files uploaded = {0};
    AUTO_STRBUF struct strbuf usual_name = {0};
    struct new_submission submission = {
        .course = request->course, .problem = request->problem, .user = request->caller.id, .name = ""};
    if (!request_keys(request, 1, KEYS("files", "name", "key")) ||
        !request_line(request, "name", NAME_MAX, &submission.name) ||
        !request_line(request, "key", LABEL_LIMIT, &submission.key) || !api_read_files(request, &uploaded) ||
        !check_size(request, uploaded.size))
        return false;
    request->reply.status = 201;
    /* Asked first without the lock, so that a refused submission stores nothing. */
    if ((request->id = submission_find_key(request->db, submission.problem, submission.user, submission.key)))
        return get_submission(request);
    if (!check_allowed(request) || !api_store_files(request, &uploaded))
        return false;
    name_after(uploaded.files, &usual_name);
    submission.name = *submission.name ? submission.name : strbuf_text(&usual_name);
    submission.tree = uploaded.tree.text;
    submission.size = uploaded.size;
    db_begin_concurrent(request->db);
    history_lock(request->db, submission.problem, submission.user);
    db_lock_user(request->db, submission.user);
    if (!(request->id =
              submission_find_key(request->db, submission.problem, submission.user, submission.key))) {
        if (!check_allowed(request) || !api_keep_files(request, &uploaded))
            return false;
        request->id = submission_add(request->db, &submission);
    }
    return get_submission(request);
}

bool get_submissions(struct request *request)
{
    const char *problem = request_query(request, "problem"), *user = request_query(request, "user");
    struct submission_filter filter = {.course = request->course,
                                       .verdict = request_query(request, "verdict")};
    if (!request_query_page(request, &filter.before, &filter.limit) ||
        (problem && !name_check(problem, &request->error)) || (user && !name_check(user, &request->error)))
        return false;
    if (filter.verdict && suggest_find(filter.verdict, verdict_names) < 0) {
        suggest_error(&request->error, "verdict", filter.verdict, verdict_names);
        return false;
    }
    /* An unknown name matches nothing. */
    filter.problem = problem ? problems_find(request->db, request->course, problem) ?: -1 : 0;
    filter.user = user ? user_find(request->db, user) ?: -1 : 0;
    if (!is_staff(request))
        filter.user = !user || filter.user == request->caller.id ? request->caller.id : -1;
    const int limit = filter.limit++;
    return reply_page(request, "submissions", submissions_list(request->db, &filter), limit);
}

/* Reads the current result's build.txt and errors.txt, where the caller may see them. */
static bool read_outputs(struct request *request, struct result *result)
{
    AUTO_JSON cJSON *submission = submission_get(request->db, request->id);
    AUTO_JSON cJSON *files = api_load_tree(request, row_text(submission, "outputs"));
    const struct {
        const char *name;
        struct strbuf *text;
    } outputs[] = {{"build.txt", &result->build_output}, {"errors.txt", &result->error_output}};
    for (size_t i = 0; files && i < COUNT_OF(outputs); i++) {
        const cJSON *file = tree_find_file(files, outputs[i].name);
        if (file && may_read_output(request, submission, outputs[i].name) &&
            !file_read_start(blobs_path(&request->server->home.blobs, row_text(file, "hash")).text,
                             SHOWN_OUTPUT_LIMIT, outputs[i].text, &request->error))
            return false;
    }
    return files;
}

/* It renders the row's own JSON, so the HTML holds nothing that was removed from that for a student. */
static bool add_result_html(struct request *request, cJSON *row)
{
    AUTO_RESULT struct result result = {0};
    if (!result_from_json(json_get(row, "result"), &result, &request->error) ||
        (row_flag(row, "current") && !read_outputs(request, &result)))
        return refuse_server_error(request);
    struct strbuf html = {0};
    result_html(&html, &result, (struct result_html_options){0});
    return api_add_html(request, row, "result_html", &html);
}

bool get_results(struct request *request)
{
    bool html = false;
    if (!request_query_bool(request, "html", &html))
        return false;
    AUTO_JSON cJSON *results = results_list(request->db, request->id);
    const bool student = !is_staff(request), with_seed = !student || students_see_seeds(request);
    FOREACH_ROW (row, results) {
        seal_result(row);
        if (student)
            student_view_result(row, with_seed);
        if (html && !add_result_html(request, row))
            return false;
    }
    return reply_list(request, "results", TAKE(results));
}

/* A NULL tree has no files. */
static bool reply_from_tree(struct request *request, const char *tree, const char *path)
{
    AUTO_JSON cJSON *files = api_load_tree(request, tree);
    const cJSON *file = tree_find_file(files, path);
    if (!file)
        return files && refuse(request, REFUSAL_NOT_FOUND, "This submission has no file \"%.200s\".", path);
    return reply_stored_file(request, row_text(file, "hash"), path_name(path));
}

bool get_submitted_file(struct request *request)
{
    AUTO_JSON cJSON *submission = submission_get(request->db, request->id);
    return reply_from_tree(request, row_text(submission, "tree"), request_query(request, "path") ?: "");
}

bool get_output(struct request *request)
{
    AUTO_JSON cJSON *submission = submission_get(request->db, request->id);
    const bool readable = may_read_output(request, submission, request->name);
    return reply_from_tree(request, readable ? row_text(submission, "outputs") : NULL, request->name);
}

bool get_gradescope(struct request *request)
{
    AUTO_JSON cJSON *submission = submission_view(request->db, request->id, 0);
    if (!cJSON_IsObject(json_get(submission, "result")))
        return refuse(request, REFUSAL_CONFLICT, "This submission has not been judged yet.");
    seal_result(submission);
    AUTO_RESULT struct result result = {0};
    if (!submission_result(submission, &result, &request->error))
        return refuse_server_error(request);
    reply_name_file(request, "results.json");
    return reply_json(request, gradescope_results(&result));
}
