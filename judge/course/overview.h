/* A summary of a class's results: the spread of grades, the most common faults, and sources in common. */
#pragma once

#include "judge/course/class.h"

/* Students with something in common. */
struct cluster {
    char title[128];
    struct strbuf example; /* what one of them was told; may be empty */
    VEC(size_t) members;   /* indexes in the class */
    int percent;           /* of shared sources: the least that a member has in common with another */
};

typedef VEC(struct cluster) cluster_list; /* largest first */

/* Zeroed when empty. */
struct overview {
    size_t graded, verdicts[VERDICT_JE + 1];
    double mean, median, low, high, full; /* over those who have a grade */
    cluster_list faults, copies;
};

/* False if memory ran out. Call overview_free either way. */
bool overview_make(const struct class *class, struct overview *overview);
void overview_free(struct overview *overview);
void cluster_free(struct cluster *cluster);

/* If any accepted programs did not load their weights, adds a note that names their students. */
void overview_note_unloaded(const struct class *class, struct string_list *notes);

static inline const struct student *cluster_member(const struct class *class, const struct cluster *cluster,
                                                   size_t i)
{
    return &class->students.item[cluster->members.item[i]];
}
