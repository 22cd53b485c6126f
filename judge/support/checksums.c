#include "judge/support/checksums.h"

#include <fcntl.h>
#include <string.h>

#include "validator/support/file.h"

#define CHECKSUMS_FILE ".checksums.json"

enum {
    CHECKSUMS_FORMAT = 1
};

/* One file, and all that is recorded in its folder. */
struct checked_file {
    const char *name;
    struct strbuf path, record_path;
    cJSON *record;
    struct hash hash; /* empty if the file is absent or empty */
    enum checksum_state state;
};

static void checked_file_free(struct checked_file *file)
{
    strbuf_free(&file->path);
    strbuf_free(&file->record_path);
    json_cleanup(&file->record);
}

static bool read_record(struct checked_file *file, struct error *error)
{
    const char *path = file->record_path.data;
    if (access(path, F_OK) != 0) {
        file->record = cJSON_CreateObject();
        return (cJSON_AddNumberToObject(file->record, "format", CHECKSUMS_FORMAT) &&
                cJSON_AddObjectToObject(file->record, "files")) ||
               error_no_memory(error);
    }
    file->record = json_read_file(path, JSON_FILE_LIMIT, error);
    if (file->record && json_check_format(file->record, CHECKSUMS_FORMAT, error) &&
        (cJSON_IsObject(json_get(file->record, "files")) || error_set(error, "\"files\" is not an object")))
        return true;
    return error_prefix(error, "%s cannot be read, so remove it", path);
}

static bool read_hash(struct checked_file *file, struct error *error)
{
    AUTO_CLOSE const int fd = open(file->path.data, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 ? errno == ENOENT || errno == ENOTDIR : lseek(fd, 0, SEEK_END) == 0)
        return true;
    return (fd >= 0 && lseek(fd, 0, SEEK_SET) == 0 && hash_of_file(fd, &file->hash)) ||
           error_errno(error, "cannot read %s", file->path.data);
}

static bool examine(const char *folder, const char *name, struct checked_file *file, struct error *error)
{
    file->name = name;
    strbuf_printf(&file->path, "%s/%s", folder, name);
    strbuf_printf(&file->record_path, "%s/" CHECKSUMS_FILE, folder);
    if (file->path.failed || file->record_path.failed)
        return error_no_memory(error);
    if (!read_record(file, error) || !read_hash(file, error))
        return false;
    const cJSON *hashes = json_get(json_get(file->record, "files"), name);
    file->state = !*file->hash.text ? CHECKSUM_UNEDITED : hashes ? CHECKSUM_EDITED : CHECKSUM_UNKNOWN;
    for (const cJSON *hash = hashes ? hashes->child : NULL; hash; hash = hash->next)
        if (cJSON_IsString(hash) && strcmp(hash->valuestring, file->hash.text) == 0)
            file->state = CHECKSUM_UNEDITED;
    return true;
}

static bool check_unedited(const struct checked_file *file, struct error *error)
{
    return file->state != CHECKSUM_EDITED ||
           error_set(
               error,
               "%s was edited after tilejudge wrote it, and this command would replace it. Rename it to "
               "keep your edits, or remove it",
               file->path.data);
}

static bool record(struct checked_file *file, struct hash hash, struct error *error)
{
    cJSON *files = cJSON_GetObjectItemCaseSensitive(file->record, "files");
    cJSON_DeleteItemFromObjectCaseSensitive(files, file->name);
    cJSON *hashes = cJSON_AddArrayToObject(files, file->name);
    if (*file->hash.text)
        json_add_text(hashes, "", file->hash.text);
    json_add_text(hashes, "", hash.text);
    return hashes ? json_write_file(file->record_path.data, file->record, error) : error_no_memory(error);
}

bool checksums_state(const char *folder, const char *name, enum checksum_state *state, struct error *error)
{
    AUTO(checked_file_free) struct checked_file file = {0};
    const bool examined = examine(folder, name, &file, error);
    *state = file.state;
    return examined;
}

bool checksums_check(const char *folder, const char *name, struct error *error)
{
    AUTO(checked_file_free) struct checked_file file = {0};
    return examine(folder, name, &file, error) && check_unedited(&file, error);
}

bool checksums_record(const char *folder, const char *name, struct hash hash, struct error *error)
{
    AUTO(checked_file_free) struct checked_file file = {0};
    return examine(folder, name, &file, error) && record(&file, hash, error);
}

static bool set_aside(struct checked_file *file, struct string_list *notes, struct error *error)
{
    AUTO_FREE char *old = file_set_aside(file->path.data, error);
    if (!old)
        return false;
    string_list_printf(notes, "tilejudge cannot tell whether you edited %s, so the old file is kept as %s",
                       file->name, old);
    *file->hash.text = '\0';
    return true;
}

bool checksums_write(const char *folder, const char *name, const struct strbuf *text,
                     struct string_list *notes, struct error *error)
{
    AUTO(checked_file_free) struct checked_file file = {0};
    if (text->failed)
        return error_no_memory(error);
    if (!examine(folder, name, &file, error))
        return false;
    const struct hash hash = hash_of(strbuf_text(text), text->length);
    if (strcmp(hash.text, file.hash.text) == 0)
        return file.state == CHECKSUM_UNEDITED || record(&file, hash, error);
    return check_unedited(&file, error) &&
           (file.state != CHECKSUM_UNKNOWN || set_aside(&file, notes, error)) && record(&file, hash, error) &&
           file_replace_text(file.path.data, text, error);
}
