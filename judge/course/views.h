/* The files of a class that people read. Each page stands alone, so it can be mailed or uploaded. */
#pragma once

#include "judge/course/overview.h"

/*
 * feedback.html, from the result and the student's other files. It names no other student, and not the seed.
 * A page that was edited is first set aside.
 */
bool views_save_feedback(const struct class *class, struct student *student, struct error *error);

/* grades.csv and, for a class, index.html. A tournament's index.html is public, and shows no grade. */
bool views_save_class(struct class *class, struct error *error);

void views_write_grades(struct strbuf *out, const struct class *class);
void views_write_class_page(struct strbuf *out, const struct class *class, const struct overview *overview);

/* "2 days 3 hours", "40 minutes", ... */
struct datetime_text views_lateness(double days);

/* Adds a note that names the students whose games are unproven, unless the problem turns that check off. */
void views_note_unproven(const struct class *class, struct string_list *notes);
