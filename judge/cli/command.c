#include "judge/cli/command.h"

#include <string.h>

#include "judge/cli/print.h"

int command_finish(int status)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return print_failure("cannot write to standard output: %s", strerror(errno));
    return status;
}

int command_main(const struct command *commands, int argc, char **argv)
{
    for (; argc > 1 && commands->name; commands++)
        if (strcmp(argv[1], commands->name) == 0)
            return command_finish(commands->run(argc - 1, argv + 1));
    return print_failure("this is a part of tilejudge, and has no such command; run \"tilejudge --help\"");
}
