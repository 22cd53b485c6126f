#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/locate.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "judge/cli/server/commands.h"
#include "judge/cli/server/database_option.h"
#include "judge/cli/server/service.h"
#include "judge/online/server.h"
#include "validator/support/text.h"
#include "validator/support/thread_pool.h"

static void print_welcome(const struct server *server)
{
    AUTO_STRBUF struct strbuf text = {0};
    strbuf_add_text(&text, "Data in ");
    text_add_line(&text, server->home.folder);
    strbuf_printf(&text, ", with %d worker%s\n", server->spec.workers, text_plural(server->spec.workers));
    if (*server->first_password.text)
        strbuf_printf(&text, "Log in as %s with the password %s (shown only this once)\n", FIRST_ADMIN,
                      server->first_password.text);
    if (server->spec.sign_on)
        strbuf_add_text(
            &text,
            "Single sign-on is on. Give the proxy the secret in the data folder's file " SIGN_ON_FILE "\n");
    strbuf_printf(&text, "Listening on %s\n", server->http.url);
    print_text(&text);
    fflush(stdout);
}

static int serve(const struct server_spec *spec)
{
    service_begin();
    AUTO(server_stop) struct server server = {.spec = *spec};
    struct error error;
    if (!server_start(&server, &error))
        return print_error(&error);
    print_welcome(&server);
    while (service_wait())
        server_tick(&server);
    service_log("stopping; running jobs go back to the queue");
    return EXIT_ACCEPTED;
}

int command_serve(int argc, char **argv)
{
    struct server_spec spec = {.database = database_option_default(),
                               .listen = "127.0.0.1:8048",
                               .lease_seconds = 60,
                               .log = service_log};
    uint64_t workers = usable_cores(), upload_mb = 4096, storage_mb = 20480, reserve_mb = 512, patience = 30;
    const struct option options[] = {
        DATA_OPTION(&spec.data),
        DATABASE_OPTION(&spec.database),
        {"listen", "HOST:PORT", "127.0.0.1:8048 by default; port 0 takes any free one", .text = &spec.listen},
        {"problems", "DIR", "a folder of problems, in place of the shipped ones", .text = &spec.problems},
        {"workers", "N", "submissions judged at once; one for each core by default", .count = &workers,
         .max = 1024},
        LANGUAGES_OPTION(&spec.languages),
        {"behind-proxy", NULL, "a reverse proxy handles TLS and sets X-Forwarded-For",
         .flag = &spec.behind_proxy},
        {"sign-on", NULL, "let the reverse proxy log users in, as with OpenID Connect",
         .flag = &spec.sign_on},
        {"upload-mb", "MB", "the largest file; 4096 by default", .count = &upload_mb, .min = 1,
         .max = 1 << 20},
        {"storage-mb", "MB", "the limit for all of one user's uploads; 20480 by default",
         .count = &storage_mb, .min = 1, .max = 1 << 30},
        {"reserve-mb", "MB", "refuse uploads that would leave less of the disk free; 512 by default",
         .count = &reserve_mb, .max = 1 << 30},
        {"lease", "SECONDS", "time until a silent worker's job goes to another; 60 by default",
         .number = &spec.lease_seconds, .min = 1, .max = 3600},
        {"reference-speed", "N",
         "scale each worker's limits to a machine of this speed (see worker --measure)",
         .number = &spec.reference_speed, .min = SPEED_LEAST, .max = SPEED_MOST},
        {"patience", "SECONDS", "time until a silent or very slow client is disconnected; 30 by default",
         .count = &patience, .min = 1, .max = 3600},
        {0},
    };
    const struct usage usage = {
        .command = "serve",
        .synopsis = "[OPTIONS]",
        .about = "Runs the online judge: its pages, its API and its workers. The first start makes the data "
                 "folder\n"
                 "and prints an admin's password. SIGTERM or Ctrl-C stops it, and loses nothing.",
        .example = "tilejudge serve\ntilejudge serve --data /srv/tilejudge --workers 8 --behind-proxy",
        .options = options,
    };
    options_parse(&usage, argc, argv);
    struct error error;
    AUTO_FREE char *shipped = spec.problems ? NULL : locate_problems(&error);
    if (!(spec.problems = spec.problems ?: shipped))
        return print_error(&error);
    AUTO_FREE char *offline_page = locate_offline_page();
    spec.offline_page = offline_page;
    spec.workers = (int)workers;
    spec.upload_bytes = upload_mb * BOX_MB;
    spec.storage_bytes = storage_mb * BOX_MB;
    spec.reserve_bytes = reserve_mb * BOX_MB;
    spec.patience_seconds = (double)patience;
    return serve(&spec);
}
