/* The `duel` kind, graded alone: the submission plays matches against built-in agents, who take turns. */
#include "judge/kinds/call/driver.h"
#include "judge/kinds/duel/entrant_stats.h"
#include "judge/kinds/refereed.h"
#include "judge/referee/duel_session.h"
#include "validator/support/temporary.h"

enum {
    SUBMISSION = 0 /* as an entrant; the opponents follow */
};

static const char *const default_opponents[] = {"random", "greedy", "alphabeta:depth=2", NULL};

struct duel {
    const struct grading *grading;
    struct result *result;
    size_t opponents, games, finished;
    struct string_list specs;
    struct program agents[PROBLEM_OPPONENT_LIMIT];
    struct duelist duelists[1 + PROBLEM_OPPONENT_LIMIT];
    struct duel_game *game; /* match m is games 2m, where the submission is the player, and 2m + 1 */
    struct duel_game **list;
};

static void duel_free(struct duel *duel)
{
    for (size_t i = 0; duel->game && i < duel->games; i++)
        duel_game_free(&duel->game[i]);
    free(duel->game);
    free(duel->list);
    string_list_free(&duel->specs);
}

static bool load_opponents(struct duel *duel)
{
    static const struct limits none = {0};
    const struct problem *problem = duel->grading->problem;
    const char *const *entries =
        problem->opponents.count ? string_list_items(&problem->opponents) : default_opponents;
    for (; *entries; entries++) {
        const char *entry = *entries;
        const size_t i = duel->opponents++;
        AUTO_STRBUF struct strbuf spec = {0};
        opponents_write_spec(&spec, problem, entry);
        string_list_add(&duel->specs, strbuf_text(&spec));
        if (spec.failed || duel->specs.failed)
            return false;
        duel->agents[i] = (struct program){.builtin = duel->specs.item[i], .limits = &none};
        duel->duelists[1 + i] = (struct duelist){program_builtin_name(entry) ?: entry, &duel->agents[i]};
    }
    return duel->opponents;
}

static bool plan_games(struct duel *duel)
{
    duel->games = (size_t)(grading_games(duel->grading) + 1) / 2 * 2;
    duel->game = calloc(duel->games, sizeof *duel->game);
    duel->list = calloc(duel->games, sizeof(struct duel_game *));
    for (size_t i = 0; duel->game && duel->list && i < duel->games; i++) {
        struct duel_game *game = duel->list[i] = &duel->game[i];
        *game = (struct duel_game){.number = i + 1, .stream = i / 2 + 1};
        game->entrant[i % 2 ? AGENT_PLAYER : AGENT_ADVERSARY] = 1 + i / 2 % duel->opponents;
    }
    return duel->game && duel->list;
}

static bool save_game(void *context, struct duel_game *game, const struct strbuf *log, struct error *error)
{
    (void)game;
    struct duel *duel = context;
    struct result *result = duel->result;
    const size_t done = ++duel->finished;
    refereed_show_progress(duel->grading, done, duel->games);
    if (!result->games)
        result->games = temporary_file();
    return (result->games && fwrite(log->data, log->length, 1, result->games) == 1 &&
            (done < duel->games || fflush(result->games) == 0)) ||
           error_errno(error, "cannot keep the games in a temporary file");
}

static void keep_run(void *context, uint32_t entrant, const struct result *run)
{
    struct result *result = ((struct duel *)context)->result;
    if (entrant == SUBMISSION) {
        duel_take_run(result, run);
        strbuf_add_text(&result->error_output, strbuf_text(&run->error_output));
    }
}

/* Adds a line of the summary and of the findings. Returns the points that the submission took. */
static double report_opponent(const struct duel *duel, size_t opponent, cJSON *json, size_t *matches)
{
    AUTO(entrant_stats_free) struct entrant_stats stats = {0};
    unsigned outcomes[3] = {0}; /* by half points */
    for (size_t i = 2 * opponent; i < duel->games; i += 2 * duel->opponents) {
        outcomes[(int)(2 * duel_points(&duel->game[i], &duel->game[i + 1]))]++;
        entrant_stats_add(&stats, &duel->game[i], AGENT_PLAYER);
        entrant_stats_add(&stats, &duel->game[i + 1], AGENT_ADVERSARY);
    }
    const char *name = duel->duelists[1 + opponent].name;
    const double scored = summary_mean_score(&stats.totals.summary),
                 conceded = summary_mean_score(&stats.conceded);
    json_add_text(json, "name", name);
    cJSON_AddNumberToObject(json, "wins", outcomes[2]);
    cJSON_AddNumberToObject(json, "draws", outcomes[1]);
    cJSON_AddNumberToObject(json, "losses", outcomes[0]);
    json_add_rounded(json, "mean_score", scored, 2);
    json_add_rounded(json, "mean_conceded", conceded, 2);
    strbuf_printf(&duel->result->summary, "%5u %6u %5u %11.1f %12.1f  %s\n", outcomes[2], outcomes[1],
                  outcomes[0], scored, conceded, name);
    *matches = outcomes[0] + outcomes[1] + outcomes[2];
    return outcomes[2] + outcomes[1] / 2.0;
}

static void note_first_forfeit(const struct entrant_stats *stats, struct result *result)
{
    const struct duel_game *first = stats->first_forfeit[AGENT_PLAYER],
                           *other = stats->first_forfeit[AGENT_ADVERSARY];
    /* The message is about a role in which it finished no game, if there is one. */
    if (!first || (other && stats->finished[AGENT_PLAYER] && !stats->finished[AGENT_ADVERSARY]))
        first = other;
    if (first)
        result_set_faulty_game(result, first->number, first->outcome.slides + first->outcome.placements + 1,
                               first->number);
}

/* The submission ranks behind each opponent that took more than half of their matches. */
static void report(const struct duel *duel)
{
    struct result *result = duel->result;
    AUTO(entrant_stats_free) struct entrant_stats stats = {0};
    for (size_t i = 0; i < duel->games; i++)
        entrant_stats_add(&stats, &duel->game[i], i % 2 ? AGENT_ADVERSARY : AGENT_PLAYER);
    entrant_stats_report(&stats, duel->grading->problem->rules, result);
    note_first_forfeit(&stats, result);
    if (result->verdict != VERDICT_AC) {
        strbuf_free(&result->summary);
        return;
    }
    cJSON *list = cJSON_AddArrayToObject(result_findings(result), "opponents");
    strbuf_add_text(&result->summary, "\n  Won  Drawn  Lost  Mean score  Their score  Opponent\n");
    double points = 0, rank = 1;
    size_t met = 0;
    for (size_t matches; met < duel->opponents && 2 * met < duel->games; met++) {
        const double taken = report_opponent(duel, met, json_append_object(list), &matches);
        points += taken;
        rank += 2 * taken < (double)matches;
    }
    metrics_set(&result->metrics, METRIC_POINTS_PERCENT, 200 * points / (double)duel->games);
    metrics_set(&result->metrics, METRIC_RANK, rank);
    metrics_set(&result->metrics, METRIC_ENTRANTS, (double)met + 1);
    strbuf_printf(&result->summary, "It took %g of %g points from built-in agents.\n", points,
                  (double)duel->games / 2);
}

static void run_duel(const struct grading *grading, const struct program *program, struct result *result)
{
    AUTO(duel_free) struct duel duel = {grading, result, .duelists = {{"submission", program}}};
    if (!load_opponents(&duel) || !plan_games(&duel)) {
        (void)result_no_memory(result);
        return;
    }
    const struct duel_session session = {.rules = grading->problem->rules,
                                         .seed = result->seed,
                                         .duelists = duel.duelists,
                                         .games = duel.list,
                                         .count = duel.games,
                                         .threads = grading->threads,
                                         .timing = &result->timing,
                                         .finished = save_game,
                                         .dismissed = keep_run,
                                         .context = &duel};
    struct error error;
    refereed_show_progress(grading, 0, duel.games);
    if (duel_session_play(&session, &error))
        report(&duel);
    else
        result_set_verdict(result, VERDICT_JE, "The judge could not play the games: %s", error.message);
}

const struct kind kind_duel = {
    .name = "duel",
    .title = "Duel",
    .unit = "games",
    .keys = KIND_KEYS("call", "on_fault", "opponents", "audit"),
    .limit_keys = REFEREED_LIMIT_KEYS,
    .metrics = METRICS_OF_GAMES | METRICS_OF_MATCHES,
    .check_rules = refereed_check_adversary_rules,
    .run = run_duel,
    .driver = &call_driver,
    .slides = true,
    .places_tiles = true,
    .refereed = true,
    .seeded = true,
    .has_tournaments = true,
    .score = {METRIC_MEAN_SCORE, "Mean score"},
    .speed = {METRIC_MOVES_PER_SECOND, "Moves a second"},
    .compared_as = "in matches against each other",
    .templates = "duel",
    .luck = {METRIC_POINTS_PERCENT, .units_per_trial = 2},
};
