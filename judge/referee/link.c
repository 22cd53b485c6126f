/* Sending, reading and the clocks. link_end.c ends a link and explains why. */
#include "judge/referee/link.h"

#include <math.h>
#include <poll.h>

#include "validator/support/seconds.h"

#define TICK_SECONDS 0.05 /* between readings of the program's clock */
#define LONGEST_WAIT 1.0  /* one wait counts for no more: past it, the judge itself was held up */
/* Start-up may take this much longer while the program is busy: it may be waiting for the disk. */
#define BUSY_STARTUP_FACTOR 3
#define NO_WALL_LIMIT 1e7    /* for the box: the link holds the real one */
#define BATCH_WALL_FACTOR 10 /* a batch may take this much longer than its CPU time allows */
#define SPIN_SECONDS 30e-6
#define LONGEST_SPIN_PAUSE 255

bool link_start(struct link *link)
{
    struct seat *seat = link->seat;
    const struct launch launch = {.cpu_seconds = fmax(seat->limits.cpu_seconds - link->earlier_cpu, 0.001),
                                  .wall_seconds = NO_WALL_LIMIT};
    struct box_report failure;
    seat->link = link;
    link->ready = false;
    link->last_ignored_line.text[0] = '\0';
    link->start = link->end = link->sent = 0;
    link->clock_reading = link->cpu_when_busy = 0;
    link->waited_at_start = link->waited;
    link->delay_at_start = link->delay;
    link->referee_cpu_at_start = seconds_of_clock(CLOCK_THREAD_CPUTIME_ID);
    strbuf_free(&link->outgoing);
    strbuf_free(&link->tail);
    link->box = program_start(link->program, &launch, &failure);
    return link->box || result_take_report(seat->result, &failure);
}

double link_charge(struct link *link)
{
    const double cpu = box_cpu_seconds(link->box);
    *(link->ready ? &link->seat->cpu_seconds : &link->seat->startup_seconds) += cpu - link->clock_reading;
    return link->clock_reading = cpu;
}

double link_charge_at_rest(struct link *link)
{
    usleep(1000);
    return link_charge(link);
}

void link_ready(struct link *link)
{
    const double limit = link->seat->limits.startup_seconds;
    /* It was in time, even if it has passed the limit since the last check. */
    timing_note_limit(&link->seat->result->timing, fmin(link_charge_at_rest(link), 0.999 * limit), limit);
    link->ready = true;
    game_clock_restart(link->seat);
}

static bool write_some(struct link *link)
{
    struct strbuf *outgoing = &link->outgoing;
    const ssize_t wrote =
        write(box_input(link->box), outgoing->data + link->sent, outgoing->length - link->sent);
    if (wrote > 0 && (link->sent += wrote) == outgoing->length)
        strbuf_set_length(outgoing, link->sent = 0);
    return wrote >= 0 || errno == EAGAIN || errno == EINTR;
}

static void review_core(struct link *link)
{
    if (link->ready && link->seat->may_share_core && !limits_have_clock(&link->seat->limits))
        shared_core_review(&link->core, link->box);
}

bool link_send(struct link *link, size_t answers)
{
    link->excused += fmin(link->waited - link->waited_at_send, LINK_WAKING_SECONDS);
    link->waited_at_send = link->waited;
    link->delay_at_send = link->delay;
    link->cpu_at_batch = -1;
    link->pending = answers;
    link->received = 0;
    link->idle = 0;
    link->core.batches++;
    review_core(link);
    link->may_spin = link->ready && !link->core.sharing;
    if (link->outgoing.failed)
        errno = ENOMEM;
    else if (write_some(link))
        return true;
    link_fail(link, LINK_BROKEN);
    return false;
}

static enum link_event read_some(struct link *link)
{
    memmove(link->incoming, link->incoming + link->start, link->end - link->start);
    link->end -= link->start;
    link->start = 0;
    if (link->end == sizeof link->incoming || link->received > LINK_REPLY_LIMIT)
        return LINK_FLOOD;
    const ssize_t got =
        read(box_output(link->box), link->incoming + link->end, sizeof link->incoming - link->end);
    if (got <= 0)
        return !got ? LINK_CLOSED : errno == EAGAIN || errno == EINTR ? LINK_WAITING : LINK_BROKEN;
    output_tail_add(&link->tail, link->incoming + link->end, got);
    link->end += got;
    link->received += got;
    return LINK_WAITING;
}

/*
 * Being woken takes longer than a quick program takes to answer, so the first wait for a batch is a
 * short spin. That is wasted on a slow program, or on one that shares the core, so after each miss
 * it is tried half as often.
 */
static enum link_event spin(struct link *link)
{
    const double start = seconds_now();
    const double patience = link->spin_countdown ? 0 : SPIN_SECONDS;
    enum link_event event;
    double spent;
    do {
        event = read_some(link);
        spent = seconds_now() - start;
    } while (!event && !link->received && spent < patience);
    link->waited += fmin(spent, LONGEST_WAIT);
    if (link->spin_countdown)
        link->spin_countdown--;
    else
        link->spin_countdown = link->spin_pause =
            link->received ? 0 : (2 * link->spin_pause + 1) & LONGEST_SPIN_PAUSE;
    return event;
}

enum link_event link_pump(struct link *link)
{
    if (link->may_spin) {
        link->may_spin = false;
        return spin(link);
    }
    struct pollfd pipes[] = {{box_output(link->box), POLLIN, 0}, {box_input(link->box), POLLOUT, 0}};
    const double before = seconds_now();
    const int ready = poll(pipes, link->outgoing.length ? 2 : 1, (int)(TICK_SECONDS * 1000));
    link->waited += fmin(seconds_now() - before, LONGEST_WAIT);
    if (!ready)
        link->idle += TICK_SECONDS;
    else if (ready > 0 && link->ready)
        link->idle = 0;
    if ((ready < 0 && errno != EINTR) || (pipes[1].revents && !write_some(link)))
        return LINK_BROKEN;
    return pipes[0].revents ? read_some(link) : LINK_WAITING;
}

/* As a patient box does. Gives `late` if the program's own part of the wait has reached the limit. */
static enum link_event check_wait(double waited, double delay, double limit, enum link_event late)
{
    return waited - delay >= limit ? late : waited >= BOX_PATIENCE * limit ? LINK_STARVED : LINK_WAITING;
}

static enum link_event check_startup(struct link *link, double cpu)
{
    const double limit = link->seat->limits.startup_seconds;
    timing_note_limit(&link->seat->result->timing, cpu, limit);
    if (cpu >= limit)
        return LINK_LATE;
    return check_wait(link->waited - link->waited_at_start, link->delay - link->delay_at_start,
                      limit * (link->idle < LINK_BUSY_SECONDS ? BUSY_STARTUP_FACTOR : 1), LINK_LATE);
}

static enum link_event check_batch(struct link *link, double cpu)
{
    const double limit = link->seat->batch_seconds;
    if (link->cpu_at_batch < 0)
        link->cpu_at_batch = cpu;
    if (link->idle >= link->seat->limits.idle_seconds)
        return LINK_IDLE;
    if (!limit)
        return LINK_WAITING;
    if (cpu - link->cpu_at_batch >= limit)
        return LINK_STUCK;
    return check_wait(link->waited - link->waited_at_send, link->delay - link->delay_at_send,
                      BATCH_WALL_FACTOR * limit, LINK_STUCK);
}

static enum link_event check_clocks(struct link *link)
{
    const struct limits *limits = &link->seat->limits;
    const double cpu = link_charge(link), delay = link->delay_at_start + box_delay(link->box).seconds;
    link->idle = fmax(link->idle - (delay - link->delay), 0);
    link->delay = delay;
    link->next_check = link->waited + TICK_SECONDS / 2;
    review_core(link);
    if (cpu - link->cpu_when_busy >= LINK_BUSY_CPU_SECONDS) {
        link->cpu_when_busy = cpu;
        link->idle = 0;
    }
    /* What is excused for waking is mostly delay too, so only the larger of the two is left out. */
    const enum link_event event =
        (link->ready ? check_batch(link, cpu) : check_startup(link, cpu))
            ?: check_wait(link->waited - link->excused, fmax(delay - link->excused, 0), limits->wall_seconds,
                          LINK_WALL);
    if (event)
        return event;
    return link->ready && seat_is_too_slow(link->seat, link->pending) ? LINK_SLOW : LINK_WAITING;
}

bool link_take_line(struct link *link, struct line *line)
{
    for (const char *end; (end = memchr(link->incoming + link->start, '\n', link->end - link->start));) {
        const char *start = link->incoming + link->start;
        link->start = end + 1 - link->incoming;
        *line = line_trim((struct line){start, end - start});
        if (line->length)
            return true;
    }
    return false;
}

bool link_read(struct link *link, struct line *line)
{
    while (!link_take_line(link, line)) {
        const bool due = link->waited >= link->next_check;
        enum link_event event = due ? check_clocks(link) : LINK_WAITING;
        if (due && !event && link->ready && link->seat->clock.game && !game_clock_check(link->seat))
            return false;
        if (event || (event = link_pump(link))) {
            link_fail(link, event);
            return false;
        }
    }
    return true;
}

void link_free(struct link *link)
{
    shared_core_leave(&link->core, NULL);
    box_close(&link->box);
    strbuf_free(&link->tail);
    strbuf_free(&link->outgoing);
}
