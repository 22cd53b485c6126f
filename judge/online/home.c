#include "judge/online/home.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

#include "judge/online/clock.h"
#include "judge/online/home_postgres.h"
#include "judge/online/store/accounts.h"
#include "judge/online/store/courses.h"
#include "judge/online/store/uploads.h"
#include "judge/support/scratch.h"

static struct path default_folder(void)
{
    const char *own = getenv("TILEJUDGE_DATA"), *shared = getenv("XDG_DATA_HOME");
    if (own && *own)
        return path_join(own, "");
    return shared && *shared == '/' ? path_join(shared, "tilejudge")
                                    : path_join(getenv("HOME") ?: ".", ".local/share/tilejudge");
}

/* SQLite gives its other files the mode of this one. */
static bool create_files(const char *folder, struct error *error)
{
    if (!folder_make_all(path_join(folder, HOME_FILES).text, error))
        return false;
    const struct path path = path_join(folder, HOME_DATABASE);
    AUTO_CLOSE const int fd = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return fd >= 0 || errno == EEXIST || error_errno(error, "cannot make %s", path.text);
}

static bool holds(const char *folder, const char *name)
{
    return access(path_join(folder, name).text, F_OK) == 0;
}

static bool find_paths(struct home *home, const char *folder, struct error *error)
{
    home->folder = realpath(folder, NULL);
    home->blobs.folder = home->folder ? strdup(path_join(home->folder, HOME_FILES).text) : NULL;
    return home->blobs.folder || error_errno(error, "%s", folder);
}

/* `lock` is LOCK_SH or LOCK_EX. A file system that has no such locks goes without. */
static bool open_sqlite(struct home *home, const char *folder, int lock, struct error *error)
{
    home->in_use = opendir(path_join(folder, HOME_FILES).text);
    if (home->in_use && flock(dirfd(home->in_use), lock | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(error, "the judge in %s is %s", folder,
                         lock == LOCK_EX ? "in use; stop its server first" : "being moved into PostgreSQL");
    if (access(path_join(folder, HOME_DATABASE).text, R_OK | W_OK) != 0)
        return errno == ENOENT
                   ? error_set(error, "%s holds no judge; name its data folder with --data", folder)
                   : error_errno(error, "cannot open the judge in %s", folder);
    return find_paths(home, folder, error) &&
           (home->database = database_open_file(path_join(home->folder, HOME_DATABASE).text, error));
}

static bool is_in_postgres(const char *folder)
{
    return holds(folder, HOME_POSTGRES) && !holds(folder, HOME_DATABASE);
}

static bool open_database(struct home *home, const char *folder, const char *url, bool create,
                          struct error *error)
{
    if (!url && !is_in_postgres(folder))
        return (!create || create_files(folder, error)) && open_sqlite(home, folder, LOCK_SH, error);
    if (holds(folder, HOME_DATABASE))
        return error_set(error, "%s holds a SQLite judge; \"tilejudge move\" takes it into PostgreSQL",
                         folder);
    home->database = home_open_postgres(folder, url, create, error);
    return home->database && folder_make(path_join(folder, HOME_FILES).text, error) &&
           find_paths(home, folder, error);
}

static bool prepare(const char *folder, struct error *error)
{
    if (sodium_init() < 0)
        return error_set(error, "libsodium cannot start");
    return *folder || error_set(error, "the data folder has no name");
}

bool home_open_alone(struct home *home, const char *folder, struct error *error)
{
    const struct path usual = default_folder();
    folder = folder ?: usual.text;
    if (is_in_postgres(folder))
        return error_set(error, "the judge of %s is in PostgreSQL already", folder);
    return prepare(folder, error) && open_sqlite(home, folder, LOCK_EX, error);
}

bool home_open(struct home *home, const char *folder, const char *url, bool create, struct error *error)
{
    const struct path usual = default_folder();
    folder = folder ?: usual.text;
    if (!prepare(folder, error) || !open_database(home, folder, url, create, error))
        return false;
    AUTO_DB struct db *db = db_acquire(home->database);
    if (!course_find(db, DEFAULT_COURSE)) {
        db_begin(db);
        course_add(db, DEFAULT_COURSE, "Default course", "");
        db_commit(db);
    }
    return db_check(db, error);
}

bool home_take_work(struct home *home, struct error *error)
{
    const struct path all = path_join(home->folder, "work");
    if (!folder_make(all.text, error) || (home->lock = folder_take_name(all.text, home->name, error)) < 0)
        return false;
    home->blobs.work = strdup(path_join(all.text, home->name).text);
    if (!home->blobs.work)
        return error_no_memory(error);
    scratch_remove(home->blobs.work);
    return folder_make(home->blobs.work, error) && blobs_allow_removal(&home->blobs, error);
}

void home_close(struct home *home)
{
    database_close(&home->database);
    if (home->blobs.work) {
        scratch_remove(home->blobs.work);
        close(home->lock);
    }
    if (home->in_use)
        closedir(home->in_use);
    free(home->folder);
    free(home->blobs.folder);
    free(home->blobs.work);
    *home = (struct home){0};
}

bool home_sweep(const struct home *home, struct error *error)
{
    AUTO_DB struct db *db = db_acquire(home->database);
    db_begin(db);
    accounts_sweep(db);
    const int64_t now = clock_now();
    AUTO_JSON cJSON *unneeded = uploads_sweep(db, now - DAY_MS);
    /*
     * After the commit, nothing can refer to one of these files without storing it again, which protects it.
     * Half a day is far more than a store waits for its transaction, and than the servers' clocks differ.
     */
    if (db_commit(db))
        FOREACH_ROW (file, unneeded)
            blobs_remove_old(&home->blobs, row_text(file, "hash"), (now - DAY_MS / 2) / 1000);
    return db_check(db, error);
}
