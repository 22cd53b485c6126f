/*
 * A box runs one untrusted command, with all its children, under limits. docs/security.md says what it holds.
 *
 *     struct box_report report;
 *     AUTO(box_close) struct box *box = box_run(&spec, &streams, &report);      one shot
 *     if (report.verdict == BOX_OK)
 *         fd = box_take_file(box, "stats.txt", limit, &error);
 *
 * A referee uses box_start, the two descriptors, box_cpu_seconds and box_wait instead.
 *
 * Each box has a thread of its own that holds the limits, whatever the caller is doing. Any number of boxes
 * may run at once, from any threads, and a box may outlive the thread that started it. No signal handler is
 * installed and no SIGCHLD is raised. If the caller's process dies, its boxes die too.
 */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BOX_MB (UINT64_C(1) << 20)

struct box;

struct box_error {
    char message[1024]; /* may quote a file name from the box, so clean it to print it */
};

/* ---- What to run ---- */

enum box_tier {
    BOX_TIER_BEST,       /* only in a spec: the first of the next two that works, never BOX_TIER_NONE */
    BOX_TIER_NAMESPACES, /* namespaces and seccomp */
    BOX_TIER_LANDLOCK,   /* Landlock and seccomp */
    BOX_TIER_NONE,       /* --no-sandbox: a private working folder and the limits, but no isolation */
};

enum box_purpose {
    BOX_FOR_RUNNING,
    BOX_FOR_BUILDING, /* a wider list of system calls, and messages that speak of "the build" */
};

/* A zero takes the default. */
struct box_limits {
    double cpu_seconds;    /* of all processes and threads together; 10 */
    double wall_seconds;   /* three times cpu_seconds, and 5 more */
    uint64_t memory_bytes; /* 1024 MB */
    uint64_t output_bytes; /* for standard output, and again for standard error; 64 MB */
    uint64_t disk_bytes;   /* written to files, beyond what `folder` held; output_bytes */
    unsigned files;        /* files and folders made, beyond what `folder` held; 10,000 */
    unsigned processes;    /* processes and threads at one time; 128 */
};

enum {
    BOX_WATCH_LIMIT = 64,
    BOX_PATIENCE = 10, /* see `patient` */
};

/* Nothing here is used after box_start or box_run returns. */
struct box_spec {
    const char *const *argv; /* ends with NULL; argv[0] is sought on the box's PATH unless it has a slash */
    /*
     * The working directory starts as a private, writable copy of this folder, which is never changed; NULL
     * for an empty one. Modification times are kept. Links and devices are left out. A file of 1 MB or more
     * is shared, and copied only if the command writes to it, which docs/security.md explains. So keep the
     * folder, unchanged, until the box is closed. When the judge is root, a shared file must be readable by
     * all (mode 644), or else it is copied from the start.
     */
    const char *folder;
    /*
     * At most BOX_WATCH_LIMIT files of `folder`, by their paths within it; ends with NULL. The report's
     * `opened` says which of them the command opened. With any, each open call takes some microseconds more.
     */
    const char *const *watched;
    const char *const *mounts; /* absolute paths, visible read-only at the same place; ends with NULL */
    /*
     * Files and folders that the command must not read though they lie under /usr or in a mount; ends with
     * NULL. Those that do not exist are passed over. A mount inside one is still shown.
     */
    const char *const *hidden;
    const char *const *environment; /* "NAME=value", adding to or replacing the fixed ones; ends with NULL */
    struct box_limits limits;
    enum box_purpose purpose;
    enum box_tier tier;
    /*
     * Its delay does not count toward wall_seconds. If it still has time left after BOX_PATIENCE times
     * wall_seconds, it is stopped, and the report has `starved`.
     */
    bool patient;
    bool merge_errors; /* standard error goes into standard output, as for a build log */
};

/* ---- What happened ---- */

/* Where several apply, the last in this list wins. A referee's "illegal move" ranks between TLE and OLE. */
enum box_verdict {
    BOX_OK,
    BOX_RTE, /* a signal, an exit status other than 0, a command that cannot start, or too many processes */
    BOX_TLE,
    BOX_OLE,
    BOX_MLE,
    BOX_SV, /* a refused system call */
    BOX_JE, /* the sandbox failed: not the command's fault */
};

enum box_limit {
    BOX_LIMIT_NONE,
    BOX_LIMIT_PROCESSES,
    BOX_LIMIT_WALL,
    BOX_LIMIT_CPU,
    BOX_LIMIT_FILES,
    BOX_LIMIT_DISK,
    BOX_LIMIT_OUTPUT,
    BOX_LIMIT_MEMORY,
};

enum box_backend {
    BOX_BACKEND_POLLING,
    BOX_BACKEND_CGROUP_V1,
    BOX_BACKEND_CGROUP_V2,
};

enum {
    BOX_TAIL_SIZE = 4096
};

/* What other work on the machine has cost a box. The box cannot cause it itself: see limits/delay.h. */
struct box_delay {
    double seconds;    /* ready to run but without a core, or with one that a virtual machine's host took */
    uint64_t switches; /* how often a thread got a core, after a pre-emption or a sleep */
};

struct box_report {
    enum box_verdict verdict;
    enum box_limit limit; /* the one that was hit */
    enum box_tier tier;   /* BOX_TIER_BEST if no box could be set up */
    enum box_backend backend;
    double cpu_seconds, wall_seconds;
    struct box_delay delay;
    bool starved; /* with BOX_JE: the machine was too busy, so another run may work */
    uint64_t peak_memory_bytes;
    bool not_started; /* the command could not be executed: it is missing, or is not a program */
    int exit_code;    /* -1 if it did not exit by itself; 127 or 126 if the command could not be started */
    int signal;       /* that ended it, or 0 */
    bool killed;      /* box_kill ended it, which is no fault: the verdict is BOX_OK unless another applies */
    bool filter_failed; /* with BOX_JE: this machine could not load the seccomp filter */
    char syscall[48];   /* the refused call, or "" */
    char message[1024]; /* whole sentences that a student can act on; for BOX_JE, the cause and the fix */
    char error_tail[BOX_TAIL_SIZE + 1]; /* the end of standard error, raw, and a NUL: clean it to show it */
    size_t error_tail_length;
    char output_tail[BOX_TAIL_SIZE + 1]; /* the same for standard output; only box_run fills it */
    size_t output_tail_length;
    /* Bit i: some process opened the spec's watched[i] to read it. Opening it to overwrite does not count. */
    uint64_t opened;
};

const char *box_verdict_name(enum box_verdict verdict); /* "OK", "TLE", ... */
const char *box_tier_name(enum box_tier tier);          /* "namespaces", "landlock", "none"; NULL for BEST */
const char *box_backend_name(enum box_backend backend); /* "polling", "cgroup-v1", "cgroup-v2" */
const char *box_limit_name(enum box_limit limit);       /* "cpu", "wall", "memory", ...; NULL for NONE */

/* ---- One shot ---- */

/* A zeroed one gives no input and captures the output. */
struct box_streams {
    const void *input;
    size_t input_length;
    bool relay;   /* in place of the other fields: copy from and to the caller's own three standard streams */
    char *output; /* set by box_run: at most limits.output_bytes, and a NUL; the caller frees it */
    size_t output_length;
};

/*
 * Runs the command to its end and always fills the report. With NULL for `streams` there is no input and the
 * output is dropped. Returns the box, to take files from and to close, or NULL (and BOX_JE) if setup failed.
 */
struct box *box_run(const struct box_spec *spec, struct box_streams *streams, struct box_report *report);

/* ---- Interactive ---- */

/* Starts the command. If no box can be set up, returns NULL and fills `failure` with a BOX_JE report. */
struct box *box_start(const struct box_spec *spec, struct box_report *failure);

/*
 * The command's standard input and output: non-blocking pipes that belong to the box. Writing never raises
 * SIGPIPE; once the command is gone, the input just fills up and the output reads as ended. The caller must
 * bound what it reads, since output_bytes is held only for standard error here.
 */
int box_input(const struct box *box);
int box_output(const struct box *box);
void box_close_input(struct box *box);

/* The CPU time so far, in a few microseconds. A running process's count may lag by a scheduler tick. */
double box_cpu_seconds(struct box *box);
/* Its processes and threads at the last reading, which can be 0.1 s old; 0 before the first. */
uint64_t box_tasks(struct box *box);
/* Its delay at the last reading. */
struct box_delay box_delay(struct box *box);
/* Sets the affinity of all that runs in it. False if that could not be done for all. */
bool box_set_cores(struct box *box, const cpu_set_t *cores);

/* Asks for the end and returns at once. Any thread may call it, any number of times, until box_close. */
void box_kill(struct box *box);

/* Waits at most this long (0 just asks) and tells whether every process is dead. */
bool box_ended(struct box *box, double seconds);

/* Waits until every process is dead, which the wall limit bounds. It may be called again. */
void box_wait(struct box *box, struct box_report *report);

/* ---- Afterwards: only once box_run or box_wait has returned ---- */

/*
 * Opens a regular file, by its path from the working directory, for reading. No link is followed.
 * The descriptor is the caller's and outlives the box. On failure returns -1 with errno ENOENT
 * (not there), EINVAL (a link, or no regular file) or EFBIG (over `limit` bytes); any other errno
 * is the judge's own trouble.
 */
int box_take_file(struct box *box, const char *path, uint64_t limit, struct box_error *error);

/*
 * Copies the working directory's folders and regular files into `destination`, which is made if need be and
 * must be empty. Modes become 644 or 755. Shared files are hard-linked where possible. A link to a file in
 * the tree becomes a copy; other links and special files are left out. On failure errno is EFBIG if the tree
 * is past the box's limits (the command's fault), and the caller removes what was written.
 */
bool box_take_tree(struct box *box, const char *destination, struct box_error *error);

/* Kills what still runs, removes every trace and sets *box to NULL. *box may be NULL. */
void box_close(struct box **box);

/* ---- For `doctor` ---- */

struct box_check {
    const char *name; /* "seccomp", "namespaces", "landlock", "cgroup-v2", "cgroup-v1", "polling" */
    bool works;
    char detail[1024]; /* what was seen */
    char fix[1024];    /* what to do about it; "" if it works or nothing needs doing */
};

enum {
    BOX_CHECK_COUNT = 6
};

struct box_probe {
    struct box_check checks[BOX_CHECK_COUNT];
    bool usable; /* some tier works; the next two say what BOX_TIER_BEST gets */
    enum box_tier tier;
    enum box_backend backend;
};

/* Tries each layer with real commands. Takes a fraction of a second. */
void box_probe(struct box_probe *probe);
