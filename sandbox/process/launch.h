/* Starting the command: the last steps, in which it gives up everything. Runs in the init process. */
#pragma once

#include "sandbox/process/init_channel.h"
#include "sandbox/process/plan.h"

struct launch {
    const struct plan *plan;
    const struct start_request *request;
    const struct fd_list *cgroup; /* version 1: each `tasks` file; version 2: the folder */
    int landlock;                 /* the rules, or -1 */
};

/*
 * Returns the command's pid, which is also its process group, once it has been executed. Adds the filter's
 * listener to `listener`, or sets message->traced. A command that cannot be executed exits, and
 * message->exec_errno says why. If the set-up fails, returns -1 and fills message->setup_error.
 */
pid_t launch_command(const struct launch *launch, struct init_message *message, struct fd_list *listener);
