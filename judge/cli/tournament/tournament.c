#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "judge/author/solution_base.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "judge/cli/tournament/commands.h"
#include "judge/tournament/tournament.h"
#include "validator/support/suggest.h"
#include "validator/support/text.h"

enum {
    JOB_LIMIT = 1024
};

struct request {
    const char *system, *out, *languages;
    struct optional_seed seed;
    uint64_t matches, rounds, group, jobs;
    bool no_sandbox, json;
};

/* Each built program keeps a descriptor open, and each box several. */
static void allow_more_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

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
        return EXIT_TROUBLE;
    for (size_t i = 0; i < entries; i++)
        if (tournament_result(tournament, i)->verdict == VERDICT_JE)
            return print_trouble("a grade is missing: %s",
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

static int hold(const struct tournament_spec *spec, const struct request *request)
{
    struct error error;
    AUTO_TOURNAMENT struct tournament *tournament = tournament_open(spec, &error);
    const bool held =
        tournament && tournament_play(tournament, &error) && tournament_finish(tournament, &error);
    const bool written = held && (!request->out || tournament_write_pages(tournament, &error));
    print_progress_end();
    if (tournament)
        print_notes(tournament_notes(tournament));
    const int status = held ? print_standings(tournament, spec->count, request) : EXIT_TROUBLE;
    if (written)
        return status;
    print_error(&error);
    size_t played = 0, total = 0;
    if (tournament && request->out)
        tournament_count_games(tournament, &played, &total);
    return played ? print_trouble("%zu of %zu games are kept; the same command goes on from there", played,
                                  total)
                  : EXIT_TROUBLE;
}

static int compare_entries(const void *left, const void *right)
{
    return strverscmp(((const struct tournament_entry *)left)->name,
                      ((const struct tournament_entry *)right)->name);
}

/* Whether the operand is the folder of a tournament that was begun. */
static bool is_own_folder(const char *operand, const char *out)
{
    char manifest[PATH_MAX + 32];
    struct stat one, other;
    snprintf(manifest, sizeof manifest, "%s/" TOURNAMENT_MANIFEST, operand);
    return out && stat(operand, &one) == 0 && stat(out, &other) == 0 && one.st_ino == other.st_ino &&
           one.st_dev == other.st_dev && access(manifest, F_OK) == 0;
}

static int run(const struct request *request, enum pairing_system system, const struct word_list *operands)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = open_problem(operands->words[0], &error);
    AUTO_LANGUAGES struct languages *languages = problem ? languages_load(request->languages, &error) : NULL;
    AUTO(scratch_close) struct scratch scratch = {0};
    if (!languages || !(request->out ? output_check_place(request->out, MANAGED_NONE, &error)
                                     : scratch_open(&scratch, &error)))
        return print_error(&error);
    AUTO_STRING_LIST struct string_list names = {0};
    AUTO_STRING_LIST struct string_list submissions = {0};
    AUTO_STRING_LIST struct string_list given = {0};
    for (size_t i = 1; i < operands->count; i++)
        if (!is_own_folder(operands->words[i], request->out)) /* "*" names it once it is there */
            string_list_add(&given, operands->words[i]);
    name_entries(string_list_items(&given), given.count, &names, &submissions);
    AUTO_FREE struct tournament_entry *entries = calloc(operands->count, sizeof *entries);
    if (!entries || given.failed || names.failed)
        return print_trouble("out of memory");
    for (size_t i = 0; i < names.count; i++)
        entries[i] = (struct tournament_entry){.name = names.item[i], .submission = submissions.item[i]};
    qsort(entries, names.count, sizeof *entries, compare_entries);
    const struct grading grading = {.problem = problem,
                                    .languages = languages,
                                    .tier = request->no_sandbox ? BOX_TIER_NONE : BOX_TIER_BEST,
                                    .unpack = solution_unpack,
                                    .seed = request->seed.value,
                                    .seeded = request->seed.given,
                                    .threads = (int)request->jobs,
                                    .progress = show_progress};
    /* A scratch folder is locked already, and a tournament locks its own. */
    char temporary[PATH_MAX];
    snprintf(temporary, sizeof temporary, "%s/tournament", scratch.path ?: "");
    allow_more_files();
    return hold(
        &(struct tournament_spec){&grading,
                                  {system, (int)request->matches, (int)request->rounds, (int)request->group},
                                  entries,
                                  names.count,
                                  .folder = request->out ?: temporary,
                                  .builds_afresh = true},
        request);
}

int command_tournament(int argc, char **argv)
{
    struct request request = {.system = pairing_system_names[PAIRING_ROUND_ROBIN]};
    const struct option options[] = {
        {"system", "NAME", "round-robin (the default) or swiss", .text = &request.system},
        {"matches", "N", "matches for each pair that meets; 3 by default", .count = &request.matches,
         .min = 1, .max = TOURNAMENT_MATCH_LIMIT},
        {"rounds", "N", "of a Swiss; by default two more than a knock-out would take",
         .count = &request.rounds, .min = 1, .max = TOURNAMENT_ROUND_LIMIT},
        {"seed", "N", "fix the judge's randomness", .seed = &request.seed},
        {"out", "DIR", "keep the standings, grades, games and pages; run again to resume",
         .text = &request.out},
        {"jobs", "N", "tables played at once; by default one for each core", .count = &request.jobs, .min = 1,
         .max = JOB_LIMIT},
        {"group", "N", "a round robin's table runs 2N programs at once; up to 4 by default",
         .count = &request.group, .min = 1, .max = TOURNAMENT_GROUP_LIMIT},
        LANGUAGES_OPTION(&request.languages),
        NO_SANDBOX_OPTION(&request.no_sandbox),
        {"json", NULL, "print the standings as one line of JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        .command = "tournament",
        .synopsis = "PROBLEM ENTRY... [OPTIONS]",
        .about =
            "Lets submissions play each other, then ranks, rates and grades them. A match is two games on\n"
            "one seed, with the roles swapped. PROBLEM is of kind \"duel\". An ENTRY is a submission or\n"
            "builtin:AGENT, with NAME= in front if it should have another name than its file's.",
        .example = "tilejudge tournament threes-6-tournament submissions/* --out final\n"
                   "tilejudge tournament 2048-tournament mine.c builtin:greedy builtin:random",
        .options = options,
        .min_operands = 1,
        .max_operands = SIZE_MAX,
    };
    AUTO(word_list_free) struct word_list operands = {0};
    int status;
    if (!options_parse(&usage, argc, argv, &operands, &status))
        return status;
    struct error error;
    const int system = suggest_find(request.system, pairing_system_names);
    if (system < 0)
        suggest_error(&error, "system", request.system, pairing_system_names);
    else if (operands.count < 3)
        error_format(&error,
                     "give at least two entries; for all the submissions in a folder, write FOLDER/*");
    else if (operands.count > 1 + ENTRANT_LIMIT)
        error_format(&error, "give at most %d entries", ENTRANT_LIMIT);
    else
        return run(&request, system, &operands);
    return options_misuse(&usage, error.message);
}
