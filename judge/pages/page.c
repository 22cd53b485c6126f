#include "judge/pages/page.h"

#include <string.h>

#include "validator/support/embed.h"

#define PAGE_START "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
#define TITLE_END " · tilejudge</title>"

EMBED_FILE(page_css, "judge/pages/assets/page.css");
EMBED_FILE(board_css, "judge/pages/assets/board.css");
EMBED_FILE(viewer_css, "judge/pages/assets/viewer.css");
EMBED_FILE(replay_frames_js, "judge/pages/assets/replay_frames.js");
EMBED_FILE(board_js, "judge/pages/assets/board.js");
EMBED_FILE(viewer_js, "judge/pages/assets/viewer.js");

static const struct page_asset common_assets[] = {{"page.css", page_css}, {0}};
static const struct page_asset viewer_assets[] = {
    {"board.css", board_css}, {"viewer.css", viewer_css}, {"replay_frames.js", replay_frames_js},
    {"board.js", board_js},   {"viewer.js", viewer_js},   {0},
};

static bool is_script(const struct page_asset *asset)
{
    const char *ending = strrchr(asset->name, '.');
    return ending && strcmp(ending, ".js") == 0;
}

static void add_asset(struct strbuf *out, const char *url, const struct page_asset *asset)
{
    if (url && is_script(asset))
        html_add(out, "<script src=\"%s%s\"></script>\n", url, asset->name);
    else if (url)
        html_add(out, "<link rel=\"stylesheet\" href=\"%s%s\">\n", url, asset->name);
    else
        strbuf_printf(out, is_script(asset) ? "<script>\n%s</script>\n" : "<style>\n%s</style>\n",
                      asset->text);
}

const struct page_asset *page_asset_at(const struct page *page, size_t index)
{
    const struct page_asset *groups[] = {common_assets, page->viewer ? viewer_assets : NULL, page->extra};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const struct page_asset *asset = groups[i]; asset && asset->name; asset++)
            if (!index--)
                return asset;
    return NULL;
}

static void add_assets(struct strbuf *out, const struct page *page, bool scripts)
{
    const struct page_asset *asset;
    for (size_t i = 0; (asset = page_asset_at(page, i)); i++)
        if (is_script(asset) == scripts)
            add_asset(out, page->assets_url, asset);
}

/* A page that stands alone can neither load nor send anything. */
static void add_policy(struct strbuf *out, const struct page *page)
{
    html_add(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                  "img-src data:; script-src 'unsafe-inline'");
    if (page->webassembly)
        html_add(out, " 'wasm-unsafe-eval'; worker-src blob:");
    html_add(out, "; style-src 'unsafe-inline'\">\n");
}

void page_begin(struct strbuf *out, const struct page *page)
{
    html_add(out, PAGE_START "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    if (!page->assets_url)
        add_policy(out, page);
    html_add(out, "<title>%s" TITLE_END "\n<link rel=\"icon\" href=\"data:,\">\n", page->title);
    add_assets(out, page, false);
    html_add(out, "</head>\n<body>\n<main>\n");
}

void page_end(struct strbuf *out, const struct page *page)
{
    html_add(out, "</main>\n<footer>tilejudge</footer>\n");
    add_assets(out, page, true);
    html_add(out, "</body>\n</html>\n");
}

bool page_recognize(const char *text)
{
    return strncmp(text, PAGE_START, strlen(PAGE_START)) == 0 && strstr(text, TITLE_END);
}

static const struct page_asset *find_among(const struct page_asset *asset, const char *name)
{
    while (asset->name && strcmp(asset->name, name) != 0)
        asset++;
    return asset->name ? asset : NULL;
}

const struct page_asset *page_find_asset(const char *name)
{
    const struct page_asset *asset = find_among(common_assets, name);
    return asset ? asset : find_among(viewer_assets, name);
}

const char *page_asset_type(const struct page_asset *asset)
{
    return is_script(asset) ? "text/javascript; charset=utf-8" : "text/css; charset=utf-8";
}
