/*
 * Validates a whole log: reads it as a stream, replays every game, audits the
 * randomness and diagnoses faults.
 */
#pragma once

#include "validator/audit/finding.h"
#include "validator/log/fields.h"
#include "validator/log/format.h"
#include "validator/log/source.h"
#include "validator/replay/fault.h"
#include "validator/statistics/summary.h"

enum {
    FAULT_LIMIT = 100, /* faults kept; all are counted */
    THREAD_LIMIT = 64,
};

enum log_verdict {
    LOG_VALID,
    LOG_INVALID, /* a rule is broken */
    LOG_SUSPECT, /* every move is legal, but the randomness is wrong */
};

struct validate_options {
    const struct rules *rules; /* NULL: work them out from the start of the log */
    bool partial;              /* accept unfinished games */
    struct log_fields fields;  /* for the dialect steps */
    bool no_audit;
    bool no_reward_check;
    int threads; /* 0: one for each core, up to 4. The result does not depend on it. */
    /* If set, called for each valid game, in file order and never twice at once. */
    void (*on_game)(void *context, const struct game_outcome *game);
    void *context;
};

/* Where a log could not be judged, what the cause was. */
enum validate_failure {
    VALIDATE_BAD_LOG, /* it is empty, is not a log, or is past a limit */
    VALIDATE_SYSTEM,  /* reading failed or memory ran out */
};

struct validation {
    enum log_verdict verdict;
    const struct rules *rules;
    struct rules *detected_rules; /* owned; the same as `rules` if they were not given, else NULL */
    const struct dialect *dialect;
    struct log_reading reading;
    uint64_t games;
    uint64_t resumed_games; /* valid ones that start in the middle; they are not audited */
    uint64_t idle_slides;   /* that changed nothing; they are not moves */
    uint64_t moves;         /* legal ones, in all games */
    struct summary summary; /* of the valid games */
    uint64_t claimed_ms;    /* the time that the log says its valid games took; never a basis for a verdict */

    struct fault faults[FAULT_LIMIT]; /* each game's first, in file order */
    size_t fault_count;
    uint64_t fault_counts[FAULT_KINDS];
    struct findings audit; /* only a log with no faults is audited */
    bool audited;
    char *diagnosis; /* owned; NULL if no known mistake explains the faults or the audit's findings */
    char *pattern;   /* owned; with no diagnosis, what the faults have in common, or NULL */

    uint64_t skipped_lines, first_skipped_line; /* banners and other text that is not a game */
    enum validate_failure failure;
};

/*
 * Reads the input to its end. False if the log could not be judged: then only `failure` means anything, and
 * the error does not name the file. Call validation_free either way.
 */
bool validate_input(struct log_input input, const struct validate_options *options, struct validation *result,
                    struct error *error);

static inline bool validate_log(int fd, const struct validate_options *options, struct validation *result,
                                struct error *error)
{
    return validate_input((struct log_input){.fd = fd}, options, result, error);
}

void validation_free(struct validation *validation);

/* The diagnosis, or else the pattern. The text is NULL if there is neither. */
struct explanation_text {
    const char *heading, *text;
};

static inline struct explanation_text validation_cause(const struct validation *validation)
{
    if (validation->diagnosis)
        return (struct explanation_text){"Diagnosis", validation->diagnosis};
    return (struct explanation_text){"What the faults have in common", validation->pattern};
}
