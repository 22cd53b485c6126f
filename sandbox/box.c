/* A box's life, as its caller sees it. state.h has the picture. */
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/wait.h>

#include "sandbox/process/state.h"

enum {
    WATCHER_STACK_BYTES = 1 << 20
};

static void *watcher_main(void *argument)
{
    struct box *box = argument;
    box->started = start_box(box);
    if (!box->started)
        start_undo(box);
    sem_post(&box->start_done);
    if (!box->started)
        return NULL;
    watch_box(box);
    waitpid(box->init_pid, NULL, __WALL);
    box->init_pid = 0;
    eventfd_write(box->ended, 1);
    return NULL;
}

/* With every signal blocked: none of the caller's handlers may run in the watcher, or in its clones. */
static bool start_watcher(struct box *box)
{
    pthread_attr_t attributes;
    sigset_t all;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WATCHER_STACK_BYTES);
    errno = pthread_attr_setsigmask_np(&attributes, &all)
                ?: pthread_create(&box->watcher, &attributes, watcher_main, box);
    const bool started = errno == 0 || failure_errno(&box->error, "cannot start a thread");
    pthread_attr_destroy(&attributes);
    return started;
}

static void release(struct box *box)
{
    fd_close(&box->ended);
    sem_destroy(&box->start_done);
    free(box);
}

struct box *box_open(const struct box_spec *spec, bool relays_errors, struct box_report *failure)
{
    struct box *box = malloc(sizeof *box);
    if (!box) {
        report_failure("out of memory", failure);
        return NULL;
    }
    *box =
        (struct box){.spec = spec, .relays_errors = relays_errors, .meter.lock = PTHREAD_MUTEX_INITIALIZER};
    box->channel = box->work = box->input = box->input_reader = box->output = -1;
    box->errors.fd = box->notify.listener = -1;
    sem_init(&box->start_done, 0, 0);
    box->ended = eventfd(0, EFD_CLOEXEC);
    if ((box->ended >= 0 || failure_errno(&box->error, "cannot make a descriptor")) && start_watcher(box)) {
        while (sem_wait(&box->start_done) != 0)
            continue;
        if (box->started)
            return box;
        pthread_join(box->watcher, NULL);
    }
    report_failure(box->error.message, failure);
    failure->filter_failed = box->filter_failed;
    release(box);
    return NULL;
}

struct box *box_start(const struct box_spec *spec, struct box_report *failure)
{
    return box_open(spec, false, failure);
}

int box_input(const struct box *box)
{
    return box->input;
}

int box_output(const struct box *box)
{
    return box->output;
}

void box_close_input(struct box *box)
{
    fd_close(&box->input);
}

double box_cpu_seconds(struct box *box)
{
    return meter_cpu_seconds(&box->meter);
}

uint64_t box_tasks(struct box *box)
{
    return meter_tasks(&box->meter);
}

struct box_delay box_delay(struct box *box)
{
    return meter_delay(&box->meter);
}

bool box_set_cores(struct box *box, const cpu_set_t *cores)
{
    return meter_set_cores(&box->meter, cores);
}

void box_kill(struct box *box)
{
    box->kill_asked = true;
    watch_stop(box);
}

bool box_ended(struct box *box, double seconds)
{
    const double deadline = monotonic_seconds() + seconds;
    for (;;) {
        const double left = deadline - monotonic_seconds();
        if (poll(&(struct pollfd){box->ended, POLLIN, 0}, 1, poll_milliseconds(left)) > 0)
            return true;
        if (left <= 0)
            return false;
    }
}

void box_wait(struct box *box, struct box_report *report)
{
    while (!box_ended(box, 3600))
        continue;
    report_fill(box, report);
}

void box_close(struct box **box)
{
    if (!*box)
        return;
    box_kill(*box);
    pthread_join((*box)->watcher, NULL);
    start_undo(*box);
    release(*box);
    *box = NULL;
}
