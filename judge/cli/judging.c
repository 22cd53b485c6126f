#include "judge/cli/judging.h"

#include "judge/cli/command.h"
#include "judge/cli/locate.h"
#include "judge/cli/print.h"

struct problem *open_problem(const char *operand, struct error *error)
{
    AUTO_FREE char *shelf = locate_problems(error);
    return problem_open(operand, shelf, error);
}

void show_progress(void *context, const char *step, double fraction)
{
    (void)context;
    print_progress(fraction, "%s", step);
}

int print_result(const struct result *result, bool json)
{
    AUTO_STRBUF struct strbuf text = {0};
    if (!json)
        result_write(&text, result, print_in_color(stdout));
    const bool printed = json ? print_json(result_to_json(result)) : print_text(&text);
    if (!printed || result->verdict == VERDICT_JE)
        return EXIT_TROUBLE;
    return result->verdict == VERDICT_AC ? EXIT_ACCEPTED : EXIT_WANTING;
}
