/* Logs for the viewer: a submission's, a tournament's, or one that a user has dropped. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

#include "judge/online/api/api.h"
#include "judge/online/files/tree.h"
#include "judge/online/gate.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/submissions.h"
#include "judge/online/store/tournaments.h"
#include "judge/pages/viewer.h"
#include "judge/problem/kind.h"
#include "judge/result/result.h"
#include "validator/engine/rules_json.h"
#include "validator/log/source.h"
#include "validator/validate/report.h"

#define GAMES_FILE "games.txt"

enum {
    UNPACKED_LIMIT_MB = 256 /* of a dropped log */
};

/* Two limits, so that uploaded logs never delay a replay. */
static struct gate replaying = GATE_INIT(2), validating = GATE_INIT(2);

bool api_add_html(struct request *request, cJSON *json, const char *key, struct strbuf *html)
{
    const bool whole = !html->failed;
    json_add_text(json, key, strbuf_text(html));
    strbuf_free(html);
    return whole || refuse(request, REFUSAL_INTERNAL, "out of memory");
}

static bool reply_log_view(struct request *request, const struct log_view *view, const char *name)
{
    AUTO_STRBUF struct strbuf verdict = {0}, findings = {0}, totals = {0};
    viewer_write_verdict(&verdict, &view->validation);
    viewer_write_findings(&findings, &view->validation);
    viewer_write_totals(&totals, view);
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "validation", validation_to_json(&view->validation, name));
    cJSON_AddItemToObject(json, "viewer", viewer_to_json(view));
    return api_add_html(request, json, "verdict_html", &verdict) &&
           api_add_html(request, json, "findings_html", &findings) &&
           api_add_html(request, json, "totals_html", &totals) && reply_json(request, TAKE(json));
}

/* A little gzip can hold gigabytes. Whatever else is wrong with the log is left to the validator. */
static bool check_unpacked_size(int fd, struct error *error)
{
    struct source *source = lseek(fd, 0, SEEK_SET) == 0 ? source_open(fd) : NULL;
    if (!source)
        return error_errno(error, "cannot read it");
    AUTO_STRBUF struct strbuf piece = {0};
    int megabytes = 0;
    for (; megabytes < UNPACKED_LIMIT_MB && source_fill(source, &piece, 1 << 20, false); megabytes++)
        strbuf_set_length(&piece, 0);
    const bool over = megabytes == UNPACKED_LIMIT_MB && source_fill(source, &piece, 1, false);
    source_close(source);
    return !over || error_set(error, "unpacked, it is over the limit of %d MB; use \"tilejudge validate\"",
                              UNPACKED_LIMIT_MB);
}

/* It opens at `game` unless the request names another; 0 is the viewer's own choice. */
static bool reply_view(struct request *request, int fd, const char *name, struct validate_options options,
                       int64_t game, struct gate *gate)
{
    int64_t move = -1;
    if (!request_query_int(request, "game", 1, INT_MAX, &game) ||
        !request_query_int(request, "move", 0, INT_MAX, &move) || !request_leave_store(request))
        return false;
    options.threads = 1;
    const struct view_request wanted = {
        .validate = options, .game = game, .move_given = move >= 0, .move = move >= 0 ? move : 0};
    AUTO(log_view_free) struct log_view view = {0};
    gate_enter(gate);
    const bool read = (gate != &validating || check_unpacked_size(fd, &request->error)) &&
                      lseek(fd, 0, SEEK_SET) == 0 && log_view_read(fd, &wanted, &view, &request->error);
    gate_leave(gate);
    return read ? reply_log_view(request, &view, name) : error_prefix(&request->error, "%s", name);
}

/* Checks the log that was sent. The query's `fields` is what --field takes, with commas between. */
static bool reply_upload(struct request *request, struct validate_options options)
{
    AUTO_FREE char *fields = strdup(request_query(request, "fields") ?: "");
    if (!fields)
        return error_no_memory(&request->error);
    for (char *rest = fields, *field; (field = strsep(&rest, ","));)
        if (*(field += strspn(field, " ")) && !log_fields_set(&options.fields, field, &request->error))
            return false;
    return reply_view(request, request->draft.fd, "the log", options, 0, &validating);
}

static bool accepts_partial(const struct request *request)
{
    const char *partial = request_query(request, "partial") ?: "false";
    return strcmp(partial, "false") != 0 && strcmp(partial, "0") != 0;
}

bool post_validate(struct request *request)
{
    const char *name = request_query(request, "rules");
    const struct rule_spec *spec = name ? rules_find_builtin(name, &request->error) : NULL;
    AUTO_FREE struct rules *rules = spec ? rules_new(spec, &request->error) : NULL;
    const struct validate_options options = {.rules = rules, .partial = accepts_partial(request)};
    return (!name || rules) && reply_upload(request, options);
}

/* Sets how a version's games are checked. Returns its rules, which the caller frees. */
static struct rules *read_options(struct request *request, int64_t version, struct validate_options *options)
{
    AUTO_JSON cJSON *problem = version_description(request->db, version);
    struct rules *rules = rules_from_json(json_get(problem, "rule_set"), &request->error);
    if (!rules)
        (void)refuse_server_error(request);
    /* A referee drew the tiles itself, and saves a game that ended in a forfeit as far as it went. */
    const struct kind *kind = kind_find(row_text(problem, "kind"));
    const bool refereed = kind && kind->refereed;
    *options = (struct validate_options){.rules = rules,
                                         .partial = refereed,
                                         .no_audit = refereed || !row_flag(problem, "audit"),
                                         .no_reward_check = !row_flag(problem, "check_rewards")};
    return rules;
}

bool post_problem_log(struct request *request)
{
    struct validate_options options = {0};
    const int64_t version = api_live_version(request);
    AUTO_FREE struct rules *rules = version ? read_options(request, version, &options) : NULL;
    options.partial = accepts_partial(request);
    return rules && reply_upload(request, options);
}

/* Under the rules of the version that the games were played by. */
static bool reply_games(struct request *request, int fd, int64_t version, int64_t game)
{
    struct validate_options options;
    AUTO_FREE struct rules *rules = read_options(request, version, &options);
    return rules && reply_view(request, fd, GAMES_FILE, options, game, &replaying);
}

static int open_games(struct request *request, const char *outputs)
{
    AUTO_JSON cJSON *files = api_load_tree(request, outputs);
    const cJSON *file = tree_find_file(files, GAMES_FILE);
    if (!file) {
        (void)(files && refuse(request, REFUSAL_NOT_FOUND, "There are no games to show."));
        return -1;
    }
    const struct path path = blobs_path(&request->server->home.blobs, row_text(file, "hash"));
    const int fd = open(path.text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        (void)refuse(request, REFUSAL_INTERNAL, "cannot read %s: %s", path.text, strerror(errno));
    return fd;
}

bool get_replay(struct request *request)
{
    AUTO_JSON cJSON *submission = submission_get(request->db, request->id);
    if (row_flag(submission, "sealed"))
        return refuse(request, REFUSAL_NOT_FOUND,
                      "The games of the final run are secret until the instructor releases them.");
    AUTO_CLOSE const int fd = open_games(request, row_text(submission, "outputs"));
    /* A tournament's findings are about its own games, which these are not. */
    const cJSON *result = row_flag(submission, "ranked") ? NULL : json_get(submission, "result");
    return fd >= 0 && reply_games(request, fd, submission_version_played(request->db, request->id),
                                  (int64_t)result_faulty_game(json_get(result, "findings")));
}

static bool copy_span(int from, int64_t start, int64_t end, int to)
{
    for (off_t at = start; at < end;)
        if (sendfile(to, from, &at, end - at) <= 0)
            return false;
    return true;
}

bool get_match(struct request *request)
{
    int64_t start, end;
    if (!tournament_find_match(request->db, request->id, request->match, &start, &end))
        return refuse(request, REFUSAL_NOT_FOUND, "This tournament has played no such match.");
    AUTO_JSON cJSON *tournament = tournament_get(request->db, request->id);
    AUTO_CLOSE const int all = open_games(request, row_text(tournament, "outputs"));
    if (all < 0)
        return false;
    AUTO_CLOSE const int own = memfd_create("match", MFD_CLOEXEC);
    if (own < 0 || !copy_span(all, start, end, own))
        return refuse(request, REFUSAL_INTERNAL, "cannot copy a match's games: %s", strerror(errno));
    return reply_games(request, own, row_int(tournament, "version"), 0);
}
