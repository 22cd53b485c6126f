/*
 * A graded class, and the folder that keeps it. docs/class.md describes the files.
 *
 * A student counts as graded once student.json is there, and that is written last, so a kill at any moment
 * loses only the runs that were under way. class.json says whether all students' files agree with it.
 */
#pragma once

#include <limits.h>

#include "judge/course/datetime.h"
#include "judge/course/download.h"
#include "judge/course/similarity.h"
#include "judge/result/regrade.h"
#include "judge/submission/submission.h"

enum {
    CLASS_FORMAT = 1
};

struct timing {
    int64_t handed_in, due; /* 0 where unknown */
    bool extended;
};

struct student {
    char *id, *name;
    enum course_site site;
    bool marked_late;
    struct timing timing;
    char stamp[SUBMISSION_HASH_SIZE];         /* of what was graded, and how; empty until then */
    char problem_stamp[SUBMISSION_HASH_SIZE]; /* of problem.json at that time */
    struct prints prints;
    struct result result; /* without the games and the outputs, which stay on disk */

    /* Of this command only. */
    const struct handin *handin; /* NULL if they are not in the download */
    double days_late;
    double grade_before;         /* as it was loaded; NAN for none */
    bool had_result, ran, stale; /* `stale`: the files are behind what is in memory */
    struct likeness likeness;
    char *edited_feedback; /* where their feedback.html was set aside, as it had been edited; or NULL */
};

/* Options that hold for later commands too, until they are given again. */
enum setting {
    SETTING_DUE,
    SETTING_ZONE,
    SETTING_DATES,
    SETTING_ENCODING,
    SETTING_WEIGHTS_NAME,
    SETTING_TIMES, /* paths, from here on */
    SETTING_EXTENSIONS,
    SETTING_WEIGHTS,
    SETTING_STARTER,
    SETTINGS,
};

/* The first two are also what a command that was cut off leaves behind. */
enum class_state {
    CLASS_GRADING,
    CLASS_REGRADING,
    CLASS_COMPLETE,
};

/* Zeroed until class_open. */
struct class
{
    char *folder;
    FILE *lock;
    struct strbuf problem_name, problem_folder, settings[SETTINGS];
    uint64_t seed;
    enum class_state state;
    bool is_new;
    struct student *student; /* sorted by id */
    size_t count;

    /* Set by class_set_problem and class_read_rubric. */
    const struct problem *problem;
    struct rubric rubric;
    struct strbuf rubric_text;
    bool rubric_is_kept; /* it was read from the class's own rubric.json */

    struct zone *zone;        /* for showing times; NULL with no due time */
    int64_t due;              /* 0 for none */
    struct string_list notes; /* what the instructor should look into */
};

#define AUTO_CLASS AUTO(class_close)
#define FOREACH_STUDENT(each, class)                                                                         \
    for (struct student * (each) = (class)->student; (each) < (class)->student + (class)->count; (each)++)

/*
 * Locks the folder and reads it. With `create`, it may also be absent or empty. Call class_close either way.
 */
bool class_open(const char *folder, bool create, struct class *class, struct error *error);
void class_close(struct class *class);

/* NULL leaves the setting as it is, and "none" clears it. */
bool class_set(struct class *class, enum setting setting, const char *value, struct error *error);
/* NULL if it is not set. */
const char *class_setting(const struct class *class, enum setting setting);

/* The problem must outlive the class, and be the one that it was graded on. */
bool class_set_problem(struct class *class, const struct problem *problem, struct error *error);
/*
 * Puts a rubric in force, in memory. NULL is the one that the class keeps, or the problem's for a new class.
 */
bool class_read_rubric(struct class *class, const char *path, struct error *error);

/* Adds the students who are new. The download must outlive the class. */
bool class_add_download(struct class *class, const struct download *download, struct error *error);

/* Refuses if saving the class would replace an edit to grades.csv or rubric.json. Needs class_read_rubric. */
bool class_check_edits(const struct class *class, struct error *error);

/* Writes class.json and, when work starts, the rubric. */
bool class_save(struct class *class, enum class_state state, struct error *error);
/* Writes a student's files: all after a run, and otherwise those that a regrade changes. Other files in their
 * folder stay. */
bool class_save_student(const struct class *class, struct student *student, struct error *error);

struct class_path {
    char text[PATH_MAX + 2 * NAME_MAX];
};

/* Of a file of the class, or with a student, of one of theirs. */
struct class_path class_path(const struct class *class, const struct student *student, const char *name);

static inline struct person student_person(const struct student *student)
{
    return (struct person){.id = student->id, .name = student->name, .site = student->site};
}

static inline void student_list(struct string_list *list, const struct student *student)
{
    const struct person person = student_person(student);
    person_list(list, &person);
}
