#include "judge/pages/html.h"

#include <stdarg.h>
#include <string.h>

#include "validator/support/text.h"

static void add_string(struct strbuf *out, const char *text, size_t limit)
{
    AUTO_FREE char *part = strndup(text ? text : "", limit);
    out->failed |= !part;
    if (part)
        text_add_html(out, part);
}

/* The compiler has checked each conversion against its argument, at the call of html_add. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void add_conversion(struct strbuf *out, const char *conversion, va_list *arguments)
{
    const char kind = conversion[strlen(conversion) - 1];
    const bool plain = !strchr(conversion, '*'), wide = strpbrk(conversion, "lz");
    if (strcmp(conversion, "%%") == 0) {
        strbuf_add_char(out, '%');
    } else if (strcmp(conversion, "%s") == 0 || strcmp(conversion, "%.*s") == 0) {
        const size_t limit = plain ? SIZE_MAX : (size_t)va_arg(*arguments, int);
        add_string(out, va_arg(*arguments, const char *), limit);
    } else if (plain && kind == 'f') {
        const double number = va_arg(*arguments, double);
        strbuf_printf(out, conversion, number);
    } else if (plain && strstr(conversion, "ll") && strchr("du", kind)) { /* PRIu64, outside 64-bit Linux */
        const unsigned long long number = va_arg(*arguments, unsigned long long);
        strbuf_printf(out, conversion, number);
    } else if (plain && wide && strchr("du", kind)) {
        const unsigned long number = va_arg(*arguments, unsigned long);
        strbuf_printf(out, conversion, number);
    } else if (plain && strchr("du", kind)) {
        const unsigned number = va_arg(*arguments, unsigned);
        strbuf_printf(out, conversion, number);
    } else {
        out->failed = true;
    }
}

void html_add(struct strbuf *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    while (*format && !out->failed) {
        size_t length = strcspn(format, "%");
        if (length) {
            strbuf_add(out, format, length);
        } else {
            char conversion[16];
            length = strnlen(format, 2 + strspn(format + 1, "+-0123456789.*lz"));
            snprintf(conversion, sizeof conversion, "%.*s", (int)length, format);
            add_conversion(out, conversion, &arguments);
        }
        format += length;
    }
    va_end(arguments);
}

void html_add_json(struct strbuf *out, const cJSON *json)
{
    html_add(out, "<script type=\"application/json\">");
    json_print(out, json);
    html_add(out, "</script>");
}

struct formatted html_decimal(double value)
{
    struct formatted result;
    snprintf(result.text, sizeof result.text, "%.12g", value + 0.0);
    return result;
}
