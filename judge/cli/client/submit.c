#include <inttypes.h>
#include <math.h>

#include "judge/cli/client/commands.h"
#include "judge/cli/client/saved_login.h"
#include "judge/cli/client/upload.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "judge/online/secrets.h"
#include "judge/online/submission_result.h"
#include "validator/support/path.h"
#include "validator/support/seconds.h"
#include "validator/support/suggest.h"
#include "validator/support/text.h"

enum {
    RECOVERY_SECONDS = 120 /* that a server may be away before we give up */
};

struct request {
    const char *problem, *submission, *server, *course;
    bool no_wait, json;
};

static cJSON *call_patiently(struct remote *remote, const char *method, const char *path, const cJSON *body,
                             struct error *error)
{
    const double until = seconds_now() + RECOVERY_SECONDS;
    cJSON *answer;
    while (!(answer = remote_call(remote, method, path, body, error)) && remote_may_recover(remote) &&
           seconds_now() < until) {
        print_progress(0, "Waiting for the server to come back");
        sleep(1);
    }
    return answer;
}

/* Adds the course's problems to `known`, and the course to `holders` if it has the one that is wanted. */
static bool look_in_course(struct remote *remote, const char *course, const char *wanted,
                           struct string_list *known, struct string_list *holders, struct error *error)
{
    char path[256];
    snprintf(path, sizeof path, "/courses/%s/problems", course);
    AUTO_JSON cJSON *answer = remote_call(remote, "GET", path, NULL, error);
    const cJSON *problems = json_get(answer, "problems");
    FOREACH_ROW (problem, problems) {
        string_list_add(known, row_text(problem, "name") ?: "");
        if (row_is(problem, "name", wanted))
            string_list_add(holders, course);
    }
    return answer;
}

/* Sets the problem's path in the API, in the one course of the caller's that has it. */
static bool find_problem(struct remote *remote, const struct request *request, struct strbuf *path,
                         struct error *error)
{
    AUTO_JSON cJSON *me = remote_call(remote, "GET", "/me", NULL, error);
    if (!me && remote->status == 401)
        return error_set(error, "%s does not know %s run \"tilejudge login\"", remote->url,
                         remote->token == getenv("TILEJUDGE_TOKEN")
                             ? "the token in TILEJUDGE_TOKEN; change it, or unset it and"
                             : "your token;");
    AUTO_STRING_LIST struct string_list names = {0}, known = {0}, holders = {0};
    const cJSON *courses = json_get(me, "courses");
    FOREACH_ROW (course, courses) {
        const char *name = row_text(course, "name") ?: "";
        string_list_add(&names, name);
        if ((request->course ? strcmp(name, request->course) == 0 : !row_flag(course, "archived")) &&
            !look_in_course(remote, name, request->problem, &known, &holders, error))
            return false;
    }
    if (!me)
        return false;
    if (holders.count == 1) {
        strbuf_printf(path, "/courses/%s/problems/%s", holders.item[0], request->problem);
        return true;
    }
    string_list_write_series(path, &holders, 10);
    if (holders.count)
        error_format(error, "%s is in the courses %s; choose one with --course", request->problem,
                     strbuf_text(path));
    else if (request->course && names.count && !string_list_has(&names, request->course))
        suggest_error(error, "course", request->course, string_list_items(&names));
    else if (known.count)
        suggest_error(error, "problem", request->problem, string_list_items(&known));
    else
        error_format(error, "no problem is open to you on %s", remote->url);
    return false;
}

static cJSON *hand_in(struct remote *remote, const struct request *request, struct error *error)
{
    AUTO_STRBUF struct strbuf path = {0};
    AUTO_JSON cJSON *problem = find_problem(remote, request, &path, error)
                                   ? remote_call(remote, "GET", strbuf_text(&path), NULL, error)
                                   : NULL;
    const cJSON *classes = json_get(problem, "limits");
    double limit = NAN;
    FOREACH_ROW (limits, classes)
        limit = fmax(limit, row_number(limits, "submission_mb") * BOX_MB);
    cJSON *files = problem ? upload_submission(remote, request->submission, limit, error) : NULL;
    if (!files)
        return NULL;
    AUTO_FREE char *whole = realpath(request->submission, NULL);
    AUTO_STRBUF struct strbuf name = {0};
    text_add_line(&name, path_name(whole ?: request->submission));
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    cJSON_AddItemToObject(body, "files", files);
    json_add_text(body, "name", name.length <= NAME_MAX ? strbuf_text(&name) : "");
    /* With a key, asking again after a lost answer cannot submit twice. */
    json_add_text(body, "key", seed_new().text);
    strbuf_add_text(&path, "/submissions");
    return call_patiently(remote, "POST", strbuf_text(&path), body, error);
}

static void show_state(const cJSON *submission)
{
    AUTO_STRBUF struct strbuf step = {0};
    text_add_line(&step, row_text(submission, "step") ?: "Starting");
    if (row_is(submission, "state", "queued"))
        print_progress(0, "Number %" PRId64 " in the queue", row_int(submission, "place"));
    else
        print_progress(fmin(fmax(row_number(submission, "fraction"), 0), 1), "%s", strbuf_text(&step));
}

static bool await_result(struct remote *remote, int64_t id, struct result *result, struct error *error)
{
    char path[64];
    snprintf(path, sizeof path, "/submissions/%" PRId64, id);
    for (unsigned pause_ms = 100;; pause_ms += pause_ms < 900 ? 50 : 0) {
        usleep(1000 * pause_ms);
        AUTO_JSON cJSON *submission = call_patiently(remote, "GET", path, NULL, error);
        if (!submission)
            return error_prefix(error, "submission %" PRId64 " is stored, but its result is unknown", id);
        if (row_is(submission, "state", "done"))
            return submission_result(submission, result, error);
        show_state(submission);
    }
}

static int submit(const struct request *request)
{
    AUTO(login_close) struct login login = {0};
    struct error error;
    if (!login_open(&login, request->server, &error))
        return print_error(&error);
    if (!login.remote.token)
        return print_failure("you are not logged in to %s; run \"tilejudge login\", or set TILEJUDGE_TOKEN",
                             login.remote.url);
    AUTO_JSON cJSON *submission = hand_in(&login.remote, request, &error);
    print_progress_end();
    if (!submission)
        return print_error(&error);
    const int64_t id = row_int(submission, "id");
    if (request->no_wait && request->json)
        return print_json(TAKE(submission)) ? EXIT_ACCEPTED : EXIT_ERROR;
    fprintf(request->no_wait ? stdout : stderr, "Submission %" PRId64 " is stored, and will be judged%s.\n",
            id, request->no_wait ? "" : " whether or not you wait");
    if (request->no_wait)
        return EXIT_ACCEPTED;
    AUTO_RESULT struct result result = {0};
    const bool judged = await_result(&login.remote, id, &result, &error);
    print_progress_end();
    if (!judged)
        return print_error(&error);
    warn_of_files_left_behind(request->submission, &result);
    return print_result(&result, request->json);
}

int command_submit(int argc, char **argv)
{
    struct request request = {0};
    const struct option options[] = {
        SERVER_OPTION(&request.server),
        {"course", "NAME", "the course, if several of your courses have this problem",
         .text = &request.course},
        {"no-wait", NULL, "exit when the submission is stored, without waiting for its result",
         .flag = &request.no_wait},
        {"json", NULL, "print the result as one line of JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        .command = "submit",
        .synopsis = "PROBLEM SUBMISSION [OPTIONS]",
        .about = "Sends a folder, a source file or an archive to the online judge, waits, and prints the\n"
                 "result as `grade` does. Files that you have sent before, such as weights, are not sent\n"
                 "again. Log in first with `tilejudge login`, or set TILEJUDGE_SERVER and TILEJUDGE_TOKEN.",
        .example = "tilejudge submit 2048-play my-bot/",
        .options = options,
        .min_operands = 2,
        .max_operands = 2,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    request.problem = operands.words[0];
    request.submission = operands.words[1];
    return submit(&request);
}
