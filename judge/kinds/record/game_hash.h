/* Tells whether two games are the same, also when one of them is disguised. */
#pragma once

#include "validator/engine/rules.h"
#include "validator/log/game.h"

/*
 * It stays the same if the game is mirrored or rotated, or if its opening tiles come in another order: each
 * of these turns a stored game into another legal one, with no play. The game need not be legal.
 */
uint64_t game_hash(const struct rules *rules, const struct log_game *game);
