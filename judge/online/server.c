#include "judge/online/server.h"

#include <fcntl.h>
#include <string.h>

#include "judge/online/api/api.h"
#include "judge/online/store/accounts.h"
#include "judge/online/store/final_runs.h"
#include "judge/online/store/queue.h"
#include "judge/online/versions.h"
#include "judge/result/calibration.h"
#include "judge/support/address.h"
#include "validator/support/file.h"
#include "validator/support/seconds.h"

enum {
    SWEEP_SECONDS = 600,
    FINAL_RUN_SECONDS = 2,
    SECRET_LEAST = 32, /* bytes */
    SECRET_MOST = 1024,
};

static bool import_problems(struct server *server, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!problem_list(server->shelf, &names, error))
        return false;
    if (!names.count)
        log_line(server->spec.log, "%s holds no folder with a problem.json", server->shelf);
    for (size_t i = 0; i < names.count; i++)
        if (!version_import(&server->home, server->shelf, names.item[i], error))
            log_line(server->spec.log, "%s is not loaded: %s", names.item[i], error->message);
    return true;
}

static bool add_first_admin(struct server *server, struct error *error)
{
    AUTO_DB struct db *db = db_acquire(server->home.database);
    if (users_have_admin(db))
        return true;
    struct secret password;
    db_begin(db);
    const int64_t admin = user_add(db, &(struct account){.name = FIRST_ADMIN, .admin = true}, &password);
    if (admin)
        event_add(db, &(struct event){.user = admin}, "user.add", "the first admin");
    if (db_commit(db) && admin)
        server->first_password = password;
    return db_check(db, error);
}

/* The last server that used this work folder has ended, so its jobs need not wait for their leases to run
 * out. */
static void recover_jobs(struct server *server)
{
    AUTO_DB struct db *db = db_acquire(server->home.database);
    queue_recover(db, path_join(server->home.name, "").text);
}

/* While this server or its database was away no lease could be renewed, which is no fault of the workers. */
static void expire_jobs(struct server *server)
{
    AUTO_DB struct db *db = db_acquire(server->home.database);
    if (!server->in_touch)
        queue_extend(db, server->spec.lease_seconds);
    queue_expire(db);
    server->in_touch = db_state(db) == DB_SOUND;
}

static void start_final_runs(struct server *server)
{
    if (seconds_now() - server->final_runs_checked < FINAL_RUN_SECONDS)
        return;
    server->final_runs_checked = seconds_now();
    AUTO_DB struct db *db = db_acquire(server->home.database);
    final_runs_start_due(db);
    struct error error;
    if (server->in_touch && !db_check(db, &error))
        log_line(server->spec.log, "cannot start final runs: %s", error.message);
}

/* The first start with sign-on makes the secret. */
static bool load_sign_on_secret(struct server *server, struct error *error)
{
    const struct path path = path_join(server->home.folder, SIGN_ON_FILE);
    const struct secret fresh = token_new();
    AUTO_CLOSE const int fd = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 ? errno != EEXIST : !file_write_all(fd, fresh.text, strlen(fresh.text)) || fsync(fd) != 0)
        return error_errno(error, "cannot write %s", path.text);
    AUTO_STRBUF struct strbuf secret = {0};
    if (!file_read(path.text, SECRET_MOST, &secret, error))
        return false;
    strbuf_set_length(&secret, strcspn(strbuf_text(&secret), "\r\n"));
    server->sign_on_secret = token_hash(strbuf_text(&secret));
    return secret.length >= SECRET_LEAST ||
           error_set(error, "%s: the secret needs at least %d characters. Remove the file to get a new one.",
                     path.text, SECRET_LEAST);
}

static bool start_workers(struct server *server, struct error *error)
{
    recover_jobs(server);
    server->source = local_source(&server->home, server->spec.lease_seconds, server->spec.reference_speed);
    server->hidden[0] = server->home.folder;
    server->hidden[1] = server->shelf;
    server->workers =
        workers_start(&(struct workers_spec){.source = &server->source.source,
                                             .count = server->spec.workers,
                                             .name = server->home.name,
                                             .hidden = server->hidden,
                                             .languages = server->spec.languages,
                                             .speed = server->spec.workers ? calibration_measure() : 0,
                                             .log = server->spec.log},
                      error);
    return server->workers;
}

bool server_start(struct server *server, struct error *error)
{
    const struct server_spec *spec = &server->spec;
    if (!(server->shelf = realpath(spec->problems, NULL)))
        return error_errno(error, "%s", spec->problems);
    if (spec->workers && !workers_check_machine(spec->languages, error))
        return false;
    struct listening listening;
    if (!address_listen(&listening, spec->listen, error))
        return false;
    snprintf(server->http.url, sizeof server->http.url, "http://%s", listening.address);
    server->rejudges =
        (struct rejudge_runner){.home = &server->home, .log = spec->log, .stopping = &server->stopping};
    server->home.blobs.reserve = spec->reserve_bytes;
    if (home_open(&server->home, spec->data, spec->database, true, error) &&
        home_take_work(&server->home, error) && (!spec->sign_on || load_sign_on_secret(server, error)) &&
        import_problems(server, error) && start_workers(server, error) && add_first_admin(server, error) &&
        rejudge_runner_start(&server->rejudges, error))
        return http_start(server, listening.fd, api_routes, error);
    close(listening.fd);
    return false;
}

void server_tick(struct server *server)
{
    clients_close_expired(&server->http.clients);
    expire_jobs(server);
    start_final_runs(server);
    if (server->swept && seconds_now() - server->swept < SWEEP_SECONDS)
        return;
    server->swept = seconds_now();
    struct error error;
    if (!home_sweep(&server->home, &error))
        log_line(server->spec.log, "cannot remove old uploads and sessions: %s", error.message);
}

void server_stop(struct server *server)
{
    server->stopping = true;
    workers_stop(&server->workers);
    http_stop(&server->http);
    rejudge_runner_stop(&server->rejudges);
    home_close(&server->home);
    free(TAKE(server->shelf));
}
