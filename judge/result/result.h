/* The one result of grading: text, JSON and pages are views of it. docs/grading.md has the format. */
#pragma once

#include "judge/problem/problem.h"
#include "judge/result/calibration.h"
#include "judge/result/timing.h"
#include "validator/support/vec.h"

enum {
    RESULT_FORMAT = 1,
    RESULT_FILE_LIMIT = 16 << 20, /* bytes of a result.json */
};

enum verdict {
    VERDICT_AC,
    VERDICT_WA,
    VERDICT_CE,
    VERDICT_RTE,
    VERDICT_TLE,
    VERDICT_MLE,
    VERDICT_OLE,
    VERDICT_SV,
    VERDICT_JE, /* the judge's own failure: there is no grade */
};

extern const char *const verdict_names[]; /* ends with NULL */

/* How the judge knows that the games were played in this run. */
enum evidence {
    EVIDENCE_NONE,     /* there are no games, or the result is older than this field */
    EVIDENCE_REFEREED, /* the judge drew the tiles */
    EVIDENCE_FRESH,    /* the program drew them, and its games followed the judge's secret seed */
    EVIDENCE_UNPROVEN, /* its games do not depend on that seed, or only a log was graded */
};

extern const char *const evidence_names[];        /* "" for none; ends with NULL */
extern const char *const evidence_descriptions[]; /* for people: the name, and what it means */

/*
 * A zeroed one is empty, with verdict AC: each step adds to it, and the step that fails sets the verdict. Its
 * texts may quote a submission, so a view must clean or escape them. An empty text is null in JSON.
 */
struct result {
    struct strbuf problem, kind, rules, submission;
    enum verdict verdict;
    struct strbuf message; /* sentences that a student can act on */
    struct strbuf details; /* lines that go with them: a board, the compiler's errors, standard error's end */
    struct strbuf summary; /* the games, in the layout that the course's programs print */
    struct string_list warnings;
    struct string_list unofficial;       /* why this grade would not count; empty if it would */
    struct string_list unloaded_weights; /* its large data files, if the run opened none of them */
    uint64_t seed;
    bool seeded;
    enum evidence evidence;

    struct strbuf language, language_class, command;
    struct strbuf tier, backend;    /* of the sandbox */
    struct calibration calibration; /* the metrics are this machine's, and the rubric sees the reference's */

    struct run_times timing;  /* of the run that counts; only its delay and limit_used are kept */
    int runs, disturbed_runs; /* that were made to measure its time; 0 if that is not known */

    struct metrics metrics;
    struct marks marks;
    cJSON *hand_marks;  /* owned, or NULL: see hand_marks.h */
    bool rubric_failed; /* the JE is the rubric's, and the run's own verdict and message are the next two */
    enum verdict run_verdict;
    struct strbuf run_message;
    cJSON *findings; /* owned, or NULL: an object of what only this kind of problem reports */

    /* Not kept: what the runs showed, for the steps after them. */
    bool opened_weights;
    int signal;                /* that ended a run, or 0 */
    struct strbuf output_tail; /* the end of standard output, after a crash */

    /* Not in the JSON: result_save writes these as files. */
    struct strbuf build_output, error_output;
    FILE *games; /* owned, or NULL: the log, in a file that can be read from its start */
};

#define AUTO_RESULT AUTO(result_free)
void result_free(struct result *result);

/* ---- Filling it in ---- */

/* Sets the verdict and the message, and is false, so that `return result_fail(...)` ends a step. */
#define result_fail(...) (result_set_verdict(__VA_ARGS__), false)
/* The same for the judge's own failure, adding ": " and the text of errno. */
#define result_fail_errno(...) (result_set_errno(__VA_ARGS__), false)
#define result_no_memory(result) result_fail(result, VERDICT_JE, "The judge ran out of memory.")
void result_set_verdict(struct result *result, enum verdict verdict, const char *format, ...) PRINTF_LIKE(3);
void result_set_errno(struct result *result, const char *format, ...) PRINTF_LIKE(2);

/*
 * Takes in a run that has ended: the tier and backend, its times, memory and standard error. True if it ended
 * well. Otherwise sets the verdict and message, and puts the end of its output in the details.
 */
bool result_take_report(struct result *result, const struct box_report *report);
/* Puts the end of standard error in the details, for a verdict that the report did not give. */
void result_add_error_tail(struct result *result);
/* After RTE, puts the end of standard output in the details. A report of box_run has done that already. */
void result_add_output_tail(struct result *result, const char *output, size_t length);
/* For a caller that reads the output in pieces: adds one, and drops what that function would not show. */
void output_tail_add(struct strbuf *tail, const char *bytes, size_t length);
/* Takes only the tier and the backend, if a box was started. */
void result_take_tier(struct result *result, const struct box_report *report);

/* Finished games, as they come. Zeroed when empty. */
struct game_totals {
    struct summary summary;
    VEC(uint64_t) scores;
};

void game_totals_add(struct game_totals *totals, const struct game_outcome *game);
void game_totals_free(struct game_totals *totals);

/*
 * Sets the metrics that come from games, and the summary. Set the speed first, so that the summary has it.
 * The games count as refereed, unless the evidence is already set.
 */
bool result_take_games(struct result *result, const struct rules *rules, struct game_totals *totals);

/* Notes in the findings where a refereed program failed. `saved_as` is that game's number in the log. */
void result_set_faulty_game(struct result *result, uint64_t game, uint32_t move, uint64_t saved_as);
/* That `saved_as`, at which a replay should open; or 0. */
uint64_t result_faulty_game(const cJSON *findings);

/* Writes the summary anew, with the speed that the metrics now have. */
void result_set_summary(struct result *result, const struct rules *rules, const struct summary *summary);

/* The `findings` object, made if need be. */
cJSON *result_findings(struct result *result);

/*
 * Sets the marks from the verdict, the metrics and the marks by hand, and for AC the message. It needs
 * nothing else, so it also regrades a result that was read back. A formula that gives no number makes it JE;
 * a later call with a valid rubric gives it the run's own verdict again.
 */
void result_apply_rubric(struct result *result, const struct rubric *rubric);

/* ---- Views ---- */

/* Whether it earns points for games that may have been made in advance. Reports list such results. */
static inline bool result_is_unproven(const struct result *result)
{
    return result->verdict == VERDICT_AC && result->evidence == EVIDENCE_UNPROVEN;
}

/* NAN after JE. A criterion that is not marked yet adds nothing to it. */
double result_grade(const struct result *result);
/* The grade for a gradebook: also NAN while a criterion is not marked yet. */
double result_final_grade(const struct result *result);

/*
 * What a student may read of it: all but the cause of a JE, which can name the judge's paths. The copy shares
 * the result's memory, so do not change or free it.
 */
struct result result_for_student(const struct result *result);

/* What `grade --json` prints. NULL if memory ran out. */
cJSON *result_to_json(const struct result *result);
/* Into an empty result. Unknown keys are ignored. Call result_free either way. */
bool result_from_json(const cJSON *json, struct result *result, struct error *error);

/* What `grade` prints, cleaned for a terminal. */
void result_write(struct strbuf *out, const struct result *result, bool color);

/*
 * Writes games.txt, build.txt, errors.txt and, last, result.json into a folder, which is made if need be.
 * Each is replaced whole, and an earlier result's file is removed if this one has nothing for it.
 */
bool result_save(const struct result *result, const char *folder, struct error *error);
/* Reads a folder's result.json, as result_from_json does. */
bool result_load(const char *folder, struct result *result, struct error *error);
