/* The log of a server or a worker, for its operator. A line may quote users' text. */
#pragma once

#include "validator/support/error.h"

/* Called from any thread. */
typedef void log_writer(const char *line);

void log_line(log_writer *log, const char *format, ...) PRINTF_LIKE(2);
