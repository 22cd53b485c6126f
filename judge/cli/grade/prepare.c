#include <math.h>
#include <signal.h>

#include "judge/cli/command.h"
#include "judge/cli/grade/commands.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "judge/kinds/opponents.h"
#include "validator/support/format.h"
#include "validator/support/text.h"

enum {
    LOG_LINES = 20 /* of progress, where standard error is no terminal */
};

struct watch {
    sigset_t stops; /* blocked while training, so that an interrupt loses nothing */
    bool trained, told_of_wait;
    uint64_t lines;
};

static void show_training(struct watch *watch, const struct standard_progress *progress)
{
    const double minutes = progress->seconds_left / 60;
    char line[96];
    snprintf(line, sizeof line, "%.16s of %.16s games, about %.0f %s left",
             format_number((double)progress->games).text, format_number((double)progress->goal).text,
             ceil(minutes < 2 ? progress->seconds_left : minutes), minutes < 2 ? "s" : "min");
    /* A log keeps its first estimate, so that waits until the cost of touching fresh memory is past. */
    const uint64_t lines =
        (100 * progress->games >= progress->goal) + progress->games * LOG_LINES / progress->goal;
    if (isatty(STDERR_FILENO))
        print_progress((double)progress->games / (double)progress->goal, "%s", line);
    else if (lines > watch->lines && progress->games < progress->goal)
        fprintf(stderr, "%s\n", line);
    watch->lines = lines;
}

static bool watch_training(void *context, const struct standard_progress *progress)
{
    struct watch *watch = context;
    if (progress->waiting && !watch->told_of_wait)
        fputs("Waiting for another process, which is training the same players.\n", stderr);
    if (!progress->waiting && !watch->trained)
        fputs("Training the standard players. If you interrupt this, the next run goes on from there.\n",
              stderr);
    watch->told_of_wait |= progress->waiting;
    watch->trained |= !progress->waiting;
    if (!progress->waiting)
        show_training(watch, progress);
    return sigtimedwait(&watch->stops, NULL, &(struct timespec){0}) < 0;
}

static bool train(const struct standard_request *request, struct watch *watch, struct error *error)
{
    sigset_t before;
    sigemptyset(&watch->stops);
    sigaddset(&watch->stops, SIGINT);
    sigaddset(&watch->stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &watch->stops, &before);
    const bool done = standard_prepare(request, watch_training, watch, error);
    print_progress_end();
    sigprocmask(SIG_SETMASK, &before, NULL);
    return done;
}

static bool print_outcome(const struct problem *problem, const char *hash, bool trained, bool as_json)
{
    if (as_json) {
        cJSON *json = cJSON_CreateObject();
        cJSON_AddNumberToObject(json, "format", 1);
        json_add_text(json, "problem", problem->name);
        cJSON_AddBoolToObject(json, "trained", trained);
        json_add_text(json, "weights_hash", *hash ? hash : NULL);
        return print_json(json);
    }
    AUTO_STRBUF struct strbuf text = {0};
    text_add_line(&text, problem->name);
    if (*hash)
        strbuf_printf(&text, " is ready. Its players %s, and their weights have the hash %s.\n",
                      trained ? "are now trained" : "were trained already", hash);
    else
        strbuf_add_text(&text, " is ready. It needs no training.\n");
    return print_text(&text);
}

static int prepare(const char *operand, bool json)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = open_problem(operand, &error);
    AUTO(opponents_close) struct opponents opponents = {0};
    struct standard_request request;
    struct watch watch = {0};
    if (!problem || (opponents_are_standard(problem, &request) && !train(&request, &watch, &error)) ||
        !opponents_open(problem, &opponents, &error))
        return print_error(&error);
    return print_outcome(problem, opponents.standard.hash, watch.trained, json) ? EXIT_ACCEPTED : EXIT_ERROR;
}

int command_prepare(int argc, char **argv)
{
    bool json = false;
    const struct option options[] = {
        {"json", NULL, "print the outcome as one line of JSON", .flag = &json},
        {0},
    };
    const struct usage usage = {
        .command = "prepare",
        .synopsis = "PROBLEM [OPTIONS]",
        .about =
            "Trains the players that a problem sets against submissions, once, from a fixed seed. Grading\n"
            "never does this itself. They are kept in $TILEJUDGE_CACHE, else $XDG_CACHE_HOME/tilejudge,\n"
            "else ~/.cache/tilejudge. An interrupted training goes on where it stopped.",
        .example = "tilejudge prepare threes-5-adversary",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    return prepare(operands.words[0], json);
}
