/* The pages of the online judge: one shell, whose scripts draw each page from the JSON API. */
#pragma once

#include "judge/pages/page.h"

#define SITE_ASSETS_URL "/assets/"

/* Any asset that the shell links, those of judge/pages included, or NULL. page_asset_type gives its type. */
const struct page_asset *site_find_asset(const char *name);

/* The page to serve at "/", under PAGE_POLICY. It is the same for everyone. */
void site_write_shell(struct strbuf *out);
/* A page with no scripts, which says one thing and links to the site. */
void site_write_message(struct strbuf *out, const char *title, const char *message);
