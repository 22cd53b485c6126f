/*
 * Speaks the arena protocol for a submission that cannot, or for a built-in agent. It follows each game, and
 * asks the submission's seats as the referee would. In 2048 and 2584 it draws the adversary's tiles.
 */
#pragma once

#include "judge/referee/arena_line.h"

struct stand_in;

#define AUTO_STAND_IN AUTO(stand_in_close)

/* Starts both seats, so that loading costs no time on the clock. What is passed must outlive it. */
struct stand_in *stand_in_open(const struct program *program, const struct rules *rules, struct error *error);
/* Takes NULL. */
void stand_in_close(struct stand_in **stand_in);

/*
 * Acts on a line from the arena, and adds any answer to `out`. False if the submission
 * or the arena is at fault.
 */
bool stand_in_take(struct stand_in *stand_in, const struct arena_line *line, struct strbuf *out,
                   struct error *error);

/* What it logs in with. */
#define STAND_IN_AGENTS "player(player) adversary(environment)"
