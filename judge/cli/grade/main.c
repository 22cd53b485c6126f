/* The helper program for the commands that build and run submissions. */
#include "judge/cli/command.h"
#include "judge/cli/grade/commands.h"

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"grade", command_grade},
        {"play", command_play_submission},
        {"prepare", command_prepare},
        {"doctor", command_doctor},
        {0},
    };
    return command_main(commands, argc, argv);
}
