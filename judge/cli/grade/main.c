#include "judge/cli/command.h"

int main(int argc, char **argv)
{
    static const struct command commands[] = {{0}};
    return command_main(commands, argc, argv);
}
