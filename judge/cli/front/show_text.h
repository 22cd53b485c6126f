/* What `show` prints in a terminal. */
#pragma once

#include "judge/cli/print.h"
#include "judge/pages/log_view.h"

/* Adds the boards around the view's move, side by side in `width` columns, and the game's fault. */
void show_text_write(struct strbuf *out, const struct log_view *view, int width,
                     const struct palette *palette);
