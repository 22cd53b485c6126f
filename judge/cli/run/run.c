/* tilejudge run: one command in the sandbox, with its streams relayed. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#include "judge/build/hidden_paths.h"
#include "judge/cli/command.h"
#include "judge/cli/front/commands.h"
#include "judge/cli/options.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "sandbox/box.h"
#include "validator/support/file.h"

struct request {
    double cpu, wall, memory, output, disk;
    uint64_t processes;
    const char *folder, *report;
    struct argument_list command, mounts, environment;
    bool build, no_sandbox;
};

static void request_free(struct request *request)
{
    argument_list_free(&request->mounts);
    argument_list_free(&request->environment);
}

static bool parse(struct request *request, int argc, char **argv)
{
    const struct option options[] = {
        {"cpu", "SECONDS", "CPU time of all its processes (10)", .number = &request->cpu, .min = 0.001,
         .max = 1e6},
        {"wall", "SECONDS", "real time (3 times --cpu, plus 5)", .number = &request->wall, .min = 0.001,
         .max = 1e7},
        {"memory", "MB", "memory (1024)", .number = &request->memory, .min = 1, .max = 1e7},
        {"output", "MB", "the size of standard output, and separately of standard error (64)",
         .number = &request->output, .min = 0.001, .max = 1e7},
        {"disk", "MB", "the size of the files that it writes (the same as --output)",
         .number = &request->disk, .min = 0.001, .max = 1e7},
        {"processes", "N", "processes and threads at once (128)", .count = &request->processes, .min = 1,
         .max = 4096},
        {"dir", "DIR", "start with DIR's files in the working directory; DIR is never changed",
         .text = &request->folder},
        {"mount", "PATH", "let the command read this absolute path; may be repeated",
         .list = &request->mounts},
        {"env", "NAME=VALUE", "set an environment variable; may be repeated", .list = &request->environment},
        {"build", NULL, "also allow the system calls that build tools need", .flag = &request->build},
        {"no-sandbox", NULL, "apply the limits without isolation; use this only for your own code",
         .flag = &request->no_sandbox},
        {"report", "FILE", "write the verdict and the measurements to FILE, as JSON",
         .text = &request->report},
        {0},
    };
    const struct usage usage = {
        .command = "run",
        .synopsis = "[OPTIONS] -- COMMAND...",
        .about = "Runs a command in the sandbox, under limits. Its standard input, output and error "
                 "are\nconnected to yours. The default of each limit is in parentheses.",
        .example =
            "tilejudge run --cpu 2 --memory 256 --dir my-project --report report.json -- ./2048 --total=10",
        .options = options,
        .min_operands = 1,
        .max_operands = SIZE_MAX,
        .stop_at_operand = true,
    };
    request->command = options_parse(&usage, argc, argv);
    for (size_t i = 0; i < request->environment.count; i++) {
        const char *entry = request->environment.words[i];
        if (entry[0] == '=' || !strchr(entry, '=')) {
            struct error error;
            error_format(&error, "--env needs NAME=VALUE, not \"%s\"", entry);
            options_misuse(&usage, error.message);
            return false;
        }
    }
    return true;
}

static struct box_spec spec_for(const struct request *request, const struct string_list *hidden)
{
    return (struct box_spec){
        .argv = request->command.words,
        .folder = request->folder,
        .mounts = request->mounts.words,
        .hidden = string_list_items(hidden),
        .environment = request->environment.words,
        .limits = {.cpu_seconds = request->cpu,
                   .wall_seconds = request->wall,
                   .memory_bytes = request->memory * BOX_MB,
                   .output_bytes = request->output * BOX_MB,
                   .disk_bytes = request->disk * BOX_MB,
                   .processes = request->processes},
        .purpose = request->build ? BOX_FOR_BUILDING : BOX_FOR_RUNNING,
        .tier = request->no_sandbox ? BOX_TIER_NONE : BOX_TIER_BEST,
    };
}

static bool save_report(struct file_draft *draft, const struct box_report *report, struct error *error)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", 1);
    json_add_text(json, "verdict", box_verdict_name(report->verdict));
    json_add_text(json, "message", report->message);
    json_add_text(json, "limit", box_limit_name(report->limit));
    json_add_rounded(json, "cpu_seconds", report->cpu_seconds, 4);
    json_add_rounded(json, "wall_seconds", report->wall_seconds, 4);
    json_add_rounded(json, "peak_memory_mb", (double)report->peak_memory_bytes / BOX_MB, 1);
    json_add_rounded(json, "exit_code", report->exit_code < 0 ? NAN : (double)report->exit_code, 0);
    json_add_rounded(json, "signal", report->signal ? (double)report->signal : NAN, 0);
    json_add_text(json, "syscall", report->syscall[0] ? report->syscall : NULL);
    json_add_text(json, "tier", box_tier_name(report->tier));
    json_add_text(json, "backend", report->tier == BOX_TIER_BEST ? NULL : box_backend_name(report->backend));
    AUTO_STRBUF struct strbuf line = {0};
    json_print(&line, json);
    strbuf_add_char(&line, '\n');
    if (line.failed)
        return error_no_memory(error);
    return file_draft_write(draft, line.data, line.length, error) && file_draft_commit(draft, error);
}

static bool is_stream(const char *path, int fd)
{
    struct stat named, stream;
    return stat(path, &named) == 0 && fstat(fd, &stream) == 0 && named.st_dev == stream.st_dev &&
           named.st_ino == stream.st_ino;
}

static bool is_report(const struct output *output, const struct strbuf *start)
{
    (void)output;
    struct error other;
    AUTO_JSON cJSON *json = json_parse(strbuf_text(start), start->length, &other);
    return cJSON_IsObject(json) && json_get(json, "verdict") && json_get(json, "backend");
}

/* A report to /dev/stdout follows the command's output, even where that is a file. */
static bool open_report(struct file_draft *draft, const char *path, struct error *error)
{
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        if (!is_stream(path, fd))
            continue;
        *draft = (struct file_draft){.fd = fcntl(fd, F_DUPFD_CLOEXEC, 0), .path = strdup(path)};
        return (draft->fd >= 0 && draft->path) || error_errno(error, "cannot write %s", path);
    }
    const struct output output = {path, "--report", "a report that run wrote", is_report, .inputs = {"-"}};
    return output_check(&output, error) && file_draft_open(draft, path, error);
}

static void print_verdict(const struct request *request, const struct box_report *report)
{
    const char *command = request->command.words[0];
    const bool unseen =
        report->not_started && access(command, X_OK) == 0 && strchr(command, '/') && !request->folder;
    if (report->error_tail_length && report->error_tail[report->error_tail_length - 1] != '\n')
        fputc('\n', stderr);
    print_failure("%s: %s%s", box_verdict_name(report->verdict), report->message,
                  unseen ? " The box sees your files only through --dir or --mount." : "");
}

/* Were one closed, a file of ours would take its number and be relayed. */
static bool open_standard_streams(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd)
            return false;
    return true;
}

int command_run(int argc, char **argv)
{
    AUTO(request_free) struct request request = {0};
    AUTO(file_draft_close) struct file_draft draft = FILE_DRAFT_INIT;
    struct error error;
    if (!open_standard_streams() || !parse(&request, argc, argv))
        return EXIT_ERROR;
    /* Find out now whether the report can be written, but keep no draft that a kill would leave behind. */
    if (request.report && !open_report(&draft, request.report, &error))
        return print_error(&error);
    if (draft.temporary)
        file_draft_close(&draft);

    AUTO_STRING_LIST struct string_list hidden = {0};
    hidden_paths_of_installation(&hidden);
    if (hidden.failed)
        return print_failure("out of memory");
    signal(SIGPIPE, SIG_IGN);
    const struct box_spec spec = spec_for(&request, &hidden);
    struct box_report report;
    struct box *box = box_run(&spec, &(struct box_streams){.relay = true}, &report);
    box_close(&box);

    if (report.verdict != BOX_OK)
        print_verdict(&request, &report);
    if (request.report && !((draft.fd >= 0 || open_report(&draft, request.report, &error)) &&
                            save_report(&draft, &report, &error)))
        return print_error(&error);
    return report.verdict == BOX_OK ? EXIT_ACCEPTED : report.verdict == BOX_JE ? EXIT_ERROR : EXIT_REJECTED;
}
