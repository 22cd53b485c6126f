/* The program that users run. It hands the commands that need more libraries to helper programs. */
#include <string.h>

#include "judge/cli/command.h"
#include "judge/cli/front/commands.h"
#include "judge/cli/locate.h"
#include "judge/cli/print.h"
#include "validator/support/suggest.h"
#include "validator/tilejudge.h"

static const struct entry {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv);
    const char *helper; /* where `run` is NULL */
} entries[] = {
    {"validate", "check a game log, move by move", .run = command_validate},
    {"show", "show the boards of a game, in the terminal or as a page", .run = command_show},
    {"rules", "list the rule sets, or print one as JSON", .run = command_rules},
    {"play", "let a built-in agent play, to a log or live in the terminal", .run = command_play},
    {"train", "train an n-tuple network", .run = command_train},
    {"solve", "answer questions about a 2x3 game, exactly", .run = command_solve},
    {"grade", "build, run and grade a submission", .helper = "tilejudge-grade"},
    {"prepare", "train the opponents that a problem needs", .helper = "tilejudge-grade"},
    {"start", "write a starter program for a problem", .helper = "tilejudge-author"},
    {"problem", "list, write and check problems", .helper = "tilejudge-author"},
    {"grade-all", "grade a whole class", .helper = "tilejudge-class"},
    {"regrade", "apply a changed rubric to saved results", .helper = "tilejudge-class"},
    {"export", "put grades into a Canvas, Moodle or Gradescope file", .helper = "tilejudge-class"},
    {"compare", "find out which of two players is stronger", .helper = "tilejudge-tournament"},
    {"tournament", "let submissions play each other, and rank them", .helper = "tilejudge-tournament"},
    {"arena", "serve live matches over the network, or connect to them", .helper = "tilejudge-arena"},
    {"serve", "run the online judge", .helper = "tilejudge-server"},
    {"worker", "run an online judge's jobs on another machine", .helper = "tilejudge-server"},
    {"user", "add the online judge's accounts, and reset passwords", .helper = "tilejudge-server"},
    {"backup", "back up the online judge's data while it runs", .helper = "tilejudge-server"},
    {"move", "move the online judge from SQLite into PostgreSQL", .helper = "tilejudge-server"},
    {"login", "log in to an online judge, and save the token", .helper = "tilejudge-client"},
    {"submit", "submit to an online judge, and wait for the result", .helper = "tilejudge-client"},
    {"doctor", "test the sandbox and each language on this machine", .helper = "tilejudge-grade"},
    {"run", "run a command in the sandbox", .run = command_run},
};

static void print_overview(FILE *stream)
{
    fputs("tilejudge: a judge and log validator for 2048, 2584 and Threes!\n\n"
          "Usage: tilejudge COMMAND [OPTIONS]\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        fprintf(stream, "  %-12s%s\n", entries[i].name, entries[i].summary);
    fputs("\nExample:\n  tilejudge validate --rules threes-basic stats.txt\n"
          "  tilejudge grade threes-1-environment my-project/\n\n"
          "\"tilejudge COMMAND --help\" explains a command.\nExit status: 0 if the log is valid or the "
          "submission is accepted, 1 if it failed,\n2 if tilejudge could not judge it.\n",
          stream);
}

static int run_helper(const char *helper, char **argv)
{
#ifndef __linux__
    return print_failure("\"%s\" needs %s, which runs only on Linux", argv[1], helper);
#else
    struct error error;
    AUTO_FREE char *path = locate_helper(helper, &error);
    if (!path)
        return print_error(&error);
    execv(path, argv);
    return print_failure("cannot start %s: %s", path, strerror(errno));
#endif
}

/* Building and running a program needs the judge's heavy libraries. */
static bool plays_submission(char **argv)
{
    for (char **word = argv + 2; strcmp(argv[1], "play") == 0 && *word; word++)
        if (strcmp(*word, "--submission") == 0 ||
            strncmp(*word, "--submission=", strlen("--submission=")) == 0)
            return true;
    return false;
}

static int dispatch(int argc, char **argv)
{
    const char *names[COUNT_OF(entries) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        names[i] = entries[i].name;
    const int found = suggest_find(argv[1], names);
    if (found < 0) {
        struct error error;
        suggest_error(&error, "command", argv[1], names);
        return print_error(&error);
    }
    const struct entry *entry = &entries[found];
    if (plays_submission(argv))
        return run_helper("tilejudge-grade", argv);
    if (!entry->run)
        return run_helper(entry->helper, argv);
    return command_main((const struct command[]){{entry->name, entry->run}, {0}}, argc, argv);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_ERROR;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("tilejudge " TILEJUDGE_VERSION);
        return EXIT_ACCEPTED;
    }
    if (suggest_find(argv[1], (const char *const[]){"--help", "-h", "help", NULL}) < 0)
        return dispatch(argc, argv);
    if (argc > 2)
        return dispatch(3, (char *[]){argv[0], argv[2], (char[]){"--help"}, NULL});
    print_overview(stdout);
    return EXIT_ACCEPTED;
}
