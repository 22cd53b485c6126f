#include "judge/online/store/postgres_url.h"

#include <ctype.h>
#include <libpq-fe.h>
#include <string.h>

#include "judge/online/row.h"
#include "validator/support/suggest.h"

/* Whether it starts as libpq's URLs do. */
static bool postgres_is_url(const char *text)
{
    return strncmp(text, "postgresql://", 13) == 0 || strncmp(text, "postgres://", 11) == 0;
}

static void free_options(PQconninfoOption **options)
{
    PQconninfoFree(*options);
}

static const char *value_of(const PQconninfoOption *options, const char *key)
{
    for (; options->keyword; options++)
        if (options->val && strcmp(options->keyword, key) == 0)
            return options->val;
    return "";
}

static void add_encoded(struct strbuf *out, const char *before, const char *text, const char *after)
{
    if (!*text)
        return;
    strbuf_add_text(out, before);
    for (const unsigned char *each = (const unsigned char *)text; *each; each++)
        if ((isascii(*each) && isalnum(*each)) || strchr("-._", *each))
            strbuf_add_char(out, (char)*each);
        else
            strbuf_printf(out, "%%%02X", *each);
    strbuf_add_text(out, after);
}

static char *write_url(const PQconninfoOption *options)
{
    AUTO_STRBUF struct strbuf url = {0};
    strbuf_add_text(&url, "postgresql://");
    add_encoded(&url, "", value_of(options, "user"), "@");
    add_encoded(&url, "", value_of(options, "host"), "");
    add_encoded(&url, ":", value_of(options, "port"), "");
    add_encoded(&url, "/", value_of(options, "dbname"), "");
    char separator = '?';
    for (const PQconninfoOption *option = options; option->keyword; option++) {
        const bool secret = *option->dispchar == '*';
        if (!option->val || secret ||
            suggest_find(option->keyword, KEYS("user", "host", "port", "dbname")) >= 0)
            continue;
        strbuf_printf(&url, "%c%s=", separator, option->keyword);
        add_encoded(&url, "", option->val, "");
        separator = '&';
    }
    return strbuf_detach(&url);
}

static bool has_stray_at(const char *url)
{
    const char *rest = strstr(url, "//") + 2, *last = strrchr(rest, '@');
    return last && last != rest + strcspn(rest, "@/?");
}

char *postgres_public_url(const char *url, struct error *error)
{
    AUTO(free_options)
    PQconninfoOption *options =
        postgres_is_url(url) && !has_stray_at(url) ? PQconninfoParse(url, NULL) : NULL;
    const char *port = options ? value_of(options, "port") : NULL;
    if (!port || port[strspn(port, "0123456789,")]) {
        error_format(error,
                     "the database's URL is faulty (it is not shown, as it may hold a password): "
                     "write " POSTGRES_URL_FORM ", with only libpq's parameters after a ?, and "
                     "with %%40 for @, %%2F for /, %%3F for ? and %%25 for %% in a name or a password");
        return NULL;
    }
    char *shown = write_url(options);
    if (!shown)
        (void)error_no_memory(error);
    return shown;
}
