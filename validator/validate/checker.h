/*
 * One thread's part in a validation: it checks a chunk at a time, and numbers games
 * and lines within the chunk.
 */
#pragma once

#include "validator/audit/repeats.h"
#include "validator/diagnose/sample.h"
#include "validator/log/reader.h"
#include "validator/replay/lanes.h"
#include "validator/support/vec.h"
#include "validator/validate/validate.h"

/* What all checkers of one log share. It does not change while more than one runs. */
struct check_plan {
    const struct log_format *format;
    struct replay_options replay;
    const struct lanes *lanes;
    const struct fingerprinter *fingerprinter; /* NULL with no audit */
    bool keep_outcomes;
};

struct chunk_result {
    uint64_t games, moves, claimed_ms;
    uint64_t resumed_games, idle_slides;
    uint32_t lines, skipped_lines, first_skipped_line;
    uint64_t overlong_game; /* the one past MOVE_LIMIT at which checking stopped, or 0 */
    struct summary summary;
    uint64_t fault_counts[FAULT_KINDS];
    size_t fault_count;
};

/* All that a chunk gave. It points into no chunk. The caller of checker_run empties the samples. */
struct chunk_report {
    struct chunk_result result;
    struct fault faults[FAULT_LIMIT];
    struct sample faulty, valid;
    VEC(fingerprint) fingerprints;
    VEC(struct game_outcome) outcomes;
};

void chunk_report_free(struct chunk_report *report);

struct checker {
    const struct check_plan *plan;
    struct log_chunk chunk;
    struct tally *tally; /* over all its chunks */

    struct chunk_report report; /* of the last chunk */

    /* Room to work in. Only their capacity is used. */
    VEC(struct turn) turns;
    VEC(struct turn_context) contexts;
};

/* NULL if memory ran out. */
struct checker *checker_new(const struct check_plan *plan);
void checker_free(struct checker *checker);

/* Checks checker->chunk, with a sample of its valid games if asked. False if memory ran out. */
bool checker_run(struct checker *checker, bool sample_valid);

/* Gives back the memory that a large chunk took. */
void checker_shrink(struct checker *checker);
