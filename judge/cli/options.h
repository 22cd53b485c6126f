/* A command's options as a table, from which both the parser and --help are made. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* An option that may be repeated, or the operands. The strings are argv's. */
struct argument_list {
    const char **words; /* ends with NULL */
    size_t count;
};

struct optional_seed {
    uint64_t value;
    bool given;
};

/* Set one of the targets. It keeps its value unless the option is given. */
struct option {
    const char *name;        /* without the dashes */
    const char *placeholder; /* for the value, in the help */
    const char *help;
    bool *flag;
    const char **text;
    uint64_t *count; /* a whole number from min to max */
    double *number;  /* from min to max */
    struct optional_seed *seed;
    struct argument_list *list; /* free with argument_list_free */
    bool is_operand;            /* its value joins the operands */
    double min, max;
    bool required;
};

struct usage {
    const char *command;  /* "validate", or "problem check" */
    const char *synopsis; /* what follows the command */
    const char *about;
    const char *example;          /* whole command lines, a line each */
    const struct option *options; /* ends with a zeroed entry */
    size_t min_operands, max_operands;
    bool stop_at_operand; /* the first operand ends the options, as it starts another command line */
};

/*
 * Sets the options' targets and returns the operands. These are moved to the front of argv, so they are not
 * freed. On --help, or a mistake in the command line, it prints the help or the mistake and exits.
 */
struct argument_list options_parse(const struct usage *usage, int argc, char **argv);

/* Prints a mistake in the command line and points to --help. Returns EXIT_ERROR. */
int options_misuse(const struct usage *usage, const char *message);

/* The last section of a help text. */
void options_print_example(FILE *stream, const char *example);

void argument_list_free(struct argument_list *list);
