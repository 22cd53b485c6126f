/* The commands for a whole class, and what they share. */
#pragma once

#include "judge/cli/options.h"
#include "judge/course/batch.h"

int command_grade_all(int argc, char **argv);
int command_regrade(int argc, char **argv);
int command_export(int argc, char **argv);

/* `settings` has a string for each enum setting. */
#define LATENESS_OPTIONS(settings)                                                                           \
    {"due", "TIME", "the due time with its zone, as in \"2026-10-03 23:59 Asia/Taipei\"",                    \
     .text = &(settings)[SETTING_DUE]},                                                                      \
        {"times", "CSV", "when each student handed in, such as Moodle's grading worksheet",                  \
         .text = &(settings)[SETTING_TIMES]},                                                                \
        {"extensions", "CSV", "students with a later \"due\", or more \"days\" or \"hours\"",                \
         .text = &(settings)[SETTING_EXTENSIONS]},                                                           \
        {"encoding", "NAME", "of those two tables if they are not UTF-8, such as BIG5",                      \
         .text = &(settings)[SETTING_ENCODING]},                                                             \
        {"zone", "ZONE", "for times that name none; by default that of --due",                               \
         .text = &(settings)[SETTING_ZONE]},                                                                 \
    {                                                                                                        \
        "dates", "ORDER", "day-first or month-first, for dates such as 3/10/2026",                           \
            .text = &(settings)[SETTING_DATES]                                                               \
    }

/* Takes in the options that were given. */
bool take_settings(struct class *class, const char *const settings[SETTINGS], struct error *error);

/* As print_error. Where a table could not be decoded, it tells of --encoding. */
int print_class_error(const struct error *error);

/* Writes a line for each kept result whose grade is not what it was, and returns their number. */
size_t write_changes(struct strbuf *out, const struct class *class);
/* Writes each as a line that starts with the label. */
void write_notes(struct strbuf *out, const char *label, const struct string_list *notes);

/* The students, the changes, sources in common and the notes. */
cJSON *class_to_json(const struct class *class);
/* EXIT_TROUBLE if the judge failed on anybody. */
int class_status(const struct class *class);
