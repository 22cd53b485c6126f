/* The helper program for writing starters and problems. */
#include "judge/cli/author/commands.h"
#include "judge/cli/command.h"

static int command_problem(int argc, char **argv)
{
    static const struct subcommand commands[] = {
        {"list", "the shipped problems, or those in a folder", command_problem_list},
        {"new", "write a new problem, for any kind and rules", command_problem_new},
        {"check", "check a problem's files, rubric, starters and solutions", command_problem_check},
        {"publish", "write the students' copy, without solutions and hidden files", command_problem_publish},
        {0},
    };
    static const struct command_group group = {
        .name = "problem",
        .synopsis = "(list | new | check | publish) [OPTIONS]",
        .about = "Lists, writes and checks problems.",
        .example = "tilejudge problem new my-problem --kind play --rules 2048\n"
                   "tilejudge problem check my-problem",
        .noun = "problem command",
        .commands = commands,
    };
    return command_group_run(&group, argc, argv);
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {{"start", command_start}, {"problem", command_problem}, {0}};
    return command_main(commands, argc, argv);
}
