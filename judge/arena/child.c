#include "judge/arena/child.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

#include "judge/support/string_list.h"
#include "validator/support/seconds.h"

#define EXIT_SECONDS 30 /* the course's programs save their weights as they end */

static int spawn(pid_t *pid, const char *const *command, int input, int output)
{
    /* The course's Python framework never flushes. */
    AUTO_STRING_LIST struct string_list environment = {0};
    string_list_add(&environment, "PYTHONUNBUFFERED=1");
    for (char **variable = environ; *variable; variable++)
        string_list_add(&environment, *variable);
    if (environment.failed)
        return ENOMEM;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, ignored;
    sigemptyset(&none);
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const int code =
        posix_spawnp(pid, *command, &actions, &attributes, (char *const *)command, environment.item);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return code;
}

/* Keeps one end in the wire, and returns the other. */
static int make_pipe(struct wire *wire, int own_end)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    *wire = (struct wire){.fd = ends[own_end], .is_pipe = true};
    fcntl(wire->fd, F_SETFL, O_NONBLOCK);
    return ends[!own_end];
}

bool child_start(struct child *child, const char *const *command, struct error *error)
{
    AUTO_CLOSE const int input = make_pipe(&child->input, 1);
    AUTO_CLOSE const int output = make_pipe(&child->output, 0);
    pid_t pid = 0;
    if (input < 0 || output < 0 || (errno = spawn(&pid, command, input, output)))
        return error_errno(error, "cannot start %s", *command);
    child->pid = pid;
    return true;
}

/* What it still writes is read and dropped, so that it cannot block on that. */
static int wait_for_end(struct child *child)
{
    const double deadline = seconds_now() + EXIT_SECONDS;
    int status = 0;
    strbuf_add_text(&child->input.out, "@ exit\n");
    while (waitpid(child->pid, &status, WNOHANG) == 0) {
        wire_send(&child->input);
        if (!child->input.out.length)
            wire_close(&child->input);
        if (seconds_now() > deadline)
            kill(child->pid, SIGKILL);
        if (read(child->output.fd, child->output.in, sizeof child->output.in) <= 0)
            poll(NULL, 0, 5);
    }
    child->pid = 0;
    return status;
}

bool child_explain_end(struct child *child, bool logged_in, struct error *error)
{
    const int status = wait_for_end(child);
    const char *when =
        logged_in ? "" : " before it logged in. The course's framework needs --shell --play= --evil=";
    if (WIFSIGNALED(status))
        return error_set(error, "the program was ended by a signal (%s)%s", strsignal(WTERMSIG(status)),
                         when);
    return error_set(error, "the program ended with status %d%s", WEXITSTATUS(status), when);
}

void child_close(struct child *child)
{
    if (child->pid)
        wait_for_end(child);
    wire_close(&child->input);
    wire_close(&child->output);
}
