/* The helper program for the commands that deal with a whole class. */
#include "judge/cli/class/commands.h"
#include "judge/cli/command.h"

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"grade-all", command_grade_all},
        {"regrade", command_regrade},
        {"export", command_export},
        {0},
    };
    return command_main(commands, argc, argv);
}
