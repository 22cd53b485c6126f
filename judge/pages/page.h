/*
 * The frame of every page, and its built-in assets. assets/page.css lists the classes to write a body with.
 *
 * A page holds no style attribute, event handler or eval, so with linked assets it works under PAGE_POLICY.
 */
#pragma once

#include "judge/pages/html.h"

/* For a server's Content-Security-Policy header. */
#define PAGE_POLICY                                                                                          \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "    \
    "font-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

struct page_asset {
    const char *name; /* ends in ".css" or ".js" */
    const char *text; /* must not hold its element's end tag */
};

struct page {
    const char *title;
    /* What comes before an asset's name in its URL. NULL puts the assets in the page, which then stands
     * alone. */
    const char *assets_url;
    bool viewer;                    /* the page has a viewer */
    bool webassembly;               /* it stands alone, and runs WebAssembly in a worker */
    const struct page_asset *extra; /* the page's own, ended by a zeroed one; may be NULL */
};

/* Writes up to and including <main>; page_end writes from </main> on. */
void page_begin(struct strbuf *out, const struct page *page);
void page_end(struct strbuf *out, const struct page *page);
/* Whether text starts as page_begin starts a page. */
bool page_recognize(const char *text);

/* The assets that a page uses, one by one, and then NULL. */
const struct page_asset *page_asset_at(const struct page *page, size_t index);

/* For a server: the built-in asset of that name, or NULL, and its Content-Type. */
const struct page_asset *page_find_asset(const char *name);
const char *page_asset_type(const struct page_asset *asset);
