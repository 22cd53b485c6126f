/* The watcher's loop, from the command's start to the death of the last process. */
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>

#include "sandbox/process/state.h"

#define FIRST_READING 0.004 /* seconds; a command that is over by then needs none */

void watch_stop(struct box *box)
{
    shutdown(box->channel, SHUT_WR);
}

void tail_add(struct tail *tail, const char *bytes, size_t length)
{
    const size_t fresh = length < BOX_TAIL_SIZE ? length : BOX_TAIL_SIZE;
    const size_t kept = tail->length < BOX_TAIL_SIZE - fresh ? tail->length : BOX_TAIL_SIZE - fresh;
    memmove(tail->bytes, tail->bytes + tail->length - kept, kept);
    memcpy(tail->bytes + kept, bytes + length - fresh, fresh);
    tail->length = kept + fresh;
}

size_t watch_add_errors(struct box *box, const char *bytes, size_t length)
{
    struct error_stream *errors = &box->errors;
    const uint64_t room = box->plan.limits.output_bytes - errors->total;
    if (length > room) {
        length = room;
        box->output_exceeded = true;
        watch_stop(box);
    }
    errors->total += length;
    tail_add(&errors->tail, bytes, length);
    return length;
}

/* False when there is nothing more to read for now. */
static bool drain_errors(struct box *box)
{
    char bytes[1 << 16];
    const ssize_t length = read(box->errors.fd, bytes, sizeof bytes);
    if (length > 0)
        watch_add_errors(box, bytes, length);
    else if (length == 0)
        fd_close(&box->errors.fd);
    return length > 0;
}

static void give_up(struct box *box, const char *cause)
{
    if (!box->failed)
        failure_format(&box->error, false, "%s", cause);
    box->failed = true;
}

static void serve_filter(struct box *box, short events)
{
    if (events & POLLIN && !seccomp_notify_serve(&box->notify))
        give_up(box, "the seccomp filter's notifications could not be read");
    else if (events && !(events & POLLIN))
        fd_close(&box->notify.listener);
    if (box->notify.copies.problem)
        give_up(box, box->notify.copies.problem);
}

static void watch_until_message(struct box *box)
{
    double due = monotonic_seconds() + FIRST_READING;
    for (bool stopping = false;;) {
        struct pollfd events[] = {{box->channel, POLLIN, 0},
                                  {stopping ? -1 : box->notify.listener, POLLIN, 0},
                                  {box->relays_errors ? -1 : box->errors.fd, POLLIN, 0}};
        poll(events, LENGTH_OF(events), stopping ? -1 : poll_milliseconds(due - monotonic_seconds()));
        if (events[0].revents)
            return;
        serve_filter(box, events[1].revents);
        if (events[2].revents)
            drain_errors(box);
        if (!stopping && monotonic_seconds() >= due) {
            const double pause = meter_read(&box->meter);
            due = monotonic_seconds() + pause;
        }
        stopping = box->failed || box->notify.refused[0] || box->meter.passed || box->meter.problem;
        if (stopping)
            watch_stop(box);
    }
}

void watch_box(struct box *box)
{
    watch_until_message(box);
    if (!channel_receive(box->channel, &box->end, sizeof box->end, NULL)) {
        box->end = (struct init_message){0};
        give_up(box, "the box's first process was killed from outside");
        proc_usage_kill_all(box->init_pid);
    }
    open_watch_finish(&box->watch);
    meter_finish(&box->meter, &box->end);
    if (box->end.exec_errno == ETXTBSY)
        give_up(box, "the command's file was open for writing outside the box");
    if (box->meter.problem)
        give_up(box, box->meter.problem);
    if (box->end.stopped &&
        !(box->kill_asked || box->output_exceeded || box->meter.passed || box->notify.refused[0]))
        give_up(box, "the box was told to stop from outside");
    while (!box->relays_errors && !box->output_exceeded && drain_errors(box))
        continue;
}
