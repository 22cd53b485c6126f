/*
 * The seccomp filter: an allow list for the native ABI. Whatever it does not settle goes to the watcher as a
 * notification, and broker.h takes it from there.
 */
#pragma once

#include "sandbox/channel.h"
#include "sandbox/plan.h"

bool filter_build(struct filter *filter, const struct plan *plan, struct box_error *error);
