#include "judge/online/site/site.h"

#include <string.h>

#include "validator/support/embed.h"

EMBED_FILE(start_js, "judge/online/site/start.js");

/* A script only defines things as it loads, so any order will do, with start.js last. */
static const struct page_asset assets[] = {
    {"start.js", start_js},
    {0},
};

const struct page_asset *site_find_asset(const char *name)
{
    for (const struct page_asset *asset = assets; asset->name; asset++)
        if (strcmp(asset->name, name) == 0)
            return asset;
    return page_find_asset(name);
}

void site_write_shell(struct strbuf *out)
{
    const struct page page = {
        .title = "Online judge", .assets_url = SITE_ASSETS_URL, .viewer = true, .extra = assets};
    page_begin(out, &page);
    html_add(out,
             "<noscript><p class=\"callout warn\">These pages need JavaScript. Without it, hand in your work "
             "with <code>tilejudge submit</code>.</p></noscript>\n");
    page_end(out, &page);
}
