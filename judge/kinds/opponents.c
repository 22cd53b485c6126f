#include "judge/kinds/opponents.h"

#include "judge/build/program.h"

bool opponents_are_standard(const struct problem *problem, struct standard_request *request)
{
    *request = (struct standard_request){.rules = problem->rules, .games = problem->training_games};
    return problem->kind->faces_standard_players && !problem->opponents.count;
}

static bool fail_with_prepare_command(const struct problem *problem, const char *cause, struct error *error)
{
    AUTO_STRING_LIST struct string_list command = {0};
    AUTO_STRBUF struct strbuf line = {0};
    string_list_add(&command, problem->folder);
    string_list_write_command(&line, &command);
    return error_set(error, "%s. Train them once with: tilejudge prepare %s", cause, strbuf_text(&line));
}

bool opponents_check_prepared(const struct problem *problem, struct error *error)
{
    struct standard_request request;
    return !opponents_are_standard(problem, &request) || standard_is_prepared(&request) ||
           fail_with_prepare_command(problem, "the standard players are not trained yet", error);
}

static bool open_standard(const struct problem *problem, const struct standard_request *request,
                          struct opponents *opponents, struct error *error)
{
    struct error cause;
    if (!standard_open(request, &opponents->standard, &cause))
        return fail_with_prepare_command(problem, cause.message, error);
    for (int i = 0; i < STANDARD_PLAYERS; i++) {
        opponents->agent[opponents->count++] = TAKE(opponents->standard.player[i]);
        string_list_add(&opponents->names, standard_name(i));
        string_list_printf(&opponents->log_names, "standard-%d", i + 1);
    }
    return true;
}

void opponents_write_spec(struct strbuf *spec, const struct problem *problem, const char *entry)
{
    static const char key[] = "weights=";
    const char *name = program_builtin_name(entry) ?: entry, *weights = strstr(name, key);
    if (weights && *(weights += strlen(key)) != '/') {
        strbuf_add(spec, name, weights - name);
        for (const char *at = problem->folder; *at; at++)
            strbuf_add(spec, *at == ',' ? ",," : at, 1 + (*at == ','));
        strbuf_add_char(spec, '/');
        name = weights;
    }
    strbuf_add_text(spec, name);
}

static bool open_listed(const struct problem *problem, const char *entry, struct opponents *opponents,
                        struct error *error)
{
    AUTO_STRBUF struct strbuf spec = {0};
    opponents_write_spec(&spec, problem, entry);
    struct agent *agent = agent_new(strbuf_text(&spec), problem->rules, AGENT_PLAYER, error);
    if (!agent)
        return error_prefix(error, "%s/problem.json: \"opponents\"", problem->folder);
    opponents->agent[opponents->count++] = agent;
    string_list_add(&opponents->names, program_builtin_name(entry) ?: entry);
    string_list_add(&opponents->log_names, agent_name(agent));
    return true;
}

bool opponents_open(const struct problem *problem, struct opponents *opponents, struct error *error)
{
    struct standard_request request;
    if (opponents_are_standard(problem, &request) && !open_standard(problem, &request, opponents, error))
        return false;
    for (size_t i = 0; i < problem->opponents.count; i++)
        if (!open_listed(problem, problem->opponents.item[i], opponents, error))
            return false;
    return !(opponents->names.failed || opponents->log_names.failed) || error_no_memory(error);
}

void opponents_close(struct opponents *opponents)
{
    for (size_t i = 0; i < opponents->count; i++)
        agent_free(&opponents->agent[i]);
    standard_close(&opponents->standard);
    string_list_free(&opponents->names);
    string_list_free(&opponents->log_names);
}
