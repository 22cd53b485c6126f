/* What staff should know of a grade before they publish it. Each caution is a flag of the API's Cell. */
#pragma once

#include "judge/online/row.h"
#include "judge/support/string_list.h"

/* Each takes the API's Gradebook. */

bool cautions_exist(const cJSON *book);
/* One student's, such as "lab1: unproven; lab2: weights not loaded". */
void cautions_write(struct strbuf *out, const cJSON *book, const cJSON *student);
/* Adds a note for each caution that students have, in the problem at `place`, or with -1 in any problem. */
void cautions_add_notes(struct string_list *notes, const cJSON *book, int place);
