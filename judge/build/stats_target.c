#include "judge/build/stats_target.h"

#include <ctype.h>

enum {
    ASKING_CPU_SECONDS = 10,
    ASKING_OUTPUT_MB = 1,
};

bool stats_target_may_exist(const struct inventory *files)
{
    bool has_makefile = false, has_name = false;
    FOREACH_ITEM (item, files) {
        if (item->content != CONTENT_BUILD_FILE)
            continue;
        has_makefile |= !item_depth(item) && item->language && strcmp(item->language->name, "make") == 0;
        has_name |= strstr(strbuf_text(&item->text), "stats") != NULL;
    }
    return has_makefile && has_name;
}

/* Copies a shell's next simple command, up to any redirection or comment, and returns what follows it. */
static const char *take_command(const char *at, struct strbuf *command, bool *expands)
{
    bool skipping = false;
    for (char quote = 0; *at && (quote || !strchr(";&|()\n", *at)); at++) {
        if (*at == '\\' && quote != '\'' && at[1]) {
            if (*++at != '\n' && !skipping)
                strbuf_add(command, at - 1, 2);
            continue;
        }
        const char *text = strbuf_text(command);
        const size_t length = command->length;
        if (!quote && *at == '#' && (!length || isspace((unsigned char)text[length - 1])))
            return at + strcspn(at, "\n");
        if (!quote && !skipping && (*at == '<' || *at == '>')) {
            if (length > 1 && isdigit((unsigned char)text[length - 1]) && text[length - 2] == ' ')
                strbuf_set_length(command, length - 1);
            skipping = true;
        }
        if (*at == quote || (!quote && (*at == '"' || *at == '\'')))
            quote = (char)(quote ? 0 : *at);
        if (skipping)
            continue;
        *expands |= quote != '\'' && (*at == '$' || *at == '`');
        strbuf_add_char(command, *at);
    }
    return at + (*at != '\0');
}

static const char *without_dot(const char *path)
{
    return strncmp(path, "./", 2) == 0 ? path + 2 : path;
}

/* How many words this option takes, if it says how many games to play or save, or where; or 0. */
static size_t judges_option_length(const char *word)
{
    static const char *const names[] = {"--total", "--save", "--limit"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const size_t length = strlen(names[i]);
        if (strncmp(word, names[i], length) == 0 && (!word[length] || word[length] == '='))
            return word[length] ? 1 : 2;
    }
    return 0;
}

/* False unless the words start the program with one of those options, as a compiler's or `rm`'s do not. */
static bool take_arguments(const struct string_list *words, const char *program,
                           struct string_list *arguments)
{
    size_t at = 0;
    while (at < words->count && strcmp(without_dot(words->item[at]), without_dot(program)) != 0)
        at++;
    bool plays = false;
    for (at++; at < words->count;) {
        const size_t dropped = judges_option_length(words->item[at]);
        if (!dropped)
            string_list_add(arguments, words->item[at]);
        plays |= dropped > 0;
        at += dropped ?: 1;
    }
    return plays;
}

/* The last such command is the target's own: those before it may train. */
static void read_commands(const char *script, struct recipe *recipe, struct result *result)
{
    bool unusable = false;
    while (*script) {
        AUTO_STRBUF struct strbuf command = {0};
        AUTO_STRING_LIST struct string_list words = {0}, arguments = {0};
        struct error unreadable;
        bool expands = false;
        script = take_command(script, &command, &expands);
        if (!string_list_split(&words, strbuf_text(&command), &unreadable) ||
            !take_arguments(&words, recipe->command.item[recipe->command.count - 1], &arguments))
            continue;
        string_list_free(&recipe->arguments);
        unusable = false;
        for (size_t i = 0; expands && i < arguments.count; i++)
            unusable |= strpbrk(arguments.item[i], "$`") != NULL;
        if (!unusable)
            string_list_add_all(&recipe->arguments, &arguments);
    }
    if (unusable)
        string_list_add(&result->warnings,
                        "The arguments of the makefile's stats target were not used, because the shell would "
                        "have to expand a $ or ` in them. Use a variable of make, or give them as "
                        "\"arguments\" in " SETTINGS_FILE ".");
}

bool stats_target_read(const struct program *program, const char *folder, struct recipe *recipe,
                       struct result *result)
{
    const struct box_spec spec = {
        .argv = (const char *const[]){"make", "--dry-run", "--always-make", "--keep-going", "stats", NULL},
        .folder = folder,
        .mounts = string_list_items(&program->mounts),
        .hidden = string_list_items(&program->hidden),
        .environment = string_list_items(&program->environment),
        .limits = {.cpu_seconds = ASKING_CPU_SECONDS,
                   .memory_bytes = (uint64_t)(program->limits->build_memory_mb * BOX_MB),
                   .output_bytes = ASKING_OUTPUT_MB * BOX_MB},
        .purpose = BOX_FOR_BUILDING,
        .tier = program->tier,
        .patient = true,
    };
    struct box_streams streams = {0};
    struct box_report report;
    AUTO(box_close) struct box *box = box_run(&spec, &streams, &report);
    AUTO_FREE char *script = streams.output;
    if (report.verdict == BOX_JE)
        return result_fail(result, VERDICT_JE, "%s", report.message);
    if (report.not_started)
        return result_fail(result, VERDICT_JE,
                           "The judge lacks \"make\", which reads the makefile's stats target. To fix it: "
                           "sudo apt-get install make");
    if (report.verdict > BOX_RTE)
        string_list_add(&result->warnings, "The arguments of the makefile's stats target were not used, "
                                           "because \"make -n stats\" did not finish within its limits.");
    else if (script)
        read_commands(script, recipe, result);
    return !recipe->arguments.failed || result_no_memory(result);
}
