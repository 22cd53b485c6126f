#include "judge/cli/judging.h"

#include <limits.h>
#include <sys/stat.h>

#include "judge/cli/command.h"
#include "judge/cli/locate.h"
#include "judge/cli/print.h"
#include "judge/support/listing.h"
#include "validator/support/path.h"

struct problem *open_problem(const char *operand, struct error *error)
{
    AUTO_FREE char *shelf = locate_problems(error);
    return problem_open(operand, shelf, error);
}

bool is_problem(const char *operand)
{
    struct error ignored;
    AUTO_PROBLEM struct problem *problem = open_problem(operand, &ignored);
    return problem;
}

struct problem *open_leading_problem(const char *operand, const char *next, struct error *error)
{
    struct problem *problem = open_problem(operand, error);
    if (!problem && next && is_problem(next))
        error_format(error, "the problem comes first: write \"%s %s\"", next, operand);
    return problem;
}

/* As Python says that a module or a file is missing, and as a C compiler says so of a header. */
static bool misses(const char *message, const char *file)
{
    char module[NAME_MAX + 32], data[sizeof module], header[sizeof module];
    const char *extension = path_extension(file);
    const size_t stem = strlen(file) - (strcmp(extension, ".py") == 0 ? strlen(extension) : 0);
    snprintf(module, sizeof module, "No module named '%.*s'", (int)stem, file);
    snprintf(data, sizeof data, "No such file or directory: '%s'", file);
    snprintf(header, sizeof header, " %s: No such file", file);
    return strstr(message, module) || strstr(message, data) || strstr(message, header);
}

void warn_of_files_left_behind(const char *submission, struct result *result)
{
    struct stat status;
    if (result->verdict == VERDICT_AC || stat(submission, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    const size_t length = path_name(submission) - submission;
    AUTO_FREE char *path = length ? strndup(submission, length) : strdup("./");
    AUTO_STRING_LIST struct string_list names = {0};
    if (!path || !listing_read(path, &names))
        return;
    size_t at = 0;
    while (at < names.count && !misses(strbuf_text(&result->message), names.item[at]))
        at++;
    if (at < names.count)
        string_list_printf(&result->warnings,
                           "Only %s was handed in, without the %s beside it. Give the folder, %s, instead.",
                           path_name(submission), names.item[at], path);
}

void show_progress(void *context, const char *step, double fraction)
{
    (void)context;
    print_progress(fraction, "%s", step);
}

int print_result(const struct result *result, bool json)
{
    AUTO_STRBUF struct strbuf text = {0};
    if (!json)
        result_write(&text, result, print_in_color(stdout));
    const bool printed = json ? print_json(result_to_json(result)) : print_text(&text);
    if (!printed || result->verdict == VERDICT_JE)
        return EXIT_ERROR;
    return result->verdict == VERDICT_AC ? EXIT_ACCEPTED : EXIT_REJECTED;
}
