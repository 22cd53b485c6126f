/* Which of an archive's entries are taken. Writing, with every check on paths, links and sizes, is the
 * stage's. */
#include "judge/submission/unpack.h"

#include <locale.h>
#include <sys/stat.h>

#include "judge/submission/archive/reader.h"
#include "judge/support/clutter.h"
#include "judge/support/scratch.h"
#include "validator/support/path.h"
#include "validator/support/suggest.h"

const char *const archive_extensions[] = {".zip", ".7z",  ".rar", ".tar", ".gz",
                                          ".tgz", ".bz2", ".xz",  ".zst", NULL};

enum {
    CLUTTER_LIMIT_MB = 2048, /* clutter is not kept, but checking it takes time */
    HEADERS_LIMIT_MB = 512,  /* for a tar's headers and padding */
    PENDING_LINK_LIMIT = 32,
};

struct unpacking {
    struct reader *reader;
    struct stage *stage;
    double clutter_bytes;
    /* Entries come in any order, so only the end shows which links belong to a virtual environment. */
    struct string_list links, environments;
};

static ssize_t read_entry(void *reader, void *bytes, size_t length)
{
    return reader_data(reader, bytes, length);
}

static const char *without_dot(const char *name)
{
    return strncmp(name, "./", 2) == 0 ? name + 2 : name;
}

/* tar stores a file that it was given twice as a link to itself. */
static bool take_copy(struct stage *stage, const char *name, int original)
{
    AUTO_CLOSE const int own = stage_open(stage, name);
    struct stat a, b;
    if (own >= 0 && fstat(own, &a) == 0 && fstat(original, &b) == 0 && a.st_ino == b.st_ino)
        return true;
    return stage_enter(stage, name, S_IFREG) && stage_copy(stage, original);
}

static bool take_entry(struct unpacking *work, const struct reader_entry *entry)
{
    const char *name = entry->name;
    if (stage_is_idle_link(name, entry->mode) || (S_ISDIR(entry->mode) && !name[strspn(name, "/")]))
        return true;
    if (is_clutter(name)) {
        work->clutter_bytes += (double)entry->size;
        return work->clutter_bytes <= (double)CLUTTER_LIMIT_MB * BOX_MB ||
               stage_refuse_size(work->stage->result, name, (uint64_t)work->clutter_bytes, CLUTTER_LIMIT_MB);
    }
    /* A hard link to an earlier file becomes a copy. Any other is refused as a link. */
    const char *target = entry->hard_link;
    AUTO_CLOSE const int original = target ? stage_open(work->stage, target) : -1;
    if (original >= 0)
        return take_copy(work->stage, name, original);
    const mode_t mode = target ? S_IFLNK : entry->mode;
    if (S_ISLNK(mode) && work->links.count < PENDING_LINK_LIMIT) {
        string_list_add(&work->links, without_dot(name));
        return true;
    }
    if (!stage_enter(work->stage, name, mode))
        return false;
    const char *own = work->stage->name, *last = path_name(own);
    if (strcmp(last, ENVIRONMENT_MARKER) == 0)
        string_list_printf(&work->environments, "%.*s", (int)(last - own), own);
    return S_ISDIR(mode) || stage_write(work->stage, mode, entry->size, read_entry, work->reader);
}

static bool in_environment(const struct unpacking *work, const char *name)
{
    for (const char *const *folder = string_list_items(&work->environments); *folder; folder++) {
        if (strncmp(name, *folder, strlen(*folder)) != 0)
            continue;
        char part[16];
        const char *rest = name + strlen(*folder);
        snprintf(part, sizeof part, "%.*s", (int)strcspn(rest, "/"), rest);
        if (suggest_find(part, environment_parts) >= 0)
            return true;
    }
    return false;
}

/* Removes the virtual environments, and refuses any link outside them. No link was ever made. */
static bool finish(const struct unpacking *work)
{
    if (work->links.failed || work->environments.failed)
        return result_no_memory(work->stage->result);
    for (const char *const *link = string_list_items(&work->links); *link; link++)
        if (!in_environment(work, *link))
            return stage_enter(work->stage, *link, S_IFLNK);
    for (const char *const *folder = string_list_items(&work->environments); *folder; folder++) {
        for (const char *const *part = environment_parts; *part; part++) {
            char path[PATH_MAX];
            if (snprintf(path, sizeof path, "%s/%s%s", work->stage->folder, *folder, *part) < PATH_MAX)
                scratch_remove(path);
        }
    }
    return true;
}

static bool take_entries(struct stage *stage, struct reader *reader, const struct packed_file *file)
{
    struct unpacking work = {.reader = reader, .stage = stage};
    struct reader_entry entry;
    bool taken = true;
    while (taken && reader_next(reader, &entry))
        taken = take_entry(&work, &entry);
    taken = taken && !file->failed && finish(&work);
    string_list_free(&work.links);
    string_list_free(&work.environments);
    return taken;
}

static enum archive_outcome read_archive(struct stage *stage, struct packed_file *file)
{
    const uint64_t limit = (uint64_t)((stage->limit_mb + CLUTTER_LIMIT_MB + HEADERS_LIMIT_MB) * BOX_MB);
    bool is_archive;
    struct reader *reader = reader_open(file, limit, stage->tier, &is_archive);
    if (!reader && !is_archive && file->verdict != VERDICT_JE &&
        !path_has_extension(file->name, archive_extensions))
        return ARCHIVE_NONE;
    const bool taken = reader && take_entries(stage, reader, file);
    if (reader)
        reader_close(reader);
    if (file->failed)
        result_set_verdict(stage->result, file->verdict, "%s", file->message);
    return taken ? ARCHIVE_UNPACKED : ARCHIVE_REFUSED;
}

enum archive_outcome unpack_archive(struct stage *stage, int fd, const char *name)
{
    struct stat status;
    if (fstat(fd, &status) != 0) {
        result_set_errno(stage->result, "The judge could not read %.200s", name);
        return ARCHIVE_REFUSED;
    }
    struct packed_file file = {.fd = fd, .size = (uint64_t)status.st_size, .name = name};
    /* Names are converted to the thread's locale, and "C" has no room for Chinese. */
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(utf8);
    const enum archive_outcome outcome = read_archive(stage, &file);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return outcome;
}
