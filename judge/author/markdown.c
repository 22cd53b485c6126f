/*
 * cmark-gfm knows no formulas, and would read their stars and backslashes as Markdown. So the text is parsed
 * twice. The first tree only says which lines are prose. In those, each formula gets a backslash before all
 * its punctuation and a Unicode noncharacter at each end. It comes through the second parse as plain text,
 * and in the HTML the noncharacters become tags.
 */
#include "judge/author/markdown.h"

#include <cmark-gfm-core-extensions.h>
#include <glib.h>
#include <pthread.h>
#include <string.h>

#include "validator/support/path.h"
#include "validator/support/vec.h"

#define OPTIONS (CMARK_OPT_SAFE | CMARK_OPT_VALIDATE_UTF8)
#define MARK_INLINE "\xEF\xB7\x90"
#define MARK_DISPLAY "\xEF\xB7\x91"
#define MARK_END "\xEF\xB7\x92"

enum {
    MARK_LENGTH = sizeof MARK_END - 1,
    CODE_SPAN_LIMIT = 4096, /* bytes in which its end is looked for */
};

/* What a byte of the text is part of. */
enum {
    IN_PROSE = 1,
    IN_TABLE = 2,
    IN_QUOTE = 4,
    BLOCK_START = 8, /* the first byte of a paragraph, a heading or a table's row */
};

static void node_cleanup(cmark_node **node)
{
    if (*node)
        cmark_node_free(*node);
}

static cmark_node *parse(const char *text)
{
    static pthread_once_t registered = PTHREAD_ONCE_INIT;
    pthread_once(&registered, cmark_gfm_core_extensions_ensure_registered);
    cmark_parser *parser = cmark_parser_new(OPTIONS);
    /* Only tables: an extension of inline syntax changes a table that all parsers share. */
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, text, strlen(text));
    cmark_node *document = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    return document;
}

static size_t line_length(const char *line)
{
    const size_t length = strcspn(line, "\r\n");
    return length + (line[length] != '\0') + (line[length] == '\r' && line[length + 1] == '\n');
}

/* Fills in `places`, which has a zero for each byte of the text and for its end. */
static void find_prose(const char *text, unsigned char *places)
{
    AUTO(node_cleanup) cmark_node *document = parse(text);
    cmark_iter *walk = cmark_iter_new(document);
    size_t at = 0;
    int line = 1, quotes = 0;
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        const cmark_node_type type = cmark_node_get_type(node);
        const bool table = strcmp(cmark_node_get_type_string(node), "table") == 0;
        if (type == CMARK_NODE_BLOCK_QUOTE)
            quotes += event == CMARK_EVENT_ENTER ? 1 : -1;
        if (event != CMARK_EVENT_ENTER ||
            (!table && type != CMARK_NODE_PARAGRAPH && type != CMARK_NODE_HEADING))
            continue;
        const int first = cmark_node_get_start_line(node), last = cmark_node_get_end_line(node);
        /* An underlined heading is said to end on the line after it, which may start another block. */
        for (; text[at] && line <= last - (type == CMARK_NODE_HEADING && last > first); line++) {
            const size_t length = line_length(text + at);
            if (line >= first && strspn(text + at, " \t>\r\n") < length)
                memset(places + at, IN_PROSE | (table ? IN_TABLE : 0) | (quotes ? IN_QUOTE : 0), length);
            if (line == first || table)
                places[at] |= BLOCK_START;
            at += length;
        }
    }
    cmark_iter_free(walk);
}

/* The length of what starts here and can hold no formula: an escape, code, or a link's address. Or else 1. */
static size_t literal_length(const char *text, const unsigned char *places)
{
    if (*text == '\\' && g_ascii_ispunct(text[1]))
        return 2;
    if (strncmp(text, "](", 2) == 0 || strncmp(text, "://", 3) == 0)
        return strcspn(text, ")> \t\r\n");
    const size_t ticks = strspn(text, "`");
    for (size_t i = ticks;
         ticks && i < CODE_SPAN_LIMIT && (places[i] & (IN_PROSE | BLOCK_START)) == IN_PROSE;) {
        const size_t run = strspn(text + i, "`");
        if (run == ticks)
            return i + run;
        i += run ?: 1;
    }
    return ticks ?: 1;
}

/*
 * The length of the formula that starts here with 1 or 2 dollar signs, and with those at its end. Or else 0.
 */
static size_t formula_length(const char *text, const unsigned char *places, size_t signs)
{
    size_t end = signs;
    for (; text[end] != '$'; end += text[end] == '\\' && g_ascii_ispunct(text[end + 1]) ? 2 : 1) {
        /* A line of a displayed formula may look like the start of a list. */
        if (!(places[end] & IN_PROSE) || text[end] == '`' || (*places & IN_TABLE && text[end] == '|') ||
            (places[end] & BLOCK_START && (signs == 1 || *places & IN_TABLE)))
            return 0;
    }
    if (end == signs || !(places[end] & IN_PROSE))
        return 0;
    if (signs == 2)
        return text[end + 1] == '$' ? end + 2 : 0;
    return g_ascii_isspace(text[1]) || g_ascii_isspace(text[end - 1]) || g_ascii_isdigit(text[end + 1])
               ? 0
               : end + 1;
}

static void protect_formula(struct strbuf *out, const char *tex, size_t length, unsigned char place)
{
    for (size_t i = 0; i < length; i++) {
        if (tex[i] == '\n' || tex[i] == '\r') {
            strbuf_add_text(out, "&#10;");
            i += strspn(tex + i + 1, place & IN_QUOTE ? " \t\n>" : " \t\n");
        } else if (!(place & IN_TABLE && tex[i] == '\\' && tex[i + 1] == '|')) {
            if (g_ascii_ispunct(tex[i]))
                strbuf_add_char(out, '\\');
            strbuf_add_char(out, tex[i]);
        }
    }
}

static cmark_node *parse_with_formulas(const char *text, struct error *error)
{
    AUTO_FREE unsigned char *places = calloc(strlen(text) + 1, 1);
    AUTO_STRBUF struct strbuf out = {0};
    if (places)
        find_prose(text, places);
    for (size_t at = 0, length; places && text[at]; at += length) {
        const bool prose = places[at] & IN_PROSE;
        const size_t signs = prose && text[at] == '$' ? 1 + (text[at + 1] == '$') : 0;
        if (signs && (length = formula_length(text + at, places + at, signs))) {
            strbuf_add_text(&out, signs == 2 ? MARK_DISPLAY : MARK_INLINE);
            protect_formula(&out, text + at + signs, length - 2 * signs, places[at]);
            strbuf_add_text(&out, MARK_END);
        } else {
            length = signs ?: prose ? literal_length(text + at, places + at) : 1;
            strbuf_add(&out, text + at, length);
        }
    }
    if (places && !out.failed)
        return parse(strbuf_text(&out));
    (void)error_no_memory(error);
    return NULL;
}

/* See `path` in struct markdown_link. Free it with g_free. */
static char *linked_path(const char *url)
{
    if (g_uri_peek_scheme(url) || strchr("/#?", *url))
        return NULL;
    while (strncmp(url, "./", 2) == 0)
        url += 2;
    const size_t length = strcspn(url, "#?");
    return g_uri_unescape_segment(url, url + length, NULL) ?: g_strndup(url, length);
}

/* Also gives each link to a file its one spelling. `visit` may be NULL. */
static void walk_links(cmark_node *document, markdown_link_visitor *visit, void *context)
{
    cmark_iter *walk = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        const char *url = event == CMARK_EVENT_ENTER ? cmark_node_get_url(node) : NULL;
        if (!url)
            continue;
        g_autofree char *path = linked_path(url);
        if (visit)
            visit(context, &(struct markdown_link){url, path, cmark_node_get_type(node) == CMARK_NODE_IMAGE});
        g_autofree char *encoded = path ? g_uri_escape_string(path, "/", false) : NULL;
        if (encoded)
            cmark_node_set_url(node, encoded);
    }
    cmark_iter_free(walk);
}

bool markdown_visit_links(const char *markdown, markdown_link_visitor *visit, void *context,
                          struct error *error)
{
    AUTO(node_cleanup) cmark_node *document = parse_with_formulas(markdown, error);
    if (document)
        walk_links(document, visit, context);
    return document;
}

/* cmark writes < and > only around tags. In a tag, as in an image's description, a formula stays text. */
static void replace_marks(struct strbuf *out, const char *html)
{
    static const char *const tags[][2] = {{MARK_INLINE, "<span class=\"math\">"},
                                          {MARK_DISPLAY, "<span class=\"math display\">"},
                                          {MARK_END, "</span>"}};
    for (bool in_tag = false; *html;) {
        size_t mark = 0;
        while (mark < COUNT_OF(tags) && strncmp(html, tags[mark][0], MARK_LENGTH) != 0)
            mark++;
        if (mark < COUNT_OF(tags)) {
            strbuf_add_text(out, in_tag ? "" : tags[mark][1]);
            html += MARK_LENGTH;
        } else {
            in_tag = *html == '<' || (in_tag && *html != '>');
            strbuf_add_char(out, *html++);
        }
    }
}

bool markdown_to_html(const char *markdown, struct strbuf *out, struct error *error)
{
    AUTO(node_cleanup) cmark_node *document = parse_with_formulas(markdown, error);
    if (!document)
        return false;
    walk_links(document, NULL, NULL);
    AUTO_FREE char *html = cmark_render_html(document, OPTIONS, NULL);
    replace_marks(out, html);
    return !out->failed || error_no_memory(error);
}

const char *markdown_image_type(const char *path)
{
    static const char *const types[][2] = {{".png", "image/png"},   {".jpg", "image/jpeg"},
                                           {".jpeg", "image/jpeg"}, {".gif", "image/gif"},
                                           {".webp", "image/webp"}, {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (g_ascii_strcasecmp(path_extension(path), types[i][0]) == 0)
            return types[i][1];
    return NULL;
}
