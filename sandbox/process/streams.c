/* One-shot runs: feeding the command and collecting or relaying its output, on the caller's thread. */
#include <poll.h>

#include "sandbox/process/state.h"

enum {
    CHUNK = 1 << 16
};

/* One of the caller's streams, which the command must not be able to steer if it is a terminal. */
struct terminal {
    bool present;
    unsigned char last_byte;
};

struct pump {
    struct box *box;
    struct box_streams *streams;
    bool keeps_output;
    const char *pending; /* input not yet written */
    size_t pending_length;
    uint64_t output_total;
    struct terminal output_terminal, error_terminal;
    char relayed_input[CHUNK];
};

static void give_up(struct box *box)
{
    box->stream_errno = errno;
    box_kill(box);
}

static void feed(struct pump *pump)
{
    const ssize_t wrote = write(pump->box->input, pump->pending, pump->pending_length);
    if (wrote > 0) {
        pump->pending += wrote;
        pump->pending_length -= wrote;
    }
}

static void fetch_input(struct pump *pump)
{
    const ssize_t length = read(STDIN_FILENO, pump->relayed_input, sizeof pump->relayed_input);
    pump->pending = pump->relayed_input;
    pump->pending_length = length > 0 ? length : 0;
    if (length == 0 || (length < 0 && errno != EINTR && errno != EAGAIN))
        box_close_input(pump->box);
}

/* Turns control codes into question marks. The C1 codes are two bytes in UTF-8, and become U+00BF. */
static void replace_control_codes(struct terminal *terminal, char *bytes, size_t length)
{
    for (size_t i = 0; terminal->present && i < length; i++) {
        const unsigned char byte = bytes[i];
        if (byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t')
            bytes[i] = '?';
        else if (terminal->last_byte == 0xC2 && byte >= 0x80 && byte <= 0x9F)
            bytes[i] = (char)0xBF;
        terminal->last_byte = byte;
    }
}

/* If nobody reads `to` any more, `from` is closed, which the command finds out as in a pipeline. */
static void relay(struct box *box, int *from, int to, const char *bytes, size_t length)
{
    while (length) {
        const ssize_t wrote = write(to, bytes, length);
        if (wrote >= 0) {
            bytes += wrote;
            length -= wrote;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){to, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            if (errno != EPIPE)
                give_up(box);
            fd_close(from);
            return;
        }
    }
}

static void keep(struct pump *pump, const char *bytes, size_t length)
{
    struct box_streams *streams = pump->streams;
    char *output = array_grown(streams->output, streams->output_length + 1, length, 1);
    if (!output) {
        give_up(pump->box);
        return;
    }
    streams->output = output;
    memcpy(streams->output + streams->output_length, bytes, length);
    streams->output_length += length;
    streams->output[streams->output_length] = '\0';
}

static void deliver_output(struct pump *pump, const char *bytes, size_t length)
{
    struct box *box = pump->box;
    const uint64_t room = box->plan.limits.output_bytes - pump->output_total;
    if (length > room) {
        length = room;
        box->output_exceeded = true;
        watch_stop(box);
    }
    pump->output_total += length;
    tail_add(&box->output_tail, bytes, length);
    if (pump->streams->relay)
        relay(box, &box->output, STDOUT_FILENO, bytes, length);
    else if (pump->keeps_output)
        keep(pump, bytes, length);
}

/* Moves one chunk from the command's output or errors. False when there is nothing more for now. */
static bool collect(struct pump *pump, int *fd)
{
    struct box *box = pump->box;
    char bytes[CHUNK];
    const ssize_t length = *fd < 0 ? 0 : read(*fd, bytes, sizeof bytes);
    if (length == 0) {
        fd_close(fd);
    } else if (length > 0 && fd == &box->output) {
        replace_control_codes(&pump->output_terminal, bytes, length);
        deliver_output(pump, bytes, length);
    } else if (length > 0) {
        const size_t allowed = watch_add_errors(box, bytes, length);
        replace_control_codes(&pump->error_terminal, bytes, allowed);
        relay(box, fd, STDERR_FILENO, bytes, allowed);
    }
    return length > 0;
}

static void pump_until_end(struct pump *pump)
{
    struct box *box = pump->box;
    const bool relays = pump->streams->relay;
    for (bool ended = false; !ended;) {
        if (!relays && !pump->pending_length)
            box_close_input(box);
        struct pollfd events[] = {
            {box->ended, POLLIN, 0},
            {box->output, POLLIN, 0},
            {relays ? box->errors.fd : -1, POLLIN, 0},
            {pump->pending_length ? box->input : -1, POLLOUT, 0},
            {box->input >= 0 && !pump->pending_length ? STDIN_FILENO : -1, POLLIN, 0},
        };
        poll(events, LENGTH_OF(events), -1);
        ended = events[0].revents;
        if (events[1].revents)
            collect(pump, &box->output);
        if (events[2].revents)
            collect(pump, &box->errors.fd);
        if (events[3].revents)
            feed(pump);
        if (events[4].revents && !ended)
            fetch_input(pump);
    }
    while (!box->failed && (collect(pump, &box->output) || (relays && collect(pump, &box->errors.fd))))
        continue;
}

struct box *box_run(const struct box_spec *spec, struct box_streams *streams, struct box_report *report)
{
    struct box_streams none = {0};
    struct pump pump = {.streams = streams ?: &none, .keeps_output = streams && !streams->relay};
    pump.output_terminal.present = pump.streams->relay && isatty(STDOUT_FILENO);
    pump.error_terminal.present = pump.streams->relay && isatty(STDERR_FILENO);
    pump.streams->output = NULL;
    pump.streams->output_length = 0;
    pump.box = box_open(spec, pump.streams->relay, report);
    if (!pump.box)
        return NULL;
    if (pump.keeps_output) {
        pump.pending = streams->input;
        pump.pending_length = streams->input_length;
        keep(&pump, "", 0);
    }
    pump_until_end(&pump);
    box_wait(pump.box, report);
    return pump.box;
}
