#include "judge/cli/options.h"

#include <ctype.h>
#include <string.h>

#include "judge/cli/command.h"
#include "judge/cli/print.h"
#include "validator/support/suggest.h"

enum {
    OPTION_LIMIT = 63
};

void argument_list_free(struct argument_list *list)
{
    free(list->words);
    *list = (struct argument_list){0};
}

/* No list can be longer than the command line, so each is allocated once. */
static bool add_word(struct argument_list *list, const char *word, int argc, struct error *error)
{
    if (!list->words)
        list->words = calloc(argc + 1, sizeof *list->words);
    if (!list->words)
        return error_no_memory(error);
    list->words[list->count++] = word;
    return true;
}

void options_print_example(FILE *stream, const char *example)
{
    fputs("\nExample:\n", stream);
    for (const char *line = example; *line;) {
        const int length = (int)strcspn(line, "\n");
        fprintf(stream, "  %.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}

static void print_help(const struct usage *usage)
{
    printf("Usage: tilejudge %s %s\n\n%s\n\nOptions:\n", usage->command, usage->synopsis, usage->about);
    for (const struct option *option = usage->options; option && option->name; option++) {
        const int width = printf("  --%s %s", option->name, option->flag ? "" : option->placeholder);
        printf("%*s%s\n", width < 25 ? 26 - width : 1, "", option->help);
    }
    printf("  %-24sshow this help\n", "--help");
    options_print_example(stdout, usage->example);
}

int options_misuse(const struct usage *usage, const char *message)
{
    return print_failure("%s\nUsage: tilejudge %s %s\nSee \"tilejudge %s --help\".", message, usage->command,
                         usage->synopsis, usage->command);
}

static bool parse_whole(const char *text, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

static bool set_value(const struct option *option, const char *value, int argc, struct error *error)
{
    if (option->list)
        return add_word(option->list, value, argc, error);
    if (option->text) {
        *option->text = value;
    } else if (option->seed) {
        option->seed->given = true;
        if (!parse_whole(value, &option->seed->value))
            return error_set(error, "--%s takes a whole number below 2^64, not \"%s\"", option->name, value);
    } else if (option->count) {
        if (!parse_whole(value, option->count) || (double)*option->count < option->min ||
            (double)*option->count > option->max)
            return error_set(error, "--%s takes a whole number from %.0f to %.0f, not \"%s\"", option->name,
                             option->min, option->max, value);
    } else {
        char *end;
        *option->number = strtod(value, &end);
        if (end == value || *end || !(*option->number >= option->min && *option->number <= option->max))
            return error_set(error, "--%s takes a number from %.15g to %.15g, not \"%s\"", option->name,
                             option->min, option->max, value);
    }
    return true;
}

static const struct option *find_option(const struct usage *usage, const char *argument, struct error *error)
{
    char spelled[OPTION_LIMIT][40], given[80];
    const char *names[OPTION_LIMIT + 2] = {"--help"};
    snprintf(given, sizeof given, "%.*s", (int)strcspn(argument, "="), argument);
    for (size_t i = 0; usage->options && usage->options[i].name && i < OPTION_LIMIT; i++) {
        snprintf(spelled[i], sizeof spelled[i], "--%s", usage->options[i].name);
        if (strcmp(spelled[i], given) == 0)
            return &usage->options[i];
        names[i + 1] = spelled[i];
    }
    suggest_error(error, "option", given, names);
    return NULL;
}

/* Takes the option at argv[*at] and its value, and marks it in `seen`. */
static bool take_option(const struct usage *usage, int argc, char **argv, int *at, uint64_t *seen,
                        struct argument_list *operands, struct error *error)
{
    const struct option *option = find_option(usage, argv[*at], error);
    if (!option)
        return false;
    *seen |= 1ULL << (option - usage->options);
    const char *equals = strchr(argv[*at], '=');
    if (option->flag) {
        *option->flag = true;
        return !equals || error_set(error, "--%s takes no value", option->name);
    }
    if (!equals && *at + 1 == argc)
        return error_set(error, "--%s needs a value: --%s %s", option->name, option->name,
                         option->placeholder);
    const char *value = equals ? equals + 1 : argv[++*at];
    if (!option->is_operand)
        return set_value(option, value, argc, error);
    operands->words[operands->count++] = value;
    return true;
}

/*
 * Names the operands from `given` on: the synopsis's capitals, less options' values and what is in brackets.
 */
static bool refuse_missing(const struct usage *usage, size_t given, struct error *error)
{
    AUTO_STRBUF struct strbuf missing = {0};
    size_t seen = 0;
    bool bracketed = false, is_value = false;
    for (const char *word = usage->synopsis; *word && seen < usage->min_operands; word += *word == ' ') {
        const size_t length = strcspn(word, " ");
        bracketed |= *word == '[';
        if (!bracketed && !is_value && isupper((unsigned char)*word) && seen++ >= given)
            strbuf_printf(&missing, "%s%.*s", missing.length ? " and " : "", (int)strcspn(word, " ."), word);
        is_value = *word == '-' && length > 2;
        bracketed &= !memchr(word, ']', length);
        word += length;
    }
    return error_set(error, "%s needs %s", usage->command,
                     missing.length ? strbuf_text(&missing) : "more arguments");
}

static bool check_complete(const struct usage *usage, const struct argument_list *operands, uint64_t seen,
                           struct error *error)
{
    if (operands->count < usage->min_operands)
        return refuse_missing(usage, operands->count, error);
    if (operands->count > usage->max_operands)
        return error_set(error, "unexpected argument \"%s\"", operands->words[usage->max_operands]);
    for (const struct option *option = usage->options; option && option->name; option++, seen >>= 1)
        if (option->required && !(seen & 1))
            return error_set(error, "%s needs --%s %s", usage->command, option->name, option->placeholder);
    return true;
}

struct argument_list options_parse(const struct usage *usage, int argc, char **argv)
{
    struct argument_list operands = {(const char **)argv + 1, 0};
    struct error error;
    uint64_t seen = 0;
    bool ended = false;
    for (int at = 1; at < argc; at++) {
        const char *argument = argv[at];
        if (ended || argument[0] != '-' || !argument[1]) {
            operands.words[operands.count++] = argument;
            ended |= usage->stop_at_operand;
        } else if (strcmp(argument, "--") == 0) {
            ended = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help(usage);
            exit(command_finish(EXIT_ACCEPTED));
        } else if (!take_option(usage, argc, argv, &at, &seen, &operands, &error)) {
            exit(options_misuse(usage, error.message));
        }
    }
    operands.words[operands.count] = NULL;
    if (!check_complete(usage, &operands, seen, &error))
        exit(options_misuse(usage, error.message));
    return operands;
}
