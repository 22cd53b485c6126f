#include "tests/sandbox/harness.h"

#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>

#include "sandbox/files/tree.h"

enum {
    KEPT_LIMIT = 512,
    ACT_LIMIT = 30,
};

/* cmocka leaves a failed test by longjmp, so what a test holds is kept here. */
static struct {
    char folder[64];
    void *memory[KEPT_LIMIT];
    struct box *boxes[KEPT_LIMIT];
    size_t memory_count, box_count;
} kept;

static void *keep(void *memory)
{
    assert_true(kept.memory_count < KEPT_LIMIT);
    return kept.memory[kept.memory_count++] = memory;
}

int harness_set_up(__attribute__((unused)) void **state)
{
    char program[PATH_MAX];
    strcpy(kept.folder, "/tmp/tilejudge-test-XXXXXX");
    if (!realpath("/proc/self/exe", program) || !mkdtemp(kept.folder) || chmod(kept.folder, 0755) != 0)
        return -1;
    /* A copy, since the box's user may not be able to reach the build folder. */
    SCOPED_FD int source = open(format("%s/tools/subject", dirname(program)), O_RDONLY | O_CLOEXEC);
    return source >= 0 && tree_copy_file(source, AT_FDCWD, host_path("subject"), 0) ? 0 : -1;
}

int harness_tear_down(__attribute__((unused)) void **state)
{
    while (kept.box_count)
        box_close(&kept.boxes[--kept.box_count]);
    while (kept.memory_count)
        free(kept.memory[--kept.memory_count]);
    return tree_remove(AT_FDCWD, kept.folder) ? 0 : -1;
}

const char *format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    return keep(text);
}

const char *host_path(const char *name)
{
    return format("%s/%s", kept.folder, name);
}

const char *host_folder(const char *name)
{
    const char *path = host_path(name);
    assert_true(mkdir(path, 0) == 0 && chmod(path, 0777) == 0);
    return path;
}

const char *host_file(const char *name, size_t size)
{
    const char *path = host_path(name);
    SCOPED_FD int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0);
    assert_true(fd >= 0 && fchmod(fd, 0666) == 0 && ftruncate(fd, size) == 0);
    return path;
}

off_t size_of(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_size : -1;
}

const struct box_spec *subject(struct box_spec spec, const char *acts)
{
    struct {
        struct box_spec spec;
        const char *argv[ACT_LIMIT + 2], *mounts[3];
    } *made = keep(calloc(1, sizeof *made));
    made->argv[0] = made->mounts[0] = host_path("subject");
    made->mounts[1] = spec.mounts ? spec.mounts[0] : NULL;
    char *rest = keep(strdup(acts));
    for (size_t i = 1; rest && i <= ACT_LIMIT; i++)
        made->argv[i] = strsep(&rest, " ");
    made->spec = spec;
    made->spec.argv = made->argv;
    made->spec.mounts = made->mounts;
    return &made->spec;
}

const struct outcome *run_spec(const struct box_spec *spec, struct box_streams streams)
{
    struct outcome *outcome = keep(calloc(1, sizeof *outcome));
    outcome->box = kept.boxes[kept.box_count++] = box_run(spec, &streams, &outcome->report);
    outcome->output = keep(streams.output) ?: "";
    outcome->output_length = streams.output_length;
    return outcome;
}

bool await_output(struct box *box, const char *text)
{
    char seen[256] = "";
    for (size_t length = 0; !strstr(seen, text); length++)
        if (length == sizeof seen - 1 || poll(&(struct pollfd){box_output(box), POLLIN, 0}, 1, 20000) != 1 ||
            read(box_output(box), seen + length, 1) != 1)
            return false;
    return true;
}

const char *mark(void)
{
    return format("mark=%s", kept.folder);
}

static void count_if_marked(pid_t pid, void *context)
{
    char path[32], line[1024] = "";
    snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
    if (kernel_read(AT_FDCWD, path, line, sizeof line))
        *(int *)context += memmem(line, sizeof line, kept.folder, strlen(kept.folder) + 1) != NULL;
}

int count_marked(void)
{
    int count = 0;
    assert_true(each_process(count_if_marked, &count));
    return count;
}
