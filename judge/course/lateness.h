/* Who was late: from a class's due time, its table of hand-in times and its table of extensions. */
#pragma once

#include "judge/course/class.h"

/* Sets the class's zone and due time, and each student's timing and days_late. Doubts go in its notes. */
bool lateness_apply(struct class *class, struct error *error);
