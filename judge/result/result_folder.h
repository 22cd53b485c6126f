/*
 * A folder of results, for a class or a tournament. docs/class.md and docs/tournaments.md list the files.
 *
 * The manifest names the problem and holds the seed, the remembered settings and the state. Beside it are the
 * rubric in force, grades.csv and a subfolder for each student. A subfolder holds a result and a record,
 * which is the caller's JSON about that student.
 *
 * A command opens the folder, which locks it, saves the state GRADING or REGRADING, writes the students'
 * files, and saves COMPLETE. A student's record is written after their other files, so a kill loses only the
 * work that was under way, and the state tells the next command that the folder is half done.
 */
#pragma once

#include "judge/result/result.h"
#include "validator/support/path.h"

#define GRADES_FILE "grades.csv"
#define RUBRIC_FILE "rubric.json"
#define RECORD_FILE "student.json"
#define TOURNAMENT_MANIFEST "tournament.json"
#define STANDINGS_FILE "standings.json"

enum {
    RESULT_FOLDER_FORMAT = 1,
    RESULT_FOLDER_ENTRY_LIMIT = 50000, /* names among the students' subfolders */
};

enum folder_kind {
    FOLDER_CLASS,
    FOLDER_TOURNAMENT,
};

/* A command that was killed leaves one of the first two behind. */
enum folder_state {
    FOLDER_GRADING,
    FOLDER_REGRADING,
    FOLDER_COMPLETE,
};

/* Options that hold for later commands too, until they are given again. */
enum setting {
    SETTING_DUE,
    SETTING_ZONE,
    SETTING_DATES,
    SETTING_ENCODING,
    SETTING_WEIGHTS_NAME,
    SETTING_TIMES, /* this and the rest are paths */
    SETTING_EXTENSIONS,
    SETTING_WEIGHTS,
    SETTING_STARTER,
    SETTING_MARKS,
    SETTING_GROUPS,
    SETTING_OVERRIDES,
    SETTINGS,
};

enum rubric_choice {
    RUBRIC_IN_FORCE, /* the folder's own, or the problem's if the folder has none yet */
    RUBRIC_LATEST,   /* the problem's */
    /* The problem's, unless the user has edited the folder's, or has put another file in force. */
    RUBRIC_LATEST_UNLESS_CUSTOM,
};

/* Zeroed until it is opened. */
struct result_folder {
    char *path;
    enum folder_kind kind;
    FILE *lock;
    enum folder_state state;
    bool is_new, has_manifest, has_results;
    uint64_t seed;
    struct strbuf problem_name, problem_path, settings[SETTINGS];
    struct string_list notes; /* what the instructor should look into */

    /* From result_folder_set_problem. */
    const struct problem *problem;
    bool same_problem; /* the folder was begun on it */

    /* From result_folder_read_rubric. */
    struct rubric rubric;
    struct strbuf rubric_text;
    bool rubric_is_stored; /* it was read from the folder's own rubric.json */
    bool rubric_is_custom; /* the user chose it in place of the problem's */
};

/* Locks and reads a folder of either kind. Call result_folder_close whether or not it succeeds. */
bool result_folder_open(const char *path, struct result_folder *folder, struct error *error);
/* The same for one kind, but the folder may also be absent or empty. */
bool result_folder_create(const char *path, enum folder_kind kind, struct result_folder *folder,
                          struct error *error);
void result_folder_close(struct result_folder *folder);

/* Whether the path holds a class or a tournament. */
bool result_folder_exists(const char *path, enum folder_kind *kind);
/* "class" or "tournament". */
const char *result_folder_noun(enum folder_kind kind);
/* "students" or "entrants". */
const char *result_folder_subfolders(enum folder_kind kind);
/* Refuses a folder whose state is before `least`, and names the command that finishes it. */
bool result_folder_check_state(const struct result_folder *folder, enum folder_state least,
                               struct error *error);

/* A file of the folder, or with `student`, a file in that subfolder. */
struct path result_folder_path(const struct result_folder *folder, const char *student, const char *name);

/* NULL leaves the setting as it is, and "none" clears it. */
bool result_folder_set(struct result_folder *folder, enum setting setting, const char *value,
                       struct error *error);
/* NULL if it is not set. */
const char *result_folder_setting(const struct result_folder *folder, enum setting setting);

/* The problem must outlive the folder. It is refused if the folder was graded on another. */
bool result_folder_set_problem(struct result_folder *folder, const struct problem *problem,
                               struct error *error);
/* Puts a rubric in force, in memory: the file at `path`, or if that is NULL, the one that `choice` names. */
bool result_folder_read_rubric(struct result_folder *folder, const char *path, enum rubric_choice choice,
                               struct error *error);
/* Refuses if saving would replace an edit to grades.csv or rubric.json. Read the rubric first. */
bool result_folder_check_edits(const struct result_folder *folder, struct error *error);

/* Writes the manifest and, when work starts, the rubric. */
bool result_folder_save(struct result_folder *folder, enum folder_state state, struct error *error);

/* The names of the subfolders that hold a finished result. */
bool result_folder_list(const struct result_folder *folder, struct string_list *students,
                        struct error *error);
/* Reads one into an empty result, and returns its record. */
cJSON *result_folder_load(const struct result_folder *folder, const char *student, struct result *result,
                          struct error *error);
/* Replaces all files of a result. The student counts as ungraded until result_folder_save_record. */
bool result_folder_save_run(const struct result_folder *folder, const char *student,
                            const struct result *result, struct error *error);
/* Writes result.json of a `regraded` result, if that is not NULL, and then the record. */
bool result_folder_save_record(const struct result_folder *folder, const char *student,
                               const struct result *regraded, const cJSON *record, struct error *error);
