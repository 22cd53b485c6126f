#include "judge/build/program.h"

#include "judge/build/build.h"
#include "judge/build/hidden_paths.h"
#include "judge/build/toolchain.h"
#include "judge/submission/normalize.h"
#include "judge/submission/stage.h"
#include "judge/submission/warnings.h"

const char *program_builtin_name(const char *submission)
{
    static const char prefix[] = "builtin:";
    return strncmp(submission, prefix, strlen(prefix)) == 0 ? submission + strlen(prefix) : NULL;
}

static bool judge_failed(struct result *result, const struct error *error)
{
    return result_fail(result, VERDICT_JE, "The judge could not prepare the submission: %s.", error->message);
}

static bool check_size(const struct inventory *files, const struct limits *limits, struct result *result)
{
    uint64_t bytes = 0;
    FOREACH_ITEM (item, files)
        if ((double)(bytes += item->size) > limits->submission_mb * BOX_MB)
            return stage_refuse_size(result, item->path, bytes, limits->submission_mb);
    return true;
}

/* The course's framework has no agents without the last two, and its Python version never flushes. */
static void add_arguments(const struct problem *problem, const struct recipe *recipe, struct program *program)
{
    program->protocol = problem->kind->refereed ? recipe->protocol : SPEAKS_PLAY;
    if (program->protocol == SPEAKS_ARENA)
        string_list_add(&program->environment, "PYTHONUNBUFFERED=1");
    if (program->protocol == SPEAKS_PLAY || recipe->has_arguments) {
        string_list_add_all(&program->command,
                            recipe->has_arguments ? &recipe->arguments : &problem->arguments);
        return;
    }
    string_list_add(&program->command, "--shell");
    string_list_add(&program->command, "--play=");
    string_list_add(&program->command, "--evil=");
}

static void set_class(const struct problem *problem, enum language_class class, struct program *program,
                      struct result *result)
{
    program->limits = &problem->limits[class];
    strbuf_add_text(&result->language_class, language_class_names[class]);
    if (!problem->scope.missing[METRIC_SPEED_LIMIT])
        metrics_set(&result->metrics, METRIC_SPEED_LIMIT, program->limits->moves_per_second);
}

static void name_language(const struct recipe *recipe, struct result *result)
{
    strbuf_free(&result->language);
    strbuf_add_text(&result->language, recipe->language ? recipe->language->name : "other");
}

static bool finish(const struct problem *problem, struct recipe *recipe, const struct inventory *built,
                   struct program *program, struct result *result)
{
    const char *native;
    name_language(recipe, result);
    set_class(problem, recipe_class(recipe, built, &native), program, result);
    if (native)
        string_list_printf(&result->warnings, "%s is native code, so the limits for native programs apply.",
                           native);
    string_list_add_all(&program->command, &recipe->command);
    add_arguments(problem, recipe, program);
    string_list_write_command(&result->command, &program->command);
    program->settings = TAKE(recipe->settings);
    program->folder = strdup(built->folder);
    return (program->folder && !program->command.failed) || result_no_memory(result);
}

static bool build_files(const struct grading *grading, struct submission *submission, struct program *program,
                        struct result *result)
{
    const struct languages *languages = grading->languages;
    struct inventory *files = &submission->files;
    AUTO(recipe_free) struct recipe recipe = {0};
    AUTO_INVENTORY struct inventory made = {0};
    struct error error;
    if (!recipe_read_settings(&recipe, files, languages, result) ||
        !recipe_build(&recipe, files, languages, result))
        return false;
    name_language(&recipe, result);
    if (recipe.compiles && !normalize_remove_stale(files, languages, &error))
        return judge_failed(result, &error);
    const char *native;
    program->limits = &grading->problem->limits[recipe_class(&recipe, files, &native)];
    if (!check_size(files, program->limits, result) || !build_gather_tools(program, &recipe, files, result))
        return false;
    if (recipe.build) {
        grading_progress(grading, "Building", 0.1);
        const struct path folder = path_join(submission->scratch.path, "built");
        const bool passed = build_run(program, &recipe, files->folder, folder.text, result);
        warn_of_misread_code(files, result);
        if (!passed)
            return false;
        scratch_remove(files->folder);
        if (!inventory_scan(&made, folder.text, languages, &error))
            return judge_failed(result, &error);
    }
    const struct inventory *built = recipe.build ? &made : files;
    if (!recipe_command(&recipe, built, languages, result) ||
        !finish(grading->problem, &recipe, built, program, result))
        return false;
    warn_of_unnamed_files(files, strbuf_text(&result->command), result);
    return submission_add_old_names(submission, built->folder, languages, &error) ||
           judge_failed(result, &error);
}

static struct program *new_program(const struct grading *grading, struct result *result)
{
    struct program *program = calloc(1, sizeof *program);
    if (program)
        program->tier = grading->tier;
    else
        (void)result_no_memory(result);
    return program;
}

static struct program *builtin_program(const struct grading *grading, const char *agent,
                                       struct result *result)
{
    AUTO_PROGRAM struct program *program = new_program(grading, result);
    if (!program)
        return NULL;
    strbuf_add_text(&result->language, "builtin");
    set_class(grading->problem, CLASS_NATIVE, program, result);
    program->builtin = strdup(agent);
    return program->builtin || result_no_memory(result) ? TAKE(program) : NULL;
}

struct program *program_build_opened(const struct grading *grading, struct submission *submission,
                                     struct result *result)
{
    AUTO_PROGRAM struct program *program = new_program(grading, result);
    if (!program)
        return NULL;
    secrets_of_grading(&program->hidden, grading, &submission->paths);
    if (program->hidden.failed ? result_no_memory(result)
                               : build_files(grading, submission, program, result)) {
        program->scratch = submission->scratch;
        submission->scratch = (struct scratch){0};
        return TAKE(program);
    }
    toolchain_take_blame(grading, result);
    return NULL;
}

struct program *program_build(const struct grading *grading, const char *path, struct result *result)
{
    const char *agent = program_builtin_name(path);
    if (agent)
        return builtin_program(grading, agent, result);
    AUTO_SUBMISSION struct submission submission = {0};
    return submission_open(&submission, &(struct submission_source){.path = path}, grading, result)
               ? program_build_opened(grading, &submission, result)
               : NULL;
}

void program_close(struct program **program)
{
    struct program *own = *program;
    if (!own)
        return;
    scratch_close(&own->scratch);
    string_list_free(&own->command);
    string_list_free(&own->mounts);
    string_list_free(&own->hidden);
    string_list_free(&own->environment);
    cJSON_Delete(own->settings);
    free(own->builtin);
    free(own->folder);
    free(TAKE(*program));
}

/* The spec points into `command`. False, with a BOX_JE report, if memory ran out. */
static bool make_spec(const struct program *program, const struct launch *launch, struct string_list *command,
                      struct box_spec *spec, struct box_report *failure)
{
    const struct limits *limits = program->limits;
    const struct launch own = launch ? *launch : (struct launch){0};
    string_list_add_all(command, &program->command);
    for (const char *const *argument = own.arguments; argument && *argument; argument++)
        string_list_add(command, *argument);
    *spec = (struct box_spec){
        .argv = string_list_items(command),
        .folder = program->folder,
        .mounts = string_list_items(&program->mounts),
        .hidden = string_list_items(&program->hidden),
        .environment = string_list_items(&program->environment),
        .limits = {.cpu_seconds = own.cpu_seconds ? own.cpu_seconds : limits->cpu_seconds,
                   .wall_seconds = own.wall_seconds ? own.wall_seconds : limits->wall_seconds,
                   .memory_bytes = (uint64_t)(limits->memory_mb * BOX_MB),
                   .output_bytes = (uint64_t)(limits->output_mb * BOX_MB),
                   .processes = (unsigned)limits->processes},
        .tier = program->tier,
    };
    if (command->failed)
        *failure = (struct box_report){
            .verdict = BOX_JE, .exit_code = -1, .message = "The judge ran out of memory."};
    return !command->failed;
}

struct box *program_run(const struct program *program, const struct launch *launch,
                        struct box_streams *streams, struct box_report *report)
{
    AUTO_STRING_LIST struct string_list command = {0};
    struct box_spec spec;
    return make_spec(program, launch, &command, &spec, report) ? box_run(&spec, streams, report) : NULL;
}

struct box *program_start(const struct program *program, const struct launch *launch,
                          struct box_report *failure)
{
    AUTO_STRING_LIST struct string_list command = {0};
    struct box_spec spec;
    return make_spec(program, launch, &command, &spec, failure) ? box_start(&spec, failure) : NULL;
}
