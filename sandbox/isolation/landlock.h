/* The Landlock tier's view of the machine. Safe between clone and exec. */
#pragma once

#include "sandbox/process/init_channel.h"
#include "sandbox/process/plan.h"

/* The version of Landlock that the kernel offers, or -1 with errno. */
int landlock_version(void);

/* Makes the rules for the plan's paths and returns their descriptor, or -1. */
int landlock_prepare(const struct plan *plan, struct setup_error *setup_error);

/* Binds the calling process and its children for good. It must have set no_new_privs. */
bool landlock_enter(int rules);
