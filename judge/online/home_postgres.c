#include "judge/online/home_postgres.h"

#include <string.h>
#include <sys/stat.h>

#include "judge/online/secrets.h"
#include "judge/online/store/identity.h"
#include "judge/online/store/postgres_url.h"
#include "judge/online/store/transfer.h"
#include "validator/support/file.h"

enum {
    NOTE_FORMAT = 1,
    NOTE_LIMIT = 1 << 16,
};

/* *note stays NULL if the folder has none. */
static bool read_note(const char *folder, cJSON **note, struct error *error)
{
    const struct path path = path_join(folder, HOME_POSTGRES);
    if (access(path.text, F_OK) != 0 && errno == ENOENT)
        return true;
    if (!(*note = json_read_file(path.text, NOTE_LIMIT, error)))
        return false;
    const char *text;
    return (json_check_format(*note, NOTE_FORMAT, error) && json_require(*note, "id", error) &&
            json_get_string(*note, "id", &text, error) && json_require(*note, "url", error) &&
            json_get_string(*note, "url", &text, error)) ||
           error_prefix(error, "%s", path.text);
}

static bool write_note(const char *folder, const char *id, const char *url, struct error *error)
{
    AUTO_JSON cJSON *note = cJSON_CreateObject();
    cJSON_AddNumberToObject(note, "format", NOTE_FORMAT);
    json_add_text(note, "id", id);
    json_add_text(note, "url", url);
    AUTO_STRBUF struct strbuf text = {0};
    json_print(&text, note);
    strbuf_add_char(&text, '\n');
    if (text.failed)
        return error_no_memory(error);
    const struct path path = path_join(folder, HOME_POSTGRES);
    return file_replace(path.text, text.data, text.length, error) &&
           (chmod(path.text, 0600) == 0 || error_errno(error, "%s", path.text)) && folder_sync(folder, error);
}

/*
 * Commits. The note is written first, with an id made up here, so that a database which has
 * an id always has a folder.
 */
static bool join(struct db *db, const char *folder, const char *url, struct error *error)
{
    const struct secret id = seed_new();
    identity_set(db, id.text);
    if (!db_check(db, error) || !write_note(folder, id.text, url, error))
        return false;
    db_commit(db);
    return db_check(db, error);
}

/* A folder gets HOME_FILES only once it has been joined, so one with just a note may be joined again. */
static bool check_pair(struct db *db, const char *folder, const char *url, bool create, struct error *error)
{
    db_begin(db);
    AUTO_JSON cJSON *identity = identity_get(db);
    AUTO_JSON cJSON *note = NULL;
    if (!db_check(db, error) || !read_note(folder, &note, error))
        return false;
    if (identity && note && row_is(identity, "id", row_text(note, "id")))
        return true;
    if (identity)
        return error_set(error,
                         "%s is not the data folder of the judge in %s; its servers must all share one "
                         "folder, so name that with --data",
                         folder, url);
    if (note && access(path_join(folder, HOME_FILES).text, F_OK) == 0)
        return error_set(error, "%s holds no judge, and %s belongs to the one in %s", url, folder,
                         row_text(note, "url"));
    if (!create)
        return error_set(error, "%s holds no judge", url);
    return folder_make_all(folder, error) && join(db, folder, url, error);
}

struct database *home_open_postgres(const char *folder, const char *url, bool create, struct error *error)
{
    AUTO_JSON cJSON *note = NULL;
    if (!read_note(folder, &note, error))
        return NULL;
    url = url ?: row_text(note, "url") ?: "";
    AUTO_FREE char *shown = postgres_public_url(url, error);
    AUTO(database_close) struct database *database = shown ? database_open_url(url, error) : NULL;
    if (!database)
        return NULL;
    AUTO_DB struct db *db = db_acquire(database);
    return check_pair(db, folder, shown, create, error) ? TAKE(database) : NULL;
}

static bool copy_judge(const struct home *home, const char *url, struct move *move, struct error *error)
{
    AUTO(database_close) struct database *target = database_open_url(url, error);
    if (!target)
        return false;
    AUTO_DB struct db *from = db_acquire(home->database);
    AUTO_DB struct db *to = db_acquire(target);
    db_begin(from);
    db_begin(to);
    AUTO_JSON cJSON *identity = identity_get(to);
    if (identity)
        return error_set(error, "%s holds a judge already; name an empty database", move->url);
    move->rows = transfer_to_postgres(from, to);
    if (!db_check(from, error))
        return error_prefix(error, "%s/%s", home->folder, HOME_DATABASE);
    return join(to, home->folder, move->url, error) || error_prefix(error, "%s", move->url);
}

/* A note that is there already was left by a move that failed, unless it cannot be read as one. */
static bool check_names_free(const char *folder, struct error *error)
{
    const struct path moved = path_join(folder, HOME_MOVED);
    AUTO_JSON cJSON *note = NULL;
    if (access(moved.text, F_OK) == 0)
        return error_set(error, "%s exists, and the move would replace it; rename or remove it first",
                         moved.text);
    return read_note(folder, &note, error);
}

bool home_move(const char *folder, const char *url, struct move *move, struct error *error)
{
    AUTO(home_close) struct home home = {0};
    if (!(move->url = postgres_public_url(url, error)) || !home_open_alone(&home, folder, error) ||
        !check_names_free(home.folder, error) || !copy_judge(&home, url, move, error))
        return false;
    /* Closing it empties its log into the file. */
    database_close(&home.database);
    const struct path old = path_join(home.folder, HOME_DATABASE);
    if (rename(old.text, path_join(home.folder, HOME_MOVED).text) != 0)
        return error_errno(error, "the judge is copied, but %s must be renamed by hand", old.text);
    return folder_sync(home.folder, error);
}
