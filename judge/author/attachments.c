#include "judge/author/attachments.h"

#include <string.h>
#include <sys/stat.h>

#include "judge/author/markdown.h"
#include "judge/author/statement.h"
#include "validator/support/path.h"

enum {
    COMPLAINT_LIMIT = 20
};

bool attachments_read(const struct problem *problem, struct bundle *bundle, struct error *error)
{
    const struct path folder = path_join(problem->folder, ATTACHMENTS_FOLDER);
    struct stat status;
    if (lstat(folder.text, &status) != 0)
        return errno == ENOENT || error_errno(error, "%s", folder.text);
    if (!S_ISDIR(status.st_mode))
        return error_set(error, "%s: must be a folder, and not a file or a link", folder.text);
    AUTO_BUNDLE struct bundle found = {0};
    if (!bundle_read(&found, folder.text, error))
        return false;
    FOREACH_ELEMENT (file, &found) {
        const struct path path = path_join(ATTACHMENTS_FOLDER, file->path);
        if (bundle_find(bundle, path.text))
            continue;
        struct bundle_file *copy = bundle_add(bundle, path.text, error);
        if (!copy)
            return false;
        copy->content = file->content;
        copy->executable = file->executable;
        file->content = (struct strbuf){0};
    }
    return true;
}

struct link_check {
    struct bundle files;
    struct string_list *errors, *warnings;
    int complaints;
};

static void check_link(void *context, const struct markdown_link *link)
{
    struct link_check *check = context;
    const char *path = link->path, *what = link->image ? "shows the image" : "links to";
    const bool attached = path && strncmp(path, ATTACHMENTS_FOLDER "/", sizeof ATTACHMENTS_FOLDER) == 0;
    const bool found = attached && bundle_find(&check->files, path);
    const bool works = link->image
                           ? (found && markdown_image_type(path)) || strncmp(link->url, "data:", 5) == 0
                           : found || !path;
    if (works || check->complaints++ >= COMPLAINT_LIMIT)
        return;
    if (found)
        string_list_printf(check->errors,
                           STATEMENT_FILE
                           " shows %.200s as an image. An image must be PNG, JPEG, GIF, WebP or "
                           "SVG. To link to another file, leave out the \"!\".",
                           path);
    else if (attached)
        string_list_printf(check->errors, STATEMENT_FILE " %s %.200s, and there is no such file.", what,
                           path);
    else
        string_list_printf(link->image && path ? check->errors : check->warnings,
                           STATEMENT_FILE " %s %.200s, which students %s. Put the file in " ATTACHMENTS_FOLDER
                                          "/, and write " ATTACHMENTS_FOLDER "/%.200s.",
                           what, path ?: link->url, path ? "do not get" : "cannot see on the site",
                           path_name(path ?: link->url));
}

void attachments_check(const struct problem *problem, struct string_list *errors,
                       struct string_list *warnings)
{
    struct link_check check = {.errors = errors, .warnings = warnings};
    AUTO_STRBUF struct strbuf statement = {0};
    struct error error;
    if (!attachments_read(problem, &check.files, &error) || !statement_read(problem, &statement, &error) ||
        !markdown_visit_links(strbuf_text(&statement), check_link, &check, &error))
        string_list_add(errors, error.message);
    bundle_free(&check.files);
}
