/*
 * Linked into a submission for its second run. On a crash it writes a line for each call that has a source,
 * and what the program had left in standard output's buffer. libbacktrace comes with GCC.
 */
#define _GNU_SOURCE
#include <backtrace.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    FRAME_LIMIT = 8,
    FLUSH_SECONDS = 2, /* the crash may have left the stream locked */
};

static struct backtrace_state *state;

static void ignore_error(void *data, const char *message, int number)
{
    (void)data, (void)message, (void)number;
}

static int write_frame(void *count, uintptr_t address, const char *file, int line, const char *function)
{
    (void)address, (void)function;
    if (!file || strncmp(file, "/usr/", 5) == 0 || strstr(file, "sysdeps/"))
        return 0;
    char text[512];
    const int size = snprintf(text, sizeof text, "\ntilejudge-frame %d %.400s\n", line, file);
    return write(STDERR_FILENO, text, size) < 0 || ++*(int *)count == FRAME_LIMIT;
}

static void report_crash(int number)
{
    int count = 0;
    backtrace_full(state, 0, write_frame, ignore_error, &count);
    alarm(FLUSH_SECONDS);
    fflush(stdout);
    raise(number);
}

__attribute__((constructor(101))) static void watch_for_crashes(void)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    static char stack[1 << 20]; /* for an overflow of the program's own */
    const struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    state = backtrace_create_state(program_invocation_name, 1, ignore_error, NULL);
    if (!state)
        return;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &action, NULL);
}
