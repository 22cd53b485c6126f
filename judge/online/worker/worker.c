#include "judge/online/worker/worker.h"

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>

#include "judge/online/files/tree.h"
#include "judge/online/gate.h"
#include "judge/online/row.h"
#include "judge/online/worker/heartbeat.h"
#include "judge/online/worker/job.h"
#include "validator/support/thread_pool.h"

enum {
    TICK_MS = 100,
    RETRY_TICKS = 10,
    /* An outcome that the store will never take must not hold a worker for good. The lease then runs out. */
    HAND_IN_TRIES = 600,
    /* Each takes the place of a worker whose job is training opponents, or waiting for that. */
    SPARE_THREADS = 32,
};

struct worker {
    struct workers *all;
    char name[128];
};

struct workers {
    struct workers_spec spec;
    atomic_bool stopping;
    struct thread_pool threads;
    struct gate places; /* a thread needs one to claim a job */
};

/* The job that a worker is running. */
struct task {
    struct workers *workers;
    struct job_source *source;
    cJSON *order;
    struct heartbeat heartbeat;
    const char *folder;
    bool training; /* so its thread has given up its place */
    struct error error;
};

static bool is_cancelled(const struct task *task)
{
    return task->workers->stopping || task->heartbeat.lost;
}

/* False if the workers are stopping. */
static bool pause_briefly(const struct workers *workers)
{
    for (int tick = 0; tick < RETRY_TICKS && !workers->stopping; tick++)
        poll(NULL, 0, TICK_MS);
    return !workers->stopping;
}

static bool fetch(struct task *task, const char *tree, const char *hash)
{
    enum source_answer answer;
    do
        answer =
            task->source->fetch(task->source, task->heartbeat.ticket, tree ?: "", hash ?: "", &task->error);
    while (answer == SOURCE_TROUBLE && !task->heartbeat.lost && pause_briefly(task->workers));
    return answer == SOURCE_DONE && !is_cancelled(task);
}

static bool lay_out(struct task *task, const cJSON *input)
{
    const char *tree = row_text(input, "tree");
    AUTO_JSON cJSON *files =
        fetch(task, tree, tree) ? tree_load(task->source->blobs, tree, &task->error) : NULL;
    FOREACH_ROW (file, files)
        if (!fetch(task, tree, row_text(file, "hash")))
            return false;
    const struct path folder = path_join(task->folder, row_text(input, "folder") ?: "");
    return files && folder_make_all(folder.text, &task->error) &&
           tree_to_folder(task->source->blobs, files, folder.text, &task->error);
}

static bool prepare(struct task *task)
{
    if (!json_check_format(task->order, ORDER_FORMAT, &task->error))
        return error_prefix(&task->error, "the job's order");
    const cJSON *inputs = json_get(task->order, "inputs");
    FOREACH_ROW (input, inputs)
        if (!lay_out(task, input))
            return false;
    const struct workers_spec *spec = &task->workers->spec;
    cJSON *hidden = cJSON_AddArrayToObject(task->order, "hidden");
    for (const char *const *path = spec->hidden; *path; path++)
        cJSON_AddItemToArray(hidden, cJSON_CreateString(*path));
    json_add_text(task->order, "languages", spec->languages);
    cJSON_AddNumberToObject(task->order, "speed", spec->speed);
    return job_write_json(task->folder, JOB_ORDER, task->order, &task->error);
}

/* This process's variables, without those that may hold the database's password. Free only the list. */
static char **job_environment(void)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **kept = calloc(count + 1, sizeof *kept), **next = kept;
    for (char **each = environ; kept && *each; each++)
        if (strncmp(*each, "PG", 2) != 0 && !strstr(*each, "postgres://") && !strstr(*each, "postgresql://"))
            *next++ = *each;
    return kept;
}

/*
 * In a process group of its own, so that Ctrl-C reaches only the server, which then stops it in good order.
 */
static pid_t spawn(const char *folder, int output, struct error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    pid_t child = -1;
    const char *const argv[] = {"tilejudge", JOB_COMMAND, folder, NULL};
    AUTO_FREE char **environment = job_environment();
    const int code = environment ? posix_spawn(&child, "/proc/self/exe", &actions, &attributes,
                                               (char *const *)argv, environment)
                                 : ENOMEM;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (code)
        error_format(error, "cannot start the job's process: %s", strerror(code));
    return code ? -1 : child;
}

/* Until the process has closed its output, or the job is cancelled. */
static void follow_progress(struct task *task, int input)
{
    while (!is_cancelled(task)) {
        if (poll(&(struct pollfd){.fd = input, .events = POLLIN}, 1, TICK_MS) <= 0)
            continue;
        struct job_progress progress;
        if (TEMP_FAILURE_RETRY(read(input, &progress, sizeof progress)) != sizeof progress)
            return;
        progress.step[sizeof progress.step - 1] = '\0';
        if (progress.training && !task->training) {
            task->training = true;
            gate_leave(&task->workers->places);
        }
        heartbeat_report(&task->heartbeat, progress.step, progress.fraction);
    }
}

static bool run_process(struct task *task)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_errno(&task->error, "cannot make a pipe");
    AUTO_CLOSE const int input = ends[0];
    const pid_t child = spawn(task->folder, ends[1], &task->error);
    close(ends[1]);
    if (child < 0)
        return false;
    follow_progress(task, input);
    if (is_cancelled(task))
        kill(child, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (WIFSIGNALED(status))
        return error_set(&task->error, "The job's process was ended by signal %d.", WTERMSIG(status));
    return !status || error_set(&task->error, "The job's process could not write its outcome.");
}

/* The outcome, with its files stored; or NULL, with the cause in the task. */
static cJSON *carry_out(struct task *task)
{
    AUTO(work_folder_remove) char *folder = work_folder_make(task->source->blobs, &task->error);
    task->folder = folder;
    if (!folder || !prepare(task) || !run_process(task))
        return NULL;
    AUTO_JSON cJSON *outcome =
        json_read_file(path_join(folder, JOB_OUTCOME).text, TREE_BYTE_LIMIT, &task->error);
    if (row_text(outcome, "failure")) {
        error_format(&task->error, "%s", row_text(outcome, "failure"));
        return NULL;
    }
    cJSON *files = outcome ? tree_from_folder(task->source->blobs, path_join(folder, JOB_OUTPUTS).text, NULL,
                                              &task->error)
                           : NULL;
    return files && cJSON_AddItemToObject(outcome, "files", files) ? TAKE(outcome) : NULL;
}

static enum source_answer hand_in(struct task *task, const cJSON *outcome, struct error *error)
{
    struct job_source *source = task->source;
    const struct ticket ticket = task->heartbeat.ticket;
    /*
     * Even with an outcome: Slurm signals every process at once, and a submission that is killed that way
     * must get no verdict.
     */
    if (task->workers->stopping || row_flag(outcome, "again"))
        return source->release(source, ticket, error);
    return outcome ? source->finish(source, ticket, outcome, error)
                   : source->fail(source, ticket, task->error.message, error);
}

static void do_job(const struct worker *worker, cJSON *order)
{
    const struct workers_spec *spec = &worker->all->spec;
    const struct ticket ticket = {row_int(order, "id"), row_int(order, "lease")};
    struct task task = {
        .workers = worker->all,
        .source = spec->source,
        .order = order,
        .heartbeat = {.source = spec->source,
                      .ticket = ticket,
                      .lease_seconds = row_number(order, "lease_seconds")},
    };
    AUTO_JSON cJSON *outcome = heartbeat_start(&task.heartbeat, &task.error) ? carry_out(&task) : NULL;
    if (!outcome && !is_cancelled(&task))
        log_line(spec->log, "%s: job %" PRId64 " failed: %s", worker->name, ticket.job, task.error.message);
    enum source_answer answer;
    struct error error;
    for (int tries = 0; (answer = hand_in(&task, outcome, &error)) == SOURCE_TROUBLE; tries++) {
        if (!tries)
            log_line(spec->log, "%s: cannot yet hand in job %" PRId64 ": %s", worker->name, ticket.job,
                     error.message);
        if (task.heartbeat.lost || tries == HAND_IN_TRIES || !pause_briefly(worker->all))
            break;
    }
    heartbeat_stop(&task.heartbeat);
    if (answer == SOURCE_REFUSED)
        log_line(spec->log, "%s: job %" PRId64 " is no longer this worker's", worker->name, ticket.job);
    if (task.training)
        gate_enter(&worker->all->places);
}

static void work(void *context, int thread)
{
    struct worker worker = {.all = context};
    const struct workers_spec *spec = &worker.all->spec;
    snprintf(worker.name, sizeof worker.name, "%s/%d", spec->name, thread + 1);
    if (thread >= spec->count)
        gate_enter(&worker.all->places);
    for (bool troubled = false; !worker.all->stopping;) {
        AUTO_JSON cJSON *order = NULL;
        struct error error;
        const bool sound = spec->source->claim(spec->source, worker.name, &order, &error) == SOURCE_DONE;
        if (!sound && !troubled)
            log_line(spec->log, "%s: cannot get a job: %s", worker.name, error.message);
        troubled = !sound;
        if (troubled)
            pause_briefly(worker.all);
        else if (order)
            do_job(&worker, order);
    }
    gate_leave(&worker.all->places);
}

bool workers_check_machine(const char *languages, struct error *error)
{
    AUTO_LANGUAGES struct languages *loaded = languages_load(languages, error);
    if (!loaded)
        return false;
    struct box_probe probe;
    box_probe(&probe);
    return probe.usable ||
           error_set(error, "no sandbox is available on this machine, so it cannot run students' code; "
                            "\"tilejudge doctor\" says why, and a server with --workers 0 needs none");
}

struct workers *workers_start(const struct workers_spec *spec, struct error *error)
{
    AUTO(workers_stop)
    struct workers *workers = calloc(1, sizeof *workers);
    if (!workers) {
        (void)error_no_memory(error);
        return NULL;
    }
    workers->spec = *spec;
    workers->places = (struct gate)GATE_INIT(0);
    return thread_pool_start(&workers->threads, spec->count ? spec->count + SPARE_THREADS : 0, work, workers,
                             error)
               ? TAKE(workers)
               : NULL;
}

void workers_stop(struct workers **workers)
{
    if (!*workers)
        return;
    (*workers)->stopping = true;
    (*workers)->spec.source->interrupt((*workers)->spec.source);
    thread_pool_join(&(*workers)->threads);
    free(TAKE(*workers));
}
