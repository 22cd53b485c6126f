/* The starter of a problem with a "call": one file, with the function and the rules of a slide. */
#pragma once

#include "judge/author/template.h"

/* False if the call does not take the language, or if the problem includes the function's file itself. */
bool call_starter_exists(const struct problem *problem, const char *language);
bool call_starter_write(const struct problem *problem, const char *language, struct bundle *bundle,
                        struct error *error);

/* For a statement: adds each language's file and function, and what the arguments are, in Markdown. */
void call_write_statement(struct strbuf *out, const struct call *call, const struct rules *rules);
