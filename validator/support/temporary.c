#include "validator/support/temporary.h"

#include <fcntl.h>

#include "validator/support/cleanup.h"
#include "validator/support/path.h"

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder == '/' ? folder : "/tmp";
}

/* glibc's tmpfile ignores TMPDIR, and /tmp may be too small for a log. */
FILE *temporary_file(void)
{
    struct path path = path_join(temporary_folder(), "tilejudge-games-XXXXXX");
    const int fd = mkostemp(path.text, O_CLOEXEC);
    if (fd < 0)
        return NULL;
    unlink(path.text);
    FILE *file = fdopen(fd, "w+");
    if (!file)
        cleanup_close(&fd);
    return file;
}
