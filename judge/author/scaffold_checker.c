#include "judge/author/scaffold_checker.h"

#include "validator/support/embed.h"

EMBED_FILE(checker_statement, "judge/author/assets/new-checker/statement.md.in");
EMBED_FILE(checker_main, "judge/author/assets/new-checker/main.py.in");
EMBED_FILE(checker_public, "judge/author/assets/new-checker/public.py.in");
EMBED_FILE(checker_hidden, "judge/author/assets/new-checker/hidden.py.in");
EMBED_FILE(checker_starter, "judge/author/assets/new-checker/starter.py.in");
EMBED_FILE(checker_solution, "judge/author/assets/new-checker/solution.py.in");

const struct template_file scaffold_checker_files[] = {
    {"statement.md", checker_statement, NULL},
    {"public-checker/main.py", checker_main, NULL},
    {"public-checker/cases.py", checker_public, NULL},
    {"checker/cases.py", checker_hidden, NULL},
    {"starter/python/main.py", checker_starter, NULL},
    {"solutions/right/solution.json", SOLUTION_JSON("\"verdict\": \"AC\", \"grade\": [100, 100]"), NULL},
    {"solutions/right/main.py", checker_solution, NULL},
    {"solutions/wrong/solution.json", SOLUTION_JSON("\"verdict\": \"WA\""), NULL},
    {"solutions/wrong/main.py", "\"\"\"Wrong: ends without an answer.\"\"\"\n", NULL},
    {0},
};
