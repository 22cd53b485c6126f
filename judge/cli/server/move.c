#include "judge/cli/command.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "judge/cli/server/commands.h"
#include "judge/cli/server/database_option.h"
#include "judge/online/home_postgres.h"
#include "validator/support/format.h"

static bool print_move(const struct move *move, bool as_json)
{
    if (as_json) {
        cJSON *json = cJSON_CreateObject();
        json_add_text(json, "database", move->url);
        cJSON_AddNumberToObject(json, "rows", (double)move->rows);
        return print_json(json);
    }
    AUTO_STRBUF struct strbuf text = {0};
    strbuf_printf(
        &text,
        "Moved %s rows into %s.\nThe data folder now uses that database, and still holds the stored "
        "files.\nIts " HOME_MOVED " is the old database, which you may delete.\n",
        format_number((double)move->rows).text, move->url);
    return print_text(&text);
}

int command_move(int argc, char **argv)
{
    const char *data = NULL, *url = database_option_default();
    bool json = false;
    const struct option options[] = {
        {"database", "URL", "an empty database, as postgresql://USER@HOST/NAME; or $" DATABASE_VARIABLE,
         .text = &url},
        DATA_OPTION(&data),
        {"json", NULL, "print the outcome as one line of JSON", .flag = &json},
        {0},
    };
    const struct usage usage = {
        .command = "move",
        .synopsis = "--database URL [OPTIONS]",
        .about =
            "Moves an online judge from SQLite into PostgreSQL, so that several servers can share it. Stop\n"
            "its server first. Accounts, tokens, results and waiting jobs all carry over.",
        .example = "tilejudge move --data /srv/tilejudge --database postgresql://judge@db.example.edu/judge",
        .options = options,
    };
    options_parse(&usage, argc, argv);
    if (!url)
        return options_misuse(&usage, "name the database to move into with --database");
    struct move move = {0};
    struct error error;
    const bool moved = home_move(data, url, &move, &error);
    const bool printed = moved && print_move(&move, json);
    free(move.url);
    return !moved ? print_error(&error) : printed ? EXIT_ACCEPTED : EXIT_ERROR;
}
