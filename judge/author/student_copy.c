#include "judge/author/student_copy.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "judge/author/attachments.h"
#include "judge/author/statement.h"
#include "judge/build/include.h"
#include "judge/kinds/opponents.h"
#include "validator/support/file.h"
#include "validator/support/path.h"
#include "validator/support/suggest.h"

static const char *const public_names[] = {"problem.json", "rubric.json",  STATEMENT_FILE, ATTACHMENTS_FOLDER,
                                           "starter",      INCLUDE_FOLDER, ".schemas",     NULL};

void student_copy_free(struct student_copy *copy)
{
    bundle_free(&copy->files);
    string_list_free(&copy->weights);
    string_list_free(&copy->left_out);
}

static bool add_file(const char *path, const char *name, struct bundle *files, struct error *error)
{
    struct bundle_file *file = bundle_add(files, name, error);
    return file && file_read(path, BUNDLE_BYTE_LIMIT, &file->content, error);
}

/* Students read this file as it is, so its tables are filled in. */
static bool add_statement(const struct problem *problem, struct bundle *files, struct error *error)
{
    struct bundle_file *file = bundle_add(files, STATEMENT_FILE, error);
    return file && statement_read(problem, &file->content, error);
}

static bool add_folder(const char *path, const char *name, struct bundle *files, struct error *error)
{
    AUTO_BUNDLE struct bundle inside = {0};
    if (!bundle_read(&inside, path, error))
        return false;
    FOREACH_ELEMENT (original, &inside) {
        struct bundle_file *file = bundle_add(files, path_join(name, original->path).text, error);
        if (!file)
            return false;
        file->executable = original->executable;
        file->content = original->content;
        original->content = (struct strbuf){0};
    }
    return true;
}

static bool list_weights(const struct problem *problem, struct string_list *weights, struct error *error)
{
    AUTO(opponents_close) struct opponents opponents = {0};
    if (problem->opponents.count && !opponents_open(problem, &opponents, error))
        return false;
    const size_t top = strlen(problem->folder);
    for (size_t i = 0; i < opponents.count; i++) {
        const char *path = agent_weights_path(opponents.agent[i]);
        if (!path)
            continue;
        if (strncmp(path, problem->folder, top) != 0 || path[top] != '/' || strstr(path + top, "/../"))
            return error_set(error, "students would lack the weights %s; move them into %s", path,
                             problem->folder);
        if (!string_list_has(weights, path + top + 1))
            string_list_add(weights, path + top + 1);
    }
    return true;
}

bool student_copy_read(const struct problem *problem, struct student_copy *copy, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!bundle_list_folder(problem->folder, &names, error) || !list_weights(problem, &copy->weights, error))
        return false;
    for (const char *const *name = string_list_items(&names); *name; name++) {
        const struct path path = path_join(problem->folder, *name);
        struct stat status;
        if (suggest_find(*name, public_names) < 0 && strcmp(*name, problem->kind->public_folder ?: "") != 0) {
            if (!string_list_has(&copy->weights, *name))
                string_list_add(&copy->left_out, *name);
        } else if (strcmp(*name, STATEMENT_FILE) == 0) {
            if (!add_statement(problem, &copy->files, error))
                return false;
        } else if (stat(path.text, &status) != 0) {
            return error_errno(error, "%s", path.text);
        } else if (!(S_ISDIR(status.st_mode) ? add_folder : add_file)(path.text, *name, &copy->files,
                                                                      error)) {
            return false;
        }
    }
    return (!copy->weights.failed && !copy->left_out.failed) || error_no_memory(error);
}

bool student_copy_write_weights(const struct problem *problem, const struct student_copy *copy,
                                const char *folder, struct error *error)
{
    for (const char *const *name = string_list_items(&copy->weights); *name; name++) {
        const struct path target = path_join(folder, *name);
        const struct path parent =
            path_printf("%.*s", (int)(path_name(target.text) - target.text), target.text);
        if (bundle_find(&copy->files, *name))
            continue;
        if (!file_make_folders(parent.text, error))
            return false;
        AUTO_CLOSE const int from = open(path_join(problem->folder, *name).text, O_RDONLY | O_CLOEXEC);
        AUTO_CLOSE const int to =
            from < 0 ? -1 : open(target.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (to < 0 || !file_copy_rest(from, to, INT64_MAX))
            return error_errno(error, "cannot copy %s", *name);
    }
    return true;
}
