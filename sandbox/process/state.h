/*
 * What a box is made of.
 *
 *     the caller  ->  the watcher (a thread)  ->  the init process  ->  the command and its children
 *
 * The watcher sets the box up (start.c), then measures it, answers the filter and drains standard error until
 * the init process reports the end (watch.c). It is the init process's parent, because the kernel sends a
 * death signal when the parent *thread* ends. The caller reads what the watcher wrote only after `ended` is
 * signalled.
 */
#pragma once

#include <semaphore.h>
#include <stdatomic.h>

#include "sandbox/isolation/seccomp_notify.h"
#include "sandbox/limits/meter.h"

/* The last bytes of a stream. */
struct tail {
    size_t length;
    char bytes[BOX_TAIL_SIZE];
};

struct error_stream {
    int fd;
    uint64_t total;
    struct tail tail;
};

struct box {
    const struct box_spec *spec; /* only while it starts */
    bool relays_errors;          /* the caller drains standard error, not the watcher */
    pthread_t watcher;
    sem_t start_done; /* `started` says how it went */
    int ended;        /* an eventfd */

    struct plan plan;
    pid_t init_pid;
    int channel, work;
    int input, output;
    int input_reader; /* held open, so that writing to `input` raises no SIGPIPE */
    struct error_stream errors;
    struct tail output_tail; /* written by box_run, on the caller's thread */
    struct open_watch watch;
    struct seccomp_notify notify;
    struct meter meter;

    bool started, failed;
    bool filter_failed; /* the last attempt to start could not load the seccomp filter */
    struct box_error error;
    struct init_message end;
    atomic_bool output_exceeded, kill_asked;
    atomic_int stream_errno; /* why the caller could not pass on or keep the output */
};

/* box.c: box_start, with a choice of who drains standard error. */
struct box *box_open(const struct box_spec *spec, bool relays_errors, struct box_report *failure);

/* start.c: starts the command in the spec's tier, or the best that works. On failure sets box->error. */
bool start_box(struct box *box);
/* Waits for the init process, and releases all that start_box took. */
void start_undo(struct box *box);

/* watch.c: returns when every process is dead. */
void watch_box(struct box *box);
/* Tells the init process to end the box. */
void watch_stop(struct box *box);
void tail_add(struct tail *tail, const char *bytes, size_t length);
/* Takes in bytes of standard error, and returns how many of them are within the limit. */
size_t watch_add_errors(struct box *box, const char *bytes, size_t length);

/* report.c */
void report_fill(const struct box *box, struct box_report *report);
void report_failure(const char *cause, struct box_report *report);
