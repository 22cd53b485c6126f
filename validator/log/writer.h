/* Writes games in the text dialect, with rewards: begin, each move as it is made, end. */
#pragma once

#include "validator/engine/board.h"
#include "validator/support/strbuf.h"

/*
 * Characters that would break the line become "_" in names. Times are milliseconds; 0
 * keeps a log reproducible.
 */
void log_write_begin(struct strbuf *out, const char *player, const char *environment, uint64_t start_ms);
void log_write_slide(struct strbuf *out, enum direction direction, uint32_t reward);
void log_write_placement(struct strbuf *out, int cell, int tile);
/* Ends the line. */
void log_write_end(struct strbuf *out, const char *winner, uint64_t end_ms);
