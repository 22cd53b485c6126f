/*
 * The evaluation that needs no training. Each row and column is scored by itself, so the scores are a table,
 * and the table is an n-tuple network like any other. docs/agents.md describes it.
 */
#pragma once

#include "judge/agents/network.h"

/* What a lost game is worth beside the network's values. */
#define HEURISTIC_LOST (-2e6F)

struct network *heuristic_network(const struct rules *rules, struct error *error);
