#include "judge/build/program.h"

#include "judge/build/build.h"
#include "judge/build/hidden_paths.h"
#include "judge/build/overlay.h"
#include "judge/build/python_package.h"
#include "judge/build/requirements_check.h"
#include "judge/build/stats_target.h"
#include "judge/build/warnings.h"
#include "judge/build/weights.h"
#include "judge/submission/normalize.h"
#include "judge/submission/stage.h"

const char *program_builtin_name(const char *submission)
{
    static const char prefix[] = "builtin:";
    return strncmp(submission, prefix, strlen(prefix)) == 0 ? submission + strlen(prefix) : NULL;
}

static bool judge_failed(struct result *result, const struct error *error)
{
    return result_fail(result, VERDICT_JE, "The judge could not prepare the submission: %s.", error->message);
}

/* The file with which they pass the limit, or NULL. */
static const struct item *find_excess(const struct inventory *files, const struct limits *limits,
                                      uint64_t *bytes)
{
    *bytes = 0;
    FOREACH_ITEM (item, files)
        if ((double)(*bytes += item->size) > limits->submission_mb * BOX_MB)
            return item;
    return NULL;
}

/* What does not count toward the size must stay out of the box, or it could hold a table of answers. */
static bool check_size(struct inventory *files, const struct grading *grading, const struct limits *limits,
                       struct result *result)
{
    struct error error;
    uint64_t bytes;
    if (!normalize_remove_reports(files, grading->languages, &error) ||
        (find_excess(files, limits, &bytes) &&
         !normalize_remove_documents(files, grading->languages, &error)))
        return judge_failed(result, &error);
    const struct item *excess = find_excess(files, limits, &bytes);
    return !excess || stage_refuse_size(result, excess->path, bytes, limits->submission_mb);
}

/* The target runs the course's framework, so it says nothing of a solver or of the play protocol. */
static bool asks_make(const struct kind *kind, const struct recipe *recipe, const struct inventory *files)
{
    return !recipe->has_arguments &&
           (kind_writes_log(kind) || (kind->refereed && recipe->protocol == SPEAKS_ARENA)) &&
           stats_target_may_exist(files);
}

static void add_unless_given(struct string_list *command, const struct string_list *given, const char *option)
{
    for (size_t i = 0; i < given->count; i++)
        if (strncmp(given->item[i], option, strlen(option)) == 0)
            return;
    string_list_add(command, option);
}

/* The course's framework has no agents without the last two, and its Python version never flushes. */
static void add_arguments(const struct problem *problem, const struct recipe *recipe, struct program *program)
{
    const struct string_list *own = &recipe->arguments;
    program->protocol = problem->kind->refereed ? recipe->protocol : SPEAKS_PLAY;
    if (program->protocol == SPEAKS_ARENA)
        string_list_add(&program->environment, "PYTHONUNBUFFERED=1");
    if (program->protocol == SPEAKS_PLAY || recipe->has_arguments) {
        string_list_add_all(&program->command,
                            recipe->has_arguments || own->count ? own : &problem->arguments);
        return;
    }
    add_unless_given(&program->command, own, "--shell");
    string_list_add_all(&program->command, own);
    add_unless_given(&program->command, own, "--play=");
    add_unless_given(&program->command, own, "--evil=");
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

static bool finish(const struct grading *grading, struct recipe *recipe, const struct inventory *built,
                   struct program *program, struct result *result)
{
    const struct problem *problem = grading->problem;
    const char *native;
    name_language(recipe, result);
    set_class(problem, recipe_class(recipe, built, &native), program, result);
    if (!requirements_admit(grading, recipe->language, native, result))
        return false;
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

/* The student must know where a submission.json belongs. */
static bool explain_root(const struct submission *submission, struct result *result)
{
    if (result->verdict == VERDICT_CE && *submission->root.text)
        string_list_printf(&result->warnings,
                           "The project's folder is %s, so a " SETTINGS_FILE " belongs there.",
                           submission->root.text);
    return false;
}

/* Everything that is decided before the build. The problem's own files do not count toward the size. */
static bool plan_build(const struct grading *grading, struct submission *submission, struct recipe *recipe,
                       struct overlay *overlay, struct program *program, struct result *result)
{
    struct inventory *files = &submission->files;
    struct error error;
    if (!recipe_read_settings(recipe, files, grading, result) ||
        !overlay_choose(overlay, grading, recipe, files, result))
        return false;
    if (overlay->language) {
        recipe->language = overlay->language;
        recipe->compiles = language_is_compiled(overlay->language);
    } else if (!recipe_build(recipe, files, grading->languages, result)) {
        return explain_root(submission, result);
    }
    name_language(recipe, result);
    if (recipe->compiles && !normalize_remove_stale(files, grading->languages, &error))
        return judge_failed(result, &error);
    if (recipe->language && !requirements_admit(grading, recipe->language, NULL, result))
        return false;
    const char *native;
    program->limits = &grading->problem->limits[recipe_class(recipe, files, &native)];
    return check_size(files, grading, program->limits, result) &&
           (!overlay->language || (overlay_apply(overlay, grading, recipe, files, result) &&
                                   recipe_build(recipe, &overlay->files, grading->languages, result)));
}

/* A script in a subfolder finds the data beside it by a plain name, and the top's data beside itself. */
static bool share_data(const struct inventory *files, const struct item *entry, struct error *error)
{
    const int length = entry ? (int)(path_name(entry->path) - entry->path) : 0;
    FOREACH_ITEM (item, files) {
        const bool beside = length && strncmp(item->path, entry->path, (size_t)length) == 0;
        if (!length || item->content != CONTENT_DATA || (!beside && item_depth(item)))
            continue;
        const struct path name = beside ? path_printf("%s", item->path + length)
                                        : path_printf("%.*s%s", length, entry->path, item->path);
        if (!normalize_link(path_join(files->folder, item->path).text, files->folder, name.text, error))
            return false;
    }
    return true;
}

static void keep_or_remove_sources(const struct recipe *recipe, const struct inventory *files,
                                   struct program *program)
{
    if (!recipe->compiles) {
        scratch_remove(files->folder);
        return;
    }
    program->source_folder = strdup(files->folder);
    string_list_add(&program->build, recipe->build);
    string_list_add_all(&program->build, &recipe->sources);
}

static bool build_files(const struct grading *grading, struct submission *submission, struct program *program,
                        struct result *result)
{
    const struct languages *languages = grading->languages;
    AUTO(overlay_free) struct overlay overlay = {0};
    AUTO(recipe_free) struct recipe recipe = {0};
    AUTO_INVENTORY struct inventory made = {0};
    struct error error;
    if (!plan_build(grading, submission, &recipe, &overlay, program, result))
        return false;
    const struct inventory *files = overlay.language ? &overlay.files : &submission->files;
    if (!requirements_try_packages(grading, recipe.language, result) ||
        !build_gather_tools(program, &recipe, files, result))
        return false;
    if (recipe.build) {
        grading_progress(grading, "Building", 0.1);
        if (!toolchain_note_build(&program->needs, &recipe, files))
            return result_no_memory(result);
        const struct path folder = path_join(submission->scratch.path, "built");
        const bool passed = build_run(program, &recipe, files->folder, folder.text, result);
        warn_of_misread_code(files, result);
        if (!passed && recipe.compiles && recipe.sources.count && !recipe.start)
            sources_warn_of_left_out(files, recipe.language, &recipe.sources, result);
        if (!passed)
            return false;
        toolchain_needs_free(&program->needs);
        keep_or_remove_sources(&recipe, files, program);
        if (!inventory_scan(&made, folder.text, languages, &error))
            return judge_failed(result, &error);
    }
    program->call = overlay.driven ? grading->problem->call : NULL;
    const struct inventory *built = recipe.build ? &made : files;
    if (!recipe_command(&recipe, built, languages, result))
        return explain_root(submission, result);
    if (asks_make(grading->problem->kind, &recipe, files) &&
        !stats_target_read(program, built->folder, &recipe, result))
        return false;
    if (!finish(grading, &recipe, built, program, result))
        return false;
    if (!toolchain_note_run(&program->needs, &recipe, built))
        return result_no_memory(result);
    if (!share_data(built, recipe.entry, &error) ||
        !submission_add_old_names(submission, built->folder, languages, &error) ||
        !weights_find(program, built, languages, &error) ||
        !python_package_supply(&grading->problem->requirements, recipe.language, program, &error))
        return judge_failed(result, &error);
    overlay_remove_shadows(&overlay, built->folder);
    return true;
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
    if (!grading->of_sample)
        program->needs = (struct toolchain_needs){.languages = grading->languages, .tier = grading->tier};
    hidden_paths_of_grading(&program->hidden, grading, &submission->paths);
    if (program->hidden.failed ? result_no_memory(result)
                               : build_files(grading, submission, program, result)) {
        program->scratch = submission->scratch;
        submission->scratch = (struct scratch){0};
        return TAKE(program);
    }
    toolchain_take_blame(&program->needs, result);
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

bool program_plan(const struct grading *grading, struct submission *submission, struct program_plan *plan,
                  struct result *result)
{
    AUTO_PROGRAM struct program *program = new_program(grading, result);
    AUTO(recipe_free) struct recipe recipe = {0};
    AUTO(overlay_free) struct overlay overlay = {0};
    if (!program || !plan_build(grading, submission, &recipe, &overlay, program, result))
        return false;
    const struct inventory *files = overlay.language ? &overlay.files : &submission->files;
    if (recipe.build && recipe.sources.count)
        sources_write_build(&plan->build, recipe.language, &recipe.sources);
    else
        strbuf_add_text(&plan->build, recipe.build ?: "");
    if (!recipe_foresee_command(&recipe, files, grading->languages, result))
        return explain_root(submission, result);
    add_arguments(grading->problem, &recipe, program);
    plan->asks_make = asks_make(grading->problem->kind, &recipe, files);
    string_list_write_command(&plan->run, &recipe.command);
    string_list_write_command(&plan->arguments, &program->command);
    return (!plan->build.failed && !plan->run.failed && !plan->arguments.failed) || result_no_memory(result);
}

void program_plan_free(struct program_plan *plan)
{
    strbuf_free(&plan->build);
    strbuf_free(&plan->run);
    strbuf_free(&plan->arguments);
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
    string_list_free(&own->weights);
    string_list_free(&own->watched);
    string_list_free(&own->build);
    free(own->source_folder);
    toolchain_needs_free(&own->needs);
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
        .watched = string_list_items(&program->watched),
        .mounts = string_list_items(&program->mounts),
        .hidden = string_list_items(&program->hidden),
        .environment = string_list_items(&program->environment),
        .limits = {.cpu_seconds = own.cpu_seconds ? own.cpu_seconds : limits->cpu_seconds,
                   .wall_seconds = own.wall_seconds ? own.wall_seconds : limits->wall_seconds,
                   .memory_bytes = (uint64_t)(limits->memory_mb * BOX_MB),
                   .output_bytes = (uint64_t)(limits->output_mb * BOX_MB),
                   .processes = (unsigned)limits->processes},
        .tier = program->tier,
        .patient = true,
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
