#include "judge/cli/command.h"
#include "judge/cli/print.h"
#include "judge/cli/server/commands.h"
#include "judge/cli/server/database_option.h"
#include "judge/online/worker/job.h"
#include "judge/online/worker/worker.h"

/* Workers start their jobs with this command. Users cannot call it. */
static int command_job(int argc, char **argv)
{
    struct error error;
    if (argc != 2)
        return print_failure("only a worker starts a job");
    return job_run(argv[1], &error) ? EXIT_ACCEPTED : print_error(&error);
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"serve", command_serve},
        {"worker", command_worker},
        {"user", command_user},
        {"backup", command_backup},
        {"move", command_move},
        {JOB_COMMAND, command_job},
        {0},
    };
    struct error error;
    return database_option_hide(argc, argv, &error) ? command_main(commands, argc, argv)
                                                    : print_error(&error);
}
