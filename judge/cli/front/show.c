#include <sys/ioctl.h>

#include "judge/cli/command.h"
#include "judge/cli/front/commands.h"
#include "judge/cli/front/show_text.h"
#include "judge/cli/log_input.h"
#include "judge/cli/options.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "judge/pages/page.h"
#include "judge/pages/viewer.h"
#include "validator/engine/rules_json.h"
#include "validator/support/file.h"
#include "validator/support/path.h"
#include "validator/support/text.h"

static int terminal_width(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 100;
}

static bool is_page(const struct output *output, const struct strbuf *start)
{
    (void)output;
    return page_recognize(strbuf_text(start));
}

static int write_page(const struct log_view *view, const char *path, const char *html)
{
    struct error error;
    AUTO_STRBUF struct strbuf page = {0};
    viewer_write_page(&page, view, strcmp(path, "-") == 0 ? "Standard input" : path_name(path));
    if (page.failed || strcmp(html, "-") == 0)
        return print_text(&page) ? EXIT_ACCEPTED : EXIT_ERROR;
    if (!file_replace(html, page.data, page.length, &error))
        return print_error(&error);
    AUTO_STRBUF struct strbuf text = {0};
    strbuf_add_text(&text, "Wrote ");
    text_add_line(&text, html);
    strbuf_printf(&text, " with %zu of %lu game%s. It opens at game %lu, move %u.\n", view->replay_count,
                  (unsigned long)view->validation.games, text_plural(view->validation.games),
                  (unsigned long)view->opening->number, view->move);
    return print_text(&text) ? EXIT_ACCEPTED : EXIT_ERROR;
}

static int show_file(const char *path, const struct view_request *request, const char *html)
{
    struct error error;
    AUTO(log_view_free) struct log_view view = {0};
    AUTO_CLOSE const int fd = log_input_open(path, &error);
    if (fd < 0 || !log_view_read(fd, request, &view, &error))
        return print_failure("%s: %s", path, error.message);
    if (html)
        return write_page(&view, path, html);
    AUTO_STRBUF struct strbuf text = {0};
    show_text_write(&text, &view, terminal_width(), print_palette(stdout));
    return print_text(&text) ? EXIT_ACCEPTED : EXIT_ERROR;
}

int command_show(int argc, char **argv)
{
    struct view_request request = {.move = UINT64_MAX};
    const char *rules_name = NULL, *html = NULL;
    AUTO(argument_list_free) struct argument_list fields = {0};
    const struct usage usage = {
        .command = "show",
        .synopsis = "[OPTIONS] FILE",
        .about = "Shows the boards around a move: by default the first fault in the log, or the end of the "
                 "first\ngame if there is no fault.\n"
                 "\"-\" is standard input.\nExit status: 0 if the boards were shown, even for an invalid "
                 "log; 2 if they could not be shown.",
        .example = "tilejudge show stats.txt --game 3 --move 81\ntilejudge show stats.txt --html stats.html",
        .options =
            (const struct option[]){
                {"game", "N", "the game, counted from 1", .count = &request.game, .min = 1,
                 .max = UINT32_MAX},
                {"move", "M", "the slide or placement, counted from 1 (default: the game's fault or end)",
                 .count = &request.move, .max = MOVE_LIMIT + 1},
                {"html", "OUT", "write a web page that replays the games (\"-\": standard output)",
                 .text = &html},
                {"rules", "RULES", "a built-in rule set or a JSON file (default: detect it)",
                 .text = &rules_name},
                {"partial", NULL, "accept unfinished games", .flag = &request.validate.partial},
                {"no-reward-check", NULL, "ignore the rewards written in the log",
                 .flag = &request.validate.no_reward_check},
                {"field", "NAME=PATH",
                 "in CSV or JSON, the field that holds the board, move, reward, next, done or game",
                 .list = &fields},
                {"load", "FILE", "the log to read, written as the course's programs take it",
                 .is_operand = true},
                {0},
            },
        .max_operands = SIZE_MAX,
    };
    const struct argument_list files = options_parse(&usage, argc, argv);
    if (files.count != 1)
        return options_misuse(&usage, "name one log to show, or \"-\" for standard input");
    struct error error;
    if (!log_fields_set_all(&request.validate.fields, fields.words, &error))
        return print_error(&error);
    AUTO_FREE struct rules *rules = rules_name ? rules_load(rules_name, &error) : NULL;
    if (rules_name && !rules)
        return print_error(&error);
    const struct output output = {html, "--html", "a page that tilejudge wrote", is_page,
                                  .inputs = {files.words[0], rules_name}};
    if (html && strcmp(html, "-") != 0 && !output_check(&output, &error))
        return print_error(&error);
    request.validate.rules = rules;
    request.move_given = request.move != UINT64_MAX;
    request.only_that_game = request.validate.no_audit = !html;
    return show_file(files.words[0], &request, html);
}
