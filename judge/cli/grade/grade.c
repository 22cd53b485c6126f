#include <fcntl.h>

#include "judge/author/solution_base.h"
#include "judge/build/overrides.h"
#include "judge/cli/command.h"
#include "judge/cli/grade/commands.h"
#include "judge/cli/grade/dry_run.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "judge/result/result_files.h"
#include "validator/support/path.h"

struct request {
    const char *problem, *submission, *log, *out, *languages, *arguments, *protocol;
    struct optional_seed seed;
    struct log_fields fields;
    uint64_t games;
    double days_late;
    bool no_sandbox, dry_run, json;
};

static bool grade_log_file(const struct grading *grading, const char *path, struct result *result,
                           struct error *error)
{
    if (strcmp(path, "-") == 0)
        return grade_log(grading, STDIN_FILENO, "standard input", result, error);
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 ? grade_log(grading, fd, path, result, error) : error_errno(error, "%s", path);
}

/* The folder is made and locked now, so that a run is not lost because its result cannot be saved. */
static bool open_out(const struct request *request, int *lock, struct error *error)
{
    for (const char *const *name = result_file_names; *name; name++) {
        const struct path path = path_join(request->out, *name);
        if (!output_check_input(path.text, request->log ?: request->submission, "--out", error) ||
            !output_check_place(path.text, MANAGED_RESULT, error))
            return false;
    }
    return output_lock_folder(lock, request->out, error) && result_check_folder(request->out, error);
}

/* `key` is also the option's name. */
static bool add_override(cJSON *overrides, const char *key, const char *value,
                         const struct languages *languages, struct error *error)
{
    if (value && !cJSON_AddStringToObject(overrides, key, value))
        return error_no_memory(error);
    return !value || overrides_check(overrides, languages, error) || error_prefix(error, "--%s", key);
}

static int grade(const struct request *request)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem =
        open_leading_problem(request->problem, request->submission, &error);
    AUTO_LANGUAGES struct languages *languages = problem ? languages_load(request->languages, &error) : NULL;
    AUTO_CLOSE int lock = -1;
    AUTO_JSON cJSON *overrides = cJSON_CreateObject();
    if (!languages || !add_override(overrides, "arguments", request->arguments, languages, &error) ||
        !add_override(overrides, "protocol", request->protocol, languages, &error) ||
        (request->out && !open_out(request, &lock, &error)))
        return print_error(&error);
    const struct grading grading = {.problem = problem,
                                    .languages = languages,
                                    .tier = sandbox_tier(request->no_sandbox),
                                    .unpack = solution_unpack,
                                    .overrides = overrides,
                                    .seed = request->seed.value,
                                    .seeded = request->seed.given,
                                    .games = (int)request->games,
                                    .log_fields = request->fields,
                                    .days_late = request->days_late,
                                    .progress = show_progress};
    if (request->dry_run)
        return dry_run(&grading, request->submission, request->json);
    AUTO_RESULT struct result result = {0};
    const bool judged = request->log ? grade_log_file(&grading, request->log, &result, &error)
                                     : grade_submission(&grading, request->submission, &result, &error);
    print_progress_end();
    if (!judged)
        return print_error(&error);
    if (request->submission)
        warn_of_files_left_behind(request->submission, &result);
    const bool saved = !request->out || result_save_checked(&result, request->out, &error);
    const int status = print_result(&result, request->json);
    return saved ? status : print_error(&error);
}

int command_grade(int argc, char **argv)
{
    struct request request = {0};
    AUTO(argument_list_free) struct argument_list fields = {0};
    const struct option options[] = {
        {"log", "FILE", "grade this log alone (\"-\" is standard input); speed is not measured",
         .text = &request.log},
        {"field", "NAME=PATH", "with --log in CSV or JSON: as for validate", .list = &fields},
        {"games", "N", "play N games for a quick, unofficial trial", .count = &request.games, .min = 1,
         .max = PROBLEM_GAME_LIMIT},
        {"seed", "N", "fix the judge's randomness; by default it is fresh", .seed = &request.seed},
        {"arguments", "STRING",
         "the program's arguments, with a shell's quotes; they win over submission.json",
         .text = &request.arguments},
        {"protocol", "NAME", "play or arena: what a refereed program speaks; it wins over submission.json",
         .text = &request.protocol},
        {"days-late", "DAYS", "what the rubric sees as days_late; 0 by default", .number = &request.days_late,
         .max = 10000},
        {"out", "DIR", "keep the result, the games and the build and error output", .text = &request.out},
        {"dry-run", NULL, "print the project's folder and the build and run commands, and run nothing",
         .flag = &request.dry_run},
        LANGUAGES_OPTION(&request.languages),
        NO_SANDBOX_OPTION(&request.no_sandbox),
        {"json", NULL, "print the result as one line of JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        .command = "grade",
        .synopsis = "PROBLEM (SUBMISSION | --log FILE) [OPTIONS]",
        .about =
            "Builds a submission, runs it in the sandbox, checks its games and applies the problem's "
            "rubric.\n"
            "PROBLEM is a folder or the name of a shipped problem. SUBMISSION is a folder, one source file,\n"
            "or a zip, tar.gz, 7z or rar archive.",
        .example = "tilejudge grade threes-1-environment my-project/\n"
                   "tilejudge grade 2584-1-environment --log stats.txt",
        .options = options,
        .min_operands = 1,
        .max_operands = 2,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    request.problem = operands.words[0];
    request.submission = operands.words[1];
    struct error error;
    if (fields.count && !request.log)
        return options_misuse(&usage, "--field needs --log");
    if (!log_fields_set_all(&request.fields, fields.words, &error))
        return print_error(&error);
    if (!request.submission == !request.log)
        return options_misuse(&usage, request.log ? "give a SUBMISSION or --log, not both"
                                                  : "give a SUBMISSION, or a log with --log FILE");
    if (request.dry_run && (request.log || request.out))
        return options_misuse(&usage, "--dry-run grades nothing, so it takes neither --log nor --out");
    if (request.log && (request.arguments || request.protocol))
        return options_misuse(&usage,
                              "--log runs no program, so it takes neither --arguments nor --protocol");
    return grade(&request);
}
