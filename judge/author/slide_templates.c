#include "judge/author/slide_templates.h"

#include "validator/support/embed.h"

EMBED_FILE(slide_problem, "judge/author/assets/slide/problem.json.in");
EMBED_FILE(slide_rubric, "judge/author/assets/slide/rubric.json.in");
EMBED_FILE(slide_statement, "judge/author/assets/slide/statement.md.in");
EMBED_FILE(slide_starter_c, "judge/author/assets/slide/slide.c.in");
EMBED_FILE(slide_starter_python, "judge/author/assets/slide/slide.py.in");
EMBED_FILE(slide_starter_java, "judge/author/assets/slide/Slide.java.in");

const struct template_file slide_problem_files[] = {
    {"problem.json", slide_problem, NULL},
    {"rubric.json", slide_rubric, NULL},
    {"statement.md", slide_statement, NULL},
    {"solutions/c/solution.json",
     SOLUTION_JSON("\"starter\": \"c\", \"verdict\": \"AC\", \"grade\": [100, 100]"), NULL},
    {"solutions/wrong/solution.json", SOLUTION_JSON("\"verdict\": \"WA\""), NULL},
    {"solutions/wrong/slide.py", "def slide(board, direction):\n    \"\"\"Wrong: returns nothing.\"\"\"\n",
     NULL},
    {0},
};

const struct template_file *slide_starter_files(const char *language)
{
    static const struct {
        const char *language;
        struct template_file files[2];
    } starters[] = {
        {"c", {{"slide.c", slide_starter_c, NULL}}},
        {"c++", {{"slide.cpp", slide_starter_c, NULL}}},
        {"python", {{"slide.py", slide_starter_python, NULL}}},
        {"java", {{"Slide.java", slide_starter_java, NULL}}},
    };
    for (size_t i = 0; i < COUNT_OF(starters); i++)
        if (strcmp(starters[i].language, language) == 0)
            return starters[i].files;
    return NULL;
}
