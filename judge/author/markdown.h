/*
 * A statement's Markdown: CommonMark with tables, and TeX formulas between dollar signs. docs/authors.md has
 * the rule that tells a formula from a price. Any number of threads may call these.
 */
#pragma once

#include "validator/support/strbuf.h"

/*
 * Adds it as HTML. Raw HTML is left out, and so are links to scripts. A formula becomes <span class="math">,
 * or "math display", around its TeX as text. A link to a file has that file's `path`, percent-encoded.
 */
bool markdown_to_html(const char *markdown, struct strbuf *out, struct error *error);

struct markdown_link {
    const char *url;  /* as written */
    const char *path; /* of the file beside the statement that it names; NULL for a web address or "#part" */
    bool image;
};

typedef void markdown_link_visitor(void *context, const struct markdown_link *link);
bool markdown_visit_links(const char *markdown, markdown_link_visitor *visit, void *context,
                          struct error *error);

/* The Content-Type of a file that a statement can show as an image, by its name. NULL for any other. */
const char *markdown_image_type(const char *path);
