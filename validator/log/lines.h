/* Tells a text log's games from the other lines in it, and works out its dialect. */
#pragma once

#include "validator/log/dialect.h"
#include "validator/support/error.h"

#include <stddef.h>

struct line {
    const char *text; /* with no space at its ends */
    size_t length;
};

/* Takes the line at *at, and moves *at past its newline. */
struct line lines_next(const char **at, const char *end);

/* Before the first game every line is a banner unless it looks like a game, whole or damaged. */
bool lines_look_like_game(struct line line);
/* After it, only what programs are known to print among their games is passed over. The rest is a fault. */
bool lines_are_chatter(const struct log_format *format, struct line line);

/* Sets the dialect, the hints and the names from the lines that start at the first game. */
bool lines_detect_dialect(const char *at, const char *end, struct log_format *format, struct error *error);

/* What a file that holds no game is, to finish "it is not a game log: ". */
const char *lines_describe_other(const char *start, size_t length);
