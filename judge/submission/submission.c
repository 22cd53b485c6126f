#include "judge/submission/submission.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "judge/language/sources.h"
#include "judge/submission/normalize.h"
#include "judge/submission/project_root.h"
#include "judge/submission/unpack.h"
#include "judge/support/hash.h"
#include "validator/support/file.h"

#define OLD_NAMES_FOLDER "old-names"

enum {
    ARCHIVE_LEVELS = 2 /* an archive may hold an archive, as a course site's download does */
};

struct intake {
    const struct grading *grading;
    struct submission *submission;
    struct inventory *files; /* the submission's */
    struct result *result;
    int folders;        /* made so far in the scratch folder */
    int archive_levels; /* unpacked so far */
};

void parts_add(struct parts *parts, const char *path, const char *name, const char *meant)
{
    string_list_add(&parts->paths, path);
    string_list_add(&parts->names, name);
    string_list_add(&parts->meant, meant);
}

void parts_free(struct parts *parts)
{
    string_list_free(&parts->paths);
    string_list_free(&parts->names);
    string_list_free(&parts->meant);
}

bool parts_failed(const struct parts *parts)
{
    return parts->paths.failed || parts->names.failed || parts->meant.failed;
}

bool submission_is_archive(const char *name)
{
    static const char *const compressed[] = {".gz", ".bz2", ".xz", ".zst", NULL};
    return path_has_extension(name, archive_extensions) &&
           (strcasestr(path_name(name), ".tar") || !path_has_extension(name, compressed));
}

static bool judge_failed(const struct intake *intake, const struct error *error)
{
    return result_fail(intake->result, VERDICT_JE, "The judge could not prepare the submission: %s.",
                       error->message);
}

/* Lists a folder and normalises its text. */
static bool scan(const struct intake *intake, struct inventory *files, const char *folder)
{
    struct error error;
    const struct languages *languages = intake->grading->languages;
    return (inventory_scan(files, folder, languages, &error) && normalize_text(files, languages, &error)) ||
           judge_failed(intake, &error);
}

/* The language is not known yet, so the stage allows the problem's larger size. It points into `folder`. */
static bool begin_stage(struct intake *intake, struct path *folder, struct stage *stage)
{
    *folder = path_printf("%s/%d", intake->submission->scratch.path, intake->folders++);
    *stage = (struct stage){.folder = folder->text,
                            .limit_mb = stage_limit_mb(intake->grading->problem),
                            .result = intake->result,
                            .tier = intake->grading->tier,
                            .all_executable = true,
                            .spare = SPARE_MB * BOX_MB};
    return mkdir(folder->text, 0755) == 0 ||
           result_fail_errno(intake->result, "The judge could not make %s", folder->text);
}

static bool copy_file(struct stage *stage, const char *path, const char *name)
{
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return stage_cannot_read(stage, name);
    return stage_enter(stage, name, status.st_mode) && stage_copy(stage, fd);
}

static bool move_to_project(const struct intake *intake, const char *folder, const char *from, const char *to)
{
    struct stage project = {.folder = intake->files->folder, .result = intake->result};
    return stage_move(&project, path_join(folder, from).text, to);
}

/* ---- Names that a course site changed ---- */

static bool keep_old_name(const struct intake *intake, const char *folder, const char *file, const char *name)
{
    struct error error;
    const struct path old_names = path_join(intake->submission->scratch.path, OLD_NAMES_FOLDER);
    return normalize_link(path_join(folder, file).text, old_names.text, name, &error) ||
           judge_failed(intake, &error);
}

/* Whether an #include, a build file or submission.json has this name. */
static bool is_declared(const struct inventory *files, const char *name)
{
    AUTO_STRBUF struct strbuf settings = {0};
    AUTO_STRING_LIST struct string_list includes = {0};
    struct error absent;
    file_read(path_join(files->folder, SETTINGS_FILE).text, JSON_FILE_LIMIT, &settings, &absent);
    FOREACH_ITEM (item, files) {
        if (item->content == CONTENT_BUILD_FILE && strstr(strbuf_text(&item->text), name))
            return true;
        if (item->content == CONTENT_SOURCE)
            imports_add(&includes, item, item->language);
    }
    return string_list_has(&includes, name) || strstr(strbuf_text(&settings), name);
}

/* The student's own name for a part, unless two parts would then have one name. */
static const char *own_name(const struct parts *parts, size_t index)
{
    for (size_t i = 0; i < parts->meant.count; i++)
        if (i != index && strcmp(parts->meant.item[i], parts->meant.item[index]) == 0)
            return parts->names.item[index];
    return parts->meant.item[index];
}

static bool restore_names(const struct intake *intake, const struct parts *parts)
{
    const char *folder = intake->files->folder;
    bool changed = false;
    for (size_t i = 0; i < parts->names.count; i++) {
        const char *name = parts->names.item[i], *own = own_name(parts, i);
        const struct item *item = inventory_find(intake->files, name);
        if (!item || strcmp(name, own) == 0 || is_declared(intake->files, name))
            continue;
        changed = true;
        if ((item->content == CONTENT_DATA && !keep_old_name(intake, folder, name, name)) ||
            !move_to_project(intake, folder, name, own))
            return false;
    }
    return !changed || scan(intake, intake->files, folder);
}

/* ---- Archives among the files ---- */

static bool holds(const struct inventory *files, enum content content)
{
    FOREACH_ITEM (item, files)
        if (item->content == content)
            return true;
    return false;
}

/* A submission of one data file is tried as an archive, whatever its name. */
static bool is_archive(const struct inventory *files, const struct item *item)
{
    return item->content == CONTENT_DATA && (files->count == 1 || submission_is_archive(item->path));
}

/* Adds the paths of those that it unpacked to `archives`. */
static bool unpack_archives(const struct inventory *files, struct stage *stage, struct string_list *archives)
{
    FOREACH_ITEM (item, files)
        if (!is_archive(files, item))
            stage_count(stage, item);
    FOREACH_ITEM (item, files) {
        if (!is_archive(files, item))
            continue;
        AUTO_CLOSE const int fd = open(path_join(files->folder, item->path).text, O_RDONLY | O_CLOEXEC);
        if (fd < 0)
            return stage_cannot_read(stage, item->path);
        const enum archive_outcome outcome = unpack_archive(stage, fd, path_name(item->path));
        if (outcome == ARCHIVE_REFUSED)
            return false;
        if (outcome == ARCHIVE_UNPACKED)
            string_list_add(archives, item->path);
    }
    return !archives->failed || result_no_memory(stage->result);
}

/* If files are moved into the project hw/, the program may still open its own w.bin as hw/w.bin. */
static bool enter_project(const struct intake *intake)
{
    struct path *root = &intake->submission->root;
    const size_t outer = project_outer_folder(intake->files);
    if (!project_enter(intake->files, intake->grading->languages, root, intake->result))
        return false;
    intake->submission->old_folder = path_printf("%s", outer < strlen(root->text) ? root->text + outer : "");
    return true;
}

static bool find_project(struct intake *intake);

/* The archives' contents become the submission, and the files beside them go to the top of its project. */
static bool replace_by_contents(struct intake *intake, struct inventory *contents,
                                const struct string_list *archives)
{
    AUTO_INVENTORY struct inventory beside = *intake->files;
    *intake->files = *contents;
    *contents = (struct inventory){0};
    intake->archive_levels++;
    if (!find_project(intake))
        return false;
    FOREACH_ITEM (item, &beside) {
        const char *name = item->path + path_shared_folder(item->path, archives->item[0]);
        if (!string_list_has(archives, item->path) &&
            !move_to_project(intake, beside.folder, item->path, name))
            return false;
    }
    scratch_remove(beside.folder);
    return beside.count == archives->count || scan(intake, intake->files, intake->files->folder);
}

/* Unpacks the archives if the project is in them, and then goes down to the project's folder. */
static bool find_project(struct intake *intake)
{
    struct inventory *files = intake->files;
    const bool has_code = holds(files, CONTENT_SOURCE) || holds(files, CONTENT_EXECUTABLE);
    if (intake->archive_levels < ARCHIVE_LEVELS && !project_has_start(files)) {
        AUTO_STRING_LIST struct string_list archives = {0};
        AUTO_INVENTORY struct inventory contents = {0};
        AUTO_RESULT struct result refusal = {0};
        struct path folder;
        struct stage stage;
        if (!begin_stage(intake, &folder, &stage))
            return false;
        stage.result = &refusal;
        const bool unpacked = unpack_archives(files, &stage, &archives);
        /* Beside code, an archive that cannot be unpacked may still be the program's data. */
        if (!unpacked && (!has_code || refusal.verdict == VERDICT_JE))
            return result_fail(intake->result, refusal.verdict, "%s", strbuf_text(&refusal.message));
        if (unpacked && !scan(intake, &contents, folder.text))
            return false;
        if (unpacked && archives.count && (!has_code || project_has_start(&contents))) {
            if (has_code)
                string_list_printf(&intake->result->warnings,
                                   "The program was taken from %s, because the sources beside it have no "
                                   "main file. If that is wrong, leave the archive out.",
                                   archives.item[0]);
            return replace_by_contents(intake, &contents, &archives);
        }
        scratch_remove(folder.text);
    }
    return enter_project(intake);
}

/* ---- The parts ---- */

static bool check_one_project(const struct intake *intake, const struct parts *parts)
{
    const char *found = NULL;
    bool found_whole = false;
    for (size_t i = 0; i < parts->names.count; i++) {
        const char *name = parts->names.item[i];
        const bool whole = file_is_folder(parts->paths.item[i]) || submission_is_archive(name);
        const struct language *language = languages_of_file(intake->grading->languages, name);
        if (!whole && (!language || language_is_build_system(language) || language->optional))
            continue;
        if (found && (whole || found_whole))
            return result_fail(intake->result, VERDICT_JE,
                               "Both %s and %s could be the submission. Remove one of them.", found, name);
        found = name;
        found_whole = whole;
    }
    return true;
}

/* A single archive is read where it lies, to spare a copy of it. */
static bool stage_part(struct intake *intake, struct stage *stage, const struct parts *parts, size_t index)
{
    const struct grading *grading = intake->grading;
    const char *path = parts->paths.item[index], *name = parts->names.item[index];
    if (file_is_folder(path))
        return (grading->unpack ?: unpack)(stage, path, grading->languages);
    if (parts->paths.count == 1 && !languages_of_file(grading->languages, name)) {
        AUTO_CLOSE const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        struct stat status;
        const bool readable = fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
        const enum archive_outcome outcome = readable ? unpack_archive(stage, fd, name) : ARCHIVE_NONE;
        if (outcome != ARCHIVE_NONE) {
            intake->archive_levels++;
            return outcome == ARCHIVE_UNPACKED;
        }
    }
    return copy_file(stage, path, name);
}

static bool add_project(struct intake *intake, const struct parts *parts)
{
    struct path folder;
    struct stage stage;
    if (!parts->paths.count)
        return result_fail(intake->result, VERDICT_CE, "Text or a link was handed in, and no file.");
    if (!begin_stage(intake, &folder, &stage))
        return false;
    for (size_t i = 0; i < parts->paths.count; i++)
        if (!stage_part(intake, &stage, parts, i))
            return false;
    return scan(intake, intake->files, folder.text) && restore_names(intake, parts) && find_project(intake);
}

/* ---- Weights ---- */

static bool stage_weights(struct intake *intake, const struct parts *parts, struct inventory *weights)
{
    struct path folder;
    struct stage stage;
    if (!begin_stage(intake, &folder, &stage))
        return false;
    for (size_t i = 0; i < parts->paths.count; i++) {
        const char *path = parts->paths.item[i], *name = parts->names.item[i], *own = own_name(parts, i);
        const bool staged =
            file_is_folder(path) || submission_is_archive(name)
                ? unpack(&stage, path, intake->grading->languages)
                : copy_file(&stage, path, own) &&
                      (strcmp(own, name) == 0 || keep_old_name(intake, folder.text, own, name));
        if (!staged)
            return false;
    }
    if (!scan(intake, weights, folder.text))
        return false;
    if (weights->count != 1 || !submission_is_archive(weights->item->path))
        return true;
    /* Moodle puts a folder around one archive. The program may also want the archive itself. */
    AUTO_STRING_LIST struct string_list archives = {0};
    return keep_old_name(intake, weights->folder, weights->item->path, path_name(weights->item->path)) &&
           begin_stage(intake, &folder, &stage) && unpack_archives(weights, &stage, &archives) &&
           (!archives.count || scan(intake, weights, folder.text));
}

/* The length, with its slash, of the name of a top-level folder that holds all the files; or 0. */
static size_t wrapper_length(const struct inventory *weights)
{
    const char *first = weights->count ? weights->item->path : "", *slash = strchr(first, '/');
    const size_t length = slash ? (size_t)(slash - first) + 1 : 0;
    FOREACH_ITEM (item, weights)
        if (strncmp(item->path, first, length) != 0)
            return 0;
    return length;
}

static bool is_plain_data(const struct inventory *files, const char *name)
{
    const struct item *item = inventory_find(files, name);
    return (!item || item->content == CONTENT_DATA) && strcmp(path_name(name), SETTINGS_FILE) != 0;
}

/* Only data is taken: weights are often due later than the sources, and must not change them. */
static bool add_weights(struct intake *intake, const struct parts *parts, const char *single_name)
{
    AUTO_INVENTORY struct inventory weights = {0};
    AUTO_STRING_LIST struct string_list refused = {0};
    AUTO_STRBUF struct strbuf series = {0};
    if (!stage_weights(intake, parts, &weights))
        return false;
    const size_t wrapper = wrapper_length(&weights);
    FOREACH_ITEM (item, &weights) {
        const char *name = weights.count == 1 && single_name ? single_name : item->path + wrapper;
        if (item->content != CONTENT_DATA || !is_plain_data(intake->files, name)) {
            string_list_add(&refused, item->path);
            continue;
        }
        if (name != item->path && !keep_old_name(intake, weights.folder, item->path, item->path))
            return false;
        if (!move_to_project(intake, weights.folder, item->path, name))
            return false;
    }
    string_list_write_series(&series, &refused, 8);
    if (refused.count)
        string_list_printf(&intake->result->warnings,
                           "Left out of the weights, which may hold only data: %s.", strbuf_text(&series));
    return scan(intake, intake->files, intake->files->folder);
}

/* ---- The whole ---- */

static bool take_in(struct intake *intake, const struct submission_source *source)
{
    struct submission *submission = intake->submission;
    AUTO(parts_free) struct parts single = {0};
    struct error error;
    if (source->path)
        parts_add(&single, source->path, path_name(source->path), path_name(source->path));
    const struct parts *parts = source->path ? &single : source->parts;
    string_list_add_all(&submission->paths, &parts->paths);
    if (submission->paths.failed || parts_failed(parts))
        return result_no_memory(intake->result);
    if (!scratch_open(&submission->scratch, &error))
        return judge_failed(intake, &error);
    const bool has_weights = source->weights && source->weights->paths.count;
    return (!source->one_project || check_one_project(intake, parts)) && add_project(intake, parts) &&
           (!has_weights || add_weights(intake, source->weights, source->weights_name));
}

bool submission_open(struct submission *submission, const struct submission_source *source,
                     const struct grading *grading, struct result *result)
{
    struct intake intake = {
        .grading = grading, .submission = submission, .files = &submission->files, .result = result};
    grading_progress(grading, "Unpacking", 0);
    const bool opened = take_in(&intake, source);
    if (!opened)
        inventory_free(&submission->files);
    return opened;
}

void submission_close(struct submission *submission)
{
    inventory_free(&submission->files);
    string_list_free(&submission->paths);
    scratch_close(&submission->scratch);
}

bool submission_add_old_names(const struct submission *submission, const char *folder,
                              const struct languages *languages, struct error *error)
{
    AUTO_INVENTORY struct inventory old = {0};
    const struct path old_names = path_join(submission->scratch.path, OLD_NAMES_FOLDER);
    FOREACH_ITEM (item, &submission->files) {
        const struct path file = path_join(folder, item->path);
        const struct path name = path_printf("%s%s", submission->old_folder.text, item->path);
        /* The build removes old outputs, which may look like data. */
        if (*submission->old_folder.text && item->content == CONTENT_DATA && access(file.text, F_OK) == 0 &&
            !normalize_link(file.text, folder, name.text, error))
            return false;
    }
    if (!file_is_folder(old_names.text))
        return true;
    if (!inventory_scan(&old, old_names.text, languages, error))
        return false;
    FOREACH_ITEM (item, &old)
        if (item->content == CONTENT_DATA &&
            !normalize_link(path_join(old.folder, item->path).text, folder, item->path, error))
            return false;
    return true;
}

bool submission_hash(const struct inventory *files, const char *text, char hash[SUBMISSION_HASH_SIZE],
                     struct error *error)
{
    if (sodium_init() < 0)
        return error_set(error, "libsodium cannot start");
    struct hasher hasher;
    hasher_start_short(&hasher, SUBMISSION_HASH_SIZE - 1);
    hasher_add(&hasher, text, strlen(text) + 1);
    FOREACH_ITEM (item, files) {
        const struct path head = path_printf("%lu %s", (unsigned long)item->size, item->path);
        hasher_add(&hasher, head.text, strlen(head.text) + 1);
        AUTO_CLOSE const int fd = open(path_join(files->folder, item->path).text, O_RDONLY | O_CLOEXEC);
        if (fd < 0 || hasher_add_file(&hasher, fd, INT64_MAX) < 0)
            return error_errno(error, "cannot read %s", item->path);
    }
    memcpy(hash, hasher_end(&hasher).text, SUBMISSION_HASH_SIZE);
    return true;
}
