/* One game kept for showing, and its frames: frame 0 is the empty board, and frame m follows move m. */
#pragma once

#include "validator/replay/replay.h"

struct replay_frames {
    uint64_t number;
    char names[128];      /* the players, as the log gives them; may be empty */
    const char *note;     /* why it was kept, such as "best"; may be NULL */
    struct log_game game; /* only its turns, which are owned */
    struct replay_options options;
    struct game_outcome outcome; /* up to its fault */
    struct fault fault;          /* FAULT_NONE if it has none */
    uint32_t length;             /* its last frame, which is that of its fault if it has one */
    uint32_t first, last;        /* the frames that a page holds */
};

struct frame {
    struct position position;
    struct move move; /* that led here */
    bool refused;     /* the move is the fault, so the position is still that before it */
    int hint;         /* what a Threes! player sees next: from the log's hint, or else its next tile; or 0 */
    struct move_cursor cursor;
};

/* `number` is at most frames->length. It replays the game up to there. */
struct frame replay_frames_at(const struct replay_frames *frames, uint32_t number);
/* Steps to the next frame; false after the last. */
bool replay_frames_step(const struct replay_frames *frames, struct frame *frame);

/* Sets `first` and `last` to at most `moves` moves around that frame. */
void replay_frames_trim(struct replay_frames *frames, uint32_t around, uint32_t moves);

/* What the viewer's script reads; assets/replay_frames.js describes it. NULL if memory ran out. */
cJSON *replay_frames_to_json(const struct replay_frames *frames);
/* Two parts of it, for a game that is being played: "start", and one word of "moves". */
void replay_frames_add_start(cJSON *json, const struct rules *rules, const struct frame *frame);
void replay_frames_add_move(struct strbuf *out, const struct rules *rules, const struct position *before,
                            const struct frame *frame);
