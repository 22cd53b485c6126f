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

struct subcommand {
    const char *name, *summary;
    int (*run)(int argc, char **argv); /* as in struct command */
};

/* A command that only chooses among its subcommands, as "problem" does. */
struct command_group {
    const char *name, *synopsis, *about, *example; /* as in struct usage */
    const char *noun;                              /* for a subcommand, in "unknown NOUN" */
    const struct subcommand *commands;             /* ends with a zeroed entry */
};

/* Runs the subcommand that argv[1] names, or lists them all. */
int command_group_run(const struct command_group *group, int argc, char **argv);

/* Flushes standard output. Returns `status`, or EXIT_ERROR with a message if any output was lost. */
int command_finish(int status);

/* Runs the command that argv[1] names, and finishes it. `commands` ends with a zeroed entry. */
int command_main(const struct command *commands, int argc, char **argv);

/* Raises the limit on open files as far as it may. A box takes about 16, and the usual limit is 1,024. */
void command_allow_many_files(void);
