/* The audit's tests. Each weighs the evidence for one kind of fault, and words the strongest of it. */
#pragma once

#include "validator/audit/evidence.h"
#include "validator/audit/finding.h"
#include "validator/audit/tally.h"

enum {
    PART_LIMIT = 32
};

/* A test is the average of its parts, whose number depends only on the rules. Zeroed when empty. */
struct weighing {
    double parts[PART_LIMIT];
    int count, strongest;
    bool failed; /* memory ran out */
    char message[FINDING_MESSAGE_SIZE];
};

/* Each adds a part, and is true if it is the strongest so far: the caller then words it with weighing_say. */
bool weighing_add(struct weighing *weighing, double evidence);
bool weighing_add_bet(struct weighing *weighing, const struct bet *bet);
bool weighing_add_spread(struct weighing *weighing, const struct spread *spread);
void weighing_say(struct weighing *weighing, const char *format, ...) PRINTF_LIKE(2);

/*
 * "in 1200 of 10000 DRAWS (12.0%), where 10.0% is expected", in a buffer that lasts to the end of the block.
 */
#define SEEN(hits, draws, expected_share, noun) seen_in((char[160]){0}, hits, draws, expected_share, noun)
#define SEEN_BET(bet, noun) SEEN((bet).hits, (bet).draws, (bet).expected / (bet).draws, noun)
#define SEEN_WORST(spread, noun)                                                                             \
    SEEN((spread).worst.seen *(spread).worst.draws, (spread).worst.draws, (spread).worst.expected, noun)
const char *seen_in(char out[160], double hits, double draws, double expected_share, const char *noun);

void weigh_tiles(const struct tally *tally, struct weighing *weighing);
void weigh_tile_sequence(const struct tally *tally, struct weighing *weighing);
void weigh_bonus_rate(const struct tally *tally, struct weighing *weighing);
void weigh_bonus_tiles(const struct tally *tally, struct weighing *weighing);

void weigh_opening_cells(const struct tally *tally, struct weighing *weighing);
void weigh_opening_ranks(const struct tally *tally, struct weighing *weighing);
void weigh_cells(const struct tally *tally, struct weighing *weighing);
void weigh_ranks(const struct tally *tally, struct weighing *weighing);
void weigh_cell_sequence(const struct tally *tally, struct weighing *weighing);
void weigh_help(const struct tally *tally, struct weighing *weighing);
