#include "judge/problem/call.h"

#include <ctype.h>
#include <string.h>

#include "judge/support/string_list.h"
#include "validator/support/suggest.h"

const char *const call_language_names[] = {"c", "c++", "java", "python", NULL};
const char *const call_argument_names[] = {"board",      "score", "hint",  "legal", "game",
                                           "last_slide", "tiles", "hints", NULL};

static bool copy_identifier(char out[CALL_NAME_SIZE], const char *text, size_t length)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    snprintf(out, CALL_NAME_SIZE, "%.*s", (int)length, text);
    return length && length < CALL_NAME_SIZE && strspn(text, letters) == length &&
           !isdigit((unsigned char)*text);
}

/* From student_agent to StudentAgent, or from get_action to getAction. */
static void to_camel_case(char *name, bool capital)
{
    char *out = name;
    for (const char *at = name; *at; at++) {
        const bool joint = *at == '_' && out > name && islower((unsigned char)at[1]);
        if (!joint)
            *out++ = (char)(capital ? toupper((unsigned char)*at) : *at);
        capital = joint;
    }
    *out = '\0';
}

static bool read_name(const char *text, char module[CALL_NAME_SIZE], char name[CALL_NAME_SIZE],
                      struct error *error)
{
    const char *dot = text ? strchr(text, '.') : NULL;
    return (dot && copy_identifier(module, text, (size_t)(dot - text)) &&
            copy_identifier(name, dot + 1, strlen(dot + 1))) ||
           error_set(error,
                     "must be FILE.NAME, such as \"agent.choose\" for the function choose in agent.py; each "
                     "is a name of at most %d letters, digits and underscores",
                     CALL_NAME_SIZE - 1);
}

static bool read_names(const cJSON *json, char module[][CALL_NAME_SIZE], struct call_function *function,
                       struct error *error)
{
    const bool each = cJSON_IsObject(json) && json->child;
    if (each && !json_check_keys(json, call_language_names, error))
        return false;
    for (int language = 0; language < CALL_LANGUAGES; language++) {
        const cJSON *name = each ? json_get(json, call_language_names[language]) : json;
        if (name && !read_name(cJSON_GetStringValue(name), module[language], function->name[language], error))
            return each ? error_prefix(error, "\"%s\"", name->string) : false;
    }
    if (!each) {
        to_camel_case(module[CALL_JAVA], true);
        to_camel_case(function->name[CALL_JAVA], false);
    }
    return true;
}

static bool add_arguments(const struct string_list *names, enum agent_role role,
                          struct call_function *function, struct error *error)
{
    for (const char *const *name = string_list_items(names); *name; name++) {
        const int argument = suggest_find(*name, call_argument_names);
        if (argument < 0) {
            suggest_error(error, "argument", *name, call_argument_names);
            return false;
        }
        if (call_takes(function, argument))
            return error_set(error, "\"%s\" is there twice", *name);
        if (role == AGENT_PLAYER ? argument >= CALL_LAST_SLIDE : argument == CALL_HINT)
            return error_set(error, "\"%s\" is only for %s", *name,
                             role == AGENT_PLAYER ? "an adversary"
                                                  : "a player; an adversary has \"tiles\" and \"hints\"");
        function->argument[function->count++] = argument;
    }
    return function->count || error_set(error, "is empty");
}

static bool read_function(const cJSON *json, enum agent_role role, const struct rules *rules,
                          char module[][CALL_NAME_SIZE], struct call_function *function, struct error *error)
{
    const bool hints = rules_have_hints(rules);
    const char *usual = role == AGENT_PLAYER ? (hints ? "board hint" : "board")
                        : hints              ? "board legal tiles hints"
                                             : "board legal tiles";
    AUTO_STRING_LIST struct string_list names = {0};
    if (!json_require(json, "function", error) ||
        !(json_get(json, "arguments") ? string_list_from_json(json, "arguments", &names, error)
                                      : string_list_split(&names, usual, error)))
        return false;
    if (!read_names(json_get(json, "function"), module, function, error))
        return error_prefix(error, "\"function\"");
    return add_arguments(&names, role, function, error) || error_prefix(error, "\"arguments\"");
}

/* Where a submission has both roles. */
static bool read_second_function(const cJSON *json, const struct rules *rules, struct call *call,
                                 struct error *error)
{
    char module[CALL_LANGUAGES][CALL_NAME_SIZE] = {0};
    if (!json_check_keys(json, (const char *const[]){"function", "arguments", NULL}, error) ||
        !read_function(json, AGENT_ADVERSARY, rules, module, &call->role[AGENT_ADVERSARY], error))
        return false;
    for (int language = 0; language < CALL_LANGUAGES; language++)
        if (strcmp(module[language], call->module[language]) != 0)
            return error_set(error, "\"function\": must be in the same file as the player's, in %s too",
                             call_language_names[language]);
    return true;
}

static bool read_options(const cJSON *json, struct call *call, struct error *error)
{
    const char *moves = DIRECTION_LETTERS;
    int indices = false;
    if (!json_get_choice(json, "board", (const char *const[]){"faces", "indices", NULL}, &indices, error) ||
        !json_get_string(json, "moves", &moves, error) || !json_get_bool(json, "batch", &call->batch, error))
        return false;
    call->faces = !indices;
    call->numpy = call->batch;
    if (!json_get_bool(json, "numpy", &call->numpy, error))
        return false;
    if (call->batch && !call->numpy)
        return error_set(error, "\"numpy\": a batch is always a NumPy array; remove this key");
    if (strlen(moves) != DIRECTIONS || strspn(DIRECTION_LETTERS, moves) != DIRECTIONS)
        return error_set(error, "\"moves\": must have each of U, R, D and L once, as in \"UDLR\"");
    memcpy(call->moves, moves, DIRECTIONS);
    return true;
}

static bool read_call(const cJSON *json, const struct kind *kind, const struct rules *rules,
                      struct call *call, struct error *error)
{
    static const char *const keys[] = {"function", "arguments", "board",     "moves",
                                       "numpy",    "batch",     "adversary", NULL};
    const enum agent_role first = kind->slides ? AGENT_PLAYER : AGENT_ADVERSARY;
    const bool both = kind->slides && kind->places_tiles;
    const cJSON *second = json_get(json, "adversary");
    if (!json_check_keys(json, keys, error) || !read_options(json, call, error) ||
        !read_function(json, first, rules, call->module, &call->role[first], error))
        return false;
    if (call->batch && !kind->slides)
        return error_set(error, "\"batch\" is only for a player's function");
    if (second && !both)
        return error_set(error, "\"adversary\" is only for a submission with both roles; remove it");
    if (both && !second)
        return error_set(error, "the submission has both roles, so name its second function too, as in "
                                "\"adversary\": {\"function\": \"agent.place\"}");
    return !second || read_second_function(second, rules, call, error) ||
           error_prefix(error, "\"adversary\"");
}

struct call *call_from_json(const cJSON *json, const struct kind *kind, const struct rules *rules,
                            struct error *error)
{
    AUTO_FREE struct call *call = calloc(1, sizeof *call);
    const bool read = call ? read_call(json, kind, rules, call, error) : error_no_memory(error);
    return read ? TAKE(call) : NULL;
}

bool call_keep_languages(struct call *call, const struct requirements *requirements, struct error *error)
{
    bool any = !call;
    for (int language = 0; call && language < CALL_LANGUAGES; language++) {
        if (!requirements_allow(requirements, call_language_names[language]))
            *call->module[language] = '\0';
        any |= *call->module[language] != '\0';
    }
    return any || error_set(error, "\"call\" has a function in none of the problem's \"languages\"");
}

int call_find_language(const struct call *call, const char *language)
{
    const int found = call ? suggest_find(language, call_language_names) : -1;
    return found >= 0 && *call->module[found] ? found : -1;
}

bool call_takes(const struct call_function *function, enum call_argument argument)
{
    for (int i = 0; i < function->count; i++)
        if (function->argument[i] == argument)
            return true;
    return false;
}

void call_write_moves(struct strbuf *out, const struct call *call)
{
    static const char *const words[] = {"up", "right", "down", "left"}, *const joints[] = {"", ", ", ", ",
                                                                                           " or "};
    for (int move = 0; move < DIRECTIONS; move++)
        strbuf_printf(out, "%s%d (%s)", joints[move], move,
                      words[strcspn(DIRECTION_LETTERS, (const char[]){call->moves[move], '\0'})]);
}
