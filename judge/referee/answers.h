/* Asking a seat for a batch, and settling who pays when it fails. */
#pragma once

#include "judge/referee/seat.h"

/* Leaves each game with a legal answer or, under `forfeits`, forfeited. False if play must end. */
bool answers_get(struct seat *seat, struct live_game *const *games, size_t count, bool forfeits);
