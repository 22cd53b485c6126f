/* A result as a folder. */
#include "judge/result/result_files.h"

#include "judge/support/checksums.h"
#include "validator/support/file.h"
#include "validator/support/path.h"

const char *const result_file_names[] = {"games.txt", "build.txt", "errors.txt", "result.json", NULL};

/* Only an earlier result's files are removed: in any other folder, a games.txt is its owner's. */
static bool remove_file(const char *folder, const char *path, struct error *error)
{
    return access(path_join(folder, "result.json").text, F_OK) != 0 || file_remove(path, error);
}

static bool save_text(const char *folder, const char *name, const struct strbuf *text, struct error *error)
{
    const struct path file = path_join(folder, name);
    return text->length || text->failed ? file_replace_text(file.text, text, error)
                                        : remove_file(folder, file.text, error);
}

static bool save_games(const char *folder, FILE *games, struct error *error)
{
    const struct path file = path_join(folder, "games.txt");
    if (!games)
        return remove_file(folder, file.text, error);
    AUTO(file_draft_close) struct file_draft draft = FILE_DRAFT_INIT;
    if (!file_draft_open(&draft, file.text, error))
        return false;
    if (fflush(games) != 0 || lseek(fileno(games), 0, SEEK_SET) < 0 ||
        !file_copy_rest(fileno(games), draft.fd, UINT64_MAX))
        return error_errno(error, "cannot write %s", file.text);
    return file_draft_commit(&draft, error);
}

static void write_line(struct strbuf *line, const struct result *result)
{
    AUTO_JSON cJSON *json = result_to_json(result);
    json_print(line, json);
    strbuf_add_char(line, '\n');
}

bool result_save(const struct result *result, const char *folder, struct error *error)
{
    AUTO_STRBUF struct strbuf line = {0};
    write_line(&line, result);
    return file_make_folders(folder, error) && save_games(folder, result->games, error) &&
           save_text(folder, "build.txt", &result->build_output, error) &&
           save_text(folder, "errors.txt", &result->error_output, error) &&
           save_text(folder, "result.json", &line, error);
}

bool result_load(const char *folder, struct result *result, struct error *error)
{
    const struct path file = path_join(folder, "result.json");
    AUTO_JSON cJSON *json = json_read_file(file.text, RESULT_FILE_LIMIT, error);
    return json && (result_from_json(json, result, error) || error_prefix(error, "%s", file.text));
}

bool result_remove(const char *folder, struct error *error)
{
    for (const char *const *name = result_file_names; *name; name++) {
        const struct path file = path_join(folder, *name);
        if (!file_remove(file.text, error))
            return false;
    }
    rmdir(folder);
    return true;
}

bool result_check_folder(const char *folder, struct error *error)
{
    enum checksum_state state;
    AUTO_RESULT struct result earlier = {0};
    if (!checksums_state(folder, "result.json", &state, error))
        return false;
    /* An older tilejudge recorded no checksums. Its result vouches for the files beside it. */
    if (state == CHECKSUM_UNKNOWN && result_load(folder, &earlier, error))
        return true;
    for (const char *const *name = result_file_names; *name; name++) {
        if (!checksums_state(folder, *name, &state, error))
            return false;
        if (state != CHECKSUM_UNEDITED)
            return error_set(error,
                             "%s/%s is your own file or has your edits, and the result would replace it: "
                             "choose another folder, or rename the file",
                             folder, *name);
    }
    return true;
}

static bool record_text(const char *folder, const char *name, const struct strbuf *text, struct error *error)
{
    return checksums_record(folder, name, hash_of(strbuf_text(text), text->length), error);
}

static bool record_games(const char *folder, FILE *games, struct error *error)
{
    struct hash hash = hash_of("", 0);
    if (games &&
        (fflush(games) != 0 || lseek(fileno(games), 0, SEEK_SET) < 0 || !hash_of_file(fileno(games), &hash)))
        return error_errno(error, "cannot read the games to save in %s", folder);
    return checksums_record(folder, "games.txt", hash, error);
}

bool result_save_checked(const struct result *result, const char *folder, struct error *error)
{
    AUTO_STRBUF struct strbuf line = {0};
    write_line(&line, result);
    return result_check_folder(folder, error) && file_make_folders(folder, error) &&
           record_games(folder, result->games, error) &&
           record_text(folder, "build.txt", &result->build_output, error) &&
           record_text(folder, "errors.txt", &result->error_output, error) &&
           record_text(folder, "result.json", &line, error) && result_save(result, folder, error);
}
