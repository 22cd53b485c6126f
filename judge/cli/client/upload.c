#include "judge/cli/client/upload.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "judge/cli/print.h"
#include "judge/online/files/tree.h"
#include "judge/problem/limits.h"
#include "sandbox/box.h"
#include "validator/support/format.h"
#include "validator/support/path.h"

/* Each file has a "source" and a "size" as well, until it is sent. */
struct upload {
    cJSON *files;
    int count;
    double bytes, sent;
};

static bool list_file(void *context, const char *path, const char *name, bool executable, struct error *error)
{
    struct upload *upload = context;
    struct stat status;
    if (stat(path, &status) != 0)
        return error_errno(error, "%s", path);
    if (++upload->count > TREE_FILE_LIMIT)
        return error_set(error,
                         "a submission has at most %d files; remove the files that the program does not need",
                         TREE_FILE_LIMIT);
    cJSON *file = json_append_object(upload->files);
    json_add_text(file, "path", name);
    cJSON_AddBoolToObject(file, "executable", executable);
    cJSON_AddStringToObject(file, "source", path);
    cJSON_AddNumberToObject(file, "size", (double)status.st_size);
    upload->bytes += (double)status.st_size;
    return true;
}

static bool list_files(struct upload *upload, const char *submission, struct error *error)
{
    struct stat status;
    if (stat(submission, &status) != 0)
        return error_errno(error, "%s", submission);
    if (S_ISREG(status.st_mode))
        return list_file(upload, submission, path_name(submission), status.st_mode & S_IXUSR, error);
    if (!S_ISDIR(status.st_mode))
        return error_set(error, "%s is neither a folder nor a regular file", submission);
    return tree_walk_folder(submission, NULL, list_file, upload, error) &&
           (upload->count || error_set(error, "%s has no files", submission));
}

static bool hash_files(const struct upload *upload, cJSON *hashes, struct error *error)
{
    double read = 0;
    FOREACH_ROW (file, upload->files) {
        print_progress(read / (upload->bytes + 1), "Reading %s", format_size(upload->bytes).text);
        AUTO_CLOSE const int fd = open(row_text(file, "source"), O_RDONLY | O_CLOEXEC);
        struct hash hash;
        if (fd < 0 || !hash_of_file(fd, &hash))
            return error_errno(error, "%s", row_text(file, "source"));
        json_add_text(file, "hash", hash.text);
        json_add_text(hashes, "", hash.text);
        read += row_number(file, "size");
    }
    return true;
}

static void show_sent(void *context, uint64_t bytes)
{
    const struct upload *upload = context;
    print_progress((upload->sent + (double)bytes) / (upload->bytes + 1), "Sending %s",
                   format_size(upload->bytes).text);
}

static bool send_file(struct remote *remote, const cJSON *file, struct error *error)
{
    AUTO_JSON cJSON *stored = remote_send_file(remote, "/files", row_text(file, "source"), error);
    if (!stored)
        return error_prefix(error, "%s", row_text(file, "path"));
    return row_is(stored, "hash", row_text(file, "hash")) ||
           error_set(error, "%s changed while it was being sent; submit again", row_text(file, "source"));
}

static bool send_missing(struct remote *remote, struct upload *upload, cJSON *missing, struct error *error)
{
    FOREACH_ROW (file, upload->files) {
        /* An object of hashes, in which the first file to have one takes it. */
        AUTO_JSON cJSON *wanted = cJSON_DetachItemFromObjectCaseSensitive(missing, row_text(file, "hash"));
        if (wanted && !send_file(remote, file, error))
            return false;
        upload->sent += row_number(file, "size");
        cJSON_DeleteItemFromObject(file, "source");
        cJSON_DeleteItemFromObject(file, "size");
    }
    return true;
}

cJSON *upload_submission(struct remote *remote, const char *submission, double limit, struct error *error)
{
    AUTO_JSON cJSON *files = cJSON_CreateArray();
    AUTO_JSON cJSON *question = cJSON_CreateObject();
    struct upload upload = {.files = files};
    if (!list_files(&upload, submission, error))
        return NULL;
    if (upload.bytes > limit + SPARE_MB * BOX_MB) {
        error_format(error, "%s takes %s, and this problem's limit is %s", submission,
                     format_size(upload.bytes).text, format_size(limit).text);
        return NULL;
    }
    if (!hash_files(&upload, cJSON_AddArrayToObject(question, "hashes"), error))
        return NULL;
    AUTO_JSON cJSON *answer = remote_call(remote, "POST", "/files/missing", question, error);
    AUTO_JSON cJSON *missing = cJSON_CreateObject();
    const cJSON *hashes = json_get(answer, "missing");
    FOREACH_ROW (hash, hashes)
        cJSON_AddNullToObject(missing, cJSON_GetStringValue(hash) ?: "");
    remote->progress = show_sent;
    remote->context = &upload;
    const bool sent = answer && send_missing(remote, &upload, missing, error);
    remote->progress = NULL;
    remote->context = NULL;
    return sent ? TAKE(files) : NULL;
}
