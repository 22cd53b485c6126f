#include "judge/cli/server/service.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#include "judge/online/clock.h"
#include "validator/support/text.h"

void service_log(const char *line)
{
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_line(&clean, line);
    fprintf(stderr, "%s %s\n", clock_text(clock_now()).text, strbuf_text(&clean));
}

static void allow_many_connections(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < 16384) {
        files.rlim_cur = files.rlim_max < 16384 ? files.rlim_max : 16384;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static sigset_t stop_signals(void)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    return stops;
}

void service_begin(void)
{
    const sigset_t stops = stop_signals();
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
    allow_many_connections();
}

bool service_wait(void)
{
    const sigset_t stops = stop_signals();
    return sigtimedwait(&stops, NULL, &(struct timespec){.tv_sec = 1}) < 0;
}
