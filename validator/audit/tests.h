/* The audit's tests. Each measures the evidence for one kind of fault, and describes the strongest part. */
#pragma once

#include "validator/audit/evidence.h"
#include "validator/audit/finding.h"
#include "validator/audit/tally.h"
#include "validator/support/strbuf.h"

enum {
    PART_LIMIT = 32
};

/* A test is the average of its parts, whose number depends only on the rules. Zeroed when empty. */
struct audit_result {
    double parts[PART_LIMIT];
    int count, strongest;
    bool failed; /* memory ran out */
    char message[FINDING_MESSAGE_SIZE];
    size_t fact_length; /* as in a finding */
};

/* Each adds a part, and is true if it is the strongest so far: the caller then describes it with
 * audit_result_describe. */
bool audit_result_add(struct audit_result *result, double evidence);
bool audit_result_add_bet(struct audit_result *result, const struct bet *bet);
bool audit_result_add_spread(struct audit_result *result, const struct spread *spread);
void audit_result_describe(struct audit_result *result, const char *format, ...) PRINTF_LIKE(2);
/* Adds the sentences that follow the description. A diagnosis of the log takes their place. */
void audit_result_advise(struct audit_result *result, const char *format, ...) PRINTF_LIKE(2);

/*
 * "in 1200 of 10000 DRAWS (12.0%), where 10.0% is expected", in a buffer that lasts to the end of the block.
 */
#define SEEN(hits, draws, expected_share, noun) seen_in((char[160]){0}, hits, draws, expected_share, noun)
#define SEEN_BET(bet, noun) SEEN((bet).hits, (bet).draws, (bet).expected / (bet).draws, noun)
#define SEEN_WORST(spread, noun)                                                                             \
    SEEN((spread).worst.seen *(spread).worst.draws, (spread).worst.draws, (spread).worst.expected, noun)
const char *seen_in(char out[160], double hits, double draws, double expected_share, const char *noun);

void audit_tiles(const struct tally *tally, struct audit_result *result);
void audit_tile_sequence(const struct tally *tally, struct audit_result *result);
void audit_bonus_rate(const struct tally *tally, struct audit_result *result);
void audit_bonus_tiles(const struct tally *tally, struct audit_result *result);

void audit_opening_cells(const struct tally *tally, struct audit_result *result);
void audit_opening_ranks(const struct tally *tally, struct audit_result *result);
void audit_cells(const struct tally *tally, struct audit_result *result);
void audit_ranks(const struct tally *tally, struct audit_result *result);
void audit_cell_sequence(const struct tally *tally, struct audit_result *result);
void audit_help(const struct tally *tally, struct audit_result *result);

void audit_survival(const struct tally *tally, struct audit_result *result);
