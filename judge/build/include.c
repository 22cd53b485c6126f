#include "judge/build/include.h"

#include "validator/support/file.h"
#include "validator/support/path.h"

static struct path folder_of(const struct problem *problem, const char *language)
{
    return path_printf("%s/" INCLUDE_FOLDER "%s%s", problem->folder, *language ? "/" : "", language);
}

bool include_exists(const struct problem *problem, const char *language)
{
    return problem->folder && file_is_folder(folder_of(problem, language).text);
}

bool include_read(const struct problem *problem, const char *language, struct bundle *bundle,
                  struct error *error)
{
    return !include_exists(problem, language) ||
           bundle_read(bundle, folder_of(problem, language).text, error);
}

static bool list_names(const struct problem *problem, struct string_list *names, struct error *error)
{
    return !include_exists(problem, "") || bundle_list_folder(folder_of(problem, "").text, names, error);
}

bool include_hash(const struct problem *problem, struct hash *hash, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!list_names(problem, &names, error))
        return false;
    struct hasher hasher;
    hasher_start(&hasher);
    size_t count = 0;
    for (const char *const *name = string_list_items(&names); *name; name++) {
        AUTO_BUNDLE struct bundle bundle = {0};
        if (!include_read(problem, *name, &bundle, error))
            return false;
        count += bundle.count;
        bundle_hash(&bundle, *name, &hasher);
    }
    *hash = count ? hasher_end(&hasher) : (struct hash){""};
    return true;
}

bool include_check(const struct problem *problem, const struct languages *languages,
                   struct string_list *warnings, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!list_names(problem, &names, error))
        return false;
    for (const char *const *name = string_list_items(&names); *name; name++) {
        AUTO_BUNDLE struct bundle bundle = {0};
        const struct language *language = languages_find(languages, *name, error);
        if (!language || language_is_build_system(language) || !include_exists(problem, *name))
            string_list_printf(
                warnings,
                "No submission gets " INCLUDE_FOLDER "/%s. Put included files in a folder with "
                "a language's name, such as " INCLUDE_FOLDER "/python or " INCLUDE_FOLDER "/c++.",
                *name);
        else if (!include_read(problem, *name, &bundle, error))
            return false;
    }
    return true;
}
