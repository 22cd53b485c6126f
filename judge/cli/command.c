#include "judge/cli/command.h"

#include <string.h>
#include <sys/resource.h>

#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "validator/support/suggest.h"

enum {
    GROUP_LIMIT = 32
};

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

static void print_group(FILE *stream, const struct command_group *group)
{
    int width = 0;
    for (const struct subcommand *command = group->commands; command->name; command++)
        width = (int)strlen(command->name) > width ? (int)strlen(command->name) : width;
    fprintf(stream, "Usage: tilejudge %s %s\n\n%s\n\nCommands:\n", group->name, group->synopsis,
            group->about);
    for (const struct subcommand *command = group->commands; command->name; command++)
        fprintf(stream, "  %-*s  %s\n", width, command->name, command->summary);
    options_print_example(stream, group->example);
    fprintf(stream, "\n\"tilejudge %s COMMAND --help\" shows a command's options.\n", group->name);
}

int command_group_run(const struct command_group *group, int argc, char **argv)
{
    if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_group(argc < 2 ? stderr : stdout, group);
        return argc < 2 ? EXIT_ERROR : EXIT_ACCEPTED;
    }
    const char *names[GROUP_LIMIT + 1] = {0};
    for (size_t i = 0; i < GROUP_LIMIT && group->commands[i].name; i++)
        names[i] = group->commands[i].name;
    const int found = suggest_find(argv[1], names);
    if (found >= 0)
        return group->commands[found].run(argc - 1, argv + 1);
    struct error error;
    suggest_error(&error, group->noun, argv[1], names);
    return print_error(&error);
}

void command_allow_many_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}
