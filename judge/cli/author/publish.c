#include "judge/author/student_copy.h"
#include "judge/cli/author/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "validator/support/text.h"

static bool print_as_json(const struct student_copy *copy, const char *folder)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", 1);
    json_add_text(json, "folder", folder);
    bundle_add_json(json, "files", &copy->files);
    string_list_add_json(json, "weights", &copy->weights);
    string_list_add_json(json, "left_out", &copy->left_out);
    return print_json(json);
}

static bool print_as_text(const struct problem *problem, const struct student_copy *copy, const char *folder)
{
    const struct kind *kind = problem->kind;
    AUTO_STRBUF struct strbuf text = {0};
    AUTO_STRBUF struct strbuf clean = {0};
    strbuf_printf(&text, "Wrote %s:\n", folder);
    bool has_public = false;
    FOREACH_ELEMENT (file, &copy->files) {
        if (*file->path != '.')
            strbuf_printf(&text, "  %s\n", file->path);
        has_public |=
            kind->public_folder && strncmp(file->path, kind->public_folder, strlen(kind->public_folder)) == 0;
    }
    for (size_t i = 0; i < copy->weights.count; i++)
        strbuf_printf(&text, "  %s\n", copy->weights.item[i]);
    if (copy->left_out.count) {
        strbuf_add_text(&text, "\nLeft out: ");
        string_list_write_series(&text, &copy->left_out, copy->left_out.count);
        strbuf_add_text(&text, ".\n");
    }
    if (kind->public_folder && !has_public)
        strbuf_printf(&text, "Students cannot grade with this copy, because the problem has no %s/.\n",
                      kind->public_folder);
    text_add_clean(&clean, strbuf_text(&text), text.length);
    return print_text(&clean);
}

static int publish(const char *operand, const char *folder, bool json)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = open_leading_problem(operand, folder, &error);
    AUTO(student_copy_free) struct student_copy copy = {0};
    if (!problem || !student_copy_read(problem, &copy, &error) ||
        !output_check_place(folder, MANAGED_NONE, &error) || !bundle_write(&copy.files, folder, &error) ||
        !student_copy_write_weights(problem, &copy, folder, &error))
        return print_error(&error);
    return (json ? print_as_json(&copy, folder) : print_as_text(problem, &copy, folder)) ? EXIT_ACCEPTED
                                                                                         : EXIT_ERROR;
}

int command_problem_publish(int argc, char **argv)
{
    bool json = false;
    const struct option options[] = {
        {"json", NULL, "list the files as one line of JSON", .flag = &json},
        {0},
    };
    const struct usage usage = {
        .command = "problem publish",
        .synopsis = "PROBLEM DIR [OPTIONS]",
        .about =
            "Writes the students' copy of a problem into a new or empty folder. The copy has no solutions,\n"
            "no hidden checker, and none of your other files, such as notes. Nothing is uploaded.",
        .example = "tilejudge problem publish my-problem handout/my-problem",
        .options = options,
        .min_operands = 2,
        .max_operands = 2,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    return publish(operands.words[0], operands.words[1], json);
}
