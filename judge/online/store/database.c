/* The pool of connections, and the waking of this process's workers. */
#include <pthread.h>
#include <string.h>

#include "judge/online/clock.h"
#include "judge/online/store/driver.h"
#include "judge/online/store/postgres_url.h"

enum {
    POOL_SIZE = 24
};

struct database {
    const struct db_driver *driver;
    char *url;
    void *listening; /* the driver's, once a worker has waited for a job */
    pthread_mutex_t mutex;
    pthread_cond_t returned, woken;
    uint64_t wakings;
    struct db pool[POOL_SIZE];
};

static struct database *open_with(const struct db_driver *driver, const char *url, const char *shown,
                                  struct error *error)
{
    AUTO(database_close) struct database *database = calloc(1, sizeof *database);
    if (!database || !(database->url = strdup(url))) {
        (void)error_no_memory(error);
        return NULL;
    }
    database->driver = driver;
    pthread_mutex_init(&database->mutex, NULL);
    pthread_cond_init(&database->returned, NULL);
    pthread_cond_init(&database->woken, NULL);
    for (size_t i = 0; i < POOL_SIZE; i++)
        database->pool[i] = (struct db){.database = database, .driver = driver};
    AUTO_DB struct db *db = db_acquire(database);
    if (schema_migrate(db, error))
        return TAKE(database);
    error_format_prefix(error, "%s", shown);
    return NULL;
}

struct database *database_open_file(const char *path, struct error *error)
{
    return open_with(&sqlite_driver, path, path, error);
}

struct database *database_open_url(const char *url, struct error *error)
{
    AUTO_FREE char *shown = postgres_public_url(url, error);
    return shown ? open_with(&postgres_driver, url, shown, error) : NULL;
}

void database_close(struct database **database)
{
    if (!*database)
        return;
    if ((*database)->listening)
        (*database)->driver->stop_listening((*database)->listening);
    for (struct db *db = (*database)->pool; db < (*database)->pool + POOL_SIZE; db++)
        if (db->connection)
            db->driver->disconnect(db);
    free((*database)->url);
    free(TAKE(*database));
}

static struct db *find_idle(struct database *database)
{
    for (struct db *db = database->pool; db < database->pool + POOL_SIZE; db++)
        if (!db->lent)
            return db;
    return NULL;
}

struct db *db_acquire(struct database *database)
{
    pthread_mutex_lock(&database->mutex);
    struct db *db;
    while (!(db = find_idle(database)))
        pthread_cond_wait(&database->returned, &database->mutex);
    db->lent = true;
    pthread_mutex_unlock(&database->mutex);
    db->state = DB_SOUND;
    if (db->connection && db->driver->is_lost && db->driver->is_lost(db))
        db->driver->disconnect(db);
    if (!db->connection)
        db->driver->connect(db, database->url);
    return db;
}

void db_release(struct db **lent)
{
    struct db *db = TAKE(*lent);
    if (!db)
        return;
    db_rollback(db);
    /* The connection itself may be what failed, so the next user gets a new one. */
    if (db->state == DB_FAILED && db->connection) {
        db->driver->disconnect(db);
        db->connection = NULL;
    }
    pthread_mutex_lock(&db->database->mutex);
    db->lent = false;
    pthread_cond_signal(&db->database->returned);
    pthread_mutex_unlock(&db->database->mutex);
}

uint64_t database_wakings(struct database *database)
{
    pthread_mutex_lock(&database->mutex);
    const uint64_t wakings = database->wakings;
    pthread_mutex_unlock(&database->mutex);
    return wakings;
}

void database_wait(struct database *database, uint64_t wakings, double seconds)
{
    const struct timespec until = clock_after(seconds);
    pthread_mutex_lock(&database->mutex);
    if (!database->listening && database->driver->listen)
        database->listening = database->driver->listen(database, database->url);
    while (database->wakings == wakings &&
           pthread_cond_clockwait(&database->woken, &database->mutex, CLOCK_MONOTONIC, &until) == 0)
        continue;
    pthread_mutex_unlock(&database->mutex);
}

void database_wake(struct database *database)
{
    pthread_mutex_lock(&database->mutex);
    database->wakings++;
    pthread_cond_broadcast(&database->woken);
    pthread_mutex_unlock(&database->mutex);
}
