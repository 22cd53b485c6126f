/* tilejudge play: built-in agents play, to a log, a summary or the terminal. */
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <time.h>

#include "judge/agents/series.h"
#include "judge/cli/command.h"
#include "judge/cli/front/commands.h"
#include "judge/cli/live_view.h"
#include "judge/cli/options.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "validator/engine/rules_json.h"
#include "validator/log/reader.h"
#include "validator/log/steps/writer.h"
#include "validator/log/text_scan.h"
#include "validator/statistics/interval.h"
#include "validator/support/file.h"
#include "validator/support/seconds.h"
#include "validator/support/suggest.h"
#include "validator/support/vec.h"

enum {
    WRITE_SIZE = 1 << 16
};

struct request {
    const char *rules, *agent, *adversary, *out, *dialect;
    uint64_t games, threads, until;
    struct optional_seed seed;
    double delay;
    bool live, json;
};

struct run {
    const struct request *request;
    const struct rules *rules;
    struct summary summary;
    struct moments scores;
    struct file_draft log;
    struct output_lock lock;
    struct strbuf unwritten;
    struct strbuf line; /* with the turns, room to rewrite a game as steps */
    VEC(struct turn) turns;
    struct live_view view;
    double last_progress;
};

static bool logs_to_stdout(const struct request *request)
{
    return request->out && strcmp(request->out, "-") == 0;
}

static const char *_Atomic draft_to_remove, *_Atomic lock_to_remove;

static void remove_draft_and_end(int number)
{
    const char *draft = draft_to_remove, *lock = lock_to_remove;
    if (draft)
        unlink(draft);
    if (lock)
        unlink(lock);
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_if_interrupted(const struct run *run)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    draft_to_remove = run->log.temporary;
    lock_to_remove = run->lock.path;
    for (size_t i = 0; run->log.temporary && i < COUNT_OF(stops); i++)
        if (signal(stops[i], remove_draft_and_end) == SIG_IGN)
            signal(stops[i], SIG_IGN);
}

static void run_free(struct run *run)
{
    draft_to_remove = lock_to_remove = NULL;
    file_draft_close(&run->log);
    output_unlock(&run->lock);
    strbuf_free(&run->unwritten);
    strbuf_free(&run->line);
    vec_free(&run->turns);
}

static bool write_log(struct run *run, struct error *error)
{
    if (run->unwritten.failed)
        return error_no_memory(error);
    const char *text = strbuf_text(&run->unwritten);
    const bool written = logs_to_stdout(run->request)
                             ? (fputs(text, stdout) >= 0 && fflush(stdout) == 0) ||
                                   error_errno(error, "cannot write standard output")
                             : file_draft_write(&run->log, text, run->unwritten.length, error);
    strbuf_set_length(&run->unwritten, 0);
    return written;
}

static bool add_steps(struct run *run, const struct strbuf *line, struct error *error)
{
    strbuf_set_length(&run->line, 0);
    strbuf_add(&run->line, line->data, line->length);
    strbuf_add(&run->line, (char[CHUNK_PADDING]){0}, CHUNK_PADDING);
    if (line->failed || run->line.failed || !vec_reserve(&run->turns, line->length / 2 + 4))
        return error_no_memory(error);
    struct log_game game = {.turns = run->turns.item, .bytes = run->line.data, .length = line->length - 1};
    text_read_game(&(struct log_format){.state = &(struct text_state){0}}, &game);
    const char *extension = strrchr(run->request->out, '.');
    steps_write_game(&run->unwritten, run->rules, &game, run->summary.games,
                     extension && strcasecmp(extension, ".csv") == 0);
    return true;
}

static bool take_game(void *context, const struct game_outcome *outcome, const struct strbuf *line,
                      struct error *error)
{
    struct run *run = context;
    summary_add(&run->summary, outcome);
    moments_add(&run->scores, (double)outcome->score);
    const double now = seconds_now();
    if (!run->request->live && now - run->last_progress > 0.1) {
        run->last_progress = now;
        print_progress((double)run->summary.games / (double)run->request->games,
                       "%" PRIu64 " games, mean %.0f", run->summary.games, summary_mean_score(&run->summary));
    }
    if (!run->request->out)
        return true;
    if (strcasecmp(run->request->dialect, "steps") != 0)
        strbuf_add(&run->unwritten, line->data, line->length);
    else if (!add_steps(run, line, error))
        return false;
    return run->unwritten.length < WRITE_SIZE || write_log(run, error);
}

static void show_position(void *context, uint64_t game, const struct position *position, int placed)
{
    live_view_show(&((struct run *)context)->view, game, position, placed);
}

static struct interval reach_interval(const struct run *run, int tile)
{
    return interval_of_percent(summary_reach(&run->summary, tile), run->summary.games);
}

/* 0 for none. */
static int last_tile(const struct run *run)
{
    return game_tile_of_face(run->rules->spec.game, run->request->until);
}

/* 0 where there is none, or the games are left before they can reach it. */
static int tile_to_win(const struct run *run)
{
    const int winning_tile = run->rules->spec.winning_tile;
    return run->request->until && last_tile(run) < winning_tile ? 0 : winning_tile;
}

static void write_reach(struct strbuf *text, const struct run *run, const char *label, int tile)
{
    const struct interval interval = reach_interval(run, tile);
    strbuf_printf(text, "%-11s %.1f%% (95%% interval %.1f%% to %.1f%%)\n", label,
                  summary_reach(&run->summary, tile), interval.low, interval.high);
}

static bool print_as_json(const struct run *run, double cpu_seconds)
{
    const int winning_tile = tile_to_win(run);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", 1);
    json_add_text(json, "rules", run->rules->spec.name);
    json_add_text(json, "agent", run->request->agent);
    json_add_text(json, "adversary", run->request->adversary);
    json_add_seed(json, "seed", run->request->seed.value);
    cJSON_AddNumberToObject(json, "games", (double)run->summary.games);
    cJSON_AddNumberToObject(json, "slides", (double)run->summary.slides);
    summary_add_json(json, run->rules, &run->summary);
    interval_add_json(json, "mean_score_interval", interval_of_score(&run->scores));
    if (winning_tile) {
        json_add_rounded(json, "win_rate", summary_reach(&run->summary, winning_tile), 2);
        interval_add_json(json, "win_rate_interval", reach_interval(run, winning_tile));
    }
    if (run->request->until) {
        cJSON_AddNumberToObject(json, "until", (double)run->request->until);
        json_add_rounded(json, "until_rate", summary_reach(&run->summary, last_tile(run)), 2);
        interval_add_json(json, "until_rate_interval", reach_interval(run, last_tile(run)));
    }
    json_add_rounded(json, "cpu_seconds", cpu_seconds, 3);
    json_add_rounded(json, "slides_per_second", (double)run->summary.slides / cpu_seconds, 0);
    return print_json(json);
}

static bool print_as_text(const struct run *run, double cpu_seconds)
{
    const struct summary *summary = &run->summary;
    const int winning_tile = tile_to_win(run);
    AUTO_STRBUF struct strbuf text = {0};
    summary_write_with_headings(&text, run->rules, summary, NULL);
    strbuf_add_char(&text, '\n');
    if (summary->games > 1) {
        const struct interval mean = interval_of_score(&run->scores);
        strbuf_printf(&text, "Mean score  %.1f (95%% interval %.1f to %.1f)\n", summary_mean_score(summary),
                      mean.low, mean.high);
        if (winning_tile)
            write_reach(&text, run, "Win rate", winning_tile);
    }
    if (run->request->until) {
        char label[32];
        snprintf(label, sizeof label, "Reach %" PRIu64, run->request->until);
        write_reach(&text, run, label, last_tile(run));
        strbuf_add_text(
            &text, "            Those games were stopped at that tile, so their scores are not final.\n");
    }
    strbuf_printf(&text, "Speed       %.0f slides a CPU second\nSeed        %" PRIu64 "\n",
                  (double)summary->slides / cpu_seconds, run->request->seed.value);
    return print_text(&text);
}

static bool check_request(const struct request *request, const struct rules *rules, struct error *error)
{
    static const char *const dialects[] = {"text", "steps", NULL};
    if (suggest_find(request->dialect, dialects) < 0) {
        suggest_error(error, "dialect", request->dialect, dialects);
        return error_prefix(error, "--dialect");
    }
    if (request->adversary && rules->spec.chooser == CHOOSER_RANDOM)
        return error_set(error, "--adversary: under %s tiles fall at random; use a duel, such as %s-duel",
                         rules->spec.name, game_names[rules->spec.game]);
    if (request->until && !game_tile_of_face(rules->spec.game, request->until))
        return error_set(error, "--until: %s has no tile %" PRIu64, rules->spec.name, request->until);
    return request->live + request->json + logs_to_stdout(request) < 2 ||
           error_set(error, "--live, --json and \"--out -\" all write to standard output, so they cannot be "
                            "used together");
}

/* Also takes a spec as `grade` does. */
static struct agent *open_agent(const char *spec, const struct rules *rules, enum agent_role role,
                                struct error *error)
{
    static const char prefix[] = "builtin:";
    return agent_new(strncmp(spec, prefix, strlen(prefix)) ? spec : spec + strlen(prefix), rules, role,
                     error);
}

/* Each line starts "PLAYER:ADVERSARY@0|" with built-in names. The log of any other program is its owner's. */
static bool is_own_log(const struct output *output, const struct strbuf *start)
{
    (void)output;
    char player[16], adversary[16];
    int length = 0;
    if (steps_is_own_log(strbuf_text(start)))
        return true;
    return sscanf(strbuf_text(start), "%15[a-z]:%15[a-z]@0|%n", player, adversary, &length) == 2 && length &&
           agent_exists(player);
}

static bool open_log(struct run *run, const struct agent *player, const struct agent *adversary,
                     struct error *error)
{
    const char *path = run->request->out;
    const struct output output = {
        path, "--out", "a log that play wrote", is_own_log,
        .inputs = {run->request->rules, agent_weights_path(player), agent_weights_path(adversary)}};
    return output_check(&output, error) && output_lock(&run->lock, path, error) &&
           file_draft_open(&run->log, path, error);
}

static int play(const struct request *request, const struct rules *rules)
{
    struct error error;
    AUTO(agent_free) struct agent *player = open_agent(request->agent, rules, AGENT_PLAYER, &error);
    AUTO(agent_free) struct agent *adversary = NULL;
    if (!player)
        return print_error(&error);
    if (request->adversary &&
        (!(adversary = open_agent(request->adversary, rules, AGENT_ADVERSARY, &error)) ||
         !agent_check_adversary(adversary, &error)))
        return print_failure("--adversary: %s", error.message);
    AUTO(run_free) struct run run = {request, rules, .log = FILE_DRAFT_INIT, .view = {rules, request->delay}};
    if (request->out && !logs_to_stdout(request) && !open_log(&run, player, adversary, &error))
        return print_error(&error);
    remove_if_interrupted(&run);
    const struct series series = {
        .rules = rules,
        .player = player,
        .adversary = adversary,
        .seed = request->seed.value,
        .games = request->games,
        .threads = (int)request->threads,
        .until = game_tile_of_face(rules->spec.game, request->until),
        .logged = request->out,
        .finished = take_game,
        .watch = request->live ? show_position : NULL,
        .context = &run,
    };
    const double start = seconds_of_clock(CLOCK_PROCESS_CPUTIME_ID);
    const bool played = series_play(&series, &error);
    const double cpu_seconds = seconds_of_clock(CLOCK_PROCESS_CPUTIME_ID) - start;
    print_progress_end();
    if (!played || (request->out && !write_log(&run, &error)))
        return print_error(&error);
    if (logs_to_stdout(request)) {
        fprintf(stderr, "Seed %" PRIu64 "\n", request->seed.value);
        return EXIT_ACCEPTED;
    }
    draft_to_remove = NULL;
    if (request->out && !file_draft_commit(&run.log, &error))
        return print_error(&error);
    return (request->json ? print_as_json : print_as_text)(&run, cpu_seconds) ? EXIT_ACCEPTED : EXIT_ERROR;
}

int command_play(int argc, char **argv)
{
    struct request request = {.dialect = "text", .games = 1, .threads = 1, .delay = 0.1};
    const struct option options[] = {
        {"agent", "SPEC", "the player", .text = &request.agent, .required = true},
        {"adversary", "SPEC", "who places the tiles in a duel (default: random)", .text = &request.adversary},
        {"games", "N", "how many games (default 1)", .count = &request.games, .min = 1, .max = 1e12},
        {"seed", "N", "the same seed gives the same games (default: a random seed)", .seed = &request.seed},
        {"out", "FILE", "write the games to this file, as a log; \"-\" is standard output",
         .text = &request.out},
        {"dialect", "NAME",
         "of the log: text (default), or steps, which is JSON Lines, or CSV if FILE ends in .csv",
         .text = &request.dialect},
        {"until", "TILE", "stop each game when it reaches this tile", .count = &request.until, .min = 1,
         .max = 1e9},
        {"threads", "N", "threads to use; the games are the same for any number (default 1)",
         .count = &request.threads, .min = 1, .max = 256},
        {"live", NULL, "show each move in the terminal", .flag = &request.live},
        {"delay", "SECONDS", "the pause between moves with --live (default 0.1)", .number = &request.delay,
         .max = 60},
        {"json", NULL, "print the summary as JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        "play",
        "RULES --agent SPEC [OPTIONS]",
        "Lets a built-in agent play. SPEC is a name, or NAME:KEY=VALUE,KEY=VALUE.\n"
        "To let your own program play, give a PROBLEM and --submission PATH in place of RULES and "
        "--agent.\n\n"
        "  Players      random, cycle, greedy, heuristic, minimax, alphabeta, expectimax, mcts, ntuple\n"
        "  Adversaries  random, greedy, minimax, alphabeta, ntuple\n"
        "  Keys         depth (slides to look ahead), weights (a file from train), cutoff, search,\n"
        "               and for mcts, simulations and exploration",
        "tilejudge play 2048 --agent expectimax --live\n"
        "tilejudge play threes --agent greedy --games 1000 --seed 7 --out games.txt\n"
        "tilejudge play 2584-duel --agent ntuple:weights=w.bin,depth=2 --adversary alphabeta --games 10",
        options,
        .min_operands = 1,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    struct error error;
    request.rules = operands.words[0];
    AUTO_FREE struct rules *rules = rules_load(request.rules, &error);
    if (!rules || !check_request(&request, rules, &error) ||
        (!request.seed.given && !random_fresh_seed(&request.seed.value, &error)))
        return print_error(&error);
    return play(&request, rules);
}
