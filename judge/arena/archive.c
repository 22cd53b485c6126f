/* The folder of one run of the arena. Each game is written as it ends, so a kill loses only the open ones. */
#include "judge/arena/state.h"

#include <fcntl.h>
#include <inttypes.h>
#include <time.h>

#include "judge/support/listing.h"
#include "validator/engine/rules_json.h"
#include "validator/support/file.h"
#include "validator/support/path.h"

#define FINISHED "games.txt"
#define UNFINISHED "unfinished.txt"
#define INDEX "index.jsonl"

struct timestamp {
    char text[32];
};

static struct timestamp utc_now(void)
{
    struct timestamp timestamp;
    struct tm parts;
    gmtime_r(&(time_t){time(NULL)}, &parts);
    if (!strftime(timestamp.text, sizeof timestamp.text, "%Y-%m-%dT%H:%M:%SZ", &parts))
        *timestamp.text = '\0';
    return timestamp;
}

static bool make_folder(struct archive *archive, const char *parent, struct error *error)
{
    if (mkdir(parent, 0777) != 0 && errno != EEXIST)
        return error_errno(error, "cannot make the folder %s", parent);
    for (int run = 1;; run++) {
        const struct path path = path_printf("%s/%.10s-%d", parent, utc_now().text, run);
        if (mkdir(path.text, 0777) == 0)
            return (archive->folder = strdup(path.text)) || error_no_memory(error);
        if (errno != EEXIST)
            return error_errno(error, "cannot make the folder %s", path.text);
    }
}

static bool open_file(const struct archive *archive, const char *name, struct archive_file *file,
                      struct error *error)
{
    const struct path path = path_join(archive->folder, name);
    file->fd = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    return file->fd >= 0 || error_errno(error, "cannot make %s", path.text);
}

static bool count_earlier_runs(struct archive *archive, const char *parent, struct error *error)
{
    static const char *const names[] = {FINISHED, UNFINISHED, INDEX};
    AUTO_STRING_LIST struct string_list runs = {0};
    if (!listing_read(parent, &runs) && errno != ENOENT)
        return error_errno(error, "cannot read the folder %s", parent);
    for (size_t run = 0; run < runs.count; run++)
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            struct stat status;
            if (stat(path_printf("%s/%s/%s", parent, runs.item[run], names[i]).text, &status) == 0)
                archive->bytes += status.st_size;
        }
    return true;
}

bool archive_has_room(const struct archive *archive, const struct arena_spec *spec, struct error *error)
{
    if (archive->bytes >> 20 < spec->disk_mb)
        return true;
    return error && error_set(error,
                              "the games saved in %s have reached the limit of %" PRIu64
                              " MB; move older runs out of that folder, or raise --disk-mb",
                              spec->folder, spec->disk_mb);
}

bool archive_open(struct archive *archive, const struct arena_spec *spec, struct error *error)
{
    archive->finished.fd = archive->unfinished.fd = archive->index.fd = -1;
    return count_earlier_runs(archive, spec->folder, error) && archive_has_room(archive, spec, error) &&
           make_folder(archive, spec->folder, error) &&
           open_file(archive, FINISHED, &archive->finished, error) &&
           open_file(archive, UNFINISHED, &archive->unfinished, error) &&
           open_file(archive, INDEX, &archive->index, error) &&
           archive_add_json(archive, "rules.json", rules_to_json(spec->rules), error);
}

/* A line that does not fit on the disk is taken out again, so that the file stays whole. */
static bool append(struct archive *archive, const char *name, struct archive_file *file,
                   const struct strbuf *line, struct error *error)
{
    if (line->failed)
        return error_no_memory(error);
    const off_t size = lseek(file->fd, 0, SEEK_END);
    if (file_write_all(file->fd, line->data, line->length)) {
        file->lines++;
        archive->bytes += line->length;
        return true;
    }
    error_format_errno(error, "cannot save a game in %s/%s", archive->folder, name);
    return ftruncate(file->fd, size) == 0 ? false : error_prefix(error, "its last line is cut");
}

bool archive_add_game(struct archive *archive, const struct arena_game *game, struct error *error)
{
    const struct live_game *live = &game->live;
    const bool finished = !live->forfeiter && !game->cancelled, logged = live->position.moves;
    const char *name = finished ? FINISHED : UNFINISHED;
    struct archive_file *file = finished ? &archive->finished : &archive->unfinished;
    if (logged && !append(archive, name, file, &live->log, error))
        return false;
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", ARENA_FORMAT);
    cJSON_AddNumberToObject(json, "game", (double)live->setup.number);
    json_add_text(json, "ended", utc_now().text);
    for (int role = 0; role < DUEL_ROLES; role++)
        json_add_text(json, duel_role_names[role], game->side[role].name.text);
    cJSON_AddBoolToObject(json, "tournament", game->series->in_league);
    cJSON_AddNumberToObject(json, "score", (double)position_score(live->rules, &live->position));
    cJSON_AddNumberToObject(json, "moves", live->position.moves);
    json_add_text(json, "forfeit",
                  live->forfeiter ? duel_role_names[live->forfeiter == live->setup.adversary] : NULL);
    json_add_text(json, "reason", finished ? NULL : strbuf_text(&live->reason));
    json_add_text(json, "file", logged ? name : NULL);
    if (logged)
        cJSON_AddNumberToObject(json, "line", (double)file->lines);
    else
        cJSON_AddNullToObject(json, "line");
    AUTO_STRBUF struct strbuf line = {0};
    json_print(&line, json);
    strbuf_add_char(&line, '\n');
    return append(archive, INDEX, &archive->index, &line, error);
}

bool archive_add_json(const struct archive *archive, const char *name, cJSON *json, struct error *error)
{
    AUTO_JSON cJSON *own = json;
    const struct path path = path_join(archive->folder, name);
    return json_write_file(path.text, own, error);
}

void archive_close(struct archive *archive)
{
    if (!archive->folder)
        return;
    cleanup_close(&archive->finished.fd);
    cleanup_close(&archive->unfinished.fd);
    cleanup_close(&archive->index.fd);
    free(TAKE(archive->folder));
}
