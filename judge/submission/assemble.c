#include "judge/submission/assemble.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "judge/author/solution_base.h"
#include "judge/submission/unpack.h"
#include "judge/support/hash.h"
#include "validator/support/file.h"
#include "validator/support/path.h"

struct work {
    const struct grading *grading;
    struct inventory *files;
    struct result *result;
    struct stage stage;
    char top[PATH_MAX]; /* the stage's folder */
};

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool scan(const struct work *work, struct inventory *files, const char *folder)
{
    struct error error;
    return inventory_scan(files, folder, work->grading->languages, &error) ||
           result_fail(work->result, VERDICT_JE, "The judge could not list the files: %s.", error.message);
}

/* From here on, files are laid at the project's top. */
static bool settle(struct work *work)
{
    if (!unpack_settle(&work->stage, work->grading->languages, work->files))
        return false;
    snprintf(work->top, sizeof work->top, "%s", work->files->folder);
    return true;
}

static bool lay_file(struct stage *stage, const char *path, const char *name)
{
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return result_fail_errno(stage->result, "The judge could not read \"%.300s\"", name);
    return stage_enter(stage, name, status.st_mode) && stage_copy(stage, fd);
}

/* Moves a staged file to a place in the project, over any that is there. */
static bool move_file(struct work *work, const char *folder, const char *from, const char *to)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, from);
    return stage_enter(&work->stage, to, S_IFREG) &&
           (rename(path, work->stage.path) == 0 ||
            result_fail_errno(work->result, "The judge could not move %.300s", from));
}

/* By the code, a build file, submission.json or the problem's arguments. */
static bool is_named(const struct work *work, const char *name)
{
    AUTO_STRBUF struct strbuf text = {0};
    char path[PATH_MAX + sizeof SETTINGS_FILE];
    struct error absent;
    snprintf(path, sizeof path, "%s/" SETTINGS_FILE, work->top);
    file_read(path, JSON_FILE_LIMIT, &text, &absent);
    string_list_write_command(&text, &work->grading->problem->arguments);
    FOREACH_ITEM (item, work->files)
        if (memmem(strbuf_text(&item->text), item->text.length, name, strlen(name)))
            return true;
    return memmem(strbuf_text(&text), text.length, name, strlen(name));
}

/*
 * The name that a loose file should have: the one it was meant to, unless its own is used or two would clash.
 */
static const char *choose_name(const struct work *work, const struct parts *parts, size_t index)
{
    const char *name = parts->names.item[index], *meant = parts->meant.item[index];
    if (strcmp(name, meant) == 0)
        return name;
    for (size_t i = 0; i < parts->meant.count; i++)
        if (i != index && strcmp(parts->meant.item[i], meant) == 0)
            return name;
    return is_named(work, name) ? name : meant;
}

/* ---- The project ---- */

/*
 * A folder of nothing but files, with an archive among them, is those files: Moodle's folders are like that.
 */
static void open_folder(const struct parts *parts, struct parts *opened)
{
    AUTO_STRING_LIST struct string_list names = {0};
    struct error error;
    if (parts->paths.count != 1 || !download_list(parts->paths.item[0], &names, &error))
        return;
    bool packed = false, plain = true;
    for (size_t i = 0; i < names.count && plain; i++) {
        char path[2 * PATH_MAX];
        struct stat status;
        snprintf(path, sizeof path, "%s/%s", parts->paths.item[0], names.item[i]);
        plain = lstat(path, &status) == 0 && S_ISREG(status.st_mode);
        packed |= download_is_packed(names.item[i]);
        parts_add(opened, path, names.item[i], names.item[i]);
    }
    if (!packed || !plain || opened->paths.failed || opened->names.failed || opened->meant.failed)
        parts_free(opened);
}

static bool is_source(const struct work *work, const char *name)
{
    const struct language *language = languages_of_file(work->grading->languages, name);
    return language && !language_is_build_system(language);
}

/* Beside loose sources, an archive is first taken to be the program's own data. */
static bool is_container(const struct parts *parts, size_t index, bool loose_sources)
{
    return is_folder(parts->paths.item[index]) ||
           (!loose_sources && (parts->paths.count == 1 || download_is_packed(parts->names.item[index])));
}

/* Folders and archives come first, so that loose files can be laid at the top of the project in them. */
static bool lay_project(struct work *work, const struct parts *parts, struct assembly *assembly)
{
    const size_t count = parts->paths.count;
    bool sources = false;
    size_t containers = 0;
    for (size_t i = 0; i < count; i++)
        sources |= !assembly->opens_all && is_source(work, parts->names.item[i]);
    for (size_t i = 0; i < count; i++) {
        assembly->left_packed |= sources && download_is_packed(parts->names.item[i]);
        if (!is_container(parts, i, sources))
            continue;
        containers++;
        if (!solution_unpack(&work->stage, parts->paths.item[i], work->grading->languages))
            return false;
    }
    if (!settle(work))
        return false;
    if (containers == count)
        return true;
    for (size_t i = 0; i < count; i++)
        if (!is_container(parts, i, sources) &&
            !lay_file(&work->stage, parts->paths.item[i], parts->names.item[i]))
            return false;
    if (!scan(work, work->files, work->top))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = parts->names.item[i], *chosen = choose_name(work, parts, i);
        if (chosen != name && !is_container(parts, i, sources) && !move_file(work, work->top, name, chosen))
            return false;
    }
    return settle(work);
}

/* In a plain folder, s001.zip beside s001/ or s001.cpp leaves it unclear which was handed in. */
static bool check_single(const struct work *work, const struct handin *handin)
{
    const struct string_list *names = &handin->parts.names;
    const char *found = NULL;
    bool found_whole = false;
    for (size_t i = 0; i < names->count && !handin->site; i++) {
        const bool whole = is_folder(handin->parts.paths.item[i]) || download_is_packed(names->item[i]);
        if (!whole && !is_source(work, names->item[i]))
            continue;
        if (found && (whole || found_whole))
            return result_fail(work->result, VERDICT_JE,
                               "Both %s and %s could be the submission. Remove one of them.", found,
                               names->item[i]);
        found = names->item[i];
        found_whole = whole;
    }
    return names->count ||
           result_fail(work->result, VERDICT_CE, "Text or a link was handed in, and no file.");
}

/* ---- Weights ---- */

/* The length of a folder that holds all the files, with its slash, if the program does not use its name. */
static size_t wrapper_length(const struct work *work, const struct inventory *weights)
{
    const char *first = weights->count ? weights->item->path : "", *slash = strchr(first, '/');
    const int length = slash ? (int)(slash - first) : 0;
    FOREACH_ITEM (item, weights)
        if (!slash || strncmp(item->path, first, (size_t)length + 1) != 0)
            return 0;
    for (const char *after = "/\"'"; *after; after++) {
        char use[NAME_MAX + 2];
        snprintf(use, sizeof use, "%.*s%c", length, first, *after);
        if (is_named(work, use))
            return 0;
    }
    return slash ? (size_t)length + 1 : 0;
}

/* Only data is taken: weights are often due later than the sources, and must not change them. */
static bool lay_weights(struct work *work, const struct parts *parts, const char *folder,
                        const char *lone_name)
{
    struct stage stage;
    AUTO_INVENTORY struct inventory weights = {0};
    if (!unpack_begin(&stage, folder, work->grading->problem, work->result))
        return false;
    for (size_t i = 0; i < parts->paths.count; i++) {
        const char *path = parts->paths.item[i];
        if (!(is_folder(path) || download_is_packed(parts->names.item[i])
                  ? unpack(&stage, path, work->grading->languages)
                  : lay_file(&stage, path, choose_name(work, parts, i))))
            return false;
    }
    if (!scan(work, &weights, folder))
        return false;
    /* Moodle's folder around one archive. */
    if (weights.count == 1 && download_is_packed(weights.item->path) &&
        !is_named(work, path_name(weights.item->path)) &&
        !unpack_settle(&stage, work->grading->languages, &weights))
        return false;
    const size_t wrapper = wrapper_length(work, &weights);
    AUTO_STRING_LIST struct string_list refused = {0};
    FOREACH_ITEM (item, &weights) {
        const char *name =
            weights.count == 1 && lone_name && !is_named(work, item->path) ? lone_name : item->path + wrapper;
        const struct item *old = inventory_find(work->files, name);
        if (item->content != CONTENT_DATA || strcmp(path_name(name), SETTINGS_FILE) == 0 ||
            (old && old->content != CONTENT_DATA))
            string_list_add(&refused, item->path);
        else if (!move_file(work, weights.folder, item->path, name))
            return false;
    }
    roll_note(&work->result->warnings, "Left out of the weights, which may hold only data", &refused);
    return scan(work, work->files, work->top);
}

bool assemble(const struct handin *handin, const struct grading *grading, const char *weights_name,
              struct assembly *assembly, struct result *result)
{
    struct error error;
    struct work work = {.grading = grading, .files = &assembly->files, .result = result};
    if (!check_single(&work, handin))
        return false;
    if (!scratch_open(&assembly->scratch, &error))
        return result_fail(result, VERDICT_JE, "The judge could not unpack the submission: %s.",
                           error.message);
    char weights[PATH_MAX];
    snprintf(work.top, sizeof work.top, "%s/project", assembly->scratch.path);
    snprintf(weights, sizeof weights, "%s/weights", assembly->scratch.path);
    AUTO(parts_free) struct parts opened = {0};
    open_folder(&handin->parts, &opened);
    return unpack_begin(&work.stage, work.top, grading->problem, result) &&
           lay_project(&work, opened.paths.count ? &opened : &handin->parts, assembly) &&
           (!handin->weights.paths.count || lay_weights(&work, &handin->weights, weights, weights_name));
}

void assembly_close(struct assembly *assembly)
{
    inventory_free(&assembly->files);
    scratch_close(&assembly->scratch);
}

bool assembly_stamp(const struct inventory *files, const char *text, char stamp[STAMP_SIZE],
                    struct error *error)
{
    if (sodium_init() < 0)
        return error_set(error, "libsodium cannot start");
    struct hasher hasher;
    hasher_start_short(&hasher, STAMP_SIZE - 1);
    hasher_add(&hasher, text, strlen(text) + 1);
    FOREACH_ITEM (item, files) {
        char path[2 * PATH_MAX];
        const int length = snprintf(path, sizeof path, "%lu %s", (unsigned long)item->size, item->path);
        hasher_add(&hasher, path, (size_t)length + 1);
        snprintf(path, sizeof path, "%s/%s", files->folder, item->path);
        AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
        if (fd < 0 || hasher_add_file(&hasher, fd, INT64_MAX) < 0)
            return error_errno(error, "cannot read %s", item->path);
    }
    memcpy(stamp, hasher_end(&hasher).text, STAMP_SIZE);
    return true;
}
