#include "judge/cli/class/commands.h"
#include "judge/cli/command.h"

bool check_official(const struct result *result, const char *owner, struct error *error)
{
    return !result->unofficial.count ||
           error_set(error, "the grade of %s is unofficial. %s To export it anyway, add --unofficial.", owner,
                     result->unofficial.item[0]);
}

int command_export(int argc, char **argv)
{
    static const struct subcommand commands[] = {
        {"canvas", "fill a class's grades into Canvas's gradebook export", command_export_sheet},
        {"moodle", "fill them into Moodle's grading worksheet or gradebook export", command_export_sheet},
        {"gradescope", "write one result as an autograder's results.json", command_export_gradescope},
        {0},
    };
    static const struct command_group group = {
        .name = "export",
        .synopsis = "SITE DIR ...",
        .about = "Puts kept grades into a file that a course site takes.",
        .example = "tilejudge export canvas project1 Grades.csv --column \"Project 1\" --out upload.csv",
        .noun = "site",
        .commands = commands,
    };
    return command_group_run(&group, argc, argv);
}
