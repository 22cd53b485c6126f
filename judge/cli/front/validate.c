#include "judge/cli/front/commands.h"
#include "judge/cli/print.h"

int command_validate(int argc, char **argv)
{
    return print_trouble("%s is not built yet", argc ? argv[0] : "");
}
