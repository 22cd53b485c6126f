#include "judge/cli/command.h"
#include "judge/cli/options.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "judge/cli/server/commands.h"
#include "judge/cli/server/database_option.h"
#include "judge/online/home.h"
#include "validator/support/format.h"
#include "validator/support/text.h"

static bool print_size(const char *folder, const struct backup_size *size, bool as_json)
{
    if (as_json) {
        cJSON *json = cJSON_CreateObject();
        json_add_text(json, "folder", folder);
        cJSON_AddNumberToObject(json, "files", (double)size->files);
        cJSON_AddNumberToObject(json, "copied", (double)size->copied);
        cJSON_AddNumberToObject(json, "copied_bytes", (double)size->bytes);
        return print_json(json);
    }
    AUTO_STRBUF struct strbuf text = {0};
    text_add_line(&text, folder);
    strbuf_printf(&text, " now holds the database and %s stored file%s (%s new, %s).\n",
                  format_number((double)size->files).text, text_plural(size->files),
                  format_number((double)size->copied).text, format_size((double)size->bytes).text);
    return print_text(&text);
}

int command_backup(int argc, char **argv)
{
    const char *data = NULL, *database = database_option_default();
    bool json = false;
    const struct option options[] = {
        DATA_OPTION(&data),
        DATABASE_OPTION(&database),
        {"json", NULL, "print the outcome as one line of JSON", .flag = &json},
        {0},
    };
    const struct usage usage = {
        .command = "backup",
        .synopsis = "FOLDER [OPTIONS]",
        .about = "Copies the online judge into FOLDER, while it runs. An earlier backup there is brought up "
                 "to date,\n"
                 "with only the new files copied. To restore, serve a copy of FOLDER as the data folder.",
        .example = "tilejudge backup /mnt/backups/tilejudge --data /srv/tilejudge",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    if (!*operands.words[0])
        return options_misuse(&usage, "the FOLDER has no name");
    AUTO(home_close) struct home home = {0};
    struct backup_size size;
    struct error error;
    if (!output_check_place(operands.words[0], MANAGED_NONE, &error) ||
        !home_open(&home, data, database, false, &error) ||
        !home_backup(&home, operands.words[0], &size, &error))
        return print_error(&error);
    return print_size(operands.words[0], &size, json) ? EXIT_ACCEPTED : EXIT_ERROR;
}
