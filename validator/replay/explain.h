/* Writes the message for a fault, and finds its place in the log. */
#pragma once

#include "validator/log/reader.h"
#include "validator/replay/replay.h"

/* Fills in all of `fault` but its game. Its line is the game's, within the chunk. */
void explain_fault(const struct rules *rules, const struct log_format *format, const struct log_chunk *chunk,
                   const struct log_game *game, const struct replay *replay, struct fault *fault);

/*
 * Adds what is wrong with a move that replay_move refused, or with a game that stops
 * unfinished at this position.
 */
void explain_move(struct strbuf *out, const struct rules *rules, const struct position *position,
                  const struct move *move, enum fault_kind kind);
