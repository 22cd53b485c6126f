/* The registers of a traced thread that is stopped in a system call: all that depends on the processor. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>
#include <sys/user.h>

#if defined __x86_64__ || defined __aarch64__
#define REGISTERS_KNOWN true
struct registers {
    struct user_regs_struct values;
};
#else
#define REGISTERS_KNOWN false /* and the functions fail */
struct registers {
    long values;
};
#endif

bool registers_read(pid_t pid, struct registers *registers);

/* Both start from registers that were read at the start of a call. */

/* The call is skipped if it has not run yet, and has this result. */
bool registers_return(pid_t pid, const struct registers *from, long result);
/* At the end of a call: the thread goes back to make this one, with its other arguments as they were. */
bool registers_call(pid_t pid, const struct registers *from, long number, const long arguments[3]);
