#include "judge/cli/command.h"
#include "judge/cli/front/commands.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "validator/engine/rules_json.h"

int command_rules(int argc, char **argv)
{
    const struct usage usage = {
        .command = "rules",
        .synopsis = "[RULES]",
        .about = "Lists the built-in rule sets. If you name a rule set or a JSON file, this command checks "
                 "it\nand prints all of its settings as JSON.",
        .example = "tilejudge rules\ntilejudge rules threes-hard >my-rules.json",
        .max_operands = 1,
    };
    const struct argument_list names = options_parse(&usage, argc, argv);
    if (!names.count) {
        for (const struct rule_spec *spec = rules_builtin; spec->name[0]; spec++)
            puts(spec->name);
        return EXIT_ACCEPTED;
    }
    struct error error;
    AUTO_FREE struct rules *rules = rules_load(names.words[0], &error);
    if (!rules)
        return print_error(&error);
    return print_json(rules_to_json(rules)) ? EXIT_ACCEPTED : EXIT_ERROR;
}
