/* The commands for a whole class, and what they share. */
#pragma once

#include "judge/cli/class_options.h"
#include "judge/course/class_grading.h"

int command_grade_all(int argc, char **argv);
int command_regrade(int argc, char **argv);
int command_export(int argc, char **argv);
int command_export_sheet(int argc, char **argv);
int command_export_gradescope(int argc, char **argv);

/* Refuses to export the grade of a trial. `owner` says whose it is. */
bool check_official(const struct result *result, const char *owner, struct error *error);

/* Writes a line for each kept result whose grade is not what it was, and returns their number. */
size_t write_changes(struct strbuf *out, const struct class *class);
/* Writes each as a line that starts with the label. */
void write_notes(struct strbuf *out, const char *label, const struct string_list *notes);

/* The students, the changes, sources in common and the notes. */
cJSON *class_to_json(const struct class *class);
/* EXIT_ERROR if the judge failed on anybody. */
int class_status(const struct class *class);
