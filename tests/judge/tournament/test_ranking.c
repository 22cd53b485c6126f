#include "judge/referee/duel_game.h"
#include "judge/tournament/standings.h"
#include "tests/judge/tournament/simulation.h"
#include "tests/support/unit.h"

static struct duel_game scored(uint64_t score)
{
    return (struct duel_game){.outcome.score = score};
}

static struct duel_game forfeited(enum agent_role role, uint64_t score)
{
    return (struct duel_game){.outcome.score = score, .verdict = VERDICT_RTE, .forfeiter = role};
}

TEST(failing_never_gains)
{
    const struct duel_game games[] = {scored(0), scored(100), scored(9000), forfeited(AGENT_PLAYER, 500),
                                      forfeited(AGENT_ADVERSARY, 4)};
    const struct duel_game quit = forfeited(AGENT_PLAYER, 99999), spoiled = forfeited(AGENT_ADVERSARY, 0);
    for (const struct duel_game *own = games; own < games + COUNT_OF(games); own++)
        for (const struct duel_game *other = games; other < games + COUNT_OF(games); other++) {
            assert_true(duel_points(own, other) + duel_points(other, own) == 1);
            assert_true(duel_points(&quit, other) <= duel_points(own, other));
            assert_true(duel_points(own, &spoiled) <= duel_points(own, other));
        }
    assert_true(duel_points(&games[2], &games[1]) == 1);
    assert_true(duel_points(&games[2], &spoiled) == 0);
    assert_true(duel_points(&quit, &games[0]) == 0);
}

#define WON(a, b)                                                                                            \
    {                                                                                                        \
        {a, b}, .points = 1                                                                                  \
    }

static void assert_ranks(const struct match *matches, size_t count, const char *expected)
{
    struct standing rows[8];
    char ranks[8] = "";
    standings_compute(strlen(expected), matches, count, rows);
    for (size_t i = 0; expected[i]; i++)
        ranks[rows[i].entrant] = (char)('0' + rows[i].rank);
    assert_string_equal(ranks, expected);
}

TEST(each_tie_break_has_its_turn)
{
    const struct match buchholz[] = {WON(0, 2), WON(1, 3), WON(3, 4)};
    assert_ranks(buchholz, COUNT_OF(buchholz), "31424");
    const struct match direct[] = {WON(1, 0), WON(0, 2), WON(0, 3), WON(1, 2), WON(3, 1), WON(2, 3)};
    assert_ranks(direct, COUNT_OF(direct), "2134");
    const struct match berger[] = {
        {{0, 1}, .points = 0.5}, WON(1, 2), WON(2, 0), WON(0, 3), WON(3, 1), WON(2, 3)};
    assert_ranks(berger, COUNT_OF(berger), "3214");
    const struct match forfeits[] = {{{0, 1}, 0.5, .forfeits = {2, 1}}};
    assert_ranks(forfeits, COUNT_OF(forfeits), "21");
    const struct match circle[] = {WON(0, 1), WON(1, 2), WON(2, 0)};
    assert_ranks(circle, COUNT_OF(circle), "111");
}

TEST(nobody_meets_twice_or_has_two_byes)
{
    for (int system = 0; pairing_system_names[system]; system++)
        for (size_t entrants = 2; entrants <= SIMULATED_ENTRANTS; entrants++) {
            struct random random = random_stream(3, RANDOM_OTHER, entrants);
            struct match matches[SIMULATED_ENTRANTS * SIMULATED_ENTRANTS * SIMULATED_LEGS / 2];
            double elo[SIMULATED_ENTRANTS];
            int met[SIMULATED_ENTRANTS][SIMULATED_ENTRANTS] = {0}, played[SIMULATED_ENTRANTS] = {0};
            const struct field field = {system, entrants, 200, FIELD_NORMAL, SIMULATED_LEGS};
            draw_strengths(elo, field, &random);
            const size_t count = simulate_tournament(field, elo, matches, &random);
            for (size_t i = 0; i < count; i += SIMULATED_LEGS) {
                const uint32_t a = matches[i].entrant[0],
                               b = matches[i].entrant[1] == BYE ? a : matches[i].entrant[1];
                /* A Swiss that is nearly a round robin can be driven into a rematch. */
                assert_true(++met[a][b] == 1 || (system == PAIRING_SWISS && entrants < 9));
                played[a]++;
                played[b] += a != b;
            }
            for (size_t i = 0; i < entrants; i++)
                assert_int_equal(played[i], system == PAIRING_SWISS ? pairing_swiss_rounds(entrants)
                                                                    : pairing_all_rounds(entrants));
        }
}

TEST(ten_to_one_is_a_lead_of_400)
{
    struct match matches[1100];
    struct rating ratings[2];
    for (size_t i = 0; i < COUNT_OF(matches); i++)
        matches[i] = (struct match){{0, 1}, .points = i % 11 != 0};
    assert_true(ratings_compute(2, matches, COUNT_OF(matches), ratings));
    assert_float_equal(ratings[0].elo, 1700, 0.5);
    assert_float_equal(ratings[1].elo, 1300, 0.5);
    /*
     * So many matches leave the prior no say. The lead's variance is 1 / (n p q), and each has half the lead.
     */
    assert_float_equal(ratings[0].interval.high - ratings[0].elo,
                       1.96 * 400 / M_LN10 / sqrt(1100.0 * 10 / 121) / 2, 1.5);
}

TEST(the_unbeaten_stay_finite_and_repeats_add_nothing)
{
    const struct match matches[] = {WON(0, 1), {{0, 1}, 1, .repeat = true}, WON(0, BYE)};
    struct rating once[2] = {0}, all[2] = {0};
    assert_true(ratings_compute(2, matches, 1, once) && ratings_compute(2, matches, 3, all));
    assert_memory_equal(once, all, sizeof all);
    assert_true(all[0].elo > 1500 && all[0].elo < 2000 && all[0].interval.low < 1500);
}

TEST(the_order_of_matches_changes_no_bit)
{
    struct random random = random_stream(4, RANDOM_OTHER, 0);
    struct match matches[12 * 11 * SIMULATED_LEGS / 2], shuffled[COUNT_OF(matches)] = {0};
    struct rating before[12], after[12];
    double elo[12];
    const struct field field = {PAIRING_ROUND_ROBIN, 12, 300, FIELD_NORMAL, SIMULATED_LEGS};
    draw_strengths(elo, field, &random);
    const size_t count = simulate_tournament(field, elo, matches, &random);
    for (size_t i = 0; i < count; i++) {
        const size_t other = random_below(&random, i + 1);
        shuffled[i] = shuffled[other];
        shuffled[other] = matches[i];
    }
    assert_true(ratings_compute(12, matches, count, before) && ratings_compute(12, shuffled, count, after));
    assert_memory_equal(before, after, sizeof after);
}

TEST(ratings_recover_known_strengths)
{
    const struct recovery found =
        simulate_ratings((struct field){PAIRING_ROUND_ROBIN, 40, 200, FIELD_NORMAL, SIMULATED_LEGS}, 1, 100);
    assert_float_equal(found.coverage, 0.95, 0.02);
    assert_float_equal(found.slope, 1, 0.05);
    assert_true(found.error < 45 && found.margin < 80);
}

TEST(intervals_cover_in_a_swiss_of_any_shape)
{
    const struct field fields[] = {{PAIRING_SWISS, 40, 200, FIELD_NORMAL, SIMULATED_LEGS},
                                   {PAIRING_SWISS, 40, 800, FIELD_NORMAL, SIMULATED_LEGS},
                                   {PAIRING_SWISS, 40, 500, FIELD_LONG_TAIL, SIMULATED_LEGS}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const struct recovery found = simulate_ratings(fields[i], 3, 40);
        assert_in_range(100 * found.coverage, 92, 98);
        assert_true(found.margin < 2.8 * found.error);
    }
}

/*
 * In a field this large, other numbers make other entrants share a probe, and give each other random draws.
 */
TEST(the_entrants_numbers_hardly_matter)
{
    enum {
        ENTRANTS = 200
    };
    static struct match matches[ENTRANTS * 5 * SIMULATED_LEGS];
    static struct rating before[ENTRANTS], after[ENTRANTS];
    double elo[ENTRANTS], squares = 0;
    struct random random = random_stream(5, RANDOM_OTHER, 0);
    const struct field field = {PAIRING_SWISS, ENTRANTS, 300, FIELD_NORMAL, SIMULATED_LEGS};
    draw_strengths(elo, field, &random);
    const size_t count = simulate_tournament(field, elo, matches, &random);
    assert_true(ratings_compute(ENTRANTS, matches, count, before));
    for (size_t i = 0; i < 2 * count; i++)
        matches[i / 2].entrant[i % 2] = 7 * matches[i / 2].entrant[i % 2] % ENTRANTS;
    assert_true(ratings_compute(ENTRANTS, matches, count, after));
    for (size_t i = 0; i < ENTRANTS; i++) {
        const struct rating *same = &after[7 * i % ENTRANTS];
        assert_float_equal(before[i].elo, same->elo, 0.5);
        squares += pow((before[i].interval.high - before[i].elo) / (same->interval.high - same->elo) - 1, 2);
    }
    assert_true(sqrt(squares / ENTRANTS) < 0.06);
}

TEST(the_sequential_test_keeps_its_risk)
{
    const struct stopping equal = simulate_comparisons(0.5, 200), apart = simulate_comparisons(0.4, 200);
    assert_true(equal.share[SEQUENTIAL_FIRST] + equal.share[SEQUENTIAL_SECOND] <= 0.05);
    assert_true(equal.share[SEQUENTIAL_EVEN] > 0.8);
    assert_true(apart.share[SEQUENTIAL_SECOND] > 0.98 && apart.mean_games < 300);
}

/*
 * The ratio after n straight wins is 2^n times 4/8 x 5/9 x ... x (n + 3)/(n + 7): 18.0 at 10, and 28.0 at 11.
 */
TEST(eleven_straight_wins_decide)
{
    struct sequential test = {0.05, 0.03, .wins = 10, .ties = 500};
    assert_int_equal(sequential_judge(&test), SEQUENTIAL_UNDECIDED);
    assert_true(sequential_interval(&test).low < 0.5);
    test.wins++;
    assert_int_equal(sequential_judge(&test), SEQUENTIAL_FIRST);
    assert_true(sequential_interval(&test).low > 0.5 && sequential_interval(&test).high == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failing_never_gains),
        cmocka_unit_test(each_tie_break_has_its_turn),
        cmocka_unit_test(nobody_meets_twice_or_has_two_byes),
        cmocka_unit_test(ten_to_one_is_a_lead_of_400),
        cmocka_unit_test(the_unbeaten_stay_finite_and_repeats_add_nothing),
        cmocka_unit_test(the_order_of_matches_changes_no_bit),
        cmocka_unit_test(ratings_recover_known_strengths),
        cmocka_unit_test(intervals_cover_in_a_swiss_of_any_shape),
        cmocka_unit_test(the_entrants_numbers_hardly_matter),
        cmocka_unit_test(the_sequential_test_keeps_its_risk),
        cmocka_unit_test(eleven_straight_wins_decide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
