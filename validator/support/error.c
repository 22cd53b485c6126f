#include "validator/support/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 4, 0))) static void
compose(struct error *error, enum error_code code, const char *cause, const char *format, va_list arguments)
{
    struct error composed; /* apart, because the arguments may point into *error */
    const int length = vsnprintf(composed.message, sizeof composed.message, format, arguments);
    if (*cause && length >= 0 && (size_t)length + 3 < sizeof composed.message) {
        const size_t room = sizeof composed.message - length;
        snprintf(composed.message + length, room, ": %.*s", (int)room - 3, cause);
    }
    composed.code = code;
    *error = composed;
}

void error_format(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, ERROR_OTHER, "", format, arguments);
    va_end(arguments);
}

void error_format_code(struct error *error, enum error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, code, "", format, arguments);
    va_end(arguments);
}

void error_format_errno(struct error *error, const char *format, ...)
{
    const char *cause = strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    compose(error, ERROR_OTHER, cause, format, arguments);
    va_end(arguments);
}

void error_format_prefix(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->code, error->message, format, arguments);
    va_end(arguments);
}
