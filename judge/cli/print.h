/* What commands print: results on standard output, errors and progress on standard error. */
#pragma once

#include "validator/support/json.h"

/* Escape sequences, or empty strings off a terminal and under NO_COLOR. */
struct palette {
    const char *good, *bad, *warn, *bold, *dim, *reset;
};

const struct palette *print_palette(FILE *stream);
bool print_in_color(FILE *stream);

/* Prints "tilejudge: " and the message, cleaned of control codes. Both return EXIT_ERROR. */
int print_failure(const char *format, ...) PRINTF_LIKE(1);
int print_error(const struct error *error);

/* Prints text that is ready for a terminal; if memory ran out while it was made, says so and is false. */
bool print_text(const struct strbuf *text);
/* Prints one JSON line and deletes the object. */
bool print_json(cJSON *json);

/* Rewrites one line of progress on standard error, if that is a terminal. print_progress_end erases it. */
void print_progress(double fraction, const char *format, ...) PRINTF_LIKE(2);
void print_progress_end(void);
