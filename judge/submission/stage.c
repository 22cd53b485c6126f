#include "judge/submission/stage.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "judge/submission/submission.h"
#include "validator/support/file.h"
#include "validator/support/format.h"
#include "validator/support/path.h"

enum {
    LINKED_SIZE = 8 << 20,
    FILE_TIME = 946684800, /* one time for all, so that make sees no file as newer or as from the future */
};

bool stage_is_idle_link(const char *name, mode_t mode)
{
    return S_ISLNK(mode) && strcmp(path_name(name), "compile_commands.json") == 0;
}

static bool refuse(const struct stage *stage, const char *name, const char *reason)
{
    return result_fail(stage->result, VERDICT_CE, "The submission is refused: \"%.300s\" %s.", name, reason);
}

bool stage_refuse_size(struct result *result, const char *name, uint64_t bytes, double limit_mb)
{
    return result_fail(result, VERDICT_CE,
                       "The submission is too large: with \"%.300s\" it takes at least %s unpacked, and the "
                       "limit is %s. Leave out what the program does not need.",
                       name, format_size((double)bytes).text, format_size(limit_mb * BOX_MB).text);
}

bool stage_cannot_read(const struct stage *stage, const char *name)
{
    return result_fail_errno(stage->result, "The judge could not read \"%.300s\"", name);
}

static bool cannot_make(const struct stage *stage)
{
    if (errno == EISDIR || errno == ENOTDIR || errno == EEXIST)
        return refuse(stage, stage->name, "uses one name for both a file and a folder");
    return result_fail_errno(stage->result, "The judge could not unpack \"%.300s\"", stage->name);
}

/* Drops "." and empty parts. */
static bool normalize_name(struct stage *stage, const char *name)
{
    if (*name == '/')
        return refuse(stage, name, "is an absolute path. Pack the files from inside their folder");
    if (strlen(name) > STAGE_PATH_LIMIT)
        return refuse(stage, name, "is too long a path");
    char *end = stage->name;
    size_t depth = 0, length;
    for (const char *part = name; *part; part += length + (part[length] == '/')) {
        length = strcspn(part, "/");
        if (length == 2 && strncmp(part, "..", 2) == 0)
            return refuse(stage, name, "leaves the folder. Pack the files from inside their folder");
        if (length > NAME_MAX || depth == STAGE_DEPTH_LIMIT)
            return refuse(stage, name, "has too long a name or lies too many folders deep");
        if (!length || (length == 1 && *part == '.'))
            continue;
        if (depth++)
            *end++ = '/';
        end = mempcpy(end, part, length);
    }
    *end = '\0';
    return true;
}

static bool count_entry(struct stage *stage)
{
    return ++stage->entries <= STAGE_ENTRY_LIMIT ||
           result_fail(
               stage->result, VERDICT_CE,
               "The submission has more than %s files and folders (\"%.300s\" is one too many). Leave out "
               "what the program does not need.",
               format_number(STAGE_ENTRY_LIMIT).text, stage->name);
}

/* Makes the folders up to the path's last slash. */
static bool make_folders(struct stage *stage)
{
    for (char *slash = stage->path + strlen(stage->folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        const bool made = mkdir(stage->path, 0755) == 0;
        if (made ? chmod(stage->path, 0755) != 0 : errno != EEXIST)
            return cannot_make(stage);
        if (made && !count_entry(stage))
            return false;
    }
    return true;
}

bool stage_enter(struct stage *stage, const char *name, mode_t mode)
{
    if (!normalize_name(stage, name))
        return false;
    if (S_ISLNK(mode))
        return refuse(stage, name, "is a link. Put the file itself there, or leave it out");
    if (!S_ISDIR(mode) && !S_ISREG(mode))
        return refuse(stage, name, "is a device, a pipe or a socket. Leave it out");
    if (snprintf(stage->path, sizeof stage->path, "%s/%s%s", stage->folder, stage->name,
                 S_ISDIR(mode) ? "/" : "") >= PATH_MAX)
        return refuse(stage, name, "is too long a path");
    if (!make_folders(stage))
        return false;
    /* Of two files with one name the later wins, as with tar. It must not write through to a linked one. */
    return S_ISDIR(mode) ||
           ((unlink(stage->path) == 0 || errno == ENOENT || cannot_make(stage)) && count_entry(stage));
}

int stage_open(const struct stage *stage, const char *name)
{
    AUTO_RESULT struct result ignored = {0};
    struct stage other = {.folder = stage->folder, .result = &ignored};
    struct stat status;
    const bool staged =
        normalize_name(&other, name) &&
        snprintf(other.path, sizeof other.path, "%s/%s", other.folder, other.name) < PATH_MAX &&
        lstat(other.path, &status) == 0 && S_ISREG(status.st_mode);
    return staged ? open(other.path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC) : -1;
}

/* Only the whole project shows whether these are left out, so the build checks the size again. */
static bool may_be_left_out(const struct item *item)
{
    return item->content >= CONTENT_EXECUTABLE || item_is_document(item) || submission_is_archive(item->path);
}

/* The current entry, from its first bytes. */
static struct item examine_entry(struct stage *stage, const char *bytes, ssize_t length)
{
    unsigned char start[CONTENT_START_SIZE] = {0};
    if (length > 0)
        memcpy(start, bytes, (size_t)length < sizeof start ? (size_t)length : sizeof start);
    return (struct item){.path = stage->name, .content = content_by_bytes(stage->name, start)};
}

static uint64_t counted_part(const struct stage *stage, bool spare, uint64_t size)
{
    return !spare ? size : size > stage->spare ? size - stage->spare : 0;
}

static void count_bytes(struct stage *stage, bool spare, uint64_t size)
{
    const uint64_t counted = counted_part(stage, spare, size);
    stage->bytes += counted;
    stage->spare -= size - counted;
}

void stage_count(struct stage *stage, const struct item *item)
{
    count_bytes(stage, may_be_left_out(item), item->size);
}

static bool has_room(const struct stage *stage, bool spare, uint64_t size)
{
    return (double)stage->bytes + (double)counted_part(stage, spare, size) <= stage->limit_mb * BOX_MB ||
           stage_refuse_size(stage->result, stage->name, stage->bytes + size, stage->limit_mb);
}

/* Archives made on Windows have no modes, so what can be run is told from its first bytes too. */
static bool starts_as_program(const char *bytes, ssize_t length)
{
    return length >= 4 && (memcmp(bytes, "#!", 2) == 0 || memcmp(bytes, "\177ELF", 4) == 0);
}

static bool starts_as_library(const char *bytes, ssize_t length)
{
    return length >= 4 && (memcmp(bytes, "!<ar", 4) == 0 || memcmp(bytes, "\177ELF", 4) == 0);
}

/* Weight tables are mostly zeros, and a hole takes neither time nor room. */
static bool write_or_skip(int fd, const char *bytes, size_t length)
{
    const bool zeros = !bytes[0] && memcmp(bytes, bytes + 1, length - 1) == 0;
    return zeros ? lseek(fd, (off_t)length, SEEK_CUR) >= 0 : file_write_all(fd, bytes, length);
}

bool stage_write(struct stage *stage, mode_t mode, uint64_t size,
                 ssize_t (*read)(void *source, void *bytes, size_t length), void *source)
{
    if (!has_room(stage, true, size))
        return false;
    AUTO_CLOSE const int fd = open(stage->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return cannot_make(stage);
    char block[1 << 16];
    bool runs = stage->all_executable || mode & S_IXUSR, library = false, spare = false;
    ssize_t length;
    for (bool first = true; (length = read(source, block, sizeof block)) > 0; first = false) {
        runs |= first && starts_as_program(block, length);
        library |= first && starts_as_library(block, length);
        if (first) {
            const struct item item = examine_entry(stage, block, length);
            spare = may_be_left_out(&item);
        }
        if ((first && !has_room(stage, spare, size)) || !has_room(stage, spare, length))
            return false;
        count_bytes(stage, spare, length);
        if (!write_or_skip(fd, block, length))
            return cannot_make(stage);
    }
    /* A library is older than the sources, so make builds it again if it has a rule for it. */
    const time_t time = library ? FILE_TIME - 60 : FILE_TIME;
    const struct timespec times[2] = {{.tv_sec = time}, {.tv_sec = time}};
    return length == 0 && ((ftruncate(fd, lseek(fd, 0, SEEK_CUR)) == 0 &&
                            fchmod(fd, runs ? 0755 : 0644) == 0 && futimens(fd, times) == 0) ||
                           cannot_make(stage));
}

struct open_file {
    int fd;
    const struct stage *stage;
};

static ssize_t read_file(void *source, void *bytes, size_t length)
{
    const struct open_file *file = source;
    const ssize_t got = TEMP_FAILURE_RETRY(read(file->fd, bytes, length));
    if (got < 0)
        stage_cannot_read(file->stage, file->stage->name);
    return got;
}

/* A link shares the owner's file, so it is made only of one that needs no change of mode. */
static bool link_file(const struct stage *stage, int fd, const struct stat *status)
{
    char start[4], path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    const ssize_t length = pread(fd, start, sizeof start, 0);
    return status->st_size >= LINKED_SIZE && (status->st_mode & (S_IROTH | S_IWOTH)) == S_IROTH &&
           !starts_as_program(start, length) && !starts_as_library(start, length) &&
           linkat(AT_FDCWD, path, AT_FDCWD, stage->path, AT_SYMLINK_FOLLOW) == 0;
}

bool stage_copy(struct stage *stage, int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return cannot_make(stage);
    const struct item item = {.path = stage->name, .size = status.st_size};
    const bool fits = (double)stage->bytes + (double)item.size <= stage->limit_mb * BOX_MB;
    if (!fits || !link_file(stage, fd, &status))
        return stage_write(stage, status.st_mode, status.st_size, read_file, &(struct open_file){fd, stage});
    stage_count(stage, &item);
    return true;
}

bool stage_move(struct stage *stage, const char *from, const char *name)
{
    return stage_enter(stage, name, S_IFREG) && (rename(from, stage->path) == 0 || cannot_make(stage));
}

double stage_limit_mb(const struct problem *problem)
{
    double limit_mb = 0;
    for (int i = 0; i < LANGUAGE_CLASSES; i++)
        limit_mb = problem->limits[i].submission_mb > limit_mb ? problem->limits[i].submission_mb : limit_mb;
    return limit_mb;
}
