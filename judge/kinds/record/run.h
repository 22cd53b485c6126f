/* One run of a program that writes its own log: the graded run, or one of those that check it. */
#pragma once

#include "judge/build/program.h"

/* Not the course's "stats.txt": students often hand in an old one, which must not be taken for a new one. */
#define RECORD_LOG_NAME "tilejudge-games.txt"
#define RECORD_SEED_VARIABLE "TILEJUDGE_SEED"

enum {
    RECORD_LONG_GAME = 100, /* moves; shorter games can be equal by chance */
    RECORD_SAMPLES = 8,
    RECORD_SAMPLE_LENGTH = 32,
};

struct record_seed {
    uint32_t value;  /* for the environment variable; 0 for no seed */
    bool in_options; /* also give it in the options of the course's framework */
};

struct record_request {
    int games;
    struct record_seed seed;
    double cpu_seconds; /* 0 for the problem's limits of time */
};

struct logged_game {
    uint64_t hash; /* from game_hash */
    uint32_t moves;
};

/* Zeroed when the run has not been made. */
struct record_run {
    int asked; /* games */
    struct box_report report;
    FILE *log;     /* owned; NULL if there is none, and then the next three say why */
    int log_errno; /* as box_take_file leaves it */
    struct box_error log_error;
    bool compressed;

    /* What the log says, legal or not. Empty where the problem asks for no evidence. */
    VEC(struct logged_game) games;
    uint64_t moves;
    /* Bytes from the middle of some games, which are spread over the log. */
    char samples[RECORD_SAMPLES][RECORD_SAMPLE_LENGTH];
    int sample_count;
};

#define AUTO_RECORD_RUN AUTO(record_run_free)
void record_run_free(struct record_run *run);

/*
 * Replaces what `run` held. For more games than the problem's, the limits of memory and output are
 * doubled. False only if the judge failed: the result then has JE, and is otherwise left as it was.
 */
bool record_run(const struct grading *grading, const struct program *program, struct record_request request,
                struct record_run *run, struct result *result);

/* Whether it ended well and saved games. */
static inline bool record_run_played(const struct record_run *run)
{
    return run->report.verdict == BOX_OK && run->games.count;
}

struct game_count {
    uint64_t games, moves;
};

/*
 * Counts the games of two runs that have at least `least_moves`, and equal ones only once. `b` may be NULL.
 * Sets *failed if memory ran out.
 */
struct game_count record_different_games(const struct record_run *a, const struct record_run *b,
                                         uint32_t least_moves, bool *failed);

/* The moves of the log for each second of the run. */
double record_run_speed(const struct record_run *run, double uncounted_seconds);
