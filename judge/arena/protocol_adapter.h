/*
 * A protocol adapter speaks the arena protocol for a submission that cannot, or for a built-in agent. It
 * follows each game, and asks the submission's seats as the referee would. In 2048 and 2584 it draws the
 * adversary's tiles.
 */
#pragma once

#include "judge/referee/arena_line.h"

struct protocol_adapter;

#define AUTO_PROTOCOL_ADAPTER AUTO(protocol_adapter_close)

/* Starts both seats, so that loading costs no time on the clock. What is passed must outlive it. */
struct protocol_adapter *protocol_adapter_open(const struct program *program, const struct rules *rules,
                                               struct error *error);
/* Takes NULL. */
void protocol_adapter_close(struct protocol_adapter **adapter);

/*
 * Acts on a line from the arena, and adds any answer to `out`. False if the submission
 * or the arena is at fault.
 */
bool protocol_adapter_take(struct protocol_adapter *adapter, const struct arena_line *line,
                           struct strbuf *out, struct error *error);

/* What it logs in with. */
#define PROTOCOL_ADAPTER_AGENTS "player(player) adversary(environment)"
