/* The namespaces tier's view of the machine. Safe between clone and exec. */
#pragma once

#include "sandbox/process/init_channel.h"
#include "sandbox/process/plan.h"

/* Call it in new pid and mount namespaces. Enters the others, builds the box's root and moves in. */
bool mounts_enter(const struct plan *plan, struct setup_error *setup_error);
