#include <signal.h>

#include "judge/arena/arena.h"
#include "judge/cli/arena/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "validator/engine/rules_json.h"
#include "validator/support/text.h"

static void log_line(void *context, const char *line)
{
    (void)context;
    AUTO_STRBUF struct strbuf text = {0};
    text_add_line(&text, line);
    fprintf(stderr, "%s\n", strbuf_text(&text));
}

static bool print_opening(const struct arena *arena, const struct arena_spec *spec, bool as_json)
{
    if (!arena_is_on_loopback(arena) && !spec->accounts)
        log_line(NULL,
                 "Warning: with no --accounts, anyone who can reach this address may log in, as an admin.");
    if (!arena_is_on_loopback(arena) && spec->accounts && !spec->certificate)
        log_line(NULL, "Warning: with no --certificate, passwords cross the network unencrypted.");
    if (as_json) {
        cJSON *json = cJSON_CreateObject();
        cJSON_AddNumberToObject(json, "format", ARENA_FORMAT);
        json_add_text(json, "address", arena_address(arena));
        cJSON_AddBoolToObject(json, "tls", spec->certificate != NULL);
        json_add_text(json, "rules", spec->rules->spec.name);
        json_add_text(json, "folder", arena_folder(arena));
        return print_json(json);
    }
    AUTO_STRBUF struct strbuf text = {0};
    strbuf_printf(&text, "The arena is open on %s%s, for ", arena_address(arena),
                  spec->certificate ? ", with TLS" : "");
    text_add_line(&text, spec->rules->spec.name);
    strbuf_add_text(&text, ". Games are saved in ");
    text_add_line(&text, arena_folder(arena));
    strbuf_add_text(&text, ". Ctrl-C closes it.\n");
    return print_text(&text);
}

static int serve(struct arena_spec spec, const char *rules_name, bool json)
{
    command_allow_many_files();
    signal(SIGXFSZ, SIG_IGN);
    struct error error;
    AUTO_FREE struct rules *rules = rules_load(rules_name, &error);
    AUTO_CLOSE const int stop = rules ? watch_for_stop(&error) : -1;
    spec.rules = rules;
    AUTO_ARENA struct arena *arena = stop >= 0 ? arena_open(&spec, &error) : NULL;
    if (!arena)
        return print_error(&error);
    if (!print_opening(arena, &spec, json) || fflush(stdout) != 0)
        return EXIT_ERROR;
    return arena_serve(arena, stop, &error) ? EXIT_ACCEPTED : print_error(&error);
}

int command_arena_serve(int argc, char **argv)
{
    static const char *const default_agents[] = {"random", "greedy", "alphabeta:depth=2",
                                                 "expectimax:depth=2", NULL};
    struct arena_spec spec = {.address = "127.0.0.1:2048",
                              .folder = "arena-games",
                              .disk_mb = 20480,
                              .moves_per_second = 10,
                              .reserve_seconds = 10,
                              .login_seconds = 60,
                              .log_line = log_line};
    const char *rules = "2048-duel";
    AUTO(argument_list_free) struct argument_list agents = {0};
    uint64_t threads = 0;
    bool json = false;
    const struct option options[] = {
        {"rules", "RULES", "rules with an adversary; 2048-duel by default", .text = &rules},
        {"listen", "HOST:PORT", "127.0.0.1:2048 by default; port 0 takes any free one",
         .text = &spec.address},
        {"data", "DIR", "where games are saved; arena-games by default", .text = &spec.folder},
        {"disk-mb", "MB", "close when the games in that folder take this much; 20480 by default",
         .count = &spec.disk_mb, .min = 1, .max = 1e9},
        {"certificate", "FILE", "speak TLS, with this PEM certificate", .text = &spec.certificate},
        {"key", "FILE", "its private key, if that is in a file of its own", .text = &spec.key},
        {"accounts", "FILE", "admit only these; see \"tilejudge arena account\"", .text = &spec.accounts},
        {"agent", "[NAME=]SPEC", "a built-in agent to play against; may be repeated", .list = &agents},
        {"speed", "MOVES", "moves a second that the clock asks for; 10 by default",
         .number = &spec.moves_per_second, .min = 0.01, .max = 1e6},
        {"reserve", "SECONDS", "on each side's clock when a game starts; 10 by default",
         .number = &spec.reserve_seconds, .min = 0.1, .max = 86400},
        {"login-seconds", "SECONDS", "for a program to load and log in; 60 by default",
         .number = &spec.login_seconds, .min = 0.1, .max = 86400},
        {"threads", "N", "for the built-in agents; by default one for each core but one, up to 8",
         .count = &threads, .min = 1, .max = 64},
        {"json", NULL, "print the address and the folder as one line of JSON", .flag = &json},
        {0},
    };
    const struct usage usage = {
        .command = "arena",
        .synopsis = "[OPTIONS]",
        .about =
            "Serves live games in the course's arena protocol: free matches among the clients and against\n"
            "built-in agents, and tournaments. Every game is saved.\n\n"
            "Commands:\n"
            "  connect  link a program to an arena\n"
            "  account  make logins",
        .example = "tilejudge arena --rules threes-duel\n"
                   "tilejudge arena --listen 0.0.0.0:2048 --accounts accounts.json --certificate arena.pem "
                   "--key arena.key",
        .options = options,
    };
    options_parse(&usage, argc, argv);
    if (spec.key && !spec.certificate)
        return options_misuse(&usage, "--key needs --certificate");
    spec.key = spec.key ? spec.key : spec.certificate;
    spec.agents = agents.count ? agents.words : default_agents;
    spec.threads = (int)threads;
    return serve(spec, rules, json);
}
