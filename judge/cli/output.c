#include "judge/cli/output.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "validator/support/file.h"

enum {
    START_SIZE = 4 << 20,
    MARKER_SIZE = 64 << 10,
    LOCK_NAME_LIMIT = 200, /* bytes of the output's name */
};

#define RESULT_FILES(folder) folder "result.json", folder "games.txt", folder "build.txt", folder "errors.txt"

/* A folder is known by a file with a certain text in it. A pattern that fits a folder covers all below it. */
static const struct managed {
    enum managed_folder kind;
    const char *name, *marker, *marker_text, *patterns[20];
} managed_folders[] = {
    {MANAGED_CLASS,
     "class folder",
     "class.json",
     "\"problem_folder\"",
     {"class.json", "rubric.json", "grades.csv", "index.html", ".lock", ".checksums.json",
      RESULT_FILES("students/*/"), "students/*/student.json", "students/*/feedback.html"}},
    {MANAGED_TOURNAMENT,
     "tournament folder",
     "tournament.json",
     "\"entries\"",
     {"tournament.json", "standings.json", "standings.csv", "games.csv", "games.txt", "index.html",
      ".checksums.json", "state", "pairs", "assets", "rubric.json", "grades.csv", ".lock",
      RESULT_FILES("entrants/*/"), "entrants/*/student.json", "entrants/*/feedback.html"}},
    {MANAGED_DATA, "data folder", "judge.db", "SQLite", {"judge.db*", "postgresql.json", "files", "work"}},
    {MANAGED_DATA,
     "data folder",
     "postgresql.json",
     "\"url\"",
     {"judge.db*", "postgresql.json", "files", "work"}},
    {MANAGED_ARENA,
     "arena folder",
     "index.jsonl",
     "",
     {"games.txt", "unfinished.txt", "index.jsonl", "rules.json", "tournament-*.json"}},
    {MANAGED_RESULT, "result folder", "result.json", "\"official\"", {RESULT_FILES(""), ".checksums.json"}},
};

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* As realpath, but the end of the path need not exist. NULL, with errno, on failure. */
static char *resolve(const char *path)
{
    char *whole = realpath(path, NULL);
    if (whole || errno != ENOENT || !*path || strcmp(path, ".") == 0)
        return whole;
    AUTO_FREE char *for_folder = strdup(path), *for_name = strdup(path);
    AUTO_FREE char *folder = for_folder && for_name ? resolve(dirname(for_folder)) : NULL;
    return folder && asprintf(&whole, "%s/%s", folder[1] ? folder : "", basename(for_name)) >= 0 ? whole
                                                                                                 : NULL;
}

static bool has_marker(const char *folder, const struct managed *managed)
{
    AUTO_STRBUF struct strbuf path = {0}, start = {0};
    struct error unreadable;
    struct stat status;
    strbuf_printf(&path, "%s/%s", folder, managed->marker);
    return stat(strbuf_text(&path), &status) == 0 && S_ISREG(status.st_mode) &&
           file_read_start(path.data, MARKER_SIZE, &start, &unreadable) &&
           strstr(strbuf_text(&start), managed->marker_text);
}

static bool manages(const struct managed *managed, const char *folder, const char *inner)
{
    for (const char *const *pattern = managed->patterns; *pattern; pattern++)
        if (fnmatch(*pattern, inner, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
            return has_marker(folder, managed);
    return false;
}

bool output_check_place(const char *path, enum managed_folder own, struct error *error)
{
    AUTO_FREE char *whole = resolve(path);
    /* Where the path leads nowhere, the write itself will say why. */
    for (char *slash = whole; slash; *slash = '/', slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        for (size_t i = 0; i < COUNT_OF(managed_folders); i++)
            if (managed_folders[i].kind != own && manages(&managed_folders[i], whole, slash + 1))
                return error_set(error,
                                 "%s belongs to the %s %s, which tilejudge manages: choose another path",
                                 path, managed_folders[i].name, *whole ? whole : "/");
    }
    return true;
}

bool output_check_input(const char *path, const char *input, const char *option, struct error *error)
{
    struct stat written, read;
    const bool same = input && stat(path, &written) == 0 && S_ISREG(written.st_mode) &&
                      (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
                      is_same_file(&written, &read);
    return !same ||
           error_set(error, "%s is an input of this command, and %s would replace it: give %s another name",
                     path, option, option);
}

bool output_check(const struct output *output, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(output->inputs); i++)
        if (!output_check_input(output->path, output->inputs[i], output->option, error))
            return false;
    if (!output_check_place(output->path, MANAGED_NONE, error))
        return false;
    struct stat status;
    if (stat(output->path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return true;
    AUTO_STRBUF struct strbuf start = {0};
    if (!file_read_start(output->path, START_SIZE, &start, error))
        return false;
    return output->is_kind(output, &start) ||
           error_set(error, "%s exists and is not %s: give %s another name, or remove the file first",
                     output->path, output->kind, output->option);
}

static bool fail_locked(const char *path, struct error *error)
{
    return error_set(error, "another tilejudge is writing %s: wait until it ends, or choose another name",
                     path);
}

/* A lock of this kind is not passed on to child processes, so it ends when the command does. */
bool output_lock(struct output_lock *lock, const char *path, struct error *error)
{
    struct stat held, named;
    if (stat(path, &named) == 0 && !S_ISREG(named.st_mode))
        return true;
    AUTO_FREE char *whole = resolve(path), *name = NULL;
    if (!whole)
        return error_errno(error, "cannot write %s", path);
    const char *slash = strrchr(whole, '/');
    if (asprintf(&name, "%.*s/.%.*s.tilejudge-lock", (int)(slash - whole), whole, LOCK_NAME_LIMIT,
                 slash + 1) < 0)
        return error_no_memory(error);
    for (;;) {
        AUTO_CLOSE int fd = open(name, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (fd < 0 || fstat(fd, &held) != 0)
            return error_errno(error, "cannot write %s", path);
        /* A file system that has no locks goes without. */
        if (fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
            (errno == EAGAIN || errno == EACCES))
            return fail_locked(path, error);
        /* The last holder may have removed the file just after it was opened here. */
        if (lstat(name, &named) == 0 && is_same_file(&held, &named)) {
            *lock = (struct output_lock){TAKE(name), fd};
            fd = -1;
            return true;
        }
    }
}

void output_unlock(struct output_lock *lock)
{
    if (!lock->path)
        return;
    unlink(lock->path);
    close(lock->fd);
    free(TAKE(lock->path));
}

bool output_lock_folder(int *fd, const char *folder, struct error *error)
{
    if (!file_make_folders(folder, error))
        return false;
    *fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*fd < 0 || access(folder, W_OK) != 0)
        return error_errno(error, "cannot write in %s", folder);
    return flock(*fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK || fail_locked(folder, error);
}
