/* What the commands that run until they are stopped share. */
#pragma once

#include <stdbool.h>

/* To standard error, with the time. */
void service_log(const char *line);

/* Before any thread starts: holds SIGINT and SIGTERM for service_wait, and allows many open files. */
void service_begin(void);
/* Waits for a second. False once it is time to stop. */
bool service_wait(void);
