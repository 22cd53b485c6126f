/*
 * The students of a folder of results, in memory: who they are, when they handed in, and their results.
 * A tournament's entrants are such a class too, so both are regraded and exported by the same code.
 */
#pragma once

#include "judge/course/datetime.h"
#include "judge/course/download.h"
#include "judge/course/similarity.h"
#include "judge/result/regrade.h"
#include "judge/result/result_folder.h"
#include "judge/support/hash.h"

struct timing {
    int64_t handed_in, due; /* 0 where unknown */
    bool extended;
};

/* Of problem.json, less its title. They are empty in a tournament, which checks its own terms. */
struct problem_hashes {
    struct hash whole, without_speed_limit;
};

struct student {
    char *id, *name;
    char *subfolder; /* the id, unless that cannot name a folder */
    enum course_site site;
    bool marked_late;
    bool builtin;   /* an agent that was added to a tournament: it is never late, and is not exported */
    cJSON *members; /* of a group, as groups.h reads them; NULL for one student */
    struct timing timing;
    struct hash submission_hash;          /* of what was graded, and how; empty until then */
    struct problem_hashes problem_hashes; /* at that time */
    struct fingerprints fingerprints;
    struct result result; /* without the games and the outputs, which stay on disk */

    /* For this command only. */
    const struct handin *handin; /* NULL if the student is not in the download */
    const cJSON *overrides;      /* of their submission.json, or NULL */
    double days_late;
    cJSON *hand_marks;   /* what the table of marks gives; NULL for none */
    double grade_before; /* as it was loaded; NAN for none */
    bool had_result, ran, unsaved;
    struct similarity similarity;
    char *edited_feedback; /* the new name of a feedback.html that the user had edited, or NULL */
};

/* Zeroed until it is opened. */
struct class
{
    struct result_folder folder;
    VEC(struct student) students; /* sorted by id */
    struct zone *zone;            /* for showing times; NULL with no due time */
    bool regrading;               /* stored lateness is counted again */
    int64_t due;                  /* 0 for none */
};

#define AUTO_CLASS AUTO(class_close)
#define FOREACH_STUDENT(each, class)                                                                         \
    for (struct student * (each) = (class)->students.item;                                                   \
         (each) && (each) < (class)->students.item + (class)->students.count; (each)++)

/* As result_folder_open and result_folder_create, and they load the students. Call class_close either way. */
bool class_open(const char *path, struct class *class, struct error *error);
bool class_create(const char *path, enum folder_kind kind, struct class *class, struct error *error);
void class_close(struct class *class);

/* Adds the students who are new. The download must outlive the class. */
bool class_add_download(struct class *class, const struct download *download, struct error *error);
/* NULL if there is none with that id. */
struct student *class_find(const struct class *class, const char *id);

/*
 * Applies the rubric in force and each student's days_late and hand_marks to the stored results, in memory.
 */
bool class_regrade(struct class *class, struct error *error);

/* Writes a student's files: all of them after a run, and otherwise those that a regrade changes. */
bool class_save_student(const struct class *class, struct student *student, struct error *error);

/* A file of the class, or with a student, a file of theirs. */
static inline struct path class_path(const struct class *class, const struct student *student,
                                     const char *name)
{
    return result_folder_path(&class->folder, student ? student->subfolder : NULL, name);
}

static inline const char *class_setting(const struct class *class, enum setting setting)
{
    return result_folder_setting(&class->folder, setting);
}

static inline struct person student_person(const struct student *student)
{
    return (struct person){.id = student->id, .name = student->name, .site = student->site};
}

/* Adds the student's name to a list. */
static inline void student_list(struct string_list *list, const struct student *student)
{
    const struct person person = student_person(student);
    person_list(list, &person);
}
