/* The unluckiest and luckiest results of best play, and the sets of them that tie-breaks give. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SPAN_LIMIT = 1024
};

struct span {
    uint32_t worst, best;
};

/* Distinct spans, in the order of their arrival. Start one by setting `count` to 0. */
struct span_set {
    uint32_t count;
    struct span span[SPAN_LIMIT];
};

/* The spans of what follows a move, and what the move itself gains. */
struct branch {
    const struct span *spans;
    uint32_t count, gain;
};

/*
 * Joins one more branch to those that the set stands for. Play takes every branch of a new tile, so each span
 * widens to cover one of the branch's. Of tied slides, which are `optional`, it takes one, or several at
 * random. An optional branch leaves the first span first. False if there would be over SPAN_LIMIT.
 */
bool span_set_join(struct span_set *set, struct branch branch, bool optional);
