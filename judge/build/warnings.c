#include "judge/build/warnings.h"

#include "judge/language/sources.h"
#include "validator/support/path.h"
#include "validator/support/text.h"

/* The makefile of a report has no sources in its folder, and names none above it. */
static bool may_build_program(const struct inventory *files, const struct item *file)
{
    FOREACH_ITEM (item, files)
        if (item->content == CONTENT_SOURCE &&
            strncmp(item->path, file->path, path_name(file->path) - file->path) == 0)
            return true;
    return strstr(strbuf_text(&file->text), "../");
}

void warn_of_unused_system(const struct inventory *files, const struct languages *languages,
                           struct result *result)
{
    FOREACH_ITEM (item, files) {
        const char *name = path_name(item->path);
        for (size_t i = 0; i < languages->count; i++) {
            const struct string_list *markers = &languages->item[i].markers;
            for (const char *const *marker = string_list_items(markers); *marker; marker++) {
                if (strncasecmp(name, *marker, strlen(*marker)) != 0 || !may_build_program(files, item))
                    continue;
                string_list_printf(
                    &result->warnings,
                    "%s was not used: it must be named %s and lie at the top of the project. Or give "
                    "the command as \"build\" in " SETTINGS_FILE ".",
                    item->path, markers->item[markers->count - 1]);
                return;
            }
        }
    }
}

/* In Big5, a character's second byte can be a backslash, which joins the next line to a comment. */
static bool joins_lines(const struct strbuf *text)
{
    for (size_t i = 1; i + 1 < text->length; i++)
        if (text->data[i] == '\\' && text->data[i - 1] & 0x80 && strchr("\r\n", text->data[i + 1]))
            return true;
    return false;
}

static bool is_misread(const struct item *item, bool failed)
{
    /* Python's syntax check lets such a comment pass, and Python then refuses to start the file. */
    const bool strict = item->language && item->language->class == CLASS_PYTHON &&
                        !strstr(strbuf_text(&item->text), "coding");
    /* ASCII in UTF-16 with no byte order mark is valid UTF-8, but for its NULs. */
    return (failed || strict || joins_lines(&item->text)) &&
           (!text_is_utf8(item->text.data, item->text.length) ||
            strlen(strbuf_text(&item->text)) < item->text.length);
}

void warn_of_misread_code(const struct inventory *files, struct result *result)
{
    const bool failed = result->verdict == VERDICT_CE;
    FOREACH_ITEM (item, files) {
        if (item->content != CONTENT_SOURCE && item->content != CONTENT_HEADER)
            continue;
        if (is_misread(item, failed)) {
            string_list_printf(
                &result->warnings,
                "%s is not in UTF-8, so its comments and strings may be misread. Save it as UTF-8.",
                item->path);
            return;
        }
        if (failed && strcmp(path_extension(item->path), ".C") == 0) {
            string_list_printf(&result->warnings,
                               "%s may be taken for C. If it is C++, end its name with .cpp.", item->path);
            return;
        }
    }
}
