/*
 * The images and other files that go with a statement. They are what the problem's folder `attachments`
 * holds. No link in a statement can make any other file public.
 */
#pragma once

#include "judge/problem/problem.h"
#include "judge/submission/bundle.h"

#define ATTACHMENTS_FOLDER "attachments"

/* Adds them as "attachments/NAME", except where the bundle has that path already. There may be none. */
bool attachments_read(const struct problem *problem, struct bundle *bundle, struct error *error);

/* Adds a sentence for each image or link of the statement that students could not open. */
void attachments_check(const struct problem *problem, struct string_list *errors,
                       struct string_list *warnings);
