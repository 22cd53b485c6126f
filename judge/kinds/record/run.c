#include "judge/kinds/record/run.h"

#include <math.h>

#include "judge/kinds/record/game_hash.h"
#include "validator/log/cursor.h"

static const double GROWTH = 2; /* of memory and output, for more games than the problem's */

void record_run_free(struct record_run *run)
{
    cleanup_fclose(&run->log);
    vec_free(&run->games);
    *run = (struct record_run){0};
}

double record_run_speed(const struct record_run *run, double uncounted_seconds)
{
    return (double)run->moves / fmax(run->report.cpu_seconds - uncounted_seconds, 1e-6);
}

static int compare_games(const void *a, const void *b)
{
    const uint64_t first = ((const struct logged_game *)a)->hash,
                   second = ((const struct logged_game *)b)->hash;
    return (first > second) - (first < second);
}

struct game_count record_different_games(const struct record_run *a, const struct record_run *b,
                                         uint32_t least_moves, bool *failed)
{
    AUTO_VEC VEC(struct logged_game) all = {0};
    vec_append(&all, a->games.item, a->games.count);
    if (b)
        vec_append(&all, b->games.item, b->games.count);
    vec_sort(&all, compare_games);
    *failed |= all.failed;
    struct game_count count = {0};
    FOREACH_ELEMENT (game, &all) {
        if (game->moves >= least_moves && (game == all.item || game->hash != game[-1].hash)) {
            count.games++;
            count.moves += game->moves;
        }
    }
    return count;
}

/* ---- Arguments ---- */

/* The value of the last of these options, written --NAME=VALUE or --NAME VALUE. NULL if there is none. */
static const char *own_option(const struct program *program, const char *name, const char *alias)
{
    const char *value = NULL;
    for (const char *const *word = string_list_items(&program->command); *word; word++) {
        const char *start = *word + strspn(*word, "-");
        const size_t length = strcspn(start, "=");
        const bool named = (length == strlen(name) && strncmp(start, name, length) == 0) ||
                           (alias && length == strlen(alias) && strncmp(start, alias, length) == 0);
        if (named && start > *word)
            value = start[length] ? start + length + 1 : word[1];
    }
    return value;
}

/*
 * The framework keeps only the last of an option, and within it the last "seed=". So the submission's own
 * value is repeated in front of the seed.
 */
static void add_seed_option(struct string_list *arguments, const struct program *program, const char *name,
                            const char *alias, uint32_t seed)
{
    const char *own = own_option(program, name, alias);
    string_list_printf(arguments, "--%s=%s%sseed=%u", name, own ?: "", own ? " " : "", seed);
}

/* The additions come last, so a program that reads the first two by their positions still finds them. */
static void add_arguments(struct string_list *arguments, const struct grading *grading,
                          const struct program *program, struct record_request request)
{
    string_list_printf(arguments, "--total=%d", request.games);
    string_list_add(arguments, "--save=" RECORD_LOG_NAME);
    /* The framework saves only the last --limit games. */
    if (request.games > grading_games(grading) && own_option(program, "limit", NULL))
        string_list_printf(arguments, "--limit=%d", request.games);
    if (request.seed.in_options) {
        add_seed_option(arguments, program, "evil", NULL, request.seed.value);
        add_seed_option(arguments, program, "place", "env", request.seed.value);
    }
}

/* ---- The log ---- */

/* The validator reads gzip, but a few megabytes of it can hold more games than any limit allows. */
static bool is_compressed(int fd)
{
    char start[2];
    return pread(fd, start, sizeof start, 0) == sizeof start && memcmp(start, "\x1F\x8B", 2) == 0;
}

/* False if memory ran out. */
static bool take_log(struct box *box, const struct limits *limits, struct record_run *run)
{
    const int fd =
        box_take_file(box, RECORD_LOG_NAME, (uint64_t)(limits->output_mb * BOX_MB), &run->log_error);
    if (fd < 0) {
        run->log_errno = errno;
        return true;
    }
    run->compressed = is_compressed(fd);
    run->log = run->compressed ? NULL : fdopen(fd, "r");
    if (!run->log)
        close(fd);
    return run->log || run->compressed;
}

static void add_game(const struct rules *rules, struct record_run *run, const struct log_game *game)
{
    const size_t due = (size_t)run->asked * (size_t)run->sample_count / RECORD_SAMPLES;
    if (run->sample_count < RECORD_SAMPLES && run->games.count >= due &&
        game->length >= 2 * RECORD_SAMPLE_LENGTH)
        memcpy(run->samples[run->sample_count++], game->bytes + (game->length - RECORD_SAMPLE_LENGTH) / 2,
               RECORD_SAMPLE_LENGTH);
    vec_push(&run->games, (struct logged_game){game_hash(rules, game), log_game_moves(game)});
    run->moves += log_game_moves(game);
}

/* Goes as far as the file is a log. False only for the judge's own failure. */
static bool list_games(const struct rules *rules, struct record_run *run, struct error *error)
{
    AUTO(log_reader_close) struct log_reader reader = {0};
    AUTO(log_chunk_free) struct log_chunk chunk = {0};
    AUTO_VEC VEC(struct turn) turns = {0};
    const bool opened = log_reader_open(&reader, fileno(run->log), error);
    while (opened && log_reader_next(&reader, &chunk, error) &&
           vec_reserve(&turns, log_chunk_turn_room(&chunk))) {
        struct log_cursor cursor = log_cursor_start(&reader.format, &chunk);
        for (struct log_game game; log_cursor_next(&cursor, turns.item, &game);)
            if (!game.syntax && game.turn_count)
                add_game(rules, run, &game);
    }
    lseek(fileno(run->log), 0, SEEK_SET);
    return turns.failed || run->games.failed ? error_no_memory(error) : !reader.system;
}

/* ---- The run ---- */

static struct limits limits_for(const struct grading *grading, const struct program *program,
                                struct record_request request)
{
    struct limits limits = *program->limits;
    const double growth = request.games > grading_games(grading) ? GROWTH : 1;
    limits.memory_mb *= growth;
    limits.output_mb *= growth;
    if (request.cpu_seconds) {
        limits.wall_seconds *= request.cpu_seconds / limits.cpu_seconds;
        limits.cpu_seconds = request.cpu_seconds;
    }
    return limits;
}

bool record_run(const struct grading *grading, const struct program *program, struct record_request request,
                struct record_run *run, struct result *result)
{
    record_run_free(run);
    run->asked = request.games;
    AUTO_STRING_LIST struct string_list arguments = {0}, environment = {0};
    add_arguments(&arguments, grading, program, request);
    string_list_add_all(&environment, &program->environment);
    if (request.seed.value)
        string_list_printf(&environment, RECORD_SEED_VARIABLE "=%u", request.seed.value);
    if (arguments.failed || environment.failed)
        return result_no_memory(result);

    const struct limits limits = limits_for(grading, program, request);
    struct program seeded = *program;
    seeded.limits = &limits;
    seeded.environment = environment;
    const struct launch launch = {.arguments = string_list_items(&arguments)};
    AUTO(box_close) struct box *box = program_run(&seeded, &launch, NULL, &run->report);
    if (run->report.verdict == BOX_JE)
        return result_take_report(result, &run->report);
    if (!take_log(box, &limits, run))
        return result_no_memory(result);
    const int cause = run->log_errno;
    if (cause && cause != ENOENT && cause != EINVAL && cause != EFBIG)
        return result_fail(result, VERDICT_JE, "The judge could not read the log: %s",
                           run->log_error.message);
    struct error error;
    return !run->log || grading->problem->evidence == EVIDENCE_POLICY_OFF ||
           list_games(grading->problem->rules, run, &error) ||
           result_fail(result, VERDICT_JE, "The judge could not read the log: %s.", error.message);
}
