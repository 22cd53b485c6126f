#include "judge/online/log.h"

#include <stdarg.h>
#include <stdio.h>

void log_line(log_writer *log, const char *format, ...)
{
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    log(line);
}
