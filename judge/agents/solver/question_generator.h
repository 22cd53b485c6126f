/* The questions that a seed gives. */
#pragma once

#include "judge/agents/solver/answer_key.h"

enum topic {
    TOPIC_STATE,
    TOPIC_AFTERSTATE,
    TOPIC_END, /* a state or afterstate with nothing more to gain */
    TOPIC_UNREACHABLE,
    TOPICS,
};

enum topic question_topic(const struct tree *tree, const struct question *question);

/*
 * Of every 50, two are ends, two cannot be reached and about one at most has any other one value, so that no
 * constant answer earns much. The first is a state of the opening, for which even a lazy program needs its
 * tree. The caller frees them; NULL if memory ran out.
 */
struct question *questions_generate(const struct tree *tree, uint64_t seed, size_t count);
