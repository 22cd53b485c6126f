#include "judge/arena/accounts.h"
#include "judge/cli/arena/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/options.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"

static void add_output(struct strbuf *out, const char *name, const char *password, bool as_json)
{
    if (as_json) {
        AUTO_JSON cJSON *json = cJSON_CreateObject();
        json_add_text(json, "name", name);
        json_add_text(json, "password", password);
        json_print(out, json);
    } else {
        strbuf_printf(out, "%s|%s", name, password);
    }
    strbuf_add_char(out, '\n');
}

static int make_accounts(const char *path, const char *const *names, bool admin, bool json)
{
    AUTO(accounts_free) struct accounts accounts = {.path = path};
    AUTO_STRBUF struct strbuf text = {0};
    struct error error;
    AUTO_OUTPUT_LOCK struct output_lock lock = {0};
    if (!output_check_place(path, MANAGED_NONE, &error) || !output_lock(&lock, path, &error) ||
        !accounts_begin(&accounts, &error))
        return print_error(&error);
    for (const char *const *name = names; *name; name++) {
        char password[ACCOUNT_PASSWORD_LENGTH + 1];
        for (const char *const *earlier = names; earlier < name; earlier++)
            if (strcmp(*earlier, *name) == 0)
                return print_failure("%s is named twice", *name);
        if (!accounts_set(&accounts, *name, admin, password, &error))
            return print_error(&error);
        add_output(&text, *name, password, json);
    }
    if (!accounts_save(&accounts, &error))
        return print_error(&error);
    return print_text(&text) ? EXIT_ACCEPTED : EXIT_ERROR;
}

int command_arena_account(int argc, char **argv)
{
    const char *path = NULL;
    bool admin = false, json = false;
    const struct option options[] = {
        {"accounts", "FILE", "the file to add them to, which is created if it is missing", .text = &path,
         .required = true},
        {"admin", NULL, "they may start tournaments, and games between others", .flag = &admin},
        {"json", NULL, "print each as one line of JSON", .flag = &json},
        {0},
    };
    const struct usage usage = {
        .command = "arena account",
        .synopsis = "NAME... --accounts FILE [OPTIONS]",
        .about = "Makes logins for an arena, and prints each once, as NAME|PASSWORD. A name that is there "
                 "already\n"
                 "gets a new password. A running arena sees the change at the next login.",
        .example = "tilejudge arena account s001 s002 --accounts accounts.json\n"
                   "tilejudge arena account staff --admin --accounts accounts.json",
        .options = options,
        .min_operands = 1,
        .max_operands = 8000,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    return make_accounts(path, operands.words, admin, json);
}
