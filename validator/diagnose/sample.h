/* Copies of a log's first few games of one sort, kept for the diagnosis. */
#pragma once

#include "validator/replay/replay.h"

enum {
    SAMPLE_GAMES = 40,
    SAMPLE_TURNS = 100000, /* no game is added once it holds this many */
};

/* Zeroed when empty. */
struct sample {
    struct sampled {
        struct log_game game; /* without its bytes */
        enum fault_kind fault;
        uint32_t fault_move; /* 0 for a valid game */
    } item[SAMPLE_GAMES];
    size_t count, turns;
    bool failed; /* memory ran out */
};

/* Does nothing once the sample is full. */
void sample_add(struct sample *sample, const struct log_game *game, enum fault_kind fault,
                uint32_t fault_move);
/* Adds the games of `later`, and empties it. */
void sample_take(struct sample *sample, struct sample *later);
void sample_free(struct sample *sample);

/* What the diagnosis knows of a log. */
struct symptoms {
    struct replay_options options;
    struct sample faulty; /* but not for their syntax */
    struct sample valid;
    double faulty_share; /* of all games */
};

void symptoms_free(struct symptoms *symptoms);
