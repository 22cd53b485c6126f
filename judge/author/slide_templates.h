/* The starters, and what `problem new` writes, for a kind in which students write the rules of a slide. */
#pragma once

#include "judge/author/template.h"

extern const struct template_file slide_problem_files[];

/* NULL if there is none in that language. With the flag "environment" it is a whole solution. */
const struct template_file *slide_starter_files(const char *language);
