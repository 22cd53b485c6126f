/*
 * Any archive is refused with CE, or becomes plain files inside the judge's folder.
 *
 * Checksums stop most changed archives early, so there is a second form of input. It starts with a header
 * (struct recipe) and lists entries, which are packed here. That archive is then damaged, and must be refused
 * or give the same files. Entries are separated by form feeds. Each is a type (d for a folder, l or h for a
 * link, else a file), a name, a newline, and the contents or the link's target.
 */
#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <sys/stat.h>

#include "judge/submission/submission.h"
#include "validator/support/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    PACKED_SIZE = 1 << 20
};

struct recipe {
    uint8_t mark; /* '@' */
    uint8_t format;
    uint8_t place[2];
    uint8_t flip; /* the bits to change at that place; '0' cuts the archive there */
};

static const struct {
    const char *name;
    int format, filter;
} formats[] = {
    {"work.zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE},
    {"work.7z", ARCHIVE_FORMAT_7ZIP, ARCHIVE_FILTER_NONE},
    {"work.tar.gz", ARCHIVE_FORMAT_TAR_PAX_RESTRICTED, ARCHIVE_FILTER_GZIP},
    {"work.tar.bz2", ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_BZIP2},
};

struct outcome {
    bool opened;
    char hash[SUBMISSION_HASH_SIZE];
};

static struct grading grading;
static struct scratch scratch;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "Failed: %s\n", what);
    abort();
}

static void remove_scratch(void)
{
    scratch_close(&scratch);
}

static void start(void)
{
    struct error error;
    require(setlocale(LC_CTYPE, "C.UTF-8"), "the locale");
    require((grading.languages = languages_load(NULL, &error)) &&
                (grading.problem = problem_load("problems/2048-play", &error)) &&
                scratch_open(&scratch, &error),
            error.message);
    atexit(remove_scratch);
}

static void check_files(const struct submission *submission)
{
    FOREACH_ITEM (item, &submission->files) {
        char real[PATH_MAX];
        struct stat status;
        const struct path path = path_join(submission->files.folder, item->path);
        require(lstat(path.text, &status) == 0 && S_ISREG(status.st_mode), "a plain file");
        require(realpath(path.text, real) && strstr(real, path_name(submission->scratch.path)), "inside");
    }
}

static struct outcome hand_in(const char *name, const void *bytes, size_t size)
{
    const struct path path = path_join(scratch.path, name);
    FILE *file = fopen(path.text, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "writing the archive");
    AUTO_SUBMISSION struct submission submission = {0};
    AUTO_RESULT struct result result = {0};
    struct error error;
    struct outcome outcome = {
        .opened = submission_open(&submission, &(struct submission_source){path.text}, &grading, &result)};
    require(outcome.opened || (result.verdict == VERDICT_CE && result.message.length),
            strbuf_text(&result.message));
    check_files(&submission);
    require(submission_hash(&submission.files, "", outcome.hash, &error), error.message);
    return outcome;
}

/* An entry that the format cannot hold is left out. */
static void add_entry(struct archive *archive, const char *text, size_t length)
{
    const char *newline = length ? memchr(text + 1, '\n', length - 1) : NULL;
    if (!newline)
        return;
    const size_t size = (size_t)(text + length - newline - 1);
    AUTO_FREE char *name = strndup(text + 1, (size_t)(newline - text - 1)),
                   *target = strndup(newline + 1, size);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_mode(entry, 0644 | (*text == 'd' ? AE_IFDIR : *text == 'l' ? AE_IFLNK : AE_IFREG));
    archive_entry_copy_pathname(entry, name);
    if (*text == 'l')
        archive_entry_copy_symlink(entry, target);
    else if (*text == 'h')
        archive_entry_copy_hardlink(entry, target);
    const bool has_data = *text != 'd' && *text != 'l' && *text != 'h';
    archive_entry_set_size(entry, has_data ? (la_int64_t)size : 0);
    if (*name && archive_write_header(archive, entry) >= ARCHIVE_WARN && has_data)
        archive_write_data(archive, newline + 1, size);
    archive_entry_free(entry);
}

/* Returns the archive's size, or 0 if it could not be made. */
static size_t pack(size_t format, const char *text, size_t length, uint8_t *packed)
{
    size_t size = 0;
    struct archive *archive = archive_write_new();
    archive_write_set_format(archive, formats[format].format);
    archive_write_add_filter(archive, formats[format].filter);
    archive_write_set_options(archive, "7zip:compression=deflate,gzip:!timestamp,bzip2:compression-level=1");
    archive_write_set_bytes_in_last_block(archive, 1);
    require(archive_write_open_memory(archive, packed, PACKED_SIZE, &size) == ARCHIVE_OK, "packing");
    for (const char *end = text + length, *next; text < end; text = next + 1) {
        next = memchr(text, '\f', (size_t)(end - text)) ?: end;
        add_entry(archive, text, (size_t)(next - text));
    }
    const bool whole = archive_write_close(archive) == ARCHIVE_OK;
    archive_write_free(archive);
    return whole ? size : 0;
}

static void pack_and_damage(const struct recipe *recipe, const char *text, size_t length)
{
    static uint8_t packed[PACKED_SIZE];
    const size_t format = recipe->format % COUNT_OF(formats), size = pack(format, text, length, packed);
    if (!size)
        return;
    const struct outcome whole = hand_in(formats[format].name, packed, size);
    const size_t place = (size_t)(recipe->place[0] << 8 | recipe->place[1]) % size;
    packed[place] ^= recipe->flip;
    const struct outcome damaged = hand_in(formats[format].name, packed, recipe->flip == '0' ? place : size);
    require(!whole.opened || !damaged.opened || strcmp(whole.hash, damaged.hash) == 0, "the same files");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!scratch.path)
        start();
    if (size > sizeof(struct recipe) && *data == '@')
        pack_and_damage((const struct recipe *)data, (const char *)data + sizeof(struct recipe),
                        size - sizeof(struct recipe));
    else
        hand_in("work.zip", data, size);
    return 0;
}
