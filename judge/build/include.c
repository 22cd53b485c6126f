#include "judge/build/include.h"

#include <sys/stat.h>

#include "validator/support/path.h"

static struct path folder_of(const struct problem *problem, const char *language)
{
    return path_printf("%s/" INCLUDE_FOLDER "%s%s", problem->folder, *language ? "/" : "", language);
}

bool include_exists(const struct problem *problem, const char *language)
{
    struct stat status;
    return problem->folder && stat(folder_of(problem, language).text, &status) == 0 &&
           S_ISDIR(status.st_mode);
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
        FOREACH_ELEMENT (file, &bundle) {
            const struct path head = path_printf("%zu %s/%s", file->content.length, *name, file->path);
            hasher_add(&hasher, head.text, strlen(head.text) + 1);
            hasher_add(&hasher, strbuf_text(&file->content), file->content.length);
        }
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
