/* Views of a validation. */
#pragma once

#include "validator/validate/validate.h"

enum {
    VALIDATION_FORMAT = 1
};

extern const char *const log_verdict_names[];

/* What `validate --json` prints. */
cJSON *validation_to_json(const struct validation *validation, const char *file);

/*
 * What is wrong, for a terminal: the first faults with their boards, the diagnosis and the audit's findings.
 */
void validation_write_faults(struct strbuf *out, const struct validation *validation, const char *file,
                             bool color);

/* What `validate` prints: the faults, the summary and the verdict. */
void validation_write(struct strbuf *out, const struct validation *validation, const char *file, bool color);

/*
 * For a fault of kind FAULT_BOARD: the board before the slide, the expected one and the log's, side by side.
 */
void validation_draw_wrong_step(struct strbuf *out, const struct rules *rules, const struct fault *fault,
                                bool color);
