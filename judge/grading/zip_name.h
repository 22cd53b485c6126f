/* Names in a zip that are in a code page such as Big5, which libarchive gives up on. */
#pragma once

#include <stdint.h>

#include "validator/support/strbuf.h"

/* Adds the name's bytes from the local header that ends at `end`. False if none ends there. */
bool zip_name_read(int fd, int64_t end, struct strbuf *name);

/* Turns Windows's backslashes into slashes, in a name that has no slash and is not UTF-8. */
void zip_name_turn_slashes(struct strbuf *name);
