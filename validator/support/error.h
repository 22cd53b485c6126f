/* How library code fails: it returns false or NULL and leaves one sentence, for a user, in a struct error. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))

struct error {
    char message[2048]; /* names the place and the cause; may quote users' text, so clean it to print it */
};

/* Each of these is false, so that `return error_set(...)` fails a function in one line. */
#define error_set(...) (error_format(__VA_ARGS__), false)
#define error_errno(...) (error_format_errno(__VA_ARGS__), false)   /* adds ": " and the text of errno */
#define error_prefix(...) (error_format_prefix(__VA_ARGS__), false) /* puts a place and ": " in front */
#define error_no_memory(error) error_set(error, "out of memory")

void error_format(struct error *error, const char *format, ...) PRINTF_LIKE(2);
void error_format_errno(struct error *error, const char *format, ...) PRINTF_LIKE(2);
void error_format_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);
