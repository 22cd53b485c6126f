#include <sys/stat.h>

#include "judge/build/program.h"
#include "judge/cli/tournament/commands.h"
#include "validator/support/path.h"
#include "validator/support/text.h"

static const char *submission_of(const char *operand)
{
    const char *equals = strchr(operand, '=');
    return equals && equals > operand && !program_builtin_name(operand) && access(operand, F_OK) != 0
               ? equals + 1
               : operand;
}

static void cut_extension(char *name)
{
    const size_t length = strlen(name) - strlen(path_extension(name));
    if (length)
        name[length] = '\0';
}

static void add_name(struct string_list *names, const char *operand, bool whole)
{
    const char *submission = submission_of(operand);
    AUTO_FREE char *name =
        submission == operand ? strdup(operand) : strndup(operand, submission - 1 - operand);
    AUTO_STRBUF struct strbuf clean = {0};
    const bool path = name && submission == operand && !program_builtin_name(operand);
    for (size_t length; path && (length = strlen(name)) > 1 && name[length - 1] == '/';)
        name[length - 1] = '\0';
    struct stat status;
    if (path && !whole && stat(operand, &status) == 0 && S_ISREG(status.st_mode)) {
        cut_extension(name);
        if (strcasecmp(path_extension(name), ".tar") == 0)
            cut_extension(name);
    }
    if (name)
        text_add_line(&clean, path && !whole && *path_name(name) ? path_name(name) : name);
    string_list_add(names, strbuf_text(&clean));
    names->failed |= !name;
}

static size_t count_among(const struct string_list *words, size_t count, const char *word)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += strcmp(words->item[i], word) == 0;
    return found;
}

void name_entries(const char *const *operands, size_t count, struct string_list *names,
                  struct string_list *submissions)
{
    AUTO_STRING_LIST struct string_list brief = {0};
    AUTO_STRING_LIST struct string_list full = {0};
    for (size_t i = 0; i < count; i++)
        add_name(&brief, operands[i], false);
    for (size_t i = 0; i < count && !brief.failed; i++)
        add_name(&full, operands[i], count_among(&brief, count, brief.item[i]) > 1);
    names->failed |= brief.failed || full.failed;
    for (size_t i = 0; i < count && !names->failed; i++) {
        const size_t earlier = count_among(&full, i, full.item[i]);
        if (earlier)
            string_list_printf(names, "%s (%zu)", full.item[i], earlier + 1);
        else
            string_list_add(names, full.item[i]);
        string_list_add(submissions, submission_of(operands[i]));
    }
    names->failed |= submissions->failed;
}
