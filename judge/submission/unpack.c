#include "judge/submission/unpack.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "judge/submission/normalize.h"
#include "judge/submission/project_root.h"
#include "validator/support/path.h"
#include "validator/support/suggest.h"

const char *const environment_parts[] = {
    ENVIRONMENT_MARKER, "bin", "etc", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts", NULL};

static bool cannot_read(const struct stage *stage, const char *name)
{
    return result_fail_errno(stage->result, "The judge could not read \"%.300s\"", name);
}

/* `prefix` is "" or ends with a slash. The stage's limit on depth bounds the recursion. */
static bool copy_folder(struct stage *stage, int folder, const char *prefix)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!stage_list_folder(folder, ".", STAGE_ENTRY_LIMIT, &names))
        return cannot_read(stage, *prefix ? prefix : ".");
    const bool environment = string_list_has(&names, ENVIRONMENT_MARKER);
    for (size_t i = 0; i < names.count; i++) {
        if (environment && suggest_find(names.item[i], environment_parts) >= 0)
            continue;
        char name[STAGE_PATH_LIMIT + NAME_MAX + 4];
        const int length = snprintf(name, sizeof name - 1, "%s%s", prefix, names.item[i]);
        struct stat status;
        if (fstatat(folder, names.item[i], &status, AT_SYMLINK_NOFOLLOW) != 0)
            return cannot_read(stage, name);
        if (stage_is_idle_link(name, status.st_mode))
            continue;
        if (!stage_enter(stage, name, status.st_mode))
            return false;
        AUTO_CLOSE const int fd =
            openat(folder, names.item[i], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0)
            return cannot_read(stage, name);
        memcpy(name + length, "/", 2);
        if (!(S_ISDIR(status.st_mode) ? copy_folder(stage, fd, name) : stage_copy(stage, fd)))
            return false;
    }
    return true;
}

bool unpack(struct stage *stage, const char *path, const struct languages *languages)
{
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return cannot_read(stage, path);
    if (S_ISDIR(status.st_mode))
        return copy_folder(stage, fd, "");
    const enum archive_outcome outcome = S_ISREG(status.st_mode) && !languages_of_file(languages, path)
                                             ? unpack_archive(stage, fd, path_name(path))
                                             : ARCHIVE_NONE;
    if (outcome != ARCHIVE_NONE)
        return outcome == ARCHIVE_UNPACKED;
    lseek(fd, 0, SEEK_SET);
    return stage_enter(stage, path_name(path), status.st_mode) && stage_copy(stage, fd);
}

bool unpack_begin(struct stage *stage, const char *folder, const struct problem *problem,
                  struct result *result)
{
    *stage = (struct stage){.folder = folder, .result = result};
    for (const struct limits *limits = problem->limits; limits < problem->limits + LANGUAGE_CLASSES; limits++)
        stage->limit_mb = limits->submission_mb > stage->limit_mb ? limits->submission_mb : stage->limit_mb;
    return mkdir(folder, 0755) == 0 || result_fail_errno(result, "The judge could not make %s", folder);
}

static const struct item *find_inner(const struct inventory *files)
{
    const struct item *found = NULL;
    FOREACH_ITEM (item, files) {
        const bool archive = path_has_extension(item->path, archive_extensions);
        if (item->content != CONTENT_DATA || strcmp(path_name(item->path), SETTINGS_FILE) == 0 ||
            (archive && found))
            return NULL;
        found = archive ? item : found;
    }
    return found;
}

static bool unpack_inner(struct stage *stage, const struct item *archive)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", stage->folder, archive->path);
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || unlink(path) != 0)
        return cannot_read(stage, archive->path);
    stage->bytes -= archive->size;
    return unpack_archive(stage, fd, path_name(archive->path)) == ARCHIVE_UNPACKED;
}

bool unpack_settle(struct stage *stage, const struct languages *languages, struct inventory *files)
{
    struct error error;
    const bool scanned = inventory_scan(files, stage->folder, languages, &error);
    const struct item *inner = scanned ? find_inner(files) : NULL;
    if (inner && !unpack_inner(stage, inner))
        return false;
    return (scanned && (!inner || inventory_scan(files, stage->folder, languages, &error)) &&
            tidy_text(files, languages, &error) &&
            top_find(files, languages, &stage->result->warnings, &error)) ||
           result_fail(stage->result, VERDICT_JE, "The judge could not prepare the submission: %s.",
                       error.message);
}
