#include <string.h>

#include "judge/agents/standard.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "judge/cli/server/commands.h"
#include "judge/cli/server/service.h"
#include "judge/online/client/remote.h"
#include "judge/online/worker/remote_source.h"
#include "judge/online/worker/worker.h"
#include "validator/support/text.h"
#include "validator/support/thread_pool.h"

static bool read_servers(const char *list, struct string_list *urls, struct error *error)
{
    AUTO_FREE char *copy = strdup(list ?: getenv("TILEJUDGE_SERVER") ?: "");
    char *rest = NULL;
    for (const char *url = copy ? strtok_r(copy, ", ", &rest) : NULL; url;
         url = strtok_r(NULL, ", ", &rest)) {
        bool exposed;
        if (!remote_check_url(url, &exposed, error))
            return false;
        if (exposed)
            log_line(service_log,
                     "%s has no TLS, so others on the network can read the token and students' work", url);
        string_list_add(urls, url);
    }
    return urls->count || error_set(error, "name the judge with --server URL or TILEJUDGE_SERVER");
}

/* It is wiped from the environment, which jobs inherit. */
static char *take_token(struct error *error)
{
    char *given = getenv("TILEJUDGE_TOKEN");
    if (!given || !*given) {
        error_format(error,
                     "set TILEJUDGE_TOKEN; \"tilejudge user add-worker NAME\" on the server prints one");
        return NULL;
    }
    char *token = strndup(given, strcspn(given, " \r\n"));
    explicit_bzero(given, strlen(given));
    if (!token)
        (void)error_no_memory(error);
    return token;
}

static bool open_cache(struct cache *cache, struct path *top, struct error *error)
{
    struct path given;
    return standard_cache_folder(&given, error) && folder_make_all(given.text, error) &&
           (realpath(given.text, top->text) || error_errno(error, "%s", given.text)) &&
           cache_open(cache, path_join(top->text, "workers").text, error);
}

static bool run_workers(const struct workers_spec *spec, struct remote_source *remote, struct error *error)
{
    struct workers *workers = workers_start(spec, error);
    if (!workers)
        return false;
    while (!remote->rejected && service_wait())
        continue;
    service_log("stopping; running jobs go back to the queue");
    workers_stop(&workers);
    return !remote->rejected || error_set(error, "%s", remote->rejection.message);
}

static bool work(struct workers_spec spec, const char *servers, uint64_t cache_bytes, struct error *error)
{
    service_begin();
    AUTO_STRING_LIST struct string_list urls = {0};
    AUTO_FREE char *token = read_servers(servers, &urls, error) ? take_token(error) : NULL;
    AUTO(cache_close) struct cache cache = {.limit = cache_bytes};
    struct path top;
    if (!token || !workers_check_machine(spec.languages, error) || !open_cache(&cache, &top, error))
        return false;
    struct remote_source remote = {
        .urls = string_list_items(&urls), .token = token, .cache = &cache, .log = service_log};
    if (!remote_source_open(&remote, error))
        return false;
    spec.source = &remote.source;
    spec.name = cache.name;
    spec.hidden = KEYS(top.text);
    spec.speed = spec.speed ?: calibration_measure();
    log_line(service_log, "%s runs %d job%s at once, at speed %g, with its cache in %s", cache.name,
             spec.count, text_plural(spec.count), spec.speed, top.text);
    const bool done = run_workers(&spec, &remote, error);
    remote_source_close(&remote);
    return done;
}

int command_worker(int argc, char **argv)
{
    struct workers_spec spec = {.log = service_log};
    const char *servers = NULL;
    uint64_t count = usable_cores(), cache_mb = 20480;
    bool measure = false;
    const struct option options[] = {
        {"server", "URL", "the judge's address, or several with commas; $TILEJUDGE_SERVER by default",
         .text = &servers},
        {"workers", "N", "jobs run at once; one for each core by default", .count = &count, .min = 1,
         .max = CACHE_USER_LIMIT},
        {"cache-mb", "MB", "the size of the cache of problems and submissions; 20480 by default",
         .count = &cache_mb, .max = 1 << 30},
        LANGUAGES_OPTION(&spec.languages),
        {"speed", "N", "take this as the machine's speed, and do not measure it", .number = &spec.speed,
         .min = SPEED_LEAST, .max = SPEED_MOST},
        {"measure", NULL, "only print the machine's speed", .flag = &measure},
        {0},
    };
    const struct usage usage = {
        .command = "worker",
        .synopsis = "[OPTIONS]",
        .about =
            "Runs an online judge's jobs on this machine. $TILEJUDGE_TOKEN holds a token from\n"
            "\"tilejudge user add-worker\". It waits for a server that is down. SIGTERM or Ctrl-C stops it,\n"
            "and its jobs go to other workers.",
        .example = "tilejudge worker --server https://judge.example.edu\ntilejudge worker --measure",
        .options = options,
    };
    options_parse(&usage, argc, argv);
    if (measure) {
        AUTO_STRBUF struct strbuf text = {0};
        strbuf_printf(&text, "%g\n", calibration_measure());
        return print_text(&text) ? EXIT_ACCEPTED : EXIT_ERROR;
    }
    struct error error;
    spec.count = (int)count;
    return work(spec, servers, cache_mb * BOX_MB, &error) ? EXIT_ACCEPTED : print_error(&error);
}
