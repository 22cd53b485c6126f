/*
 * A network is trained in NAME.checkpoint, which is renamed to NAME.weights once it has had all its games. So
 * a reader needs no lock. Trainers take one, which the kernel drops if they are killed.
 */
#include "judge/agents/standard.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>

#include "judge/agents/fingerprint.h"
#include "judge/agents/kind.h"
#include "judge/agents/time_estimate.h"
#include "judge/agents/weights_file.h"
#include "validator/support/cleanup.h"
#include "validator/support/file.h"
#include "validator/support/seconds.h"
#include "validator/support/thread_pool.h"

enum {
    NETWORKS = 2,
    RECIPE = 1, /* in the files' names. Raise it with any change that gives other weights. */
    SEED = 1,
    FOLDER_LIMIT = PATH_MAX - 128, /* leaves room for the files' names */
    CHECKPOINT_SECONDS = 120,
    WAIT_MICROSECONDS = 200000,
};

static const char *const network_names[NETWORKS] = {"lines", "axes-rects"};

static const struct {
    const char *name;
    int network, depth;
    bool use_minimax;
} lineup[STANDARD_PLAYERS] = {
    {"Lines", 0, 1, false},
    {"Lines, one ply of expectimax", 0, 2, false},
    {"Axes + Rects", 1, 1, false},
    {"Axes + Rects, one ply of expectimax", 1, 2, false},
    {"Axes + Rects, one ply of minimax", 1, 2, true},
};

struct paths {
    struct path folder, lock, weights[NETWORKS], checkpoint[NETWORKS];
};

const char *standard_name(int player)
{
    return lineup[player].name;
}

static uint64_t goal_of(const struct standard_request *request)
{
    return request->games ? request->games : STANDARD_GAMES;
}

/* Covers every part of the rules that training depends on. */
static uint64_t rules_fingerprint(const struct rule_spec *spec)
{
    const uint32_t settings[] = {RECIPE,        spec->game, spec->rows,  spec->columns,
                                 spec->opening, spec->draw, spec->bonus, spec->landing};
    uint64_t hash = fingerprint_add(FINGERPRINT_START, settings, sizeof settings);
    hash = fingerprint_add(hash, spec->amount, sizeof spec->amount);
    return fingerprint_add(hash, spec->cycle, sizeof spec->cycle);
}

static bool find_folder(const char *given, struct path *folder, struct error *error)
{
    const char *const choices[][2] = {{given, ""},
                                      {getenv("TILEJUDGE_CACHE"), ""},
                                      {getenv("XDG_CACHE_HOME"), "/tilejudge"},
                                      {getenv("HOME"), "/.cache/tilejudge"}};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i][0] && *choices[i][0]) {
            *folder = path_printf("%s%s", choices[i][0], choices[i][1]);
            return (*folder->text && strlen(folder->text) < FOLDER_LIMIT) ||
                   error_set(error, "the cache folder's path is too long");
        }
    return error_set(error, "there is no home folder to keep the standard players in; set TILEJUDGE_CACHE");
}

bool standard_cache_folder(struct path *folder, struct error *error)
{
    return find_folder(NULL, folder, error);
}

/* FOLDER/GAME-KEY, with which every path for these rules starts. */
static struct path path_prefix(const struct path *folder, const struct rules *rules)
{
    return path_printf("%s/%s-%016" PRIx64, folder->text, game_names[rules->spec.game],
                       rules_fingerprint(&rules->spec));
}

static bool find_paths(const struct standard_request *request, struct paths *paths, struct error *error)
{
    if (!find_folder(request->cache, &paths->folder, error))
        return false;
    const struct path stem =
        path_printf("%s-%" PRIu64, path_prefix(&paths->folder, request->rules).text, goal_of(request));
    paths->lock = path_printf("%s.lock", stem.text);
    for (int i = 0; i < NETWORKS; i++) {
        paths->weights[i] = path_printf("%s-%s.weights", stem.text, network_names[i]);
        paths->checkpoint[i] = path_printf("%s-%s.checkpoint", stem.text, network_names[i]);
    }
    return true;
}

char *standard_cache_path(const struct rules *rules, const char *name, bool make, struct error *error)
{
    struct path folder;
    char *path;
    if (!find_folder(NULL, &folder, error) || (make && !file_make_folders(folder.text, error)))
        return NULL;
    if (asprintf(&path, "%s-%s", path_prefix(&folder, rules).text, name) >= 0)
        return path;
    (void)error_no_memory(error);
    return NULL;
}

struct training {
    const struct rules *rules;
    uint64_t goal;
    standard_watcher *watch;
    void *context;
    struct paths paths;
    struct trainer trainer[NETWORKS]; /* with no network where the cache has it already */
};

static void training_free(struct training *training)
{
    for (int i = 0; i < NETWORKS; i++)
        trainer_free(&training->trainer[i]);
}

static bool may_go_on(const struct training *training, struct standard_progress progress)
{
    return !training->watch || training->watch(training->context, &progress);
}

static bool take_lock(const struct training *training, int fd, struct error *error)
{
    while (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0) {
        if (fd < 0 || errno != EWOULDBLOCK)
            return error_errno(error, "cannot lock %s", training->paths.lock.text);
        if (!may_go_on(training, (struct standard_progress){.waiting = true}))
            return error_set(error, "stopped while another process was training the standard players");
        usleep(WAIT_MICROSECONDS);
    }
    return true;
}

/* Only damage is a reason to start again: a file that cannot be read just now may hold hours of work. */
static bool start_network(struct training *training, int which, struct error *error)
{
    const struct paths *paths = &training->paths;
    struct trainer *trainer = &training->trainer[which];
    file_remove_drafts(paths->checkpoint[which].text);
    const char *const files[] = {paths->weights[which].text, paths->checkpoint[which].text};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const bool sound = weights_file_resume(files[i], training->rules, trainer, error);
        if (!sound && errno && errno != ENOENT)
            return false;
        if (!sound || i == 0)
            trainer_free(trainer);
        if (sound)
            return true;
    }
    struct layout layout;
    *trainer = (struct trainer){.method = METHOD_USUAL};
    trainer->method.seed = SEED;
    return layout_make(&layout, training->rules, &(struct layout_request){.patterns = network_names[which]},
                       error) &&
           (trainer->network = network_new(&layout, training->rules, error));
}

static bool save(struct training *training, struct error *error)
{
    const struct paths *paths = &training->paths;
    for (int i = 0; i < NETWORKS; i++) {
        const struct trainer *trainer = &training->trainer[i];
        if (!trainer->network)
            continue;
        if (!weights_file_save(paths->checkpoint[i].text, trainer, error))
            return false;
        if (trainer->games == training->goal &&
            rename(paths->checkpoint[i].text, paths->weights[i].text) != 0)
            return error_errno(error, "cannot write %s", paths->weights[i].text);
    }
    return true;
}

/* The games of the network that has had the fewest. */
static uint64_t games_done(const struct training *training)
{
    uint64_t games = training->goal;
    for (const struct trainer *trainer = training->trainer; trainer < training->trainer + NETWORKS; trainer++)
        if (trainer->network && trainer->games < games)
            games = trainer->games;
    return games;
}

/* The round that starts at `games`, as one job for each network. */
struct round_jobs {
    struct training *training;
    uint64_t games;
};

static bool play_round(void *context, size_t network, struct error *error)
{
    const struct round_jobs *jobs = context;
    struct training *training = jobs->training;
    struct trainer *trainer = &training->trainer[network];
    struct summary round;
    return !trainer->network || trainer->games != jobs->games ||
           trainer_play_round(trainer, training->rules, training->goal, 1, &round, error);
}

/* The networks keep step, so that the speed so far predicts the time left for both. */
static bool train(struct training *training, struct error *error)
{
    struct time_estimate pace = time_estimate_start(games_done(training));
    double saved = pace.time;
    for (uint64_t games = pace.games; games < training->goal;) {
        atomic_bool halt = false;
        struct round_jobs round = {training, games};
        const struct thread_jobs jobs = {NETWORKS, .work = play_round, .context = &round, .halt = &halt};
        if (!thread_pool_run(&jobs, error))
            return false;
        games = games_done(training);
        const double left = time_estimate_update(&pace, games, training->goal);
        const bool go_on =
            may_go_on(training, (struct standard_progress){false, games, training->goal, left});
        if (games == training->goal || (go_on && pace.time - saved < CHECKPOINT_SECONDS))
            continue;
        if (!save(training, error))
            return false;
        if (!go_on)
            return error_set(error, "stopped after %" PRIu64 " games of training, which are kept", games);
        saved = pace.time = seconds_now();
    }
    return save(training, error);
}

bool standard_prepare(const struct standard_request *request, standard_watcher *watch, void *context,
                      struct error *error)
{
    AUTO(training_free)
    struct training training = {request->rules, goal_of(request), watch, .context = context};
    if (!find_paths(request, &training.paths, error) || !file_make_folders(training.paths.folder.text, error))
        return false;
    AUTO_CLOSE const int lock = open(training.paths.lock.text, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    return take_lock(&training, lock, error) && start_network(&training, 0, error) &&
           start_network(&training, 1, error) && train(&training, error);
}

bool standard_is_prepared(const struct standard_request *request)
{
    struct paths paths;
    struct error error;
    return find_paths(request, &paths, &error) && access(paths.weights[0].text, F_OK) == 0 &&
           access(paths.weights[1].text, F_OK) == 0;
}

bool standard_open(const struct standard_request *request, struct standard_players *players,
                   struct error *error)
{
    struct paths paths;
    *players = (struct standard_players){0};
    if (!find_paths(request, &paths, error))
        return false;
    if (!standard_is_prepared(request))
        return error_set(error, "the standard players for %s are not in %s", request->rules->spec.name,
                         paths.folder.text);
    uint64_t hash = FINGERPRINT_START;
    for (int i = 0; i < NETWORKS; i++) {
        if (!(players->network[i] = weights_file_load(paths.weights[i].text, request->rules, error)))
            return false;
        hash = fingerprint_add(hash, &players->network[i]->fingerprint, sizeof hash);
    }
    snprintf(players->hash, sizeof players->hash, "%016" PRIx64, hash);
    for (int i = 0; i < STANDARD_PLAYERS; i++)
        if (!(players->player[i] = agent_on_network(players->network[lineup[i].network], request->rules,
                                                    lineup[i].depth, lineup[i].use_minimax, error)))
            return false;
    return true;
}

void standard_close(struct standard_players *players)
{
    for (int i = 0; i < STANDARD_PLAYERS; i++)
        agent_free(&players->player[i]);
    for (int i = 0; i < NETWORKS; i++)
        network_free(&players->network[i]);
}
