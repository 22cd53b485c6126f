/*
 * The store and its queue, through the interface that every driver must serve. It runs on SQLite, or in the
 * empty PostgreSQL database whose URL it is given, as by tests/e2e/test_postgres.py.
 */
#include <libpq-fe.h>
#include <pthread.h>

#include "judge/online/clock.h"
#include "judge/online/home.h"
#include "judge/online/rejudge_runner.h"
#include "judge/online/store/accounts.h"
#include "judge/online/store/courses.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/rejudge_steps.h"
#include "judge/online/store/rejudges.h"
#include "judge/online/store/submissions.h"
#include "judge/support/scratch.h"
#include "tests/support/unit.h"

enum {
    USERS = 3,
    LEASE_SECONDS = 3600,
};

static struct {
    struct scratch scratch;
    const char *url;
    struct home home;
    struct db *db;
    int64_t course, problem, version, user[USERS];
} world;

static const char *postgres_url;

/* A schema of PostgreSQL's for each test, in place of a database, which is slow to make. */
static const char *new_url(void)
{
    static char url[1024];
    static int number;
    if (!postgres_url)
        return NULL;
    char sql[64];
    snprintf(sql, sizeof sql, "CREATE SCHEMA test%d", ++number);
    PGconn *connection = PQconnectdb(postgres_url);
    PQclear(PQexec(connection, sql));
    PQfinish(connection);
    snprintf(url, sizeof url, "%s?options=-csearch_path%%3Dtest%d", postgres_url, number);
    return url;
}

static int set_up(void **state)
{
    (void)state;
    struct error error;
    world.url = new_url();
    if (!scratch_open(&world.scratch, &error) ||
        !home_open(&world.home, world.scratch.path, world.url, true, &error))
        fail_msg("%s", error.message);
    struct db *db = world.db = db_acquire(world.home.database);
    db_begin(db);
    world.course = course_find(db, DEFAULT_COURSE);
    world.problem = problems_add(db, world.course, "quick");
    world.version = version_add(db, &(struct new_version){.problem = world.problem, .source = "tree"});
    version_pass(db, world.version, "tree", NULL, "");
    for (int i = 0; i < USERS; i++)
        world.user[i] =
            user_add(db, &(struct account){.name = (char[]){(char)('a' + i), 0}}, &(struct secret){0});
    return !db_commit(db);
}

static int tear_down(void **state)
{
    (void)state;
    struct error error;
    const bool sound = db_check(world.db, &error);
    if (!sound)
        print_error("%s\n", error.message);
    db_release(&world.db);
    home_close(&world.home);
    scratch_close(&world.scratch);
    return !sound;
}

/* Each is named for its user: a, b or c. */
static int64_t submit(const char *users)
{
    int64_t id = 0;
    db_begin(world.db);
    for (; *users; users++)
        id = submission_add(world.db,
                            &(struct new_submission){world.course, world.problem, world.user[*users - 'a'],
                                                     (char[]){*users, 0}, "tree", NULL, 0});
    assert_true(db_commit(world.db));
    return id;
}

static struct ticket ticket_of(const cJSON *order)
{
    return (struct ticket){row_int(order, "id"), row_int(order, "lease")};
}

static struct ticket claim(const char *worker, double seconds)
{
    AUTO_JSON cJSON *order = queue_claim(world.db, worker, seconds);
    assert_non_null(order);
    return ticket_of(order);
}

static bool finish(struct db *db, struct ticket ticket)
{
    AUTO_JSON cJSON *outcome =
        cJSON_Parse("{\"result\": {\"verdict\": \"AC\", \"grade\": 80, \"metrics\": {\"days_late\": 0}}}");
    return queue_finish(db, ticket, outcome, NULL);
}

static int count_results(int64_t submission)
{
    AUTO_JSON cJSON *results = results_list(world.db, submission);
    return cJSON_GetArraySize(results);
}

/* Runs as many jobs as `expected` has letters: their users, or R for a rejudge's. */
static void assert_served(const char *expected)
{
    char served[64] = "";
    for (size_t i = 0; expected[i]; i++) {
        AUTO_JSON cJSON *order = queue_claim(world.db, "w", LEASE_SECONDS);
        served[i] = *(row_is(order, "kind", "rejudge") ? "R" : row_text(order, "name") ?: "-");
        finish(world.db, ticket_of(order));
    }
    assert_string_equal(served, expected);
}

TEST(a_burst_does_not_starve_the_rest)
{
    submit("aaaaaaaa");
    assert_served("a");
    AUTO_JSON cJSON *last = submission_view(world.db, submit("bbc"), 0);
    assert_int_equal(row_int(last, "place"), 4);
    assert_served("aabcabaaaa-");
}

TEST(nor_does_a_stream_of_others_starve_a_burst)
{
    submit("aaaa");
    for (int round = 0; round < 3; round++) {
        submit(round % 2 ? "b" : "c");
        assert_served(round < 2 ? "a" : "c");
    }
    assert_served("abca-");
}

static int64_t add_rejudge(void)
{
    const struct new_rejudge all = {
        .problem = world.problem, .version = world.version, .author = world.user[0]};
    db_begin(world.db);
    const int64_t rejudge = rejudge_add(world.db, &all, rejudge_measure(world.db, &all));
    assert_true(db_commit(world.db));
    return rejudge;
}

static int64_t queue_rejudge(int64_t rejudge)
{
    static const atomic_bool stopping;
    struct error error;
    assert_true(rejudge_run(&(struct rejudge_runner){.home = &world.home, .stopping = &stopping}, world.db,
                            rejudge, &error));
    return rejudge;
}

static void assert_rejudge(int64_t rejudge, const char *state, int done, int total)
{
    AUTO_JSON cJSON *summary = rejudge_summary(world.db, rejudge);
    assert_string_equal(row_text(summary, "state"), state);
    assert_int_equal(row_int(summary, "done"), done);
    assert_int_equal(row_int(summary, "total"), total);
}

TEST(a_rejudge_is_queued_in_steps_and_is_ready_after_its_last_job)
{
    const int64_t last = submit("abc");
    assert_served("abc");
    const int64_t rejudge = add_rejudge();
    assert_served("-");
    assert_rejudge(rejudge, "running", 0, 3);
    db_begin(world.db);
    db_run(world.db, "UPDATE submissions SET ranked = 1 WHERE id = $1", last);
    db_commit(world.db);
    queue_rejudge(rejudge);
    assert_served("R");
    assert_rejudge(rejudge, "running", 1, 3);
    assert_served("R-");
    assert_rejudge(rejudge, "ready", 2, 2);
}

TEST(a_rejudge_is_one_lane)
{
    submit("abcabc");
    assert_served("abcabc");
    const int64_t rejudge = queue_rejudge(add_rejudge());
    submit("ab");
    assert_served("RRabR");
    const struct ticket running = claim("w", LEASE_SECONDS);
    db_begin(world.db);
    assert_true(rejudge_discard(world.db, rejudge));
    db_commit(world.db);
    assert_false(finish(world.db, running));
    assert_served("-");
}

TEST(a_rejudge_that_was_waiting_leaves_a_tournament_grade)
{
    const int64_t submission = submit("a");
    assert_served("a");
    const int64_t rejudge = queue_rejudge(add_rejudge());
    db_begin(world.db);
    AUTO_JSON cJSON *body = cJSON_Parse("{\"kind\": \"duel\", \"verdict\": \"AC\", \"grade\": 77}");
    result_add(world.db, &(struct new_result){.submission = submission,
                                              .version = world.version,
                                              .cause = "tournament",
                                              .ranked = true,
                                              .body = body});
    db_commit(world.db);
    assert_served("R");
    db_begin(world.db);
    struct rejudge_work work;
    assert_true(rejudge_begin_applying(world.db, rejudge, 0) && rejudge_work_get(world.db, rejudge, &work));
    cJSON_Delete(rejudge_apply_to_user(world.db, &work, world.user[0]));
    db_commit(world.db);
    assert_int_equal(db_int(world.db, "SELECT COUNT(*) FROM submissions WHERE ranked = 1 AND grade = 77"), 1);
}

TEST(a_late_worker_is_refused)
{
    const int64_t submission = submit("a");
    const struct ticket late = claim("one", -1);
    queue_expire(world.db);
    assert_false(finish(world.db, late));
    const struct ticket next = claim("two", -1);
    assert_true(queue_renew(world.db, next, LEASE_SECONDS, "Playing", 0.5));
    queue_expire(world.db);
    assert_false(finish(world.db, late) || queue_fail(world.db, late, "") || queue_release(world.db, late) ||
                 queue_renew(world.db, late, LEASE_SECONDS, "", 0));
    assert_int_equal(count_results(submission), 0);
    assert_true(finish(world.db, next));
    assert_false(finish(world.db, next));
    assert_int_equal(count_results(submission), 1);
}

TEST(three_failures_are_je_and_a_release_is_none)
{
    const int64_t submission = submit("a");
    for (int i = 0; i < 5; i++)
        assert_true(queue_release(world.db, claim("host-1/1", LEASE_SECONDS)));
    const struct ticket first = claim("host-11/1", LEASE_SECONDS);
    queue_recover(world.db, "host-1/");
    assert_true(queue_fail(world.db, first, "First."));
    claim("w", -1);
    queue_expire(world.db);
    assert_int_equal(count_results(submission), 0);
    assert_true(queue_fail(world.db, claim("w", LEASE_SECONDS), "Third."));
    AUTO_JSON cJSON *view = submission_view(world.db, submission, 0);
    assert_true(row_is(view, "verdict", "JE") && cJSON_IsNull(json_get(view, "grade")));
    assert_contains(row_text(json_get(view, "result"), "message"), "Third.");
    assert_served("-");
}

TEST(a_job_is_forgiven_its_servers_deaths_but_not_for_ever)
{
    const int64_t submission = submit("a");
    for (int i = 0; i < JOB_CRASHES + JOB_ATTEMPTS; i++) {
        assert_int_equal(count_results(submission), 0);
        claim("host-1/1", LEASE_SECONDS);
        queue_recover(world.db, "host-1/");
    }
    assert_int_equal(count_results(submission), 1);
}

TEST(a_job_runs_again_if_its_due_time_moved_meanwhile)
{
    const int64_t submission = submit("a");
    const struct ticket ticket = claim("w", LEASE_SECONDS);
    db_begin(world.db);
    problems_set_settings(world.db, world.problem,
                          &(struct problem_settings){.due = clock_now() - 2 * DAY_MS});
    db_commit(world.db);
    assert_true(finish(world.db, ticket));
    assert_int_equal(count_results(submission), 0);
    AUTO_JSON cJSON *order = queue_claim(world.db, "w", LEASE_SECONDS);
    assert_true(row_number(order, "days_late") > 1.9);
}

static void *drain(void *finished)
{
    AUTO_DB struct db *db = db_acquire(world.home.database);
    for (cJSON *order; (order = queue_claim(db, "w", LEASE_SECONDS)); cJSON_Delete(order))
        *(int *)finished += finish(db, ticket_of(order));
    return NULL;
}

TEST(workers_at_once_never_share_a_job)
{
    for (int i = 0; i < 4; i++)
        submit("abcabcabca");
    pthread_t threads[8];
    int finished[8] = {0}, total = 0;
    for (int i = 0; i < 8; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, drain, &finished[i]), 0);
    for (int i = 0; i < 8; i++) {
        pthread_join(threads[i], NULL);
        total += finished[i];
    }
    assert_int_equal(total, 40);
    assert_int_equal(db_int(world.db, "SELECT COUNT(DISTINCT submission_id) FROM results"), 40);
    assert_int_equal(db_int(world.db, "SELECT SUM(pending) FROM standings"), 0);
}

TEST(a_failure_sticks_and_undoes_its_transaction)
{
    const uint64_t wakings = database_wakings(world.home.database);
    db_begin(world.db);
    queue_add(world.db,
              &(struct new_job){.kind = JOB_CHECK, .subject = world.version, .problem = world.problem});
    member_set(world.db, world.course, 999, ROLE_STUDENT);
    assert_int_equal(course_find(world.db, DEFAULT_COURSE), 0);
    assert_false(db_commit(world.db));
    db_release(&world.db);
    world.db = db_acquire(world.home.database);
    assert_served("-");
    assert_int_equal(database_wakings(world.home.database), wakings);
    submit("a");
    assert_int_not_equal(database_wakings(world.home.database), wakings);
}

static void defer_logins(int first, int count)
{
    for (int i = first; i < first + count; i++)
        db_defer(world.db, "INSERT INTO login_attempts VALUES (CAST($1 AS TEXT), 1, 0)", i);
}

static int64_t count_logins(void)
{
    return db_int(world.db, "SELECT COUNT(*) FROM login_attempts");
}

TEST(deferred_statements_keep_their_order_and_share_the_fate_of_their_transaction)
{
    db_begin_concurrent(world.db);
    defer_logins(0, 100);
    assert_int_equal(count_logins(), 100);
    defer_logins(100, 1);
    assert_true(db_commit(world.db));

    db_begin_concurrent(world.db);
    defer_logins(101, 1);
    db_rollback(world.db);
    assert_int_equal(count_logins(), 101);

    db_begin_concurrent(world.db);
    defer_logins(101, 1);
    defer_logins(0, 1); /* its key is taken */
    assert_false(db_commit(world.db));
    db_release(&world.db);
    world.db = db_acquire(world.home.database);
    assert_int_equal(count_logins(), 101);
}

TEST(values_keep_their_types_and_their_numbers)
{
    AUTO_JSON cJSON *row =
        db_row(world.db,
               "SELECT CAST($3 AS TEXT) AS text, CAST($1 AS BIGINT) AS made_at, $1 > 0 AS \"flag?\", "
               "CAST($2 AS DOUBLE PRECISION) AS half, CAST($4 AS TEXT) AS \"list{}\"",
               DAY_MS * 365, 0.5, "'; --", "[1]");
    AUTO_FREE char *text = cJSON_PrintUnformatted(row);
    assert_string_equal(
        text,
        "{\"text\":\"'; --\",\"made_at\":\"1971-01-01T00:00:00Z\",\"flag\":true,\"half\":0.5,\"list\":[1]}");
}

TEST(text_is_the_same_in_every_locale)
{
    db_begin(world.db);
    const char *const nicknames[USERS] = {"\u00C9I", "\u00E9I", "\u00C9i"};
    for (int i = 0; i < USERS; i++) {
        const struct user_change change = {.nickname = nicknames[i], .admin = -1, .disabled = -1};
        assert_int_equal(user_change(world.db, world.user[i], &change), i == 0);
    }
    const int64_t user = user_add(world.db, &(struct account){.name = "a_I"}, &(struct secret){0});
    user_add(world.db, &(struct account){.name = "a.z", .full_name = "\xFF"}, &(struct secret){0});
    assert_true(db_commit(world.db));
    assert_int_equal(user_find(world.db, "A_I"), user);
    AUTO_JSON cJSON *users = users_list(world.db);
    assert_string_equal(row_text(cJSON_GetArrayItem(users, 1), "name"), "a.z");
}

/* It is woken once it listens, and then by each job. With SQLite it has to look for itself. */
TEST(another_server_learns_of_a_job)
{
    AUTO(home_close) struct home other = {0};
    struct error error;
    assert_true(home_open(&other, world.scratch.path, world.url, false, &error));
    if (world.url) {
        database_wait(other.database, 0, 600);
        assert_int_equal(database_wakings(other.database), 1);
    }
    submit("a");
    if (world.url) {
        database_wait(other.database, 1, 600);
        assert_int_equal(database_wakings(other.database), 2);
    }
    AUTO_DB struct db *db = db_acquire(other.database);
    AUTO_JSON cJSON *order = queue_claim(db, "w", LEASE_SECONDS);
    assert_true(row_is(order, "name", "a"));
    assert_served("-");
}

/* Each reads a count and writes it back, which loses some unless the locks hold. */
static void *count_up(void *concurrent)
{
    AUTO_DB struct db *db = db_acquire(world.home.database);
    for (int i = 0; i < 20; i++) {
        if (concurrent) {
            db_begin_concurrent(db);
            db_lock_user(db, world.user[0]);
        } else {
            db_begin(db);
        }
        const int64_t count = db_int(db, "SELECT archived FROM courses");
        db_run(db, "UPDATE courses SET archived = $1", count + 1);
        db_commit(db);
    }
    return NULL;
}

TEST(transactions_of_both_kinds_lose_no_update)
{
    pthread_t threads[6];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_up, i % 2 ? &world : NULL), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(db_int(world.db, "SELECT archived FROM courses"), 120);
}

TEST(only_a_transaction_that_asks_goes_unsynced)
{
    for (int round = 0; round < 4; round++) {
        void (*const begins[])(struct db *) = {db_begin_unsynced, db_begin, db_begin_unsynced,
                                               db_begin_concurrent};
        begins[round](world.db);
        const bool synced = world.url
                                ? db_int(world.db, "SELECT current_setting('synchronous_commit') = 'on'")
                                : db_int(world.db, "SELECT synchronous = 2 FROM pragma_synchronous");
        assert_int_equal(synced, round % 2);
        assert_true(db_commit(world.db));
    }
}

#define IN_STORE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(int argc, char **argv)
{
    postgres_url = argc > 1 ? argv[1] : NULL;
    const struct CMUnitTest tests[] = {
        IN_STORE(a_burst_does_not_starve_the_rest),
        IN_STORE(nor_does_a_stream_of_others_starve_a_burst),
        IN_STORE(a_rejudge_is_queued_in_steps_and_is_ready_after_its_last_job),
        IN_STORE(a_rejudge_is_one_lane),
        IN_STORE(a_rejudge_that_was_waiting_leaves_a_tournament_grade),
        IN_STORE(a_late_worker_is_refused),
        IN_STORE(three_failures_are_je_and_a_release_is_none),
        IN_STORE(a_job_is_forgiven_its_servers_deaths_but_not_for_ever),
        IN_STORE(a_job_runs_again_if_its_due_time_moved_meanwhile),
        IN_STORE(workers_at_once_never_share_a_job),
        IN_STORE(a_failure_sticks_and_undoes_its_transaction),
        IN_STORE(deferred_statements_keep_their_order_and_share_the_fate_of_their_transaction),
        IN_STORE(values_keep_their_types_and_their_numbers),
        IN_STORE(only_a_transaction_that_asks_goes_unsynced),
        IN_STORE(text_is_the_same_in_every_locale),
        IN_STORE(another_server_learns_of_a_job),
        IN_STORE(transactions_of_both_kinds_lose_no_update),
    };
    return cmocka_run_group_tests_name("queue", tests, NULL, NULL);
}
