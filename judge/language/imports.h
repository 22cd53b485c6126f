/* What sources say of themselves and of each other, as far as a language's patterns can tell. */
#pragma once

#include "judge/language/inventory.h"

/* Whether a text, or a source, has a line that starts a program. */
bool text_has_main(const char *text, const struct language *language);
bool source_has_main(const struct item *item);

/* Whether it is a source in the language, or one that is built along with it. */
bool source_belongs(const struct item *item, const struct language *language);

/* Adds the words of a file's imports. Sort them before asking the next two. */
void imports_add(struct string_list *imports, const struct item *item, const struct language *language);
bool imports_have(const struct string_list *imports, const char *word, size_t length);
bool imports_name(const struct string_list *imports, const struct item *item,
                  const struct language *language);
