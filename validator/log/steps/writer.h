/* Writes games in the dialect steps, with boards in faces and moves as words. */
#pragma once

#include "validator/engine/rules.h"
#include "validator/log/game.h"
#include "validator/support/strbuf.h"

/* Whether a file starts as this writer starts it, with a first field that no other program has. */
bool steps_is_own_log(const char *start);

/* Adds a row for each slide of a legal game. In CSV, game 1 is preceded by the header. */
void steps_write_game(struct strbuf *out, const struct rules *rules, const struct log_game *game,
                      uint64_t number, bool csv);
