/* Networks on disk. One file serves both to play and to resume training; docs/agents.md has its format. */
#pragma once

#include "judge/agents/trainer.h"

/* Replaces the file in one step, so a kill leaves the last checkpoint whole. */
bool weights_file_save(const char *path, const struct trainer *trainer, struct error *error);

/*
 * Errors name the path. errno is then the system's cause, or 0 if the fault is in the file. Free the trainer
 * whether or not this succeeds.
 */
bool weights_file_resume(const char *path, const struct rules *rules, struct trainer *trainer,
                         struct error *error);

/* Reads only what play needs. */
struct network *weights_file_load(const char *path, const struct rules *rules, struct error *error);

/* Whether a file that starts with these bytes is one, of any format. */
bool weights_file_recognize(const char *start, size_t length);
