/*
 * A seat's connection to its program: the box, the two pipes and the clocks. It knows no protocol.
 *
 * Nothing here blocks without a deadline. The program is charged all the CPU time of its box from link_ready
 * to link_finish, and only the wall time that the referee spends waiting for it, less its delay (box.h).
 * Whatever fails here ends the box and gives the seat's result its verdict.
 */
#pragma once

#include "judge/referee/protocol.h"
#include "judge/referee/shared_core.h"

enum {
    LINK_LINE_LIMIT = 1 << 16,
    LINK_REPLY_LIMIT = 1 << 20, /* bytes in reply to one link_send */
};

/* This much of each wait for a batch does not count: a busy machine is slow to wake a program. */
#define LINK_WAKING_SECONDS 0.01

/* What the student is told of the protocol. */
struct link_hints {
    const char *ready;     /* the line that ends the start-up, in quotes */
    const char *flush;     /* when to flush */
    const char *owed;      /* a sentence on what takes an answer */
    const char *not_ready; /* sentences for a program that ends before it is ready */
};

/* Set the first three, and zero the rest. */
struct link {
    struct seat *seat;
    const struct program *program;
    const struct link_hints *hints;
    struct box *box;                /* NULL while no program runs */
    struct strbuf outgoing;         /* add to it, then call link_send */
    size_t pending;                 /* answers still owed; the seat counts it down */
    struct quote last_ignored_line; /* set by the seat: the last line ignored before it was ready */

    bool ready;
    size_t sent, received;
    double earlier_cpu;   /* of the boxes before this one */
    double clock_reading; /* this box's CPU time when the seat was last charged */
    double waited, excused, waited_at_start, waited_at_send, next_check;
    double delay, delay_at_start, delay_at_send; /* of all its boxes, at the last check of the clocks */
    double referee_cpu_at_start;
    double idle, cpu_when_busy;
    double cpu_at_batch; /* the first reading since the last link_send; negative until there is one */
    struct shared_core core;
    bool may_spin;
    unsigned spin_pause, spin_countdown; /* in batches */
    struct strbuf tail;                  /* the last that it wrote */
    size_t start, end;                   /* of what is not yet read in `incoming` */
    char incoming[LINK_LINE_LIMIT];
};

bool link_start(struct link *link);
/* Ends the start-up and starts the clock. */
void link_ready(struct link *link);

/* Writes what the pipe takes of `outgoing`; link_read writes the rest. */
bool link_send(struct link *link, size_t answers);
/* Waits for a line that is not blank. It is good until the next call. */
bool link_read(struct link *link, struct line *line);
/* As link_read, from what has come already. False, which is no failure, if there is none. */
bool link_take_line(struct link *link, struct line *line);

/*
 * Ends the box over a line that it sent. The seat sets the verdict first; a more serious one
 * of the box's replaces it.
 */
void link_reject(struct link *link);
/* The same over an answer, with the verdict. `form` says what was due; it is NULL for an illegal move. */
void link_reject_answer(struct link *link, const struct live_game *game, const char *sent,
                        const char *received, const char *form);
/* Stops the clock, sends what is left, closes the input and gives the program a moment to end. */
void link_finish(struct link *link);
void link_free(struct link *link);

/* ---- Between link.c and link_end.c ---- */

#define LINK_BUSY_SECONDS 0.5      /* seconds: a program that has been idle for less counts as busy */
#define LINK_BUSY_CPU_SECONDS 0.01 /* using this much resets the idle time */

enum link_event {
    LINK_WAITING,
    LINK_CLOSED, /* its output ended */
    LINK_FLOOD,
    LINK_LATE, /* not ready in time */
    LINK_IDLE,
    LINK_WALL,
    LINK_SLOW,
    LINK_STUCK,   /* on one batch */
    LINK_STARVED, /* the machine is too busy to tell whether it is in time */
    LINK_BROKEN,  /* the judge's own failure, in errno */
};

/* Waits a little for the pipes, and moves what they allow. */
enum link_event link_pump(struct link *link);
/* Brings the seat's CPU time up to date, and returns the box's. */
double link_charge(struct link *link);
/* The same, once a program that has just written has had time to block: a running one's count lags. */
double link_charge_at_rest(struct link *link);
void link_fail(struct link *link, enum link_event event);
