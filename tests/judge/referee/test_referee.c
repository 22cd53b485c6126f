#include "tests/support/unit.h"

#include "judge/agents/series.h"
#include "judge/referee/referee.h"
#include "validator/support/seconds.h"

enum {
    SEED = 11,
    GAME_LIMIT = 3000,
};

struct bench {
    struct rules *rules;
    struct seat *players[2], *adversary; /* the players take turns */
    struct result results[2];            /* of the players, and of the adversary */
    struct limits limits[LANGUAGE_CLASSES];
    struct program programs[2];
    uint64_t first_number;
    struct strbuf log;
    struct strbuf forfeits; /* "3:WA 5:RTE " */
};

static void bench_free(struct bench *bench)
{
    seat_free(&bench->adversary);
    for (int i = 0; i < 2; i++) {
        seat_free(&bench->players[i]);
        result_free(&bench->results[i]);
        string_list_free(&bench->programs[i].command);
    }
    strbuf_free(&bench->log);
    strbuf_free(&bench->forfeits);
    free(bench->rules);
}

static void open_bench(struct bench *bench, const char *rules)
{
    struct error error;
    *bench = (struct bench){.rules = rules_new(rules_find_builtin(rules, &error), &error), .first_number = 1};
    assert_true(limits_from_json(NULL, bench->limits, &error));
}

static struct game_setup schedule_game(void *context, uint64_t index)
{
    const struct bench *bench = context;
    return (struct game_setup){bench->players[bench->players[1] ? index % 2 : 0], bench->adversary,
                               bench->first_number + index, SEED, .stream = index + 1};
}

static bool keep(void *context, const struct live_game *game)
{
    struct bench *bench = context;
    strbuf_add_text(&bench->log, game->log.data);
    if (game->forfeiter) {
        assert_true(game->reason.length);
        strbuf_printf(&bench->forfeits, "%d:%s ", (int)game->setup.number, verdict_names[game->verdict]);
    }
    return true;
}

static bool play(struct bench *bench, uint64_t games, size_t width, bool forfeits)
{
    strbuf_free(&bench->log);
    strbuf_free(&bench->forfeits);
    AUTO(referee_free)
    struct referee referee = {.rules = bench->rules,
                              .on_fault = forfeits ? FAULT_FORFEIT : FAULT_STOP,
                              .width = width,
                              .result = bench->results,
                              .schedule = schedule_game,
                              .finished = keep,
                              .context = bench};
    return referee_play(&referee, games);
}

static bool keep_line(void *log, const struct game_outcome *outcome, const struct strbuf *line,
                      struct error *error)
{
    (void)outcome;
    (void)error;
    strbuf_add_text(log, line->data);
    return true;
}

static void check_against_series(const char *rules, const char *player_spec, const char *adversary_spec,
                                 uint64_t games)
{
    AUTO(bench_free) struct bench bench;
    open_bench(&bench, rules);
    struct error error;
    struct agent *player = agent_new(player_spec, bench.rules, AGENT_PLAYER, &error);
    struct agent *adversary =
        adversary_spec ? agent_new(adversary_spec, bench.rules, AGENT_ADVERSARY, &error) : NULL;
    AUTO_STRBUF struct strbuf expected = {0};
    assert_true(series_play(&(struct series){bench.rules, player, adversary, SEED, games, .logged = true,
                                             .finished = keep_line, .context = &expected},
                            &error));
    for (int i = 0; i < 2; i++)
        bench.players[i] = seat_for_agent(player, bench.rules, AGENT_PLAYER, 1 + 3 * i, bench.results);
    if (adversary)
        bench.adversary = seat_for_agent(adversary, bench.rules, AGENT_ADVERSARY, 3, bench.results);
    for (const size_t *width = (const size_t[]){1, 7, 64, 500, 0}; *width; width++) {
        assert_true(play(&bench, games, *width, *width == 7));
        assert_true(strcmp(bench.log.data, expected.data) == 0);
    }
    seat_free(&bench.adversary);
    seat_free(&bench.players[0]);
    seat_free(&bench.players[1]);
    agent_free(&player);
    agent_free(&adversary);
}

TEST(a_seed_gives_the_same_games_at_any_width_and_on_any_threads)
{
    check_against_series("threes-2x3", "random", NULL, GAME_LIMIT);
    check_against_series("2048", "random", NULL, 150);
    check_against_series("threes", "greedy:depth=2", NULL, 70);
    check_against_series("2584-duel", "random", "greedy", 140);
    check_against_series("threes-duel", "greedy", "random", 140);
}

/* A shell script that runs `quirk` before each answer, and sends a batch's answers all at once. */
static struct seat *script_seat(struct bench *bench, enum agent_role role, const char *quirk)
{
    struct program *program = &bench->programs[role];
    program->limits = bench->limits;
    string_list_add(&program->command, "sh");
    string_list_add(&program->command, "-c");
    string_list_printf(
        &program->command,
        "read greeting; echo ready\n"
        "while read n; do out=; while [ $n -gt 0 ]; do n=$((n - 1))\n"
        "    read game board last choices tile next; answer=${choices%%\"${choices#?}\"}$tile\n"
        "    %s\n"
        "    out=\"$out$answer\\n\"\n"
        "done; printf \"$out\"; done",
        quirk);
    return seat_for_submission(program, bench->rules, role, 1, &bench->results[role]);
}

static void open_duel(struct bench *bench, const char *player_quirk, const char *adversary_quirk)
{
    struct error error;
    open_bench(bench, "2048-2x3");
    struct rule_spec spec = bench->rules->spec;
    spec.chooser = CHOOSER_ADVERSARY_CELL;
    free(bench->rules);
    bench->rules = rules_new(&spec, &error);
    bench->players[0] = script_seat(bench, AGENT_PLAYER, player_quirk);
    bench->adversary = script_seat(bench, AGENT_ADVERSARY, adversary_quirk);
}

TEST(two_programs_are_started_once_for_many_games)
{
    AUTO(bench_free) struct bench bench;
    open_duel(&bench, "", "");
    assert_true(play(&bench, 10, 0, true));
    AUTO_FREE char *first = strbuf_detach(&bench.log);
    const double startup = bench.adversary->startup_seconds;
    bench.first_number = 11;
    assert_true(play(&bench, 10, 3, false));
    assert_string_equal(bench.log.data, first);
    assert_true(bench.adversary->startup_seconds == startup);
    assert_int_equal(bench.adversary->moves, bench.players[0]->moves + 2 * 20);
    seat_finish(bench.adversary);
    assert_int_equal(bench.results[AGENT_ADVERSARY].verdict, VERDICT_AC);
    assert_int_equal(bench.results[AGENT_ADVERSARY].warnings.count, 0);
}

TEST(a_failing_seat_forfeits_just_the_games_that_it_fails_in)
{
    AUTO(bench_free) struct bench bench;
    open_duel(&bench, "case $game in 3) answer=X;; 6) exit 3;; esac",
              "case $game in 4) exit 0;; 9) answer=F1;; esac");
    for (size_t width = 1; width <= 64; width *= 8) {
        assert_true(play(&bench, 10, width, true));
        assert_string_equal(bench.forfeits.data, "3:WA 4:WA 6:RTE 9:WA ");
        assert_int_equal(bench.results[AGENT_PLAYER].verdict, VERDICT_AC);
    }
}

TEST(seats_take_turns_and_a_second_call_plays_the_next_games)
{
    AUTO(bench_free) struct bench bench;
    open_bench(&bench, "2048-2x3");
    struct error error;
    AUTO(agent_free) struct agent *agent = agent_new("random", bench.rules, AGENT_PLAYER, &error);
    AUTO(referee_free)
    struct referee referee = {bench.rules, SEED, .result = bench.results, .finished = keep,
                              .context = &bench};
    for (int i = 0; i < 2; i++) {
        bench.players[i] = seat_for_agent(agent, bench.rules, AGENT_PLAYER, 1, bench.results);
        bench.players[i]->name = i ? "second" : "first";
        referee_add_agent(&referee, agent, AGENT_PLAYER, bench.results)->name = bench.players[i]->name;
    }
    assert_true(play(&bench, 7, 0, false));
    AUTO_FREE char *expected = strbuf_detach(&bench.log);
    assert_true(referee_play(&referee, 3) && referee_play(&referee, 4));
    assert_string_equal(bench.log.data, expected);
    seat_free(&bench.players[0]);
    seat_free(&bench.players[1]);
}

TEST(the_policy_decides_whether_a_fault_ends_play)
{
    AUTO(bench_free) struct bench bench;
    open_duel(&bench, "[ $game = 2 ] && answer=X", "");
    assert_true(play(&bench, 3, 0, true));
    assert_string_equal(bench.forfeits.data, "2:WA ");
    assert_int_equal(bench.results[AGENT_PLAYER].verdict, VERDICT_AC);
    assert_false(play(&bench, 3, 0, false));
    assert_int_equal(bench.forfeits.length, 0);
    assert_int_equal(bench.results[AGENT_PLAYER].verdict, VERDICT_WA);
}

TEST(a_stall_forfeits_one_game)
{
    AUTO(bench_free) struct bench bench;
    open_duel(&bench, "", "[ $game = 2 ] && read never");
    bench.adversary->limits.idle_seconds = 0.5;
    assert_true(play(&bench, 2, 1, true));
    assert_string_equal(bench.forfeits.data, "2:TLE ");
}

TEST(a_failure_that_does_not_come_again_still_costs_a_game)
{
    AUTO(bench_free) struct bench bench;
    open_duel(&bench, "[ $n = 4 ] && exit 1", "");
    assert_true(play(&bench, 5, 0, true));
    assert_string_equal(bench.forfeits.data, "1:RTE ");
}

TEST(restarts_share_one_allowance_of_time)
{
    AUTO(bench_free) struct bench bench;
    open_duel(&bench, "while :; do :; done", "");
    bench.players[0]->limits.cpu_seconds = 0.2;
    assert_true(play(&bench, 3, 0, true));
    assert_string_equal(bench.forfeits.data, "1:TLE 2:TLE 3:TLE ");
    assert_true(bench.players[0]->exhausted);
    assert_true(bench.results[AGENT_PLAYER].metrics.value[METRIC_CPU_SECONDS] < 0.4);
    assert_true(bench.adversary->cpu_seconds < 0.1);
}

/* Takes a long time over its first answer. */
static size_t ask_slow_player(struct seat *seat, struct live_game *const *games, size_t count)
{
    if (!seat->moves++) {
        const double start = seconds_of_clock(CLOCK_THREAD_CPUTIME_ID);
        while (seconds_of_clock(CLOCK_THREAD_CPUTIME_ID) < start + 0.3)
            continue;
        sleep(2);
    }
    for (size_t i = 0; i < count; i++)
        games[i]->answer.slide = __builtin_ctz(games[i]->slides.legal);
    return count;
}

TEST(an_opponents_time_counts_toward_no_limit)
{
    static const struct seat_kind kind = {.ask = ask_slow_player};
    AUTO(bench_free) struct bench bench;
    open_duel(&bench, "", "");
    seat_free(&bench.players[0]);
    struct limits *limits = &bench.adversary->limits;
    limits->cpu_seconds = 0.25;
    limits->wall_seconds = limits->idle_seconds = 2;
    bench.players[0] = &(struct seat){&kind, bench.rules, AGENT_PLAYER, bench.results, .name = "slow"};
    const bool played = play(&bench, 1, 0, false);
    bench.players[0] = NULL;
    assert_true(played);
    seat_finish(bench.adversary);
    assert_int_equal(bench.results[AGENT_ADVERSARY].verdict, VERDICT_AC);
}

TEST(a_batch_in_hand_counts_toward_the_speed)
{
    struct seat seat = {.limits.moves_per_second = 10, .cpu_seconds = 30};
    assert_false(seat_is_too_slow(&seat, 64));
    assert_true(seat_is_too_slow(&seat, 29));
    seat.cpu_seconds = 9.9;
    assert_false(seat_is_too_slow(&seat, 1));
    seat = (struct seat){.cpu_seconds = 1000};
    assert_false(seat_is_too_slow(&seat, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_gives_the_same_games_at_any_width_and_on_any_threads),
        cmocka_unit_test(two_programs_are_started_once_for_many_games),
        cmocka_unit_test(a_failing_seat_forfeits_just_the_games_that_it_fails_in),
        cmocka_unit_test(seats_take_turns_and_a_second_call_plays_the_next_games),
        cmocka_unit_test(the_policy_decides_whether_a_fault_ends_play),
        cmocka_unit_test(a_stall_forfeits_one_game),
        cmocka_unit_test(a_failure_that_does_not_come_again_still_costs_a_game),
        cmocka_unit_test(restarts_share_one_allowance_of_time),
        cmocka_unit_test(an_opponents_time_counts_toward_no_limit),
        cmocka_unit_test(a_batch_in_hand_counts_toward_the_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
