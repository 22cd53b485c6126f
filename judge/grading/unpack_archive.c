/* libarchive only reads here. Writing, with every check on paths, links and sizes, is the stage's. */
#include "judge/grading/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <sys/stat.h>

#include "judge/grading/scratch.h"
#include "judge/grading/wording.h"
#include "judge/grading/zip_name.h"
#include "validator/support/suggest.h"

const char *const archive_extensions[] = {".zip", ".7z",  ".rar", ".tar", ".gz",
                                          ".tgz", ".bz2", ".xz",  ".zst", NULL};

/* Clutter is not unpacked, but passing over it takes time, so it has limits too. */
enum {
    HEADER_LIMIT = 200000,
    CLUTTER_LIMIT_MB = 2048,
    PENDING_LINK_LIMIT = 32,
};

struct reader {
    struct archive *archive;
    const char *name;
    int fd;
    struct stage *stage;
    double clutter_bytes;
    uint64_t sparse_left; /* what is still to come of the current entry, if it can have holes */
    bool in_last_hole;
    bool opened; /* libarchive crashes if asked about the entries of what it could not open */
    /* Entries come in any order, so only the end shows which links belong to a virtual environment. */
    struct words links, environments;
};

static bool damaged(const struct reader *reader)
{
    const char *cause = archive_error_string(reader->archive);
    if (archive_errno(reader->archive) == ENOMEM || archive_errno(reader->archive) == EIO)
        return result_fail(reader->stage->result, VERDICT_JE, "The judge could not read %.200s: %s.",
                           reader->name, cause ? cause : "no cause given");
    if (reader->opened && archive_read_has_encrypted_entries(reader->archive) > 0)
        return result_fail(reader->stage->result, VERDICT_CE,
                           "%.200s has a password. Pack it again without one.", reader->name);
    if (cause && (strstr(cause, "Unsupported ZIP compression") || strstr(cause, "solid archive") ||
                  strstr(cause, "codec ID") || strstr(cause, "Unsupported filter")))
        return result_fail(
            reader->stage->result, VERDICT_CE,
            "%.200s is compressed in a way that the judge cannot read (%s). Pack it again with "
            "\"tar -czf work.tar.gz FOLDER\", which Windows has too.",
            reader->name, cause);
    return result_fail(reader->stage->result, VERDICT_CE,
                       "%.200s cannot be unpacked (%s). It may be damaged, cut short, split in parts or have "
                       "a password: pack it again, as one zip or tar.gz.",
                       reader->name, cause ? cause : "no cause given");
}

/* libarchive fills in the holes of a sparse file, but not one at its end. */
static ssize_t read_entry(void *source, void *bytes, size_t length)
{
    struct reader *reader = source;
    ssize_t got = reader->in_last_hole ? 0 : archive_read_data(reader->archive, bytes, length);
    if (got < 0) {
        damaged(reader);
        return -1;
    }
    if (!got) {
        reader->in_last_hole = true;
        got = (ssize_t)(reader->sparse_left < length ? reader->sparse_left : length);
        memset(bytes, 0, got);
    }
    reader->sparse_left -= (uint64_t)got < reader->sparse_left ? (uint64_t)got : reader->sparse_left;
    return got;
}

static const char *without_dot(const char *name)
{
    return strncmp(name, "./", 2) == 0 ? name + 2 : name;
}

/* NULL if the entry has no name that can be read. */
static const char *mend_name(const struct reader *reader, struct archive_entry *entry, struct strbuf *room)
{
    const char *name = archive_entry_pathname(entry);
    if ((archive_format(reader->archive) & ARCHIVE_FORMAT_BASE_MASK) != ARCHIVE_FORMAT_ZIP)
        return name;
    if (name)
        strbuf_add_text(room, name);
    else if (!zip_name_read(reader->fd, archive_filter_bytes(reader->archive, 0), room))
        return NULL;
    zip_name_turn_slashes(room);
    if (room->length && room->data[room->length - 1] == '/')
        archive_entry_set_filetype(entry, AE_IFDIR);
    return room->failed ? NULL : strbuf_text(room);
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

static bool take_entry(struct reader *reader, struct archive_entry *entry)
{
    AUTO_STRBUF struct strbuf mended = {0};
    const char *name = mend_name(reader, entry, &mended);
    if (!name)
        return damaged(reader);
    if (stage_is_idle_link(name, archive_entry_mode(entry)) ||
        (S_ISDIR(archive_entry_mode(entry)) && !name[strspn(name, "/")]))
        return true;
    const uint64_t size = archive_entry_size(entry) > 0 ? archive_entry_size(entry) : 0;
    if (stage_is_clutter(name)) {
        reader->clutter_bytes += (double)size;
        return reader->clutter_bytes <= (double)CLUTTER_LIMIT_MB * BOX_MB ||
               stage_refuse_size(reader->stage->result, name, (uint64_t)reader->clutter_bytes,
                                 CLUTTER_LIMIT_MB);
    }
    /* A hard link to an earlier file becomes a copy. Any other is refused as a link. */
    const char *target = archive_entry_hardlink(entry);
    AUTO_CLOSE const int original = target ? stage_open(reader->stage, target) : -1;
    if (original >= 0)
        return take_copy(reader->stage, name, original);
    const mode_t mode = target ? S_IFLNK : archive_entry_mode(entry);
    if (S_ISLNK(mode) && reader->links.count < PENDING_LINK_LIMIT) {
        words_add(&reader->links, without_dot(name));
        return true;
    }
    if (!stage_enter(reader->stage, name, mode))
        return false;
    const char *own = reader->stage->name, *last = path_name(own);
    if (strcmp(last, ENVIRONMENT_MARKER) == 0)
        words_printf(&reader->environments, "%.*s", (int)(last - own), own);
    /* A file that is all one hole has no list of parts, but only tar has holes, and its sizes are exact. */
    const bool is_tar = (archive_format(reader->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
    reader->sparse_left = is_tar ? size : 0;
    reader->in_last_hole = false;
    return S_ISDIR(mode) || stage_write(reader->stage, mode, size, read_entry, reader);
}

static bool in_environment(const struct reader *reader, const char *name)
{
    for (const char *const *folder = words_list(&reader->environments); *folder; folder++) {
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
static bool finish(const struct reader *reader)
{
    if (reader->links.failed || reader->environments.failed)
        return result_no_memory(reader->stage->result);
    for (const char *const *link = words_list(&reader->links); *link; link++)
        if (!in_environment(reader, *link))
            return stage_enter(reader->stage, *link, S_IFLNK);
    for (const char *const *folder = words_list(&reader->environments); *folder; folder++) {
        for (const char *const *part = environment_parts; *part; part++) {
            char path[PATH_MAX];
            if (snprintf(path, sizeof path, "%s/%s%s", reader->stage->folder, *folder, *part) < PATH_MAX)
                scratch_remove(path);
        }
    }
    return true;
}

/* Only what is built into the library: its "all" would start other programs, and read mtree's file lists. */
static void enable_formats(struct archive *archive)
{
    archive_read_support_format_zip(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
}

static enum archive_outcome read_archive(struct reader *reader)
{
    enable_formats(reader->archive);
    int status = archive_read_open_fd(reader->archive, reader->fd, 1 << 16);
    reader->opened = status >= ARCHIVE_WARN;
    if (!reader->opened && !path_has_extension(reader->name, archive_extensions))
        return ARCHIVE_NONE;
    struct archive_entry *entry;
    /* A warning is about a name in another encoding, whose bytes are then kept as they are. */
    for (int headers = 0; status >= ARCHIVE_WARN &&
                          (status = archive_read_next_header(reader->archive, &entry)) >= ARCHIVE_WARN;
         headers++) {
        if (status == ARCHIVE_EOF)
            return finish(reader) ? ARCHIVE_UNPACKED : ARCHIVE_REFUSED;
        if (headers == HEADER_LIMIT) {
            result_set_verdict(reader->stage->result, VERDICT_CE,
                               "%.200s has more than %s entries. Leave out what the program does not need.",
                               reader->name, wording_number(HEADER_LIMIT).text);
            return ARCHIVE_REFUSED;
        }
        if (!take_entry(reader, entry))
            return ARCHIVE_REFUSED;
    }
    damaged(reader);
    return ARCHIVE_REFUSED;
}

enum archive_outcome unpack_archive(struct stage *stage, int fd, const char *name)
{
    struct reader reader = {.archive = archive_read_new(), .name = name, .fd = fd, .stage = stage};
    if (!reader.archive) {
        (void)result_no_memory(stage->result);
        return ARCHIVE_REFUSED;
    }
    /* Names are converted to the thread's locale, and "C" has no room for Chinese. */
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(utf8);
    const enum archive_outcome outcome = read_archive(&reader);
    archive_read_free(reader.archive);
    words_free(&reader.links);
    words_free(&reader.environments);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return outcome;
}
