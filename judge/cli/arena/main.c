/* The helper program for the live arena. */
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>

#include "judge/cli/arena/commands.h"
#include "judge/cli/command.h"

int watch_for_stop(struct error *error)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as it is under nohup */
        sigaddset(&stops, SIGHUP);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
    const int fd = signalfd(-1, &stops, SFD_CLOEXEC);
    if (fd < 0)
        error_format_errno(error, "cannot watch for signals");
    return fd;
}

static int command_arena(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "connect") == 0)
        return command_arena_connect(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "account") == 0)
        return command_arena_account(argc - 1, argv + 1);
    return command_arena_serve(argc, argv);
}

int main(int argc, char **argv)
{
    return command_main((const struct command[]){{"arena", command_arena}, {0}}, argc, argv);
}
