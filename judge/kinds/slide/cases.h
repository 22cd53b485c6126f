/* The boards and directions that a slide function is given. docs/kinds.md describes the three stages. */
#pragma once

#include "validator/engine/rules.h"
#include "validator/support/vec.h"

struct slide_case {
    struct board board;
    uint8_t direction;
};

/* In order: boards with one line, boards packed with lines, and seeded boards. Zeroed when empty. */
struct slide_cases {
    VEC(struct slide_case);
    size_t single_end, packed_end;
};

/* A trial has no packed boards. False if memory ran out. Call slide_cases_free either way. */
bool slide_cases_make(struct slide_cases *cases, const struct rules *rules, uint64_t seed, int seeded_boards,
                      bool trial);
void slide_cases_free(struct slide_cases *cases);
