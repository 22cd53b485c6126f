#include "judge/online/files/folder.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "validator/support/cleanup.h"
#include "validator/support/path.h"

bool folder_sync(const char *path, struct error *error)
{
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return (fd >= 0 && fsync(fd) == 0) || error_errno(error, "cannot sync the folder %s", path);
}

bool folder_make(const char *path, struct error *error)
{
    if (mkdir(path, 0700) == 0)
        return folder_sync(path_join(path, "..").text, error);
    return errno == EEXIST || error_errno(error, "cannot make the folder %s", path);
}

bool folder_make_all(const char *folder, struct error *error)
{
    struct path path = path_join(folder, "");
    for (char *slash = path.text; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!folder_make(path.text, error))
            return false;
    }
    return true;
}

int folder_take_name(const char *folder, char name[FOLDER_NAME_SIZE], struct error *error)
{
    char host[HOST_NAME_MAX + 1] = "host";
    gethostname(host, sizeof host - 1);
    for (int number = 1;; number++) {
        char lock[FOLDER_NAME_SIZE + 8];
        snprintf(name, FOLDER_NAME_SIZE, "%s-%d", host, number);
        snprintf(lock, sizeof lock, "%s.lock", name);
        const int fd = open(path_join(folder, lock).text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
            return fd;
        cleanup_close(&fd);
        if (errno != EWOULDBLOCK) {
            error_format_errno(error, "cannot lock %s/%s", folder, lock);
            return -1;
        }
    }
}
