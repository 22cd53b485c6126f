/* A tournament in three steps, as a server and its workers hold it. */
#include <limits.h>
#include <math.h>

#include "judge/tournament/tournament.h"
#include "tests/support/unit.h"

static const struct tournament_entry entries[] = {
    {"a", .submission = "builtin:random"}, {"b", .submission = "builtin:greedy"},
    {"c", .submission = "builtin:cycle"},  {"d", .submission = "builtin:random"},
    {"e", .submission = "builtin:greedy"},
};

struct event {
    struct problem *problem;
    struct grading grading;
    struct scratch scratch;
    char folder[PATH_MAX];
    struct tournament_spec spec;
    struct program programs[COUNT_OF(entries)];
    struct duelist duelists[COUNT_OF(entries)];
};

static struct error error;

static void event_free(struct event *event)
{
    scratch_close(&event->scratch);
    problem_free(event->problem);
}

static void event_start(struct event *event, enum pairing_system system, uint64_t seed)
{
    event->problem = problem_load("problems/2584-6-tournament", &error);
    assert_true(event->problem && scratch_open(&event->scratch, &error));
    snprintf(event->folder, sizeof event->folder, "%s/out", event->scratch.path);
    event->grading = (struct grading){.problem = event->problem, .seed = seed, .seeded = true};
    event->spec = (struct tournament_spec){
        &event->grading, {.system = system}, entries, COUNT_OF(entries), .folder = event->folder};
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        event->programs[i] = (struct program){(char *)program_builtin_name(entries[i].submission),
                                              .limits = event->problem->limits};
        event->duelists[i] = (struct duelist){entries[i].name, &event->programs[i]};
    }
}

static struct tournament *open_admitted(const struct event *event)
{
    struct tournament *tournament = tournament_open(&event->spec, &error);
    assert_non_null(tournament);
    AUTO_RESULT struct result built = {0};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        assert_true(tournament_admit(tournament, i, &built, &error));
    return tournament;
}

static cJSON *through_text(cJSON *json)
{
    AUTO_STRBUF struct strbuf text = {0};
    json_print(&text, json);
    cJSON_Delete(json);
    return json_parse(text.data, text.length, &error);
}

static cJSON *play_elsewhere(const struct event *event, const struct match_batch *listed)
{
    AUTO_JSON cJSON *order = through_text(match_batch_to_json(listed));
    struct match_batch batch;
    assert_true(match_batch_from_json(order, &batch, &error));
    return through_text(match_batch_play(
        &batch, &(struct match_batch_host){event->problem->rules, .duelists = event->duelists}, &error));
}

/* Less the speeds, which are measured. */
static cJSON *finish(struct tournament *tournament)
{
    assert_true(tournament_finish(tournament, &error));
    cJSON *json = tournament_to_json(tournament);
    for (cJSON *row = json_get(json, "standings")->child; row; row = row->next)
        cJSON_DeleteItemFromObject(row, "moves_per_second");
    return json;
}

/* The last batch listed is played each time, is merged twice, and the tournament is then opened anew. */
static cJSON *hold_in_steps(const struct event *event)
{
    for (;;) {
        AUTO_TOURNAMENT struct tournament *tournament = open_admitted(event);
        AUTO_FREE struct match_batch *batches = NULL;
        size_t count;
        assert_true(tournament_list(tournament, &batches, &count, &error));
        if (!count)
            return finish(tournament);
        AUTO_JSON cJSON *played = play_elsewhere(event, &batches[count - 1]);
        assert_true(tournament_merge(tournament, played, &error) &&
                    tournament_merge(tournament, played, &error));
    }
}

TEST(the_steps_in_any_order_give_what_one_call_does)
{
    for (int system = 0; pairing_system_names[system]; system++) {
        AUTO(event_free) struct event whole = {0};
        AUTO(event_free) struct event shared = {0};
        event_start(&whole, system, 5);
        event_start(&shared, system, 5);
        AUTO_TOURNAMENT struct tournament *tournament = tournament_open(&whole.spec, &error);
        assert_true(tournament && tournament_play(tournament, &error));
        AUTO_JSON cJSON *expected = finish(tournament);
        AUTO_JSON cJSON *found = hold_in_steps(&shared);
        assert_int_equal(json_get(found, "games")->valueint, 60);
        assert_true(cJSON_Compare(expected, found, true));
    }
}

static void assert_refused(struct tournament *tournament, const cJSON *played, bool in_game, const char *key,
                           const char *value, const char *cause)
{
    AUTO_JSON cJSON *copy = cJSON_Duplicate(played, true);
    assert_true(
        cJSON_ReplaceItemInObject(in_game ? json_get(copy, "games")->child : copy, key, cJSON_Parse(value)));
    assert_false(tournament_merge(tournament, copy, &error));
    assert_contains(error.message, cause);
}

TEST(a_damaged_or_foreign_batch_is_refused)
{
    AUTO(event_free) struct event event = {0};
    event_start(&event, PAIRING_ROUND_ROBIN, 5);
    AUTO_TOURNAMENT struct tournament *tournament = open_admitted(&event);
    AUTO_FREE struct match_batch *batches = NULL;
    size_t count, games, total;
    assert_true(tournament_list(tournament, &batches, &count, &error));
    AUTO_JSON cJSON *played = play_elsewhere(&event, batches);
    assert_refused(tournament, played, false, "format", "2", "newer");
    assert_refused(tournament, played, false, "seed", "\"6\"", "not one that this tournament listed");
    assert_refused(tournament, played, false, "table", "2", "not one that this tournament listed");
    assert_refused(tournament, played, false, "table", "99", "not one that this tournament listed");
    assert_refused(tournament, played, false, "games", "[]", "\"games\"");
    assert_refused(tournament, played, true, "verdict", "\"JE\"", "decides no game");
    assert_refused(tournament, played, true, "max_tile_index", "200", "max_tile_index");
    assert_refused(tournament, played, true, "log", "\"a||\\nb||\"", "one line");
    tournament_count_games(tournament, &games, &total);
    assert_true(games == 0 && total == 60);
    assert_false(tournament_finish(tournament, &error));
    assert_contains(error.message, "0 of its 60 games");
}

TEST(a_failure_of_the_judge_forfeits_nothing)
{
    AUTO(event_free) struct event event = {0};
    event_start(&event, PAIRING_ROUND_ROBIN, 5);
    AUTO_TOURNAMENT struct tournament *tournament = tournament_open(&event.spec, &error);
    AUTO_RESULT struct result built = {.verdict = VERDICT_JE};
    assert_false(tournament_admit(tournament, 0, &built, &error));
    const struct match_batch batch = {1, 1, 5, 1, 1, {{0, 1}}};
    const atomic_bool stop = true;
    assert_null(match_batch_play(
        &batch, &(struct match_batch_host){event.problem->rules, event.duelists, .stop = &stop}, &error));
    assert_contains(error.message, "stopped");
}

/* Plays what is listed, as if every game had taken "a" so many seconds. Returns how many batches that was. */
static size_t play_with_times(const struct event *event, struct tournament *tournament, double seconds,
                              double slowdown)
{
    for (size_t played = 0, count;; played += count) {
        AUTO_FREE struct match_batch *batches = NULL;
        assert_true(tournament_list(tournament, &batches, &count, &error));
        if (!count)
            return played;
        for (const struct match_batch *batch = batches; batch < batches + count; batch++) {
            AUTO_JSON cJSON *json = play_elsewhere(event, batch);
            size_t i = 0;
            for (cJSON *game = json_get(json, "games")->child; game; game = game->next, i++)
                for (int role = 0; role < DUEL_ROLES; role++) {
                    const bool own = match_batch_game(batch, i).entrant[role] == 0;
                    const double moves =
                        json_get(game, role == AGENT_PLAYER ? "slides" : "placements")->valueint;
                    cJSON *used = cJSON_CreateObject();
                    cJSON_AddNumberToObject(used, "cpu_seconds", moves * (own ? seconds : 0.001));
                    cJSON_AddNumberToObject(used, "slowdown", own ? slowdown : 1);
                    cJSON_AddNumberToObject(used, "peak_memory_mb", 1);
                    cJSON_ReplaceItemInObject(game, duel_role_names[role], used);
                }
            assert_true(tournament_merge(tournament, json, &error));
        }
    }
}

/* The limit is 10 moves a second. The first two runs leave "a" anywhere between 8 and 16. */
TEST(a_speed_in_doubt_is_settled_by_playing_on)
{
    for (int slow = 0; slow < 2; slow++) {
        AUTO(event_free) struct event event = {0};
        event_start(&event, slow ? PAIRING_SWISS : PAIRING_ROUND_ROBIN, 5);
        size_t batches[4];
        double points = 0;
        for (int run = 0; run < 4; run++) {
            AUTO_TOURNAMENT struct tournament *tournament = tournament_open(&event.spec, &error);
            AUTO_RESULT struct result built = {0};
            metrics_set(&built.metrics, METRIC_SPEED_LIMIT, 10);
            for (size_t i = 0; i < COUNT_OF(entries); i++)
                assert_true(tournament_admit(tournament, i, &built, &error));
            batches[run] = run < 2 ? play_with_times(&event, tournament, 0.125, 2)
                                   : play_with_times(&event, tournament, slow ? 0.12 : 0.08, 1);
            assert_true(tournament_finish(tournament, &error));
            const struct result *result = tournament_result(tournament, 0);
            assert_int_equal(tournament_is_in_doubt(tournament), run < 2);
            assert_int_equal(result->verdict, run < 2 ? VERDICT_JE : VERDICT_AC);
            const double speed = result->metrics.value[METRIC_MOVES_PER_SECOND];
            assert_true(fabs(speed - (run < 2 ? 8 : slow ? 1 / 0.12 : 12.5)) < 0.01);
            points = run ? points : result->metrics.value[METRIC_POINTS_PERCENT];
            assert_true(result->metrics.value[METRIC_POINTS_PERCENT] == points);
        }
        assert_true(0 < batches[1] && batches[1] < batches[0] && batches[2] == batches[1] && !batches[3]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_steps_in_any_order_give_what_one_call_does),
        cmocka_unit_test(a_damaged_or_foreign_batch_is_refused),
        cmocka_unit_test(a_failure_of_the_judge_forfeits_nothing),
        cmocka_unit_test(a_speed_in_doubt_is_settled_by_playing_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
