#include "judge/build/language_selftest.h"
#include "judge/build/requirements_check.h"
#include "judge/build/toolchain.h"
#include "judge/cli/command.h"
#include "judge/cli/grade/commands.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "judge/submission/archive/unzip.h"
#include "validator/support/text.h"

/* The findings are gathered as JSON, and the text is a view of that. */
static void add_check(cJSON *list, const char *name, bool works, const char *detail, const char *fix)
{
    cJSON *check = json_append_object(list);
    json_add_text(check, "name", name);
    cJSON_AddBoolToObject(check, "works", works);
    json_add_text(check, "detail", detail);
    json_add_text(check, "fix", *fix ? fix : NULL);
}

/* Runs the language's sample, or the one that imports `module`. */
static bool check_sample(cJSON *list, const struct languages *languages, const struct language *language,
                         const char *module, enum box_tier tier)
{
    AUTO_RESULT struct result result = {0};
    language_selftest_run(languages, language, module, tier, &result);
    if (result.verdict == VERDICT_AC) {
        add_check(list, module ?: language->name, true,
                  module ? "It was imported." : "Its sample was built and run.", "");
        return true;
    }
    if (result.details.length)
        strbuf_printf(&result.message, "\n%.*s", (int)result.details.length - 1, result.details.data);
    const char *fix = module ? language_module_fix(language, module) : language_fix(language);
    if (result.verdict == VERDICT_SV)
        fix =
            "This toolchain makes a system call that the sandbox does not know. Report the call named above.";
    add_check(list, module ?: language->name, false, strbuf_text(&result.message), fix);
    return false;
}

static bool check_language(cJSON *findings, const struct languages *languages,
                           const struct language *language, enum box_tier tier)
{
    cJSON *list = cJSON_GetObjectItem(findings, "languages");
    if (language->optional && toolchain_missing_tool(language, tier)) {
        add_check(cJSON_GetObjectItem(findings, "not_installed"), language->name, false,
                  "Its tools are not installed. Only submissions in this language need them.",
                  language_fix(language));
        return true;
    }
    if (!language->sample) {
        add_check(list, language->name, false, "It cannot be tried.",
                  "Give it a \"sample\" that prints \"ok\".");
        return false;
    }
    if (!check_sample(list, languages, language, NULL, tier))
        return false;
    bool works = true;
    for (const char *const *module = string_list_items(&language->modules); *module; module++)
        works &= check_sample(cJSON_GetObjectItem(findings, "modules"), languages, language, *module, tier);
    return works;
}

static bool check_problem(cJSON *list, const char *operand, const struct languages *languages,
                          enum box_tier tier)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = open_problem(operand, &error);
    const bool works = problem && requirements_check_machine(&problem->requirements, languages, tier, &error);
    add_check(list, problem ? problem->name : operand, works,
              works ? "This machine has its languages and packages." : error.message, "");
    return works;
}

static cJSON *examine(const struct languages *languages, const struct argument_list *problems,
                      bool no_sandbox)
{
    struct box_probe probe;
    print_progress(0, "Trying the sandbox");
    box_probe(&probe);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", 1);
    json_add_text(json, "tier", probe.usable ? box_tier_name(probe.tier) : NULL);
    json_add_text(json, "backend", probe.usable ? box_backend_name(probe.backend) : NULL);
    json_add_text(json, "languages_file", languages->file);
    cJSON *layers = cJSON_AddArrayToObject(json, "sandbox");
    cJSON_AddArrayToObject(json, "languages");
    cJSON_AddArrayToObject(json, "modules");
    cJSON_AddArrayToObject(json, "not_installed");
    for (const struct box_check *check = probe.checks; check < probe.checks + BOX_CHECK_COUNT; check++)
        add_check(layers, check->name, check->works, check->detail, check->fix);
    bool ready = probe.usable || no_sandbox;
    for (size_t i = 0; (probe.usable || no_sandbox) && i < languages->count; i++) {
        print_progress((double)(i + 1) / (double)(languages->count + 1), "Trying %s",
                       languages->item[i].name);
        ready &= check_language(json, languages, &languages->item[i], sandbox_tier(no_sandbox));
    }
    cJSON *tried = cJSON_AddArrayToObject(json, "problems");
    for (size_t i = 0; (probe.usable || no_sandbox) && i < problems->count; i++)
        ready &= check_problem(tried, problems->words[i], languages, sandbox_tier(no_sandbox));
    cJSON *tools = cJSON_AddArrayToObject(json, "tools");
    if (probe.usable || no_sandbox) {
        const bool works = unzip_works(sandbox_tier(no_sandbox));
        add_check(tools, "unzip", works, "It reads the zips that Windows makes of very large files.",
                  works ? "" : UNZIP_FIX);
    }
    print_progress_end();
    cJSON_AddBoolToObject(json, "ready", ready);
    return json;
}

static void add_indented(struct strbuf *out, const char *text)
{
    for (size_t length; length = strcspn(text, "\n"), text_add_clean(out, text, length), text[length];
         text += length + 1)
        strbuf_printf(out, "\n%20s", "");
    strbuf_add_char(out, '\n');
}

static void write_checks(struct strbuf *out, const char *title, const cJSON *list, const char *failed_color)
{
    const struct palette *color = print_palette(stdout);
    if (!cJSON_GetArraySize(list))
        return;
    strbuf_printf(out, "%s%s%s\n", color->bold, title, color->reset);
    for (const cJSON *check = list->child; check; check = check->next) {
        const bool works = cJSON_IsTrue(json_get(check, "works"));
        char name[96];
        snprintf(name, sizeof name, "%-12.80s ", json_text(check, "name"));
        strbuf_printf(out, "  %s%-5s%s", works ? color->good : failed_color, works ? "yes" : "no",
                      color->reset);
        text_add_line(out, name);
        add_indented(out, json_text(check, "detail"));
        if (*json_text(check, "fix")) {
            strbuf_printf(out, "%20s", "Fix: ");
            add_indented(out, json_text(check, "fix"));
        }
    }
    strbuf_add_char(out, '\n');
}

static bool print_findings(const cJSON *json)
{
    const struct palette *color = print_palette(stdout);
    AUTO_STRBUF struct strbuf out = {0};
    write_checks(&out, "Sandbox", json_get(json, "sandbox"), color->warn);
    write_checks(&out, "Languages", json_get(json, "languages"), color->bad);
    write_checks(&out, "Modules", json_get(json, "modules"), color->bad);
    write_checks(&out, "Problems", json_get(json, "problems"), color->bad);
    write_checks(&out, "Optional languages", json_get(json, "not_installed"), color->warn);
    write_checks(&out, "Tools", json_get(json, "tools"), color->warn);
    if (*json_text(json, "languages_file")) {
        strbuf_add_text(&out, "This machine's own languages come from ");
        text_add_line(&out, json_text(json, "languages_file"));
        strbuf_add_text(&out, ".\n");
    }
    if (*json_text(json, "tier"))
        strbuf_printf(&out, "Submissions run in the %s tier, with limits held by %s.\n",
                      json_text(json, "tier"), json_text(json, "backend"));
    else
        strbuf_add_text(&out,
                        "No sandbox is available, so other people's code cannot be graded. Fix namespaces or "
                        "Landlock as above.\nYour own code can still be graded, with --no-sandbox.\n");
    if (cJSON_GetArraySize(json_get(json, "languages")))
        strbuf_add_text(&out, cJSON_IsTrue(json_get(json, "ready"))
                                  ? "Every installed language works.\n"
                                  : "Fix the languages, modules and problems that are marked \"no\".\n");
    return print_text(&out);
}

int command_doctor(int argc, char **argv)
{
    const char *file = NULL;
    bool json = false, no_sandbox = false;
    const struct option options[] = {
        LANGUAGES_OPTION(&file),
        {"no-sandbox", NULL, "try the languages as \"grade --no-sandbox\" runs them", .flag = &no_sandbox},
        {"json", NULL, "print the findings as one line of JSON", .flag = &json},
        {0},
    };
    const struct usage usage = {
        .command = "doctor",
        .synopsis = "[OPTIONS] [PROBLEM...]",
        .about = "Tries each layer of the sandbox, builds and runs a program in each language, imports each "
                 "listed\n"
                 "module, and says how to fix what fails. The exit status is 0 if a sandbox is available and "
                 "all of\n"
                 "these work. Java, JavaScript and Rust count only if they are installed.\n"
                 "For each PROBLEM, it also tries the languages and packages that the problem names.",
        .example = "tilejudge doctor",
        .options = options,
        .max_operands = SIZE_MAX,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    struct error error;
    AUTO_LANGUAGES struct languages *languages = languages_load(file, &error);
    if (!languages)
        return print_error(&error);
    AUTO_JSON cJSON *findings = examine(languages, &operands, no_sandbox);
    const int status = cJSON_IsTrue(json_get(findings, "ready")) ? EXIT_ACCEPTED : EXIT_REJECTED;
    return (json ? print_json(TAKE(findings)) : print_findings(findings)) ? status : EXIT_ERROR;
}
