/*
 * The options that grade-all, tournament and regrade share: a class's download, its weights and its tables.
 */
#pragma once

#include "judge/cli/options.h"
#include "judge/course/class.h"

/* `settings` has a string for each enum setting. */
#define TABLE_OPTIONS(settings)                                                                              \
    {"due", "TIME", "the due time with its zone, as in \"2026-10-03 23:59 Asia/Taipei\"",                    \
     .text = &(settings)[SETTING_DUE]},                                                                      \
        {"times", "CSV", "when each student handed in, such as Moodle's grading worksheet",                  \
         .text = &(settings)[SETTING_TIMES]},                                                                \
        {"extensions", "CSV", "students with a later \"due\", or more \"days\" or \"hours\"",                \
         .text = &(settings)[SETTING_EXTENSIONS]},                                                           \
        {"marks", "CSV", "marks by hand, in columns named as in the rubric",                                 \
         .text = &(settings)[SETTING_MARKS]},                                                                \
        {"groups", "CSV", "each student's \"group\", where groups hand in",                                  \
         .text = &(settings)[SETTING_GROUPS]},                                                               \
        {"encoding", "NAME", "the encoding of those tables if it is not UTF-8, such as BIG5",                \
         .text = &(settings)[SETTING_ENCODING]},                                                             \
        {"zone", "ZONE", "the zone of times that name none; by default that of --due",                       \
         .text = &(settings)[SETTING_ZONE]},                                                                 \
    {                                                                                                        \
        "dates", "ORDER", "day-first or month-first, for dates such as 3/10/2026",                           \
            .text = &(settings)[SETTING_DATES]                                                               \
    }

#define DOWNLOAD_OPTIONS(layout, settings)                                                                   \
    {"layout", "NAME", "plain, canvas or moodle, if the class's file names mislead", .text = (layout)},      \
        {"overrides", "FILE", "JSON that maps students' ids to keys that win over their submission.json",    \
         .text = &(settings)[SETTING_OVERRIDES]},                                                            \
        {"weights", "FOLDER", "weights that were handed in separately, named after their students",          \
         .text = &(settings)[SETTING_WEIGHTS]},                                                              \
    {                                                                                                        \
        "weights-name", "NAME", "the name to give a student's only file of weights",                         \
            .text = &(settings)[SETTING_WEIGHTS_NAME]                                                        \
    }

/* Stores the options that were given in the class's folder, in memory. */
bool take_settings(struct class *class, const char *const settings[SETTINGS], struct error *error);

/* Reads the tables of groups, times, extensions and marks. Put the rubric in force first. */
bool read_class_tables(struct class *class, struct error *error);

/* Reads a folder or an archive of a class. `layout` is the value of --layout, or NULL. */
bool open_class_download(struct class *class, const char *path, const char *layout,
                         const struct languages *languages, enum box_tier tier, struct download *download,
                         struct error *error);
/* Opens --weights, if it is set, and gives the hand-ins their files. Close `weights` after the work. */
bool open_class_weights(struct class *class, enum box_tier tier, struct download *download,
                        struct download *weights, struct error *error);
/* Reads --overrides, if it is set, and gives the students theirs. Delete `overrides` after the work. */
bool open_class_overrides(struct class *class, const struct languages *languages, cJSON **overrides,
                          struct error *error);
/* Says on standard error how many submissions were found, and in which layout. */
void print_download(const struct download *download);

/* As print_error. If a table could not be decoded, it also suggests --encoding. */
int print_class_error(const struct error *error);
