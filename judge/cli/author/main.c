/* The helper program for writing starters and problems. */
#include <string.h>

#include "judge/cli/author/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/print.h"
#include "validator/support/suggest.h"

static int command_problem(int argc, char **argv)
{
    static const char *const names[] = {"list", "new", "check", "publish", NULL};
    static int (*const runs[])(int, char **) = {command_problem_list, command_problem_new,
                                                command_problem_check, command_problem_publish};
    if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        fputs("Usage: tilejudge problem (list | new | check | publish) [OPTIONS]\n\nLists, writes and checks "
              "problems.\n\nCommands:\n"
              "  list     the shipped problems, or those in a folder\n"
              "  new      write a new problem, for any kind and rules\n"
              "  check    check a problem's files, rubric, starters and solutions\n"
              "  publish  write the students' copy, without solutions and hidden files\n\n"
              "Example:\n  tilejudge problem new my-problem --kind play --rules 2048\n"
              "  tilejudge problem check my-problem\n\n"
              "\"tilejudge problem COMMAND --help\" tells more.\n",
              argc < 2 ? stderr : stdout);
        return argc < 2 ? EXIT_ERROR : EXIT_ACCEPTED;
    }
    const int found = suggest_find(argv[1], names);
    if (found >= 0)
        return runs[found](argc - 1, argv + 1);
    struct error error;
    suggest_error(&error, "problem command", argv[1], names);
    return print_error(&error);
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {{"start", command_start}, {"problem", command_problem}, {0}};
    return command_main(commands, argc, argv);
}
