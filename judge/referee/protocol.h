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

/* Whether the line is "ready", alone or followed by "results", "scores" or both. */
bool protocol_read_ready(struct line line, bool *wants_results, bool *wants_scores);
/* Into game->answer, legal or not. False if the line does not have the form of an answer. */
bool protocol_read_answer(struct line line, struct live_game *game);
/* That form, as a clause. */
const char *protocol_answer_form(const struct live_game *game);
