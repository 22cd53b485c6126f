/*
 * Usage: make-page MODULE_IN_BASE64 NOTICES
 * A tool of the build. It prints the one HTML file, in the frame that every page has.
 */
#include "judge/pages/page.h"
#include "validator/engine/rules.h"
#include "validator/support/embed.h"
#include "validator/support/file.h"
#include "validator/tilejudge.h"

EMBED_FILE(body_html, "validator/web/assets/body.html");
EMBED_FILE(web_css, "validator/web/assets/web.css");
EMBED_FILE(worker_js, "validator/web/assets/worker.js");
EMBED_FILE(engine_js, "validator/web/assets/engine.js");
EMBED_FILE(play_js, "validator/web/assets/play.js");
EMBED_FILE(check_js, "validator/web/assets/check.js");
EMBED_FILE(main_js, "validator/web/assets/main.js");

enum {
    INPUT_LIMIT = 16 << 20
};

static const struct page_asset assets[] = {
    {"web.css", web_css},
    {"worker.js", worker_js},
    {"engine.js", engine_js},
    {"play.js", play_js},
    {"check.js", check_js},
    {"main.js", main_js},
    {0},
};

static void write_page(struct strbuf *out, const char *module, const char *notices)
{
    const struct page page = {
        .title = "Check a log, or play", .viewer = true, .webassembly = true, .extra = assets};
    AUTO_JSON cJSON *data = cJSON_CreateObject();
    cJSON *rules = cJSON_AddArrayToObject(data, "rules");
    for (const struct rule_spec *spec = rules_builtin; spec->name[0]; spec++)
        cJSON_AddItemToArray(rules, cJSON_CreateString(spec->name));
    json_add_text(data, "module", module);
    page_begin(out, &page);
    strbuf_add_text(out, body_html);
    html_add(
        out,
        "<details id=\"about\" class=\"note\"><summary>Version %s, and the libraries in this page</summary>"
        "<pre>%s</pre>",
        TILEJUDGE_VERSION, notices);
    html_add_json(out, data);
    html_add(out, "</details>\n");
    page_end(out, &page);
}

int main(int argc, char **argv)
{
    struct error error = {.message = "usage: make-page MODULE_IN_BASE64 NOTICES"};
    AUTO_STRBUF struct strbuf module = {0};
    AUTO_STRBUF struct strbuf notices = {0};
    AUTO_STRBUF struct strbuf page = {0};
    if (argc != 3 || !file_read(argv[1], INPUT_LIMIT, &module, &error) ||
        !file_read(argv[2], INPUT_LIMIT, &notices, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    write_page(&page, strbuf_text(&module), strbuf_text(&notices));
    return !page.failed && file_write_all(STDOUT_FILENO, page.data, page.length) ? EXIT_SUCCESS
                                                                                 : EXIT_FAILURE;
}
