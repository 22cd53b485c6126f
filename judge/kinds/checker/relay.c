#include "judge/kinds/checker/relay.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "validator/support/seconds.h"

#define REST_SECONDS 0.2
#define BUSY_SHARE 0.01 /* of a core: a runtime's timers use less while its program waits */

enum {
    TICK_MS = 20,
    END_TICK_MS = 1, /* once an output has ended, and its box is about to */
    READ_SIZE = 1 << 16,
};

void relay_free(struct relay *relay)
{
    strbuf_free(&relay->questions.bytes);
    strbuf_free(&relay->answers.bytes);
}

static size_t unsent(const struct relay_direction *direction)
{
    return direction->bytes.length - direction->sent;
}

static void drop_unsent(struct relay_direction *direction)
{
    direction->sent = 0;
    strbuf_set_length(&direction->bytes, 0);
}

static void note_errno(struct relay *relay)
{
    if (errno != EAGAIN && errno != EINTR)
        relay->failure = errno;
}

static void send_to(struct relay *relay, struct relay_direction *direction, struct box *box)
{
    if (!unsent(direction))
        return;
    const ssize_t wrote = write(box_input(box), direction->bytes.data + direction->sent, unsent(direction));
    if (wrote < 0) {
        note_errno(relay);
        return;
    }
    direction->sent += (size_t)wrote;
    const size_t left = unsent(direction);
    if (direction->sent < left)
        return;
    memmove(direction->bytes.data, direction->bytes.data + direction->sent, left);
    strbuf_set_length(&direction->bytes, left);
    direction->sent = 0;
}

/* Returns how many bytes it added. */
static size_t receive_from(struct relay *relay, struct relay_direction *direction, struct box *box)
{
    char bytes[READ_SIZE];
    const ssize_t length = read(box_output(box), bytes, sizeof bytes);
    direction->ended = length == 0;
    if (length < 0)
        note_errno(relay);
    if (length <= 0)
        return 0;
    strbuf_add(&direction->bytes, bytes, (size_t)length);
    if (!direction->bytes.failed)
        return (size_t)length;
    relay->failure = ENOMEM;
    return 0;
}

static void stop_submission(struct relay *relay, enum relay_fault fault)
{
    relay->fault = relay->fault ?: fault;
    drop_unsent(&relay->answers);
    relay->answers.ended = true;
    box_kill(relay->submission);
}

static size_t receive_answers(struct relay *relay)
{
    struct relay_direction *answers = &relay->answers;
    const size_t length = receive_from(relay, answers, relay->submission);
    if (!length)
        return 0;
    const char *end = answers->bytes.data + answers->bytes.length,
               *newline = memrchr(end - length, '\n', length);
    relay->line_length = newline ? (uint64_t)(end - newline - 1) : relay->line_length + length;
    relay->received += length;
    if (relay->line_length > RELAY_LINE_MB * BOX_MB)
        stop_submission(relay, RELAY_LONG_LINE);
    else if (unsent(answers) > RELAY_UNREAD_MB * BOX_MB)
        stop_submission(relay, RELAY_UNREAD);
    else if ((double)relay->received > relay->limits->output_mb * BOX_MB)
        stop_submission(relay, RELAY_TOO_MUCH);
    return length;
}

/* Waits for one tick at most. True if any pipe was ready. */
static bool pass_bytes(struct relay *relay)
{
    struct relay_direction *questions = &relay->questions, *answers = &relay->answers;
    struct pollfd events[] = {
        {questions->ended || unsent(questions) >= READ_SIZE ? -1 : box_output(relay->checker), POLLIN, 0},
        {answers->ended ? -1 : box_output(relay->submission), POLLIN, 0},
        {unsent(questions) ? box_input(relay->submission) : -1, POLLOUT, 0},
        {unsent(answers) ? box_input(relay->checker) : -1, POLLOUT, 0},
    };
    const int ready =
        poll(events, COUNT_OF(events), questions->ended || answers->ended ? END_TICK_MS : TICK_MS);
    if (ready < 0)
        note_errno(relay);
    if (events[0].revents)
        receive_from(relay, questions, relay->checker);
    if (events[1].revents)
        receive_answers(relay);
    send_to(relay, questions, relay->submission);
    send_to(relay, answers, relay->checker);
    return ready > 0;
}

/* Waiting for a core counts as work, so that a busy machine makes nothing look idle. */
static double work_of(struct box *box)
{
    return box_cpu_seconds(box) + box_delay(box).seconds;
}

/* Zeroed at the start of a silence. */
struct idle_watch {
    double since, work;
};

static bool is_idle_for(struct idle_watch *watch, double work, double seconds)
{
    const double now = seconds_now();
    if (!watch->since || work - watch->work > BUSY_SHARE * seconds)
        *watch = (struct idle_watch){now, work};
    return now - watch->since >= seconds;
}

void relay_run(struct relay *relay)
{
    struct idle_watch watch = {0};
    bool submission_ended = false, input_closed = false;
    while (!relay->failure) {
        const bool passed = pass_bytes(relay);
        if (relay->questions.ended || !passed)
            if (box_ended(relay->checker, 0))
                return;
        submission_ended = submission_ended || (relay->answers.ended && box_ended(relay->submission, 0));
        if (submission_ended)
            drop_unsent(&relay->questions);
        if (submission_ended && !input_closed && !unsent(&relay->answers)) {
            box_close_input(relay->checker);
            input_closed = true;
        }
        if (passed) {
            watch = (struct idle_watch){0};
        } else if (is_idle_for(&watch, work_of(relay->submission) + work_of(relay->checker),
                               relay->limits->idle_seconds)) {
            if (submission_ended) {
                relay->checker_hung = true;
                break;
            }
            stop_submission(relay, RELAY_IDLE);
            watch = (struct idle_watch){0};
        }
    }
    box_kill(relay->checker);
}

void relay_finish(struct relay *relay, double cpu_seconds)
{
    const double last = box_cpu_seconds(relay->submission) + cpu_seconds;
    struct idle_watch watch = {0};
    while (!relay->failure && !box_ended(relay->submission, 0) && box_cpu_seconds(relay->submission) < last &&
           !is_idle_for(&watch, work_of(relay->submission), REST_SECONDS)) {
        struct pollfd event = {relay->answers.ended ? -1 : box_output(relay->submission), POLLIN, 0};
        if (poll(&event, 1, relay->answers.ended ? END_TICK_MS : TICK_MS) <= 0)
            continue;
        drop_unsent(&relay->answers);
        relay->unwanted += receive_answers(relay);
        if (relay->unwanted > RELAY_LINE_MB * BOX_MB)
            stop_submission(relay, RELAY_UNREAD);
    }
    box_kill(relay->submission);
}
