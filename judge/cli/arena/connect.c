#include <inttypes.h>

#include "judge/arena/accounts.h"
#include "judge/arena/bridge.h"
#include "judge/author/solution_base.h"
#include "judge/cli/arena/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "validator/support/text.h"

struct request {
    struct bridge_spec bridge;
    const char *problem, *submission, *languages, *against;
    uint64_t matches;
    bool no_sandbox;
};

static void print_line(FILE *stream, struct line line)
{
    AUTO_STRBUF struct strbuf text = {0};
    text_add_clean(&text, line.text, line.length);
    fprintf(stream, "%s\n", strbuf_text(&text));
    fflush(stream);
}

static void print_note(void *context, struct line line)
{
    (void)context;
    print_line(stdout, line);
}

static void print_chatter(void *context, struct line line)
{
    (void)context;
    print_line(stderr, line);
}

static int run_bridge(const struct bridge_spec *spec)
{
    struct error error;
    AUTO_CLOSE const int stop = watch_for_stop(&error);
    return stop >= 0 && bridge_run(spec, stop, &error) ? EXIT_ACCEPTED : print_error(&error);
}

static int connect_submission(const struct request *request)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = open_problem(request->problem, &error);
    AUTO_LANGUAGES struct languages *languages = problem ? languages_load(request->languages, &error) : NULL;
    if (!languages)
        return print_error(&error);
    if (!problem->kind->has_tournaments)
        return print_failure(
            "%s is of kind \"%s\"; an arena takes a problem of kind %s, such as 2048-tournament",
            problem->name, problem->kind->name, kind_names_with_tournaments().text);
    if (!grading_check_submission(problem, request->submission, &error))
        return print_error(&error);
    const struct grading grading = {.problem = problem,
                                    .languages = languages,
                                    .tier = sandbox_tier(request->no_sandbox),
                                    .unpack = solution_unpack,
                                    .progress = show_progress};
    AUTO_RESULT struct result result = {0};
    AUTO_PROGRAM struct program *program = grading_begin(&grading, request->submission, &result)
                                               ? program_build(&grading, request->submission, &result)
                                               : NULL;
    print_progress_end();
    if (!program) {
        result_apply_rubric(&result, &problem->rubric);
        return print_result(&result, false);
    }
    AUTO_PROTOCOL_ADAPTER struct protocol_adapter *adapter =
        protocol_adapter_open(program, problem->rules, &error);
    struct bridge_spec spec = request->bridge;
    spec.adapter = adapter;
    spec.rules = problem->rules->spec.name;
    return adapter ? run_bridge(&spec) : print_error(&error);
}

static const char *find_misuse(const struct request *request, struct error *error)
{
    const struct bridge_spec *spec = &request->bridge;
    if (request->submission && spec->command)
        return "give a command or --submission, not both";
    if (!request->submission != !request->problem)
        return "--submission and --problem go together";
    if (request->matches && !request->against)
        return "--matches needs --against NAME";
    if (request->against && !account_check_name(line_of(request->against), error))
        return error->message;
    if (!spec->account)
        return spec->command ? NULL : "give --login NAME, or set TILEJUDGE_ARENA_LOGIN";
    struct line password = line_of(spec->account);
    if (!account_check_name(line_take_until(&password, '|'), error))
        return error->message;
    return strpbrk(spec->account, " \t\r\n") ? "a password cannot contain blanks or line breaks" : NULL;
}

int command_arena_connect(int argc, char **argv)
{
    const char *login = getenv("TILEJUDGE_ARENA_LOGIN");
    struct request request = {
        .bridge = {.account = login && *login ? login : NULL, .note = print_note, .chatter = print_chatter}};
    struct bridge_spec *spec = &request.bridge;
    AUTO(argument_list_free) struct argument_list lines = {0};
    const struct option options[] = {
        {"login", "NAME", "or NAME|PASSWORD, which $TILEJUDGE_ARENA_LOGIN hides from other users",
         .text = &spec->account},
        {"tls", NULL, "speak TLS, and trust the system's authorities", .flag = &spec->tls},
        {"trust", "FILE", "speak TLS, and trust the PEM certificates in FILE", .text = &spec->trusted},
        {"against", "NAME", "play a client or a built-in agent, then leave", .text = &request.against},
        {"matches", "N", "for --against; 1 by default", .count = &request.matches, .min = 1, .max = 1000},
        {"send", "LINE", "a request to make; leave once all are done", .list = &lines},
        {"submission", "PATH", "a submission, or builtin:AGENT, to run instead of a command",
         .text = &request.submission},
        {"problem", "PROBLEM", "the problem that gives the submission its rules and limits",
         .text = &request.problem},
        LANGUAGES_OPTION(&request.languages),
        NO_SANDBOX_OPTION(&request.no_sandbox),
        {0},
    };
    const struct usage usage = {
        .command = "arena connect",
        .synopsis = "HOST:PORT [OPTIONS] [-- COMMAND...]",
        .about =
            "Links a program to an arena. COMMAND speaks the course's arena protocol; a --submission may "
            "speak\n"
            "either protocol. It stays to play whoever asks, unless --against or --send is given. With no\n"
            "program, the lines of standard input are sent as requests.",
        .example = "tilejudge arena connect 127.0.0.1:2048 --login s001 -- ./2048 --shell --play= --evil=\n"
                   "tilejudge arena connect 127.0.0.1:2048 --login s002 --problem 2048-tournament "
                   "--submission mine/ --against greedy\n"
                   "tilejudge arena connect 127.0.0.1:2048 --login staff --send \"@ tournament\"",
        .options = options,
        .min_operands = 1,
        .max_operands = SIZE_MAX,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    spec->address = operands.words[0];
    spec->command = operands.count > 1 ? operands.words + 1 : NULL;
    spec->tls |= spec->trusted != NULL;
    struct error error;
    const char *misuse = find_misuse(&request, &error);
    if (misuse)
        return options_misuse(&usage, misuse);
    AUTO_STRING_LIST struct string_list requests = {0};
    if (request.against)
        string_list_printf(&requests, "@ match %s %" PRIu64, request.against,
                           request.matches ? request.matches : 1);
    for (size_t i = 0; i < lines.count; i++)
        string_list_add(&requests, lines.words[i]);
    if (requests.failed)
        return print_failure("out of memory");
    spec->requests = string_list_items(&requests);
    return request.submission ? connect_submission(&request) : run_bridge(spec);
}
