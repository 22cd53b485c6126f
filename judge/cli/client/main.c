#include <signal.h>

#include "judge/cli/client/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/print.h"
#include "judge/support/hash.h"

int main(int argc, char **argv)
{
    static const struct command commands[] = {{"login", command_login}, {"submit", command_submit}, {0}};
    signal(SIGPIPE, SIG_IGN);
    return sodium_init() < 0 ? print_failure("libsodium cannot start") : command_main(commands, argc, argv);
}
