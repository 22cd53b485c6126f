#include "judge/build/python_package.h"

#include <limits.h>
#include <sys/stat.h>

#include "judge/submission/bundle.h"
#include "validator/support/path.h"

#define FOLDER_IN_BOX ".tilejudge-packages"
#define VARIABLE "PYTHONPATH="

static bool is_allowed(const struct requirements *requirements, const struct language *language)
{
    for (size_t i = 0; language && i < requirements->packages.count; i++)
        if (strcmp(requirements->packages.item[i], PYTHON_PACKAGE) == 0 &&
            strcmp(requirements->package_languages.item[i], language->name) == 0)
            return true;
    return false;
}

/* It lies beside the helper programs, both in the build folder and in an installation. */
static bool read_package(struct bundle *package, struct error *error)
{
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", own))
        return error_errno(error, "/proc/self/exe");
    *strrchr(own, '/') = '\0';
    return bundle_read(package, path_join(own, "python/" PYTHON_PACKAGE).text, error) ||
           error_prefix(error, "its own Python package is missing, so install the judge again");
}

/* In front of the language's own folders, if it has any. */
static void add_to_path(struct string_list *environment)
{
    const char *old = NULL;
    for (const char *const *variable = string_list_items(environment); *variable; variable++)
        if (strncmp(*variable, VARIABLE, strlen(VARIABLE)) == 0)
            old = *variable + strlen(VARIABLE);
    string_list_printf(environment, VARIABLE FOLDER_IN_BOX "%s%s", old ? ":" : "", old ?: "");
}

bool python_package_supply(const struct requirements *requirements, const struct language *language,
                           struct program *program, struct error *error)
{
    if (!is_allowed(requirements, language))
        return true;
    AUTO_BUNDLE struct bundle package = {0};
    const struct path top = path_join(program->folder, FOLDER_IN_BOX);
    if (unlink(top.text) != 0 && errno == EISDIR)
        scratch_remove(top.text);
    if (mkdir(top.text, 0755) != 0)
        return error_errno(error, "%s", top.text);
    if (!read_package(&package, error) ||
        !bundle_write(&package, path_join(top.text, PYTHON_PACKAGE).text, error))
        return false;
    add_to_path(&program->environment);
    return !program->environment.failed || error_no_memory(error);
}
