#include "judge/submission/archive/unzip.h"

#include <poll.h>
#include <sys/stat.h>

#include "judge/submission/stage.h"

#define NAME_IN_BOX "archive.zip"

enum {
    BASE_SECONDS = 30,
    SLOWEST_MB_PER_SECOND = 5,
    /* Exit statuses: unzip's own, and the box's for a command that could not start. */
    EXIT_FIRST_NO_MEMORY = 4,
    EXIT_LAST_NO_MEMORY = 7,
    EXIT_UNSUPPORTED = 81,
    EXIT_NOT_EXECUTABLE = 126,
    EXIT_NOT_FOUND = 127,
};

static bool box_failed(struct packed_file *file, const struct box_report *report)
{
    return packed_fail(file, VERDICT_JE, "The judge could not run unzip on %.200s. %s", file->name,
                       report->message);
}

static bool share_file(struct unzip *unzip)
{
    struct error error;
    if (!scratch_open(&unzip->scratch, &error))
        return packed_judge_failed(unzip->file, error.message);
    AUTO_RESULT struct result result = {0};
    struct stage stage = {.folder = unzip->scratch.path, .limit_mb = (double)UINT32_MAX, .result = &result};
    lseek(unzip->file->fd, 0, SEEK_SET);
    return (stage_enter(&stage, NAME_IN_BOX, S_IFREG) && stage_copy(&stage, unzip->file->fd)) ||
           packed_fail(unzip->file, VERDICT_JE, "%s", strbuf_text(&result.message));
}

bool unzip_start(struct unzip *unzip, struct packed_file *file, uint64_t bytes, enum box_tier tier)
{
    unzip->file = file;
    if (!share_file(unzip))
        return false;
    const struct box_spec spec = {
        .argv = (const char *const[]){"unzip", "-p", NAME_IN_BOX, NULL},
        .folder = unzip->scratch.path,
        .limits = {.cpu_seconds =
                       BASE_SECONDS + (double)(bytes + file->size) / BOX_MB / SLOWEST_MB_PER_SECOND},
        .tier = tier,
        .patient = true,
    };
    struct box_report failure;
    unzip->box = box_start(&spec, &failure);
    return unzip->box || box_failed(file, &failure);
}

static bool explain_end(struct unzip *unzip)
{
    struct box_report report;
    box_wait(unzip->box, &report);
    if (report.exit_code == EXIT_NOT_FOUND || report.exit_code == EXIT_NOT_EXECUTABLE)
        return packed_fail(unzip->file, VERDICT_JE,
                           "The judge lacks \"unzip\", which it needs to read %.200s. To fix it: " UNZIP_FIX,
                           unzip->file->name);
    if (report.verdict > BOX_RTE || report.exit_code < 0 ||
        (report.exit_code >= EXIT_FIRST_NO_MEMORY && report.exit_code <= EXIT_LAST_NO_MEMORY))
        return box_failed(unzip->file, &report);
    if (report.exit_code == EXIT_UNSUPPORTED)
        return packed_unsupported(unzip->file, "Deflate64 together with a rare method");
    return packed_damaged(unzip->file, "a file in it ends too early");
}

ssize_t unzip_read(struct unzip *unzip, void *bytes, size_t length)
{
    struct pollfd output = {.fd = box_output(unzip->box), .events = POLLIN};
    ssize_t got;
    /* The box's wall limit bounds the wait. */
    while ((got = read(output.fd, bytes, length)) < 0 && (errno == EAGAIN || errno == EINTR))
        poll(&output, 1, -1);
    if (got > 0)
        return got;
    if (got < 0)
        packed_judge_failed(unzip->file, strerror(errno));
    else
        explain_end(unzip);
    return -1;
}

void unzip_close(struct unzip *unzip)
{
    box_close(&unzip->box);
    scratch_close(&unzip->scratch);
}

bool unzip_works(enum box_tier tier)
{
    const struct box_spec spec = {.argv = (const char *const[]){"unzip", "-v", NULL}, .tier = tier};
    struct box_report report;
    struct box *box = box_run(&spec, NULL, &report);
    box_close(&box);
    return report.verdict == BOX_OK;
}
