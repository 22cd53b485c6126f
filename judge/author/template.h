/*
 * The templates in assets/, and what they may ask about a problem.
 *
 * A line "@if a !b" keeps the lines up to its "@else" or "@end" if the flag a holds or b does not. These
 * nest. "@{name}" stands for a value. A name that is not known is an error, even where it is left out.
 */
#pragma once

#include "judge/problem/problem.h"
#include "judge/submission/bundle.h"

/* Names and their texts, in turn. A flag's text is "1" if it holds, and otherwise empty. */
struct template_vars {
    struct string_list pairs;
};

#define AUTO_TEMPLATE_VARS AUTO(template_vars_free)
void template_vars_free(struct template_vars *vars);

void template_set_flag(struct template_vars *vars, const char *name, bool holds);
void template_set_value(struct template_vars *vars, const char *name, const char *format, ...) PRINTF_LIKE(3);

/* Adds what starters and statements both ask: the kind, the game, the board and how tiles come. */
void template_set_game(struct template_vars *vars, const struct kind *kind, const struct rules *rules);

/* A file that is written from a template where `when`, a condition as after "@if", holds or is NULL. */
struct template_file {
    const char *path, *text, *when;
};

/* The text of a solution.json with these keys. */
#define SOLUTION_JSON(keys)                                                                                  \
    "{\"$schema\": \"../../.schemas/solution.schema.json\", \"format\": 1, " keys "}\n"

/* Adds the files of a list that ends with a zeroed one. */
bool template_write(const struct template_file *files, const struct template_vars *vars,
                    struct bundle *bundle, struct error *error);
