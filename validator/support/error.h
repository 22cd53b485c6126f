/* How library code fails: it returns false or NULL and leaves one sentence, for a user, in a struct error. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))

/* For callers that treat one cause of failure in its own way. */
enum error_code {
    ERROR_OTHER = 0,
    ERROR_ENCODING, /* text is not in the encoding that it was read in, and the user can declare another */
    ERROR_DAMAGED_TEXT,   /* text is not in the encoding that its own byte order mark declares */
    ERROR_CHOOSE_COLUMN,  /* the user must say which column of a gradebook takes the grades */
    ERROR_CHOOSE_SCALE,   /* the user must say whether to scale grades to a column's maximum */
    ERROR_AMBIGUOUS_DATE, /* a date such as 3/10/2026, and the user can say whether the day is first */
};

struct error {
    char message[2048];   /* names the place and the cause; may quote users' text, so clean it to print it */
    enum error_code code; /* error_set and error_errno make it ERROR_OTHER; error_prefix keeps it */
};

/* Each of these is false, so that `return error_set(...)` fails a function in one line. */
#define error_set(...) (error_format(__VA_ARGS__), false)
#define error_set_code(...) (error_format_code(__VA_ARGS__), false) /* (error, code, format, ...) */
#define error_errno(...) (error_format_errno(__VA_ARGS__), false)   /* adds ": " and the text of errno */
#define error_prefix(...) (error_format_prefix(__VA_ARGS__), false) /* puts a place and ": " in front */
#define error_no_memory(error) error_set(error, "out of memory")

void error_format(struct error *error, const char *format, ...) PRINTF_LIKE(2);
void error_format_code(struct error *error, enum error_code code, const char *format, ...) PRINTF_LIKE(3);
void error_format_errno(struct error *error, const char *format, ...) PRINTF_LIKE(2);
void error_format_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);
