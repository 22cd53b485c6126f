/*
 * The user's own program at the client's end, with its standard input and output as wires. It is in no box.
 */
#pragma once

#include <sys/types.h>

#include "judge/arena/wire.h"

struct child {
    pid_t pid; /* 0 if none runs */
    struct wire input, output;
};

#define CHILD_INIT                                                                                           \
    {                                                                                                        \
        .input.fd = -1, .output.fd = -1                                                                      \
    }

bool child_start(struct child *child, const char *const *command, struct error *error);
/* For a program whose output has ended. It is false, with how the program ended as the error. */
bool child_explain_end(struct child *child, bool logged_in, struct error *error);
/* Says "@ exit" and closes its input. It is killed if it then takes long to end. */
void child_close(struct child *child);
