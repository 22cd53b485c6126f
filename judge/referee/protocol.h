/* The lines of the play protocol, with no input or output. docs/protocol.md is its manual. */
#pragma once

#include "judge/referee/line.h"
#include "judge/referee/seat.h"

enum {
    PROTOCOL_VERSION = 1
};

/* Each adds a whole line. */
void protocol_write_greeting(struct strbuf *out, const struct rules *rules, enum agent_role role);
void protocol_write_count(struct strbuf *out, size_t lines);
void protocol_write_question(struct strbuf *out, const struct live_game *game);
void protocol_write_result(struct strbuf *out, const struct live_game *game);

/* Adds the game's score to the question that was just written. */
void protocol_add_score(struct strbuf *out, const struct live_game *game);

/* For a program that learns: the line that starts the game's phase, and a question or the game's end. */
void protocol_write_phase(struct strbuf *out, const struct live_game *game);
void protocol_write_step(struct strbuf *out, const struct live_game *game);

/* What a program asks for after "ready". */
struct protocol_options {
    bool results, scores, training;
};

/* Whether the line is "ready", followed by any of the options' names. "training" includes the others. */
bool protocol_read_ready(struct line line, struct protocol_options *options);
/* Whether the line is the answer "stop", in a training game. */
bool protocol_read_stop(struct line line, const struct live_game *game);
/* Into game->answer, legal or not. False if the line does not have the form of an answer. */
bool protocol_read_answer(struct line line, struct live_game *game);
/* That form, as a clause. */
const char *protocol_answer_form(const struct live_game *game);
