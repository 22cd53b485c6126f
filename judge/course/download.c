/*
 * Canvas names a file  NAME_[LATE_]USERID_FILEID_FILE, or [LATE_]anon_ID_FILEID_FILE when grading is
 * anonymous. Moodle names a folder  NAME_PARTICIPANT_assignsubmission_file, or a file the same with _FILE
 * after it. For a group, Canvas has the group's name and one member's id, and Moodle the group's name and the
 * group's own number. Moodle's group of those who have none has no number.
 */
#include "judge/course/download.h"

#include <ctype.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>

#include "judge/course/canvas_name.h"
#include "judge/submission/unpack.h"
#include "judge/support/clutter.h"
#include "validator/support/path.h"
#include "validator/support/text.h"

#define DIGITS "0123456789"

enum {
    ID_LIMIT = 200, /* bytes */
};

/* ---- Names ---- */

/* What an entry's name says. */
struct label {
    const char *entry, *file; /* `file` is NULL for text typed into the site, which is no program */
    char id[ID_LIMIT + 8];
    int name_length;
    bool late, folder;
};

/* Bytes that are no text, such as a name in Big5, are spelled out, so that ids stay apart. */
static void set_id(struct label *label, const char *text, size_t length)
{
    size_t used = 0;
    for (size_t at = 0, size; at < length && used < ID_LIMIT; at += size) {
        uint32_t character;
        size = text_decode(text + at, length - at, &character);
        if (character < ' ' || character == 0x7F || (character == TEXT_REPLACEMENT && size == 1))
            used += (size_t)sprintf(label->id + used, "%%%02X", (unsigned char)text[at]);
        else
            used += (size_t)sprintf(label->id + used, "%.*s", (int)size, text + at);
    }
}

/* Looks for the id from `start` on. */
static bool read_canvas_from(struct label *label, const char *start)
{
    const char *entry = label->entry;
    for (const char *at = start; at && !label->folder; at = strchr(at, '_') ? strchr(at, '_') + 1 : NULL) {
        const bool late =
            strncasecmp(at, "LATE_", 5) == 0 && (at > entry || strncmp(at + 5, "anon_", 5) == 0);
        const char *id = at + (late ? 5 : 0);
        const bool anonymous = at == entry && strncmp(id, "anon_", 5) == 0;
        const size_t length = anonymous ? 5 + strcspn(id + 5, "_") : strspn(id, DIGITS);
        if (!length || id[length] != '_' || (at == entry && !anonymous))
            continue;
        const char *rest = id + length + 1, *end = rest + strspn(rest, DIGITS);
        const bool typed = strcmp(rest, "text.html") == 0 || strcmp(rest, "link.html") == 0;
        if (!typed && (end == rest || *end != '_' || !end[1]))
            continue;
        set_id(label, id, length);
        label->name_length = at > entry ? (int)(at - entry) - 1 : 0;
        label->file = typed ? NULL : end + 1;
        label->late = late;
        return true;
    }
    return false;
}

static bool read_canvas(struct label *label)
{
    return read_canvas_from(label, label->entry);
}

/*
 * The other reading of team_7_4011_901_main.py, in which the 7 ends a group's name. False if there is none.
 */
static bool read_as_group(const struct label *label, struct label *group)
{
    if (!label->file || label->late || !label->name_length)
        return false;
    const char *next = label->entry + label->name_length + 1 + strlen(label->id) + 1;
    *group = (struct label){.entry = label->entry};
    return *label->file != '0' && read_canvas_from(group, next) &&
           group->entry + group->name_length + 1 == next;
}

/* The orders of magnitude of a label's user id and file id. */
struct id_sizes {
    double user, file;
};

static struct id_sizes measure_ids(const struct label *label)
{
    const char *file_id = label->file ? label->file - 1 : NULL;
    while (file_id && isdigit((unsigned char)file_id[-1]))
        file_id--;
    return (struct id_sizes){log10(1 + atof(label->id)), file_id ? log10(1 + atof(file_id)) : NAN};
}

static double distance(struct id_sizes a, struct id_sizes b)
{
    return fabs(a.user - b.user) + fmax(fabs(a.file - b.file), 0);
}

/*
 * team_7_4011_901_main.py is main.py of the group team_7, or 901_main.py of user 7. The reading wins whose
 * ids are nearer in size to those of the names that leave no doubt. With no such names, a number below 100
 * before one from 1,000 is the group's.
 */
static void settle_group_names(struct label *labels, size_t count)
{
    struct id_sizes usual = {0};
    struct label group;
    double clear = 0;
    for (const struct label *label = labels; label < labels + count; label++) {
        if (!label->file || !isdigit((unsigned char)*label->id) || read_as_group(label, &group))
            continue;
        clear++;
        usual.user += (measure_ids(label).user - usual.user) / clear;
        usual.file += (measure_ids(label).file - usual.file) / clear;
    }
    for (struct label *label = labels; label < labels + count; label++)
        if (read_as_group(label, &group) &&
            (clear ? distance(measure_ids(&group), usual) < distance(measure_ids(label), usual)
                   : strlen(label->id) < 3 && strlen(group.id) > 3))
            *label = group;
}

static bool read_moodle(struct label *label)
{
    static const char marker[] = "_assignsubmission_";
    const char *end = strstr(label->entry, marker), *id = end;
    while (id && id > label->entry && isdigit((unsigned char)id[-1]))
        id--;
    const bool numbered = end && id < end && id > label->entry && id[-1] == '_';
    if (!numbered && (!end || id == label->entry || strchr(label->entry, '_') != end))
        return false;
    label->name_length = (int)((numbered ? id - 1 : end) - label->entry);
    id = numbered ? id : label->entry;
    set_id(label, id, (size_t)(end - id));
    const char *plugin = end + strlen(marker);
    if (strncmp(plugin, "file", 4) == 0)
        label->file = label->folder || !plugin[4] || !plugin[5] ? "files" : plugin + 5;
    return true;
}

static bool read_plain(struct label *label)
{
    const char *entry = label->entry, *end = entry + strlen(entry);
    if (!label->folder)
        end -= strlen(path_extension(entry));
    if (!label->folder && end - entry > 4 && strncasecmp(end - 4, ".tar", 4) == 0)
        end -= 4;
    set_id(label, entry, (size_t)(end - entry));
    label->file = entry;
    return true;
}

static bool (*const readers[])(struct label *) = {
    [SITE_NONE] = read_plain, [SITE_CANVAS] = read_canvas, [SITE_MOODLE] = read_moodle};

static enum course_site detect_site(const struct label *labels, size_t count)
{
    for (int site = SITE_MOODLE; site > SITE_NONE; site--) {
        size_t fitting = 0;
        for (size_t i = 0; i < count; i++)
            fitting += readers[site](&(struct label){.entry = labels[i].entry, .folder = labels[i].folder});
        if (2 * fitting >= count && fitting)
            return site;
    }
    return SITE_NONE;
}

/* ---- Listing ---- */

/* A folder's entries, sorted, without hidden ones and clutter. */
static bool list_entries(const char *folder, struct string_list *names, struct error *error)
{
    AUTO_STRING_LIST struct string_list all = {0};
    if (!listing_read_without_clutter(AT_FDCWD, folder, DOWNLOAD_ENTRY_LIMIT, &all))
        return error_errno(error, "%s", folder);
    if (all.count > DOWNLOAD_ENTRY_LIMIT)
        return error_set(error, "%s has more than the limit of %d entries", folder, DOWNLOAD_ENTRY_LIMIT);
    for (size_t i = 0; i < all.count; i++)
        if (*all.item[i] != '.')
            string_list_add(names, all.item[i]);
    return !names->failed || error_no_memory(error);
}

/* If the archive holds only one folder, the class is in it, unless Moodle named it after a student. */
static bool unpack_download(const struct download_request *request, struct download *download,
                            struct strbuf *folder, struct error *error)
{
    const char *path = request->path;
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return error_errno(error, "%s", path);
    if (!scratch_open(&download->scratch, error))
        return false;
    AUTO_RESULT struct result result = {0};
    struct stage stage = {.folder = download->scratch.path,
                          .limit_mb = DOWNLOAD_LIMIT_MB,
                          .result = &result,
                          .tier = request->tier};
    const enum archive_outcome outcome = unpack_archive(&stage, fd, path_name(path));
    if (outcome == ARCHIVE_NONE)
        return error_set(error, "%s is neither a folder nor an archive", path);
    if (outcome == ARCHIVE_REFUSED)
        return error_set(error, "cannot unpack %s; unpack it yourself and give the folder. %s", path,
                         strbuf_text(&result.message));
    AUTO_STRING_LIST struct string_list names = {0};
    struct stat status;
    strbuf_add_text(folder, stage.folder);
    if (!list_entries(stage.folder, &names, error))
        return false;
    if (names.count == 1 && !read_moodle(&(struct label){.entry = names.item[0]})) {
        strbuf_printf(folder, "/%s", names.item[0]);
        if (stat(strbuf_text(folder), &status) != 0 || !S_ISDIR(status.st_mode))
            strbuf_set_length(folder, strlen(stage.folder));
    }
    return true;
}

static int compare_labels(const void *a, const void *b)
{
    const struct label *first = a, *second = b;
    return strverscmp(first->id, second->id) ?: strcmp(first->entry, second->entry);
}

static void add_part(struct handin *handin, const char *folder, const struct label *label)
{
    char meant[NAME_MAX + 1];
    snprintf(meant, sizeof meant, "%s", label->file);
    if (handin->site == SITE_CANVAS)
        canvas_name_restore(meant);
    parts_add(&handin->parts, path_join(folder, label->entry).text, label->file, meant);
}

/* From labels with one id. */
static bool add_handin(const struct download_request *request, const char *folder, const struct label *labels,
                       size_t count, struct download *download)
{
    bool work = download->site || !request->languages;
    for (size_t i = 0; i < count && !work; i++)
        work = labels[i].folder || languages_is_source(request->languages, labels[i].entry) ||
               submission_is_archive(labels[i].entry);
    if (!work || !*labels->id) {
        for (size_t i = 0; i < count; i++)
            string_list_add(&download->ignored, labels[i].entry);
        return true;
    }
    AUTO_STRBUF struct strbuf name = {0};
    text_add_clean(&name, labels->entry, (size_t)labels->name_length);
    if (!vec_push(&download->handins, (struct handin){.site = download->site}))
        return false;
    struct handin *handin = &download->handins.item[download->handins.count - 1];
    handin->id = strdup(labels->id);
    handin->name = strdup(strbuf_text(&name));
    for (const struct label *label = labels; label < labels + count; label++) {
        handin->marked_late |= label->late;
        if (label->file)
            add_part(handin, folder, label);
    }
    return handin->id && handin->name && !parts_failed(&handin->parts);
}

static bool is_among(const struct stat *entry, const char *const *paths)
{
    for (struct stat other; paths && *paths; paths++)
        if (stat(*paths, &other) == 0 && other.st_ino == entry->st_ino && other.st_dev == entry->st_dev)
            return true;
    return false;
}

static size_t make_labels(const char *folder, const struct string_list *names, const char *const *skip,
                          struct label *labels)
{
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++) {
        struct stat status = {0};
        if (stat(path_join(folder, names->item[i]).text, &status) != 0 || !is_among(&status, skip))
            labels[count++] = (struct label){.entry = names->item[i], .folder = S_ISDIR(status.st_mode)};
    }
    return count;
}

/* ann_2026_10_03.zip and bo_2026_10_03.zip are no two files of Canvas's user 2026. */
static bool check_one_name(const struct label *first, const struct label *next, enum course_site site,
                           struct error *error)
{
    return !site || !*first->id ||
           (first->name_length == next->name_length &&
            !strncmp(first->entry, next->entry, first->name_length)) ||
           error_set(
               error,
               "%s and %s read as files of one student, %s, in a %s download, but have different names. "
               "Give --layout plain, or --layout %s if that is right",
               first->entry, next->entry, first->id, course_site_names[site], course_site_names[site]);
}

bool download_open(const struct download_request *request, struct download *download, struct error *error)
{
    AUTO_STRBUF struct strbuf folder = {0};
    AUTO_STRING_LIST struct string_list names = {0};
    struct stat status;
    if (stat(request->path, &status) == 0 && S_ISDIR(status.st_mode))
        strbuf_add_text(&folder, request->path);
    else if (!unpack_download(request, download, &folder, error))
        return false;
    if (!list_entries(strbuf_text(&folder), &names, error))
        return false;
    AUTO_FREE struct label *labels = calloc(names.count + 1, sizeof *labels);
    if (!labels)
        return error_no_memory(error);
    const size_t count = make_labels(folder.data, &names, request->skip, labels);
    download->site =
        request->layout == LAYOUT_DETECT ? detect_site(labels, count) : (enum course_site)request->layout;
    for (size_t i = 0; i < count; i++)
        readers[download->site](&labels[i]);
    if (download->site == SITE_CANVAS)
        settle_group_names(labels, count);
    qsort(labels, count, sizeof *labels, compare_labels);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && strcmp(labels[end].id, labels[first].id) == 0; end++)
            if (request->layout == LAYOUT_DETECT &&
                !check_one_name(&labels[first], &labels[end], download->site, error))
                return false;
        if (!add_handin(request, folder.data, labels + first, end - first, download))
            return error_no_memory(error);
    }
    return download->handins.count || error_set(error, "%s holds no student's files", request->path);
}

bool download_add(struct download *download, const char *id, const char *path, struct error *error)
{
    FOREACH_ELEMENT (other, &download->handins)
        if (strcmp(other->id, id) == 0)
            return error_set(error, "two entries are named \"%s\"", id);
    if (!vec_push(&download->handins,
                  (struct handin){.id = strdup(id), .name = strdup(""), .path = strdup(path)}))
        return error_no_memory(error);
    const struct handin *added = &download->handins.item[download->handins.count - 1];
    return (added->id && added->name && added->path) || error_no_memory(error);
}

void download_close(struct download *download)
{
    FOREACH_ELEMENT (handin, &download->handins) {
        free(handin->id);
        free(handin->name);
        free(handin->path);
        parts_free(&handin->parts);
        parts_free(&handin->weights);
    }
    vec_free(&download->handins);
    string_list_free(&download->ignored);
    scratch_close(&download->scratch);
    *download = (struct download){0};
}

struct submission_source handin_source(const struct handin *handin, const char *weights_name)
{
    return (struct submission_source){.path = handin->path,
                                      .parts = handin->path ? NULL : &handin->parts,
                                      .one_project = !handin->site,
                                      .weights = &handin->weights,
                                      .weights_name = weights_name};
}

void handin_write_files(struct strbuf *out, const struct handin *handin)
{
    AUTO_STRING_LIST struct string_list names = {0};
    string_list_add_all(&names, &handin->parts.names);
    string_list_add_all(&names, &handin->weights.names);
    string_list_write_series(out, &names, 6);
}

/* ---- Weights ---- */

/* In a plain folder, "s001_weights.bin" is s001's. `prefix` is what to drop from such a name. */
static struct match_result find_owner(const struct student_index *known, const struct handin *entry,
                                      size_t *prefix)
{
    struct person person = handin_person(entry);
    struct match_result best = student_index_find(known, &person);
    char id[ID_LIMIT + 8];
    person.id = id;
    *prefix = 0;
    /* A name fits whatever its punctuation, so s1_2 fits s12; but it starts with the very number s1. */
    const size_t first_digit = strcspn(entry->id, DIGITS);
    for (size_t end = strlen(entry->id); !entry->site && !best.several && --end;) {
        if (best.person >= 0 && (!best.by_name || end <= first_digit))
            break;
        if (!strchr("_-. ", entry->id[end]))
            continue;
        snprintf(id, sizeof id, "%.*s", (int)end, entry->id);
        const struct match_result found = student_index_find(known, &person);
        if (best.person < 0 || (found.person >= 0 && !found.by_name)) {
            best = found;
            *prefix = end + 1;
        }
    }
    return best;
}

/* chen_wei.bin may not be chen's. A student number is told apart from what follows it; a name is not. */
static bool is_guess(const struct handin *entry, struct match_result found, size_t prefix)
{
    const char *rest = entry->id + prefix;
    return !entry->site && (found.by_name || (prefix && strcspn(entry->id, DIGITS) >= prefix &&
                                              strncasecmp(rest, "weight", strlen("weight")) != 0));
}

bool download_match_weights(struct download *download, const struct download *weights,
                            struct string_list *notes, struct error *error)
{
    AUTO(student_index_free) struct student_index known = {0};
    AUTO_STRING_LIST struct string_list unmatched = {0}, guesses = {0}, lacking = {0};
    for (size_t i = 0; i < download->handins.count; i++) {
        const struct person person = handin_person(&download->handins.item[i]);
        student_index_add(&known, &person);
    }
    if (!student_index_sort(&known))
        return error_no_memory(error);
    string_list_add_all(&unmatched, &weights->ignored);
    for (size_t index = 0; index < weights->handins.count; index++) {
        const struct handin *entry = &weights->handins.item[index];
        size_t prefix;
        const struct match_result found = find_owner(&known, entry, &prefix);
        const int owner = found.person;
        if (owner >= 0 && is_guess(entry, found, prefix))
            string_list_printf(&guesses, "%s to %s", entry->id, download->handins.item[owner].id);
        for (size_t i = 0; i < entry->parts.paths.count; i++) {
            const char *path = entry->parts.paths.item[i], *meant = entry->parts.meant.item[i];
            if (owner < 0)
                string_list_add(&unmatched, path_name(path));
            else
                parts_add(&download->handins.item[owner].weights, path, entry->parts.names.item[i],
                          meant + (prefix < strlen(meant) ? prefix : 0));
        }
    }
    FOREACH_ELEMENT (handin, &download->handins) {
        const struct person person = handin_person(handin);
        if (parts_failed(&handin->weights))
            return error_no_memory(error);
        if (!handin->weights.paths.count)
            person_list(&lacking, &person);
    }
    if (lacking.count == download->handins.count)
        return error_set(error,
                         "none of the weights is named after a student: name them as in s001/weights.bin");
    notes_add_names(notes, "Weights that match no student, or several, and were not used", &unmatched);
    notes_add_names(notes, "Weights given to a student by a guess from their name, which you should check",
                    &guesses);
    notes_add_names(notes, "Graded without separate weights, as none were found", &lacking);
    return true;
}
