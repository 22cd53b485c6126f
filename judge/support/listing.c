#include "judge/support/listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>

bool listing_read_some(int from, const char *path, bool (*skip)(const char *name), size_t limit,
                       struct string_list *names)
{
    const int fd = openat(from, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *stream = fd < 0 ? NULL : fdopendir(fd);
    if (!stream) {
        cleanup_close(&fd);
        return false;
    }
    const struct dirent *entry;
    while (errno = 0, names->count <= limit && (entry = readdir(stream)))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !(skip && skip(entry->d_name)))
            string_list_add(names, entry->d_name);
    const int cause = names->failed ? ENOMEM : errno;
    closedir(stream);
    string_list_sort(names);
    errno = cause;
    return !cause;
}

bool listing_read(const char *path, struct string_list *names)
{
    return listing_read_some(AT_FDCWD, path, NULL, SIZE_MAX, names);
}

bool listing_is_empty(const char *path, bool (*skip)(const char *name))
{
    AUTO_STRING_LIST struct string_list names = {0};
    return listing_read_some(AT_FDCWD, path, skip, 0, &names) && !names.count;
}
