#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

#include "judge/agents/standard.h"
#include "judge/agents/trainer.h"
#include "tests/judge/agents/fixtures.h"
#include "validator/support/file.h"

enum {
    GAMES = 2500
};

struct hash {
    char text[17];
};

static struct hash hash_of(const struct standard_request *request)
{
    struct error error;
    AUTO(standard_close) struct standard_players players;
    MUST(standard_open(request, &players, &error));
    struct hash hash;
    memcpy(hash.text, players.hash, sizeof hash.text);
    return hash;
}

static struct hash hash_of_one_go(const struct rules *rules, uint64_t games)
{
    struct error error;
    AUTO(folder_remove) const struct folder folder = folder_new();
    const struct standard_request request = {rules, games, folder.path};
    MUST(standard_prepare(&request, NULL, NULL, &error));
    return hash_of(&request);
}

static void assert_as_in_one_go(const struct standard_request *request)
{
    const struct hash found = hash_of(request), expected = hash_of_one_go(request->rules, request->games);
    assert_string_equal(found.text, expected.text);
}

/* The number of matches, and the first of them. */
static size_t find_files(const struct folder *folder, const char *pattern, struct folder *first)
{
    const struct folder whole = path_in(folder, pattern);
    glob_t found;
    if (glob(whole.path, 0, NULL, &found) != 0)
        return 0;
    const size_t count = found.gl_pathc;
    snprintf(first->path, sizeof first->path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

struct witness {
    int rounds, waits;
    uint64_t first, stop_at, die_at;
};

static bool watch(void *context, const struct standard_progress *progress)
{
    struct witness *witness = context;
    if (progress->waiting)
        return ++witness->waits < 2 || !witness->stop_at;
    if (!witness->rounds++)
        witness->first = progress->games;
    if (progress->games == witness->die_at)
        raise(SIGKILL);
    return progress->games != witness->stop_at &&
           (progress->seconds_left > 0) == (progress->games < progress->goal);
}

TEST(opening_never_trains)
{
    struct error error;
    AUTO_FREE struct rules *rules = builtin_rules("threes-duel");
    AUTO(folder_remove) const struct folder folder = folder_new();
    const struct standard_request request = {rules, GAMES, folder.path};
    AUTO(standard_close) struct standard_players players;
    assert_false(standard_is_prepared(&request));
    assert_false(standard_open(&request, &players, &error));
    assert_contains(error.message, folder.path);
    assert_int_equal(find_files(&folder, "*", &(struct folder){0}), 0);
}

TEST(a_duel_has_the_players_of_the_rules_that_deal_its_tiles)
{
    struct error error;
    AUTO_FREE struct rules *duel = builtin_rules("threes-duel");
    AUTO_FREE struct rules *hard = builtin_rules("threes-hard");
    AUTO_FREE struct rules *basic = builtin_rules("threes-basic");
    AUTO(folder_remove) const struct folder folder = folder_new();
    const struct folder cache = path_in(&folder, "not/yet/there");
    const struct standard_request request = {duel, 300, cache.path};
    MUST(standard_prepare(&(struct standard_request){hard, 300, cache.path}, NULL, NULL, &error));
    assert_false(standard_is_prepared(&(struct standard_request){basic, 300, cache.path}));
    assert_false(standard_is_prepared(&(struct standard_request){duel, 301, cache.path}));
    assert_as_in_one_go(&request);

    AUTO(standard_close) struct standard_players players;
    MUST(standard_open(&request, &players, &error));
    const struct hash other = hash_of_one_go(duel, 301);
    assert_string_not_equal(players.hash, other.text);
    for (int i = 0; i < STANDARD_PLAYERS; i++)
        assert_int_equal(agent_searches(players.player[i]), strstr(standard_name(i), "one ply") != NULL);
}

/* If a change is meant to alter the weights, raise RECIPE in standard.c, or caches will keep the old ones. */
TEST(every_machine_trains_the_same_bits)
{
    AUTO_FREE struct rules *rules = builtin_rules("threes-duel");
    const struct hash hash = hash_of_one_go(rules, 1200);
    assert_string_equal(hash.text, "2ef4a185f1a9da92");
}

TEST(side_by_side_the_networks_get_the_bits_that_each_gets_alone)
{
    struct error error;
    AUTO_FREE struct rules *rules = builtin_rules("2584-2x3");
    AUTO(folder_remove) const struct folder folder = folder_new();
    const struct standard_request request = {rules, GAMES, folder.path};
    MUST(standard_prepare(&request, NULL, NULL, &error));
    AUTO(standard_close) struct standard_players players;
    MUST(standard_open(&request, &players, &error));
    for (size_t i = 0; i < 2; i++) {
        const struct network *prepared = players.network[i];
        AUTO(trainer_free)
        struct trainer alone = {network_new(&prepared->layout, rules, &error), .method = METHOD_USUAL};
        assert_non_null(alone.network);
        alone.method.seed = 1;
        for (struct summary round; alone.games < GAMES;)
            MUST(trainer_play_round(&alone, rules, GAMES, 1, &round, &error));
        assert_memory_equal(alone.network->weights, prepared->weights, prepared->size * sizeof(float));
    }
}

TEST(training_goes_on_after_a_stop_and_a_kill)
{
    struct error error;
    AUTO_FREE struct rules *rules = builtin_rules("threes-2x3");
    AUTO(folder_remove) const struct folder folder = folder_new();
    const struct standard_request request = {rules, GAMES, folder.path};
    assert_false(standard_prepare(&request, watch, &(struct witness){.stop_at = 1000}, &error));
    assert_contains(error.message, "1000 games");

    const pid_t child = fork();
    if (!child)
        _exit(standard_prepare(&request, watch, &(struct witness){.die_at = 2000}, &error));
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_false(standard_is_prepared(&request));
    struct folder file;
    assert_int_equal(find_files(&folder, "*.checkpoint", &file), 2);
    AUTO_STRBUF struct strbuf draft = {0};
    strbuf_printf(&draft, "%s.1-0.part", file.path);
    MUST(file_replace(strbuf_text(&draft), "half", 4, &error));

    struct witness witness = {0};
    MUST(standard_prepare(&request, watch, &witness, &error));
    assert_int_equal(witness.first, 2000);
    assert_int_equal(find_files(&folder, "*.checkpoint*", &file), 0);
    assert_as_in_one_go(&request);
}

TEST(a_damaged_file_is_named_and_trained_again)
{
    struct error error;
    AUTO_FREE struct rules *rules = builtin_rules("threes-2x3");
    AUTO(folder_remove) const struct folder folder = folder_new();
    const struct standard_request request = {rules, GAMES, folder.path};
    MUST(standard_prepare(&request, NULL, NULL, &error));
    struct folder file;
    assert_int_equal(find_files(&folder, "*.weights", &file), 2);
    assert_int_equal(truncate(file.path, 500), 0);
    AUTO(standard_close) struct standard_players players;
    assert_false(standard_open(&request, &players, &error));
    assert_contains(error.message, file.path);
    MUST(standard_prepare(&request, NULL, NULL, &error));
    assert_as_in_one_go(&request);
}

struct rival {
    const struct standard_request *request;
    struct witness witness;
    _Atomic int waits;
    bool prepared;
    pthread_t thread;
};

static bool watch_rival(void *context, const struct standard_progress *progress)
{
    struct rival *rival = context;
    rival->waits += progress->waiting;
    return watch(&rival->witness, progress);
}

static void *prepare_as_rival(void *context)
{
    struct rival *rival = context;
    struct error error;
    rival->prepared = standard_prepare(rival->request, watch_rival, rival, &error);
    return NULL;
}

static bool start_rival(void *context, const struct standard_progress *progress)
{
    struct rival *rival = context;
    struct error error;
    if (progress->games != 1000)
        return true;
    assert_false(standard_prepare(rival->request, watch, &(struct witness){.stop_at = 1}, &error));
    assert_contains(error.message, "another process");
    assert_int_equal(pthread_create(&rival->thread, NULL, prepare_as_rival, rival), 0);
    for (int tries = 0; !rival->waits && tries < 30000; tries++)
        usleep(1000);
    return true;
}

TEST(one_trains_and_the_other_waits)
{
    struct error error;
    AUTO_FREE struct rules *rules = builtin_rules("threes-2x3");
    AUTO(folder_remove) const struct folder folder = folder_new();
    const struct standard_request request = {rules, GAMES, folder.path};
    struct rival rival = {.request = &request};
    MUST(standard_prepare(&request, start_rival, &rival, &error));
    pthread_join(rival.thread, NULL);
    assert_true(rival.prepared && rival.waits);
    assert_int_equal(rival.witness.rounds, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opening_never_trains),
        cmocka_unit_test(a_duel_has_the_players_of_the_rules_that_deal_its_tiles),
        cmocka_unit_test(every_machine_trains_the_same_bits),
        cmocka_unit_test(side_by_side_the_networks_get_the_bits_that_each_gets_alone),
        cmocka_unit_test(training_goes_on_after_a_stop_and_a_kill),
        cmocka_unit_test(a_damaged_file_is_named_and_trained_again),
        cmocka_unit_test(one_trains_and_the_other_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
