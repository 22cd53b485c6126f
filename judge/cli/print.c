#include "judge/cli/print.h"

#include <stdarg.h>
#include <string.h>

#include "judge/cli/command.h"
#include "validator/support/text.h"

static bool is_terminal(FILE *stream)
{
    const char *term = getenv("TERM");
    return isatty(fileno(stream)) && !(term && strcmp(term, "dumb") == 0);
}

bool print_in_color(FILE *stream)
{
    const char *no_color = getenv("NO_COLOR");
    return is_terminal(stream) && !(no_color && *no_color);
}

const struct palette *print_palette(FILE *stream)
{
    static const struct palette plain = {"", "", "", "", "", ""};
    static const struct palette color = {"\033[1;32m", "\033[1;31m", "\033[1;33m",
                                         "\033[1m",    "\033[2m",    "\033[0m"};
    return print_in_color(stream) ? &color : &plain;
}

int print_failure(const char *format, ...)
{
    struct error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return print_error(&error);
}

int print_error(const struct error *error)
{
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_clean(&clean, error->message, strlen(error->message));
    fflush(stdout);
    fprintf(stderr, "tilejudge: %s\n", clean.failed ? "out of memory" : strbuf_text(&clean));
    return EXIT_ERROR;
}

bool print_text(const struct strbuf *text)
{
    if (text->failed)
        print_failure("out of memory");
    else
        fwrite(strbuf_text(text), 1, text->length, stdout);
    return !text->failed;
}

bool print_json(cJSON *json)
{
    AUTO_STRBUF struct strbuf line = {0};
    json_print(&line, json);
    strbuf_add_char(&line, '\n');
    cJSON_Delete(json);
    return print_text(&line);
}

void print_progress(double fraction, const char *format, ...)
{
    enum {
        WIDTH = 20
    };
    if (!is_terminal(stderr))
        return;
    char label[56], bar[WIDTH + 1] = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label, sizeof label, format, arguments);
    va_end(arguments);
    for (int i = 0; i < WIDTH; i++)
        bar[i] = i + 0.5 < fraction * WIDTH ? '#' : '.';
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_line(&clean, label);
    fprintf(stderr, "\r[%s] %s\033[K", bar, strbuf_text(&clean));
}

void print_progress_end(void)
{
    if (is_terminal(stderr))
        fputs("\r\033[K", stderr);
}
