#include <sys/stat.h>

#include "judge/author/solution_base.h"
#include "judge/build/program.h"
#include "judge/cli/class_options.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "judge/cli/tournament/commands.h"
#include "judge/course/overview.h"
#include "judge/tournament/entrants.h"
#include "judge/tournament/standings_files.h"
#include "validator/support/suggest.h"
#include "validator/support/text.h"

enum {
    JOB_LIMIT = 1024
};

struct request {
    const char *problem, *class, *layout, *system, *out, *languages, *settings[SETTINGS];
    const char *const *entries; /* ends with NULL */
    struct optional_seed seed;
    uint64_t matches, rounds, group, jobs;
    bool no_sandbox, json;
};

static int print_standings(const struct tournament *tournament, size_t entries, const struct request *request)
{
    AUTO_STRBUF struct strbuf text = {0};
    if (!request->json) {
        tournament_write_text(&text, tournament);
        strbuf_add_text(&text, request->out ? "\nThe cross table and every game: "
                                            : "\nTo keep and replay the games, give --out DIR.\n");
        if (request->out) {
            text_add_line(&text, request->out);
            strbuf_add_text(&text, "/index.html\n" + (text.length && text.data[text.length - 1] == '/'));
        }
    }
    if (!(request->json ? print_json(tournament_to_json(tournament)) : print_text(&text)))
        return EXIT_ERROR;
    for (size_t i = 0; i < entries; i++)
        if (tournament_result(tournament, i)->verdict == VERDICT_JE)
            return print_failure("a grade is missing: %s",
                                 strbuf_text(&tournament_result(tournament, i)->message));
    return EXIT_ACCEPTED;
}

static void print_notes(const struct string_list *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        AUTO_STRBUF struct strbuf line = {0};
        text_add_line(&line, notes->item[i]);
        fprintf(stderr, "Note: %s\n", strbuf_text(&line));
    }
}

static int play(struct class *class, const struct tournament_spec *spec, const struct request *request)
{
    struct error error;
    AUTO_TOURNAMENT struct tournament *tournament = tournament_open(spec, &error);
    if (tournament)
        class->folder.seed = tournament_seed(tournament);
    const bool finished = tournament && result_folder_save(&class->folder, FOLDER_GRADING, &error) &&
                          tournament_play(tournament, &error) && tournament_finish(tournament, &error) &&
                          (!request->out || entrants_save(class, tournament, &error));
    const bool written = finished && (!request->out || tournament_write_pages(tournament, &error));
    print_progress_end();
    AUTO_STRING_LIST struct string_list unloaded = {0};
    overview_note_unloaded(class, &unloaded);
    print_notes(&unloaded);
    print_notes(&class->folder.notes);
    if (tournament)
        print_notes(tournament_notes(tournament));
    const int status = finished ? print_standings(tournament, spec->count, request) : EXIT_ERROR;
    if (written)
        return status;
    print_error(&error);
    size_t played = 0, total = 0;
    if (tournament && request->out)
        tournament_count_games(tournament, &played, &total);
    return played ? print_failure("%zu of %zu games are kept; the same command goes on from there", played,
                                  total)
                  : EXIT_ERROR;
}

/* Whether the operand is the folder of a tournament that was begun. */
static bool is_own_folder(const char *operand, const char *out)
{
    struct stat one, other;
    return out && stat(operand, &one) == 0 && stat(out, &other) == 0 && one.st_ino == other.st_ino &&
           one.st_dev == other.st_dev && access(path_join(operand, TOURNAMENT_MANIFEST).text, F_OK) == 0;
}

/* Adds the ENTRY operands that are built-in agents, or else the others. */
static bool add_entries(const struct request *request, bool builtin, struct download *download,
                        struct error *error)
{
    AUTO_STRING_LIST struct string_list given = {0}, names = {0}, submissions = {0};
    for (const char *const *entry = request->entries; *entry; entry++)
        if (!is_own_folder(*entry, request->out)) /* "*" names it once it is there */
            string_list_add(&given, *entry);
    name_entries(string_list_items(&given), given.count, &names, &submissions);
    if (given.failed || names.failed)
        return error_no_memory(error);
    for (size_t i = 0; i < names.count; i++)
        if ((program_builtin_name(submissions.item[i]) != NULL) == builtin &&
            !download_add(download, names.item[i], submissions.item[i], error))
            return false;
    return true;
}

/* Built-in agents come last, because they need no weights. */
static bool add_students(const struct request *request, const struct languages *languages,
                         struct class *class, struct download *download, struct download *weights,
                         struct error *error)
{
    if (request->class) {
        if (!open_class_download(class, request->class, request->layout, languages,
                                 sandbox_tier(request->no_sandbox), download, error))
            return false;
        print_download(download);
    }
    return add_entries(request, false, download, error) &&
           open_class_weights(class, sandbox_tier(request->no_sandbox), download, weights, error) &&
           add_entries(request, true, download, error) && class_add_download(class, download, error);
}

static bool open_folder(const struct request *request, const char *path, const struct problem *problem,
                        struct class *class, struct error *error)
{
    struct result_folder *folder = &class->folder;
    return class_create(path, FOLDER_TOURNAMENT, class, error) &&
           result_folder_set_problem(folder, problem, error) &&
           take_settings(class, request->settings, error) &&
           result_folder_read_rubric(folder, NULL, RUBRIC_LATEST_UNLESS_CUSTOM, error) &&
           result_folder_check_edits(folder, error) && standings_files_check(folder, error);
}

static int run(const struct request *request, enum pairing_system system)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = open_problem(request->problem, &error);
    AUTO_LANGUAGES struct languages *languages = problem ? languages_load(request->languages, &error) : NULL;
    AUTO(scratch_close) struct scratch scratch = {0};
    if (!languages || !(request->out ? output_check_place(request->out, MANAGED_NONE, &error)
                                     : scratch_open(&scratch, &error)))
        return print_error(&error);
    const struct path temporary = path_join(scratch.path ?: "", "tournament");
    AUTO(download_close) struct download download = {0}, weights = {0};
    AUTO_CLASS struct class class = {0};
    AUTO_JSON cJSON *overrides = NULL;
    AUTO(entry_list_free) struct entry_list list = {0};
    if (!open_folder(request, request->out ?: temporary.text, problem, &class, &error) ||
        !add_students(request, languages, &class, &download, &weights, &error) ||
        !open_class_overrides(&class, languages, &overrides, &error))
        return print_error(&error);
    if (!read_class_tables(&class, &error) || !entrants_list(&class, &list, &error))
        return print_class_error(&error);
    const struct grading grading = {
        .problem = problem,
        .languages = languages,
        .tier = sandbox_tier(request->no_sandbox),
        .hidden = CSV_NAMES(request->class ?: class.folder.path, class_setting(&class, SETTING_WEIGHTS)),
        .unpack = solution_unpack,
        .seed = request->seed.value,
        .seeded = request->seed.given,
        .threads = (int)request->jobs,
        .progress = show_progress};
    const struct tournament_spec spec = {
        .grading = &grading,
        .plan = {system, (int)request->matches, (int)request->rounds, (int)request->group},
        .entries = list.entries.item,
        .count = list.entries.count,
        .folder = class.folder.path,
        .rubric = &class.folder.rubric,
        .builds_afresh = true};
    command_allow_many_files();
    return play(&class, &spec, request);
}

int command_tournament(int argc, char **argv)
{
    struct request request = {.system = pairing_system_names[PAIRING_ROUND_ROBIN]};
    const struct option options[] = {
        {"class", "FOLDER", "a whole class, to which the ENTRY operands are added", .text = &request.class},
        {"system", "NAME", "round-robin (the default) or swiss", .text = &request.system},
        {"matches", "N", "matches for each pair that meets; 3 by default", .count = &request.matches,
         .min = 1, .max = TOURNAMENT_MATCH_LIMIT},
        {"rounds", "N", "rounds of a Swiss; by default two more than a knock-out would take",
         .count = &request.rounds, .min = 1, .max = TOURNAMENT_ROUND_LIMIT},
        {"seed", "N", "fix the judge's randomness", .seed = &request.seed},
        {"out", "DIR", "keep the standings, grades, games and pages; run again to resume",
         .text = &request.out},
        {"jobs", "N", "match batches played at once; by default one for each core", .count = &request.jobs,
         .min = 1, .max = JOB_LIMIT},
        {"group", "N", "a round robin runs 2N programs for each job; up to 4 by default",
         .count = &request.group, .min = 1, .max = TOURNAMENT_GROUP_LIMIT},
        DOWNLOAD_OPTIONS(&request.layout, request.settings),
        TABLE_OPTIONS(request.settings),
        LANGUAGES_OPTION(&request.languages),
        NO_SANDBOX_OPTION(&request.no_sandbox),
        {"json", NULL, "print the standings as one line of JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        .command = "tournament",
        .synopsis = "PROBLEM (CLASS | ENTRY...) [OPTIONS]",
        .about =
            "Lets submissions play each other, then ranks, rates and grades them. A match is two games on\n"
            "one seed, with the roles swapped. PROBLEM is of kind \"duel\".\n"
            "One operand after it is a whole class, as for grade-all: a folder, an archive, or a Canvas or\n"
            "Moodle download. Two or more are entries. An ENTRY is a submission or builtin:AGENT; put NAME= "
            "in\n"
            "front to name it. To add entries to a class, name the class with --class.",
        .example = "tilejudge tournament threes-6-tournament submissions.zip --out final\n"
                   "tilejudge tournament threes-6-tournament --class submissions.zip builtin:greedy\n"
                   "tilejudge tournament 2048-tournament mine.c builtin:greedy builtin:random",
        .options = options,
        .min_operands = 1,
        .max_operands = SIZE_MAX,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    struct error error;
    const int system = suggest_find(request.system, pairing_system_names);
    request.problem = operands.words[0];
    request.entries = operands.words + 1;
    if (!request.class && operands.count == 2 && !program_builtin_name(*request.entries))
        request.class = *request.entries++;
    if (system < 0)
        suggest_error(&error, "system", request.system, pairing_system_names);
    else if (!request.class && operands.count < 3)
        error_format(&error, "give at least two entries, or a folder or an archive that holds a class");
    else if (!request.class && request.layout)
        error_format(&error, "--layout is for a class: give one folder or archive, or --class");
    else if (operands.count > 1 + ENTRANT_LIMIT)
        error_format(&error, "give at most %d entries", ENTRANT_LIMIT);
    else
        return run(&request, system);
    return options_misuse(&usage, error.message);
}
