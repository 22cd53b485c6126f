/* A log made ready to show: its validation, the spread of its scores, and a bounded choice of its games. */
#pragma once

#include "judge/pages/chart.h"
#include "judge/pages/replay_frames.h"
#include "validator/validate/validate.h"

enum {
    VIEW_KEY_MOVES = 50000, /* of each of the opening, the best and the worst game */
    VIEW_FAULTS = 20,       /* the first faulty games, each with the moves that lead to its fault */
    VIEW_FAULT_MOVES = 2500,
    VIEW_GAMES = 100, /* the first games, whole, while these moves last */
    VIEW_MOVES = 50000,
};

struct view_request {
    struct validate_options validate; /* its on_game is not called */
    uint64_t game;                    /* to open; 0 for the first faulty one, else the first */
    bool move_given;                  /* if not, it opens at the game's fault or end */
    uint64_t move;
    bool only_that_game;
    uint64_t games, moves; /* in place of VIEW_GAMES and VIEW_MOVES, unless 0 */
};

struct log_view {
    struct validation validation;
    struct histogram scores;       /* of the valid games */
    struct replay_frames *replays; /* in file order */
    size_t replay_count;
    const struct replay_frames *opening;
    uint32_t move; /* the frame of `opening` to show first */
};

/*
 * Reads the log twice, so a pipe is first copied to a temporary file. The error does not name the log. Call
 * log_view_free either way. Rules given in the request must outlive the view.
 */
bool log_view_read(int fd, const struct view_request *request, struct log_view *view, struct error *error);
void log_view_free(struct log_view *view);
