/* The helper program for the commands that set submissions against each other. */
#include "judge/cli/command.h"
#include "judge/cli/tournament/commands.h"

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"tournament", command_tournament},
        {"compare", command_compare},
        {0},
    };
    return command_main(commands, argc, argv);
}
