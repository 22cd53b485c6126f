/* Works out which built-in rule set a log was played under. */
#pragma once

#include "validator/engine/rules.h"
#include "validator/log/reader.h"

/*
 * The first of 2048, 2584, 2584-hard, threes-basic, threes-hard and threes under which the chunk is legal,
 * else the one under which known mistakes explain it best, else the one that it follows for the most moves.
 * Duels are never chosen, since their choices go unaudited.
 * The caller frees the result.
 */
struct rules *detect_rules(const struct log_format *format, const struct log_chunk *chunk, bool check_rewards,
                           struct error *error);
