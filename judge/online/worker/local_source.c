#include "judge/online/worker/local_source.h"

#include "judge/online/files/tree.h"
#include "judge/online/store/queue.h"

static const struct local_source *own(const struct job_source *source)
{
    return (const struct local_source *)source;
}

static enum source_answer answer(const struct db *db, bool held, struct error *error)
{
    if (!db_check(db, error))
        return SOURCE_TROUBLE;
    return held ? SOURCE_DONE : SOURCE_REFUSED;
}

/* Jobs may use half of the reserve. Past that they wait, rather than fail for want of room. */
static bool has_room(const struct job_source *source)
{
    return blobs_have_room(source->blobs, -(int64_t)(source->blobs->reserve / 2));
}

static enum source_answer claim(struct job_source *source, const char *worker, cJSON **order,
                                struct error *error)
{
    struct database *database = own(source)->home->database;
    const uint64_t wakings = database_wakings(database);
    *order = NULL;
    if (has_room(source)) {
        AUTO_DB struct db *db = db_acquire(database);
        *order = queue_claim(db, worker, own(source)->lease_seconds);
        if (!db_check(db, error))
            return SOURCE_TROUBLE;
    }
    if (*order && own(source)->reference_speed)
        cJSON_AddNumberToObject(*order, "reference_speed", own(source)->reference_speed);
    if (!*order)
        database_wait(database, wakings, 1);
    return SOURCE_DONE;
}

static void interrupt(struct job_source *source)
{
    database_wake(own(source)->home->database);
}

static enum source_answer renew(struct job_source *source, struct ticket ticket, const char *step,
                                double fraction, struct error *error)
{
    AUTO_DB struct db *db = db_acquire(own(source)->home->database);
    return answer(db, queue_renew(db, ticket, own(source)->lease_seconds, step, fraction), error);
}

/* The code that reads a missing stored file reports it. */
static enum source_answer fetch(struct job_source *source, struct ticket ticket, const char *tree,
                                const char *hash, struct error *error)
{
    (void)source, (void)ticket, (void)tree, (void)hash, (void)error;
    return SOURCE_DONE;
}

static enum source_answer release(struct job_source *source, struct ticket ticket, struct error *error)
{
    AUTO_DB struct db *db = db_acquire(own(source)->home->database);
    return answer(db, queue_release(db, ticket), error);
}

static enum source_answer fail(struct job_source *source, struct ticket ticket, const char *cause,
                               struct error *error)
{
    if (!has_room(source))
        return release(source, ticket, error);
    AUTO_DB struct db *db = db_acquire(own(source)->home->database);
    return answer(db, queue_fail(db, ticket, cause), error);
}

static enum source_answer finish(struct job_source *source, struct ticket ticket, const cJSON *outcome,
                                 struct error *error)
{
    const cJSON *files = json_get(outcome, "files");
    /* However long ago the job stored them, a result never names a file that is gone. */
    FOREACH_ROW (file, files)
        if (!blobs_touch(source->blobs, row_text(file, "hash"))) {
            struct error cause;
            error_format_errno(&cause, "cannot keep the job's file %.200s", row_text(file, "path"));
            return fail(source, ticket, cause.message, error);
        }
    const bool any = cJSON_GetArraySize(files);
    struct hash outputs;
    if (any && !tree_store(source->blobs, files, &outputs, error))
        return SOURCE_TROUBLE;
    AUTO_DB struct db *db = db_acquire(own(source)->home->database);
    return answer(db, queue_finish(db, ticket, outcome, any ? outputs.text : NULL), error);
}

struct local_source local_source(const struct home *home, double lease_seconds, double reference_speed)
{
    return (struct local_source){{&home->blobs, claim, interrupt, renew, fetch, finish, fail, release},
                                 home,
                                 lease_seconds,
                                 reference_speed};
}
