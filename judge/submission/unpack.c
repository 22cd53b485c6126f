#include "judge/submission/unpack.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "judge/support/clutter.h"
#include "validator/support/path.h"
#include "validator/support/suggest.h"

const char *const environment_parts[] = {
    ENVIRONMENT_MARKER, "bin", "etc", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts", NULL};

/* `prefix` is "" or ends with a slash. The stage's limit on depth bounds the recursion. */
static bool copy_folder(struct stage *stage, int folder, const char *prefix)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!listing_read_without_clutter(folder, ".", STAGE_ENTRY_LIMIT, &names))
        return stage_cannot_read(stage, *prefix ? prefix : ".");
    const bool environment = string_list_has(&names, ENVIRONMENT_MARKER);
    for (size_t i = 0; i < names.count; i++) {
        if (environment && suggest_find(names.item[i], environment_parts) >= 0)
            continue;
        char name[STAGE_PATH_LIMIT + NAME_MAX + 4];
        const int length = snprintf(name, sizeof name - 1, "%s%s", prefix, names.item[i]);
        struct stat status;
        if (fstatat(folder, names.item[i], &status, AT_SYMLINK_NOFOLLOW) != 0)
            return stage_cannot_read(stage, name);
        if (stage_is_idle_link(name, status.st_mode))
            continue;
        if (!stage_enter(stage, name, status.st_mode))
            return false;
        AUTO_CLOSE const int fd =
            openat(folder, names.item[i], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0)
            return stage_cannot_read(stage, name);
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
        return stage_cannot_read(stage, path);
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
