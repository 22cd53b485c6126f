/* A result as a folder. */
#include "judge/grading/result.h"

#include <limits.h>

#include "judge/grading/scratch.h"
#include "validator/support/file.h"

enum {
    PATH_SIZE = PATH_MAX + 16
};

/* Only an earlier result's files are removed: in any other folder, a games.txt is its owner's. */
static bool remove_file(const char *folder, const char *path, struct error *error)
{
    char earlier[PATH_SIZE];
    snprintf(earlier, sizeof earlier, "%s/result.json", folder);
    return access(earlier, F_OK) != 0 || unlink(path) == 0 || errno == ENOENT ||
           error_errno(error, "cannot remove %s", path);
}

static bool save_text(const char *folder, const char *name, const struct strbuf *text, struct error *error)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return text->length || text->failed ? file_replace_text(path, text, error)
                                        : remove_file(folder, path, error);
}

static bool save_games(const char *folder, FILE *games, struct error *error)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/games.txt", folder);
    if (!games)
        return remove_file(folder, path, error);
    AUTO(file_draft_close) struct file_draft draft = FILE_DRAFT_INIT;
    if (!file_draft_open(&draft, path, error))
        return false;
    if (fflush(games) != 0 || lseek(fileno(games), 0, SEEK_SET) < 0 ||
        !scratch_copy(fileno(games), draft.fd, UINT64_MAX))
        return error_errno(error, "cannot write %s", path);
    return file_draft_commit(&draft, error);
}

bool result_save(const struct result *result, const char *folder, struct error *error)
{
    AUTO_JSON cJSON *json = result_to_json(result);
    AUTO_STRBUF struct strbuf line = {0};
    json_print(&line, json);
    strbuf_add_char(&line, '\n');
    return file_make_folders(folder, error) && save_games(folder, result->games, error) &&
           save_text(folder, "build.txt", &result->build_output, error) &&
           save_text(folder, "errors.txt", &result->error_output, error) &&
           save_text(folder, "result.json", &line, error);
}

bool result_load(const char *folder, struct result *result, struct error *error)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/result.json", folder);
    AUTO_JSON cJSON *json = json_read_file(path, RESULT_FILE_LIMIT, error);
    return json && (result_from_json(json, result, error) || error_prefix(error, "%s", path));
}
