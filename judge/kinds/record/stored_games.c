#include "judge/kinds/record/stored_games.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "judge/submission/archive/decompress.h"
#include "judge/submission/archive/reader.h"
#include "judge/support/hash.h"
#include "validator/log/reader.h"
#include "validator/support/file.h"
#include "validator/validate/validate.h"

enum {
    START_SIZE = 1 << 20,    /* bytes of a file in which a log must have a game */
    ARCHIVE_LIMIT = 1 << 30, /* bytes, unpacked; a larger archive is not taken for logs */
    LEAST_SLIDES = 5,        /* so that other data is not read as a game by chance */
};

static bool scan(const struct grading *grading, const struct program *program, struct inventory *files,
                 struct result *result)
{
    struct error error;
    return inventory_scan(files, program->folder, grading->languages, &error) ||
           result_fail(result, VERDICT_JE, "The judge could not list the program's files: %s.",
                       error.message);
}

static int open_item(const struct inventory *files, const struct item *item)
{
    return open(path_join(files->folder, item->path).text, O_RDONLY | O_CLOEXEC);
}

static bool cannot_read(const struct item *item, struct result *result)
{
    return result_fail_errno(result, "The judge could not read \"%.300s\"", item->path);
}

/* ---- Logs ---- */

/* The first bytes of one file after another, unpacked. */
struct file_start {
    const struct grading *grading;
    int fd;
    size_t length;
    bool failed; /* with errno */
};

static void start_clear(struct file_start *start)
{
    start->length = 0;
    start->failed |= ftruncate(start->fd, 0) != 0 || lseek(start->fd, 0, SEEK_SET) != 0;
}

/* False once it has enough. */
static bool start_add(struct file_start *start, const void *bytes, ssize_t length)
{
    if (length <= 0)
        return false;
    start->failed |= !file_write_all(start->fd, bytes, (size_t)length);
    start->length += (size_t)length;
    return start->length < START_SIZE;
}

/* Most files fail the reader, which is much quicker to set up than a validation. */
static bool start_is_log(const struct file_start *start)
{
    AUTO(log_reader_close) struct log_reader reader = {0};
    AUTO(validation_free) struct validation validation = {0};
    const struct validate_options options = {.rules = start->grading->problem->rules,
                                             .partial = true,
                                             .no_audit = true,
                                             .no_reward_check = true,
                                             .threads = 1};
    struct error not_a_log;
    lseek(start->fd, 0, SEEK_SET);
    if (!log_reader_open(&reader, start->fd, &not_a_log))
        return false;
    lseek(start->fd, 0, SEEK_SET);
    return validate_log(start->fd, &options, &validation, &not_a_log) &&
           validation.summary.slides >= LEAST_SLIDES;
}

static bool is_log(struct packed_file *file, struct file_start *start)
{
    struct decompressor *decompressor = decompress_open(file, UINT64_MAX);
    start_clear(start);
    for (bool more = decompressor; more;) {
        const void *bytes;
        const ssize_t length = decompress_read(decompressor, &bytes);
        more = start_add(start, bytes, length);
    }
    decompress_close(decompressor);
    return start_is_log(start);
}

static bool is_archive_of_logs(struct packed_file *file, struct file_start *start)
{
    bool is_archive, any = false, all = true;
    struct reader *reader = reader_open(file, ARCHIVE_LIMIT, start->grading->tier, &is_archive);
    if (!reader)
        return false;
    for (struct reader_entry entry; all && reader_next(reader, &entry);) {
        if (!S_ISREG(entry.mode))
            continue;
        char block[1 << 16];
        start_clear(start);
        while (start_add(start, block, reader_data(reader, block, sizeof block)))
            continue;
        any = true;
        all = start_is_log(start);
    }
    reader_close(reader);
    return any && all && !file->failed;
}

bool stored_games_find_logs(const struct grading *grading, const struct program *program,
                            struct string_list *paths, struct result *result)
{
    AUTO_INVENTORY struct inventory files = {0};
    if (!scan(grading, program, &files, result))
        return false;
    AUTO_CLOSE const int memory = memfd_create("file-start", MFD_CLOEXEC);
    struct file_start start = {.grading = grading, .fd = memory};
    FOREACH_ITEM (item, &files) {
        if (item->content != CONTENT_DATA || !item->size)
            continue;
        AUTO_CLOSE const int fd = open_item(&files, item);
        if (fd < 0 || memory < 0)
            return cannot_read(item, result);
        struct packed_file file = {.fd = fd, .size = item->size, .name = item->path};
        if (submission_is_archive(item->path) ? is_archive_of_logs(&file, &start) : is_log(&file, &start))
            string_list_add(paths, item->path);
        if (start.failed)
            return cannot_read(item, result);
    }
    return !paths->failed || result_no_memory(result);
}

/* ---- Games inside other files ---- */

/* Whether it has half of the samples, and at least two. */
static bool has_samples(const char *bytes, size_t size, const struct record_run *run)
{
    int missing = run->sample_count > 4 ? (run->sample_count + 1) / 2 : 2;
    for (int i = 0; missing && run->sample_count - i >= missing; i++)
        missing -= memmem(bytes, size, run->samples[i], RECORD_SAMPLE_LENGTH) != NULL;
    return !missing;
}

bool stored_games_find_verbatim(const struct grading *grading, const struct program *program,
                                const struct record_run *run, struct string_list *paths,
                                struct result *result)
{
    AUTO_INVENTORY struct inventory files = {0};
    if (!scan(grading, program, &files, result))
        return false;
    FOREACH_ITEM (item, &files) {
        if (!item->size)
            continue;
        AUTO_CLOSE const int fd = open_item(&files, item);
        char *bytes = fd < 0 ? MAP_FAILED : mmap(NULL, item->size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (bytes == MAP_FAILED)
            return cannot_read(item, result);
        if (has_samples(bytes, item->size, run))
            string_list_add(paths, item->path);
        munmap(bytes, item->size);
    }
    return !paths->failed || result_no_memory(result);
}

bool stored_games_move(const struct program *program, const struct string_list *paths, bool back,
                       struct result *result)
{
    for (const char *const *name = string_list_items(paths); *name; name++) {
        const struct path inside = path_join(program->folder, *name),
                          outside = path_join(program->scratch.path, hash_of(*name, strlen(*name)).text);
        if (rename(back ? outside.text : inside.text, back ? inside.text : outside.text) != 0)
            return result_fail_errno(result, "The judge could not move \"%.300s\"", *name);
    }
    return true;
}
