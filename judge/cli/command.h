/* Subcommands, and the main function of a program that is a list of them. */
#pragma once

enum exit_status {
    EXIT_ACCEPTED = 0,
    EXIT_REJECTED = 1, /* the log or submission was judged, and failed */
    EXIT_ERROR = 2,    /* could not judge */
};

struct command {
    const char *name;
    int (*run)(int argc, char **argv); /* argv[0] is the command's name; returns the exit status */
};

/* Flushes standard output. Returns `status`, or EXIT_ERROR with a message if any output was lost. */
int command_finish(int status);

/* Runs the command that argv[1] names, and finishes it. `commands` ends with a zeroed entry. */
int command_main(const struct command *commands, int argc, char **argv);
