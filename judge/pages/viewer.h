/*
 * The game viewer, and the other parts of a page about a log. Set `viewer` in the struct page.
 *
 * A link to "#game=N" or "#game=N&move=M" opens that game in the page's first viewer. A script can also give
 * viewer_to_json's data to `new Viewer(element, data)`: see assets/viewer.js.
 */
#pragma once

#include "judge/pages/log_view.h"

enum {
    VIEWER_FORMAT = 1
};

/* Adds what a script needs to draw a board: the BoardShape of assets/board.js, and "hints". */
void viewer_add_shape(cJSON *json, const struct rules *rules);
/* NULL if memory ran out. */
cJSON *viewer_to_json(const struct log_view *view);

/* The viewer with its data, and a note of the games that it leaves out. */
void viewer_write(struct strbuf *out, const struct log_view *view);
/* The verdict, the rules and the counts. It goes after the heading in a <header>. */
void viewer_write_verdict(struct strbuf *out, const struct validation *validation);
/* The diagnosis and the audit's findings, if there are any. */
void viewer_write_findings(struct strbuf *out, const struct validation *validation);
/* The charts of scores and tiles, and the faults with links to them. */
void viewer_write_totals(struct strbuf *out, const struct log_view *view);

/* All of these, under a heading. */
void viewer_write_body(struct strbuf *out, const struct log_view *view, const char *title);
/* The same as a page that stands alone. */
void viewer_write_page(struct strbuf *out, const struct log_view *view, const char *title);
