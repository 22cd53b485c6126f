/* What the driver of a student's function adds to the play protocol. See kinds/call/driver.h. */
#pragma once

#include "judge/problem/call.h"
#include "judge/referee/line.h"
#include "judge/referee/live_game.h"

/* Leaves the answer in `line`, and returns the value as the function returned it, or else the answer. */
struct line function_answer_split(struct line *line);

/* Adds what the function should have returned, as a clause. */
void function_answer_write_form(struct strbuf *out, const struct call *call, const struct live_game *game);

/* If the line says that there is no function to call, sets the verdict and returns true. */
bool function_is_missing(struct line line, struct result *result);
