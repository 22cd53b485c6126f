/* Accounts, for whoever can open the data folder. The server may be running. */
#include <string.h>

#include "judge/cli/command.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "judge/cli/server/commands.h"
#include "judge/cli/server/database_option.h"
#include "judge/online/home.h"
#include "judge/online/roster/same_person.h"
#include "judge/online/store/accounts.h"
#include "judge/online/store/courses.h"
#include "judge/online/store/events.h"
#include "judge/online/store/worker_tokens.h"
#include "validator/support/suggest.h"
#include "validator/support/text.h"

#define BY_HAND "from the command line"

struct request {
    const char *name, *data, *database, *course, *role;
    bool admin, different_person, json;
    struct db *db;
    struct event event;
    cJSON *answer;      /* for --json: an object, or a list of them */
    struct strbuf text; /* otherwise */
    struct error error;
};

static void print_field(struct request *request, const char *key, const char *value)
{
    json_add_text(request->answer, key, value);
    strbuf_printf(&request->text, "%-10s%s\n", key, value);
}

static bool print_token(struct request *request)
{
    struct secret token;
    if (!token_add(request->db, request->event.user, TOKEN_BEARER, BY_HAND, &token))
        return error_set(&request->error, "%s has %d tokens; a password reset revokes them all",
                         request->name, TOKEN_LIMIT);
    print_field(request, "token", token.text);
    return true;
}

static bool add(struct request *request)
{
    const int role = suggest_find(request->role, member_role_names);
    if (role < 0) {
        suggest_error(&request->error, "role", request->role, member_role_names);
        return false;
    }
    if (!(request->event.course = course_find(request->db, request->course)))
        return error_set(&request->error, "there is no course \"%s\"", request->course);
    struct error similar;
    if (!request->different_person && !login_check_not_similar(request->db, request->name, &similar))
        return error_set(&request->error, "%s; if this is a different person, add --different-person",
                         similar.message);
    struct secret password;
    request->event.user =
        user_add(request->db, &(struct account){.name = request->name, .admin = request->admin}, &password);
    if (!request->event.user)
        return error_set(&request->error, "there is a user %s already; \"user reset\" gives a new password",
                         request->name);
    const enum role own = request->admin ? ROLE_INSTRUCTOR : ROLE_STUDENT + role;
    member_set(request->db, request->event.course, request->event.user, own);
    event_add(request->db, &request->event, "user.add", "as %s, " BY_HAND,
              request->admin ? "admin" : request->role);
    print_field(request, "password", password.text);
    return print_token(request);
}

static bool find(struct request *request)
{
    return (request->event.user = user_find(request->db, request->name)) ||
           error_set(&request->error, "there is no user %s; \"user list\" lists the users", request->name);
}

static bool reset(struct request *request)
{
    struct secret password;
    if (!find(request))
        return false;
    user_reset_password(request->db, request->event.user, &password);
    event_add(request->db, &request->event, "password.reset", BY_HAND);
    print_field(request, "password", password.text);
    return true;
}

static bool give_token(struct request *request)
{
    if (!find(request))
        return false;
    event_add(request->db, &request->event, "token.add", BY_HAND);
    return print_token(request);
}

static bool set_disabled(struct request *request, bool disabled)
{
    if (!find(request))
        return false;
    user_change(request->db, request->event.user, &(struct user_change){.admin = -1, .disabled = disabled});
    event_add(request->db, &request->event, "user.change", "%s " BY_HAND, disabled ? "disabled" : "enabled");
    print_field(request, "state", disabled ? "disabled" : "enabled");
    return true;
}

static bool disable(struct request *request)
{
    return set_disabled(request, true);
}

static bool enable(struct request *request)
{
    return set_disabled(request, false);
}

static bool list(struct request *request)
{
    cJSON_Delete(request->answer);
    request->answer = users_list(request->db);
    FOREACH_ROW (user, request->answer) {
        const char *state = row_flag(user, "disabled") ? "disabled"
                            : row_flag(user, "admin")  ? "admin"
                                                       : "user";
        strbuf_printf(&request->text, *row_text(user, "full_name") ? "%-24s %-9s" : "%-24s %s",
                      row_text(user, "name"), state);
        text_add_line(&request->text, row_text(user, "full_name"));
        strbuf_add_char(&request->text, '\n');
    }
    return true;
}

static bool add_worker(struct request *request)
{
    struct secret token;
    if (!worker_token_add(request->db, request->name, &token))
        return error_set(&request->error,
                         "there is a worker's token %s already; \"user remove-worker\" revokes it",
                         request->name);
    event_add(request->db, &request->event, "worker.add", "%s, " BY_HAND, request->name);
    print_field(request, "token", token.text);
    return true;
}

static bool remove_worker(struct request *request)
{
    if (!worker_token_remove(request->db, request->name))
        return error_set(&request->error,
                         "there is no worker's token %s; \"user list-workers\" lists the tokens",
                         request->name);
    event_add(request->db, &request->event, "worker.remove", "%s, " BY_HAND, request->name);
    print_field(request, "state", "removed");
    return true;
}

static bool list_workers(struct request *request)
{
    cJSON_Delete(request->answer);
    request->answer = worker_tokens_list(request->db);
    FOREACH_ROW (token, request->answer)
        strbuf_printf(&request->text, "%-24s made %s, jobs running: %.0f\n", row_text(token, "name"),
                      row_text(token, "created_at"), row_number(token, "jobs"));
    return true;
}

static const struct action {
    const char *name, *summary;
    bool (*run)(struct request *request);
} actions[] = {
    {"add", "make an account in a course, and print its password and a token", add},
    {"reset", "print a new password, and revoke the account's sessions and tokens", reset},
    {"token", "print a new token, for scripts", give_token},
    {"disable", "keep someone from logging in; their work is kept", disable},
    {"enable", "let a disabled account log in again", enable},
    {"list", "list the accounts", list},
    {"add-worker", "print a token for workers on other machines, which can only run jobs", add_worker},
    {"remove-worker", "revoke a worker's token; its workers stop", remove_worker},
    {"list-workers", "list the workers' tokens", list_workers},
};

static bool print_answer(const struct request *request)
{
    if (!request->json)
        return print_text(&request->text);
    if (!cJSON_IsArray(request->answer))
        return print_json(cJSON_Duplicate(request->answer, true));
    FOREACH_ROW (row, request->answer)
        if (!print_json(cJSON_Duplicate(row, true)))
            return false;
    return true;
}

static int carry_out(const struct action *action, struct request *request)
{
    AUTO(home_close) struct home home = {0};
    if ((request->name && !name_check(request->name, &request->error)) ||
        !home_open(&home, request->data, request->database, action->run == add, &request->error))
        return print_error(&request->error);
    AUTO_DB struct db *db = request->db = db_acquire(home.database);
    if (request->name)
        print_field(request, "name", request->name);
    db_begin(db);
    const bool done = action->run(request) && db_commit(db);
    if (!db_check(db, &request->error) || !done)
        return print_error(&request->error);
    /* A server's first start makes an admin. */
    if (!users_have_admin(db))
        fprintf(stderr,
                "Note: no server has run on %s yet. If yours uses another folder, name it with --data.\n",
                home.folder);
    return print_answer(request) ? EXIT_ACCEPTED : EXIT_ERROR;
}

static int run_action(int argc, char **argv)
{
    const struct action *action = actions;
    while (strcmp(action->name, argv[0]) != 0)
        action++;
    struct request request = {
        .database = database_option_default(), .course = DEFAULT_COURSE, .role = "student"};
    const struct option options[] = {
        {"admin", NULL, "let them do everything, in every course", .flag = &request.admin},
        {"course", "NAME", "enrol them in this course, not the default one", .text = &request.course},
        {"role", "ROLE", "student (the default), assistant or instructor", .text = &request.role},
        {"different-person", NULL, "make 716001 although 0716001 has an account",
         .flag = &request.different_person},
        DATA_OPTION(&request.data),
        DATABASE_OPTION(&request.database),
        {"json", NULL, "print one JSON object a line", .flag = &request.json},
        {0},
    };
    const bool named = action->run != list && action->run != list_workers;
    char command[32], example[64], about[128];
    snprintf(command, sizeof command, "user %s", action->name);
    snprintf(example, sizeof example, "tilejudge user %s%s", action->name,
             !named                           ? ""
             : strstr(action->name, "worker") ? " cluster"
                                              : " s001");
    snprintf(about, sizeof about, "%c%s.", *action->summary - 'a' + 'A', action->summary + 1);
    const struct usage usage = {
        .command = command,
        .synopsis = named ? "NAME [OPTIONS]" : "[OPTIONS]",
        .about = about,
        .example = example,
        .options = action->run == add ? options : options + 4,
        .min_operands = named,
        .max_operands = named,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    request.name = named ? operands.words[0] : NULL;
    request.answer = cJSON_CreateObject();
    const int status = carry_out(action, &request);
    cJSON_Delete(request.answer);
    strbuf_free(&request.text);
    return status;
}

int command_user(int argc, char **argv)
{
    struct subcommand commands[COUNT_OF(actions) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        commands[i] = (struct subcommand){actions[i].name, actions[i].summary, run_action};
    const struct command_group group = {
        .name = "user",
        .synopsis = "COMMAND [NAME] [OPTIONS]",
        .about = "Manages the online judge's accounts, whether or not it is running.",
        .example = "tilejudge user add s001\ntilejudge user reset admin",
        .noun = "command",
        .commands = commands,
    };
    return command_group_run(&group, argc, argv);
}
