/* What the judge supplies for an author's solution: the starter under it, and weights from the trainer. */
#pragma once

#include "judge/language/language.h"
#include "judge/problem/solution.h"
#include "judge/submission/stage.h"

/* Whether the recipe suits the rules. It trains nothing. */
bool weights_recipe_check(const struct weights_recipe *recipe, const struct rules *rules,
                          struct error *error);
bool weights_recipe_is_cached(const struct weights_recipe *recipe, const struct rules *rules);

/*
 * Trains into the cache of the standard players, on one thread, so that every machine gets the same bits.
 * `go_on` is called after each thousand games, and false stops the training and keeps nothing.
 */
bool weights_recipe_train(const struct weights_recipe *recipe, const struct rules *rules,
                          bool (*go_on)(void *context, double fraction), void *context, struct error *error);

/*
 * As unpack. For a problem's own solution it first stages the starter, the weights and the includes that its
 * solution.json asks for. It never trains. Those may be any of the user's files, so never give it a path
 * inside what a stranger handed in.
 */
bool solution_unpack(struct stage *stage, const char *submission, const struct languages *languages);
