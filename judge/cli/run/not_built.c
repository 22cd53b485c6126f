/* Takes the place of run.c in a front program that is built without the sandbox, as by `make validator`. */
#include "judge/cli/front/commands.h"
#include "judge/cli/print.h"

int command_run(int argc, char **argv)
{
    (void)argc, (void)argv;
#ifdef __linux__
    return print_failure("this build has no sandbox; run \"make\" in the tilejudge folder");
#else
    return print_failure("\"run\" needs the sandbox, which runs only on Linux");
#endif
}
