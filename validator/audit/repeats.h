/*
 * Finds games, and streams of tiles, that come again. Each game leaves a 16-byte fingerprint: two hashes, and
 * how unlikely the draws behind each were. A repeat counts for as much as its draws are unlikely, since tiny
 * boards do repeat by chance.
 */
#pragma once

#include "validator/audit/tests.h"

enum {
    GAME_LIMIT = 100000000
}; /* in one log; a fingerprint has 27 bits for the number */

/* From the top: the stream's hash and rarity, the game's hash and rarity, the game's number. */
typedef unsigned __int128 fingerprint;

struct fingerprinter; /* tables for one rule set; threads may share them */

/* Free it with free(). NULL if memory ran out. */
struct fingerprinter *fingerprinter_new(const struct rules *rules);

/* Add the game's number to it. */
fingerprint fingerprint_game(const struct fingerprinter *fingerprinter, const struct audited_game *game);

/* Sorts the fingerprints in place. */
void audit_repeats(fingerprint *fingerprints, size_t count, struct audit_result *games,
                   struct audit_result *streams);
