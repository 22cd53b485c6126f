/* A result as HTML. A saved feedback page and the site both show what this writes. */
#pragma once

#include "judge/pages/page.h"
#include "judge/result/result.h"

/* The style sheet that it needs beside page.css, as a struct page's `extra`. */
extern const struct page_asset result_html_assets[];

struct result_html_options {
    bool hide_seed;
    bool fold_details; /* where the page shows the faults in a viewer */
    bool fold_summary; /* the table of games as text, where the page has charts of them */
};

/*
 * Sections for a <main>: the grade and its message, the rubric, the details, and how it was run. It shows
 * all that it is given, so for a student pass result_for_student's copy.
 */
void result_html(struct strbuf *out, const struct result *result, struct result_html_options options);

/* "Wrong answer", "Build failed", ... */
const char *result_html_verdict_title(enum verdict verdict);
/* The verdict as a badge. */
void result_html_badge(struct strbuf *out, enum verdict verdict);
/* A bar, filled to a share from 0 to 1. */
void result_html_meter(struct strbuf *out, double share);
