/*
 * queue_trials FOLDER [URL]: times the queue of a new judge, for bench_queue.py. A simulated worker is a
 * thread that claims a submission's job from the store, and hands in a fixed result at once.
 */
#include <pthread.h>
#include <stdatomic.h>

#include "judge/online/home.h"
#include "judge/online/store/accounts.h"
#include "judge/online/store/courses.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/submissions.h"
#include "validator/support/seconds.h"

enum {
    STUDENTS = 1000,
    WORKERS = 64,
    LEASE_SECONDS = 3600,
};

static struct home home;
static struct new_submission submissions[STUDENTS];

struct trial {
    const cJSON *outcome; /* NULL if jobs are only handed out */
    atomic_int done;
};

static void check(const struct db *db)
{
    struct error error;
    if (db_check(db, &error))
        return;
    fprintf(stderr, "%s\n", error.message);
    _exit(EXIT_FAILURE);
}

static void enrol(void)
{
    AUTO_DB struct db *db = db_acquire(home.database);
    db_begin(db);
    const int64_t course = course_find(db, DEFAULT_COURSE), problem = problems_add(db, course, "empty");
    version_pass(db, version_add(db, &(struct new_version){.problem = problem, .source = "tree"}), "tree",
                 NULL, "");
    for (int i = 0; i < STUDENTS; i++) {
        char name[16];
        snprintf(name, sizeof name, "s%04d", i);
        const int64_t user = user_add(db, &(struct account){.name = name}, &(struct secret){0});
        member_set(db, course, user, ROLE_STUDENT);
        submissions[i] = (struct new_submission){
            .course = course, .problem = problem, .user = user, .name = "empty", .tree = "tree"};
    }
    db_commit(db);
    check(db);
}

static void submit(int count)
{
    AUTO_DB struct db *db = db_acquire(home.database);
    db_begin(db);
    for (int i = 0; i < count; i++)
        submission_add(db, &submissions[i % STUDENTS]);
    db_commit(db);
    check(db);
}

/* As in a server, it holds a connection for one step at a time. */
static cJSON *claim(void)
{
    AUTO_DB struct db *db = db_acquire(home.database);
    cJSON *order = queue_claim(db, "simulated", LEASE_SECONDS);
    check(db);
    return order;
}

static bool finish(const cJSON *order, const cJSON *outcome)
{
    AUTO_DB struct db *db = db_acquire(home.database);
    const bool held =
        queue_finish(db, (struct ticket){row_int(order, "id"), row_int(order, "lease")}, outcome, NULL);
    check(db);
    return held;
}

static void *work(void *context)
{
    struct trial *trial = context;
    for (cJSON *order; (order = claim()); cJSON_Delete(order))
        trial->done += !trial->outcome || finish(order, trial->outcome);
    return NULL;
}

/* Prints the label, the jobs queued, those done, and the seconds. */
static void run_trial(const char *label, int workers, int jobs, const cJSON *outcome)
{
    submit(jobs);
    struct trial trial = {.outcome = outcome};
    pthread_t threads[WORKERS];
    const double start = seconds_now();
    for (int i = 0; i < workers; i++)
        if (pthread_create(&threads[i], NULL, work, &trial) != 0)
            abort();
    for (int i = 0; i < workers; i++)
        pthread_join(threads[i], NULL);
    printf("%s\t%d\t%d\t%f\n", label, jobs, (int)trial.done, seconds_now() - start);
}

int main(int argc, char **argv)
{
    struct error error = {.message = "usage: queue_trials FOLDER [URL]"};
    if (argc < 2 || !home_open(&home, argv[1], argv[2], true, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    AUTO_JSON cJSON *outcome =
        cJSON_Parse("{\"result\": {\"verdict\": \"AC\", \"grade\": 80, \"metrics\": {\"days_late\": 0}}}");
    enrol();
    run_trial("alone", 1, 500, outcome);
    run_trial("finished", WORKERS, 4000, outcome);
    run_trial("handed", WORKERS, 4000, NULL);
    home_close(&home);
    return 0;
}
