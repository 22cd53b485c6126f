/*
 * What a class handed in: a folder or an archive, as Canvas or Moodle names its files or
 * with an entry a student.
 */
#pragma once

#include "judge/course/student_match.h"
#include "judge/submission/submission.h"
#include "validator/support/vec.h"

enum {
    CLASS_STUDENT_LIMIT = 5000,
    DOWNLOAD_ENTRY_LIMIT = 50000,
    DOWNLOAD_LIMIT_MB = 200 << 10, /* of an archive, unpacked */
    LAYOUT_DETECT = -1,
};

/* What one student handed in. */
struct handin {
    char *id;   /* from a download, it is valid UTF-8 and can name a folder */
    char *name; /* empty in a plain folder */
    enum course_site site;
    bool marked_late; /* by Canvas */
    char *path;       /* from download_add, in place of `parts`; otherwise NULL */
    struct parts parts, weights;
};

/* Zeroed when empty. */
struct download {
    VEC(struct handin) handins;
    enum course_site site;
    struct string_list ignored; /* entries that belong to no student */
    struct scratch scratch;
};

struct download_request {
    const char *path;
    int layout;              /* an enum course_site, or LAYOUT_DETECT */
    enum box_tier tier;      /* for a program that helps to unpack */
    const char *const *skip; /* paths that may lie among the entries, and are none; NULL, or ends with NULL */
    /* In a plain folder, only a source in these or an archive makes a student by itself. NULL if any file
     * does. */
    const struct languages *languages;
};

/* Call download_close either way. */
bool download_open(const struct download_request *request, struct download *download, struct error *error);
void download_close(struct download *download);
/* Adds a submission that the user named: a path or "builtin:AGENT". The download may be empty. */
bool download_add(struct download *download, const char *id, const char *path, struct error *error);

/*
 * Gives each student's entries in `weights` to their hand-in. The notes say what is left over, or in doubt.
 */
bool download_match_weights(struct download *download, const struct download *weights,
                            struct string_list *notes, struct error *error);

/* What to give submission_open. It points into the hand-in. */
struct submission_source handin_source(const struct handin *handin, const char *weights_name);
/* The names of its files, as in "main.py and weights.bin". */
void handin_write_files(struct strbuf *out, const struct handin *handin);

/* Canvas gives such ids while it hides the students' names. They are in no gradebook. */
static inline bool person_is_anonymous(const struct person *person)
{
    return person->site == SITE_CANVAS && strncmp(person->id, "anon_", 5) == 0;
}

static inline struct person handin_person(const struct handin *handin)
{
    return (struct person){.id = handin->id, .name = handin->name, .site = handin->site};
}
