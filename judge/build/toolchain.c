#include "judge/build/toolchain.h"

#include "judge/build/language_selftest.h"

/* Each program has its own quotation marks, so they are dropped, with all else that is not ASCII. */
static void add_unquoted(struct strbuf *out, const struct strbuf *text)
{
    strbuf_add_char(out, ' ');
    for (const char *at = strbuf_text(text); *at; at++)
        if (!(*at & 0x80) && !strchr("'\"`", *at))
            strbuf_add_char(out, *at);
    strbuf_add_char(out, '\n');
}

static void gather_complaints(const struct result *result, struct strbuf *out)
{
    add_unquoted(out, &result->message);
    add_unquoted(out, result->verdict == VERDICT_RTE ? &result->error_output : &result->build_output);
}

/* `tool` is its names, with spaces between. The forms are those of shells, make, gcc, CMake and Python. */
static bool complains_of(const struct strbuf *complaints, const char *tool)
{
    static const char *const forms[][2] = {{" ", ": not found"},         {"/", ": not found"},
                                           {" ", ": command not found"}, {" ", ": No such file"},
                                           {"/", ": No such file"},      {"cannot execute ", ":"},
                                           {"cannot find ", "\n"},       {" ", " is not set"},
                                           {"No ", " could be found"},   {"No module named ", "\n"}};
    for (size_t length; (length = strcspn(tool, " ")); tool += length + strspn(tool + length, " ")) {
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            char phrase[128];
            snprintf(phrase, sizeof phrase, "%s%.*s%s", forms[i][0], (int)length, tool, forms[i][1]);
            if (strstr(strbuf_text(complaints), phrase))
                return true;
        }
    }
    return false;
}

static bool sample_lacks(const struct grading *grading, const struct language *language, const char *tool)
{
    AUTO_RESULT struct result trial = {0};
    AUTO_STRBUF struct strbuf complaints = {0};
    language_selftest_run(grading->languages, language, grading->tier, &trial);
    gather_complaints(&trial, &complaints);
    return trial.verdict != VERDICT_AC && complains_of(&complaints, tool);
}

void toolchain_take_blame(const struct grading *grading, struct result *result)
{
    if (grading->of_sample || (result->verdict != VERDICT_CE && result->verdict != VERDICT_RTE))
        return;
    AUTO_STRBUF struct strbuf complaints = {0};
    gather_complaints(result, &complaints);
    for (size_t i = 0; i < grading->languages->count; i++) {
        const struct language *language = &grading->languages->item[i];
        for (const char *const *tool = string_list_items(&language->tools); language->sample && *tool;
             tool++) {
            if (!complains_of(&complaints, *tool) || !sample_lacks(grading, language, *tool))
                continue;
            result_set_verdict(result, VERDICT_JE, "The judge lacks \"%.*s\". To fix it: %s",
                               (int)strcspn(*tool, " "), *tool,
                               language->fix ? language->fix : "see \"tilejudge doctor\"");
            return;
        }
    }
}
