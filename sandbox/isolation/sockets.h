/* The socket calls that the filter cannot settle alone. Both return an answer of caller.h. */
#pragma once

#include "sandbox/isolation/caller.h"

/* A request for an IPv4 socket, which is never granted. */
int sockets_answer_ipv4(const struct caller *caller);

/* A `connect` in the namespaces tier. `work` is the working directory. */
int sockets_answer_connect(const struct caller *caller, int work);
