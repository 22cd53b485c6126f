#include "judge/cli/log_input.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int log_input_open(const char *path, struct error *error)
{
    const int fd =
        strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0) {
        error_format_errno(error, "cannot open it");
    } else if (fstat(fd, &status) == 0 && S_ISDIR(status.st_mode)) {
        error_format(error, "it is a folder; name the log in it, or use \"tilejudge grade\" for a program");
        close(fd);
        return -1;
    }
    return fd;
}
