/* tilejudge train: trains an n-tuple network, showing its learning curve and saving checkpoints. */
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <sys/stat.h>

#include "judge/agents/time_estimate.h"
#include "judge/agents/weights_file.h"
#include "judge/cli/command.h"
#include "judge/cli/front/commands.h"
#include "judge/cli/options.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "validator/engine/rules_json.h"
#include "validator/support/file.h"
#include "validator/support/seconds.h"
#include "validator/support/suggest.h"

enum {
    CURVE_POINTS = 20,
    BAR_WIDTH = 25,
};

/* What was not given is 0, or negative where 0 is a value. */
struct request {
    struct layout_request layout;
    const char *learner, *symmetry, *order, *out;
    uint64_t games, fold, steps, threads, every;
    double rate, lambda, checkpoint;
    struct optional_seed seed;
    bool coherence, resume, json;
};

/* The index of `value` in `choices`, or -1 with the error set. */
static int choose(const char *what, const char *value, const char *const *choices, struct error *error)
{
    const int found = suggest_find(value, choices);
    if (found < 0)
        suggest_error(error, what, value, choices);
    return found;
}

/* Leaves `learner` as it is if the command line names none. */
static bool read_learner(const struct request *request, enum learner *learner, struct error *error)
{
    const int found =
        request->learner ? choose("--learner", request->learner, learner_names, error) : (int)*learner;
    if (found >= 0)
        *learner = found;
    return found >= 0;
}

static bool make_layout(const struct request *request, const struct rules *rules, enum learner learner,
                        struct layout *layout, struct error *error)
{
    struct layout_request wanted = request->layout;
    wanted.learner = learner;
    if (!wanted.patterns)
        return error_set(error,
                         "train needs --network NAME: lines, axes-rects, or patterns such as 0123,0145");
    if (request->symmetry) {
        const int off =
            choose("--symmetry", request->symmetry, (const char *const[]){"on", "off", NULL}, error);
        if (off < 0)
            return false;
        wanted.symmetry = off ? SYMMETRY_OFF : SYMMETRY_ON;
    }
    wanted.fold = game_tile_of_face(rules->spec.game, request->fold);
    if (request->fold && !wanted.fold)
        return error_set(error, "--fold: %s has no tile %" PRIu64, rules->spec.name, request->fold);
    return layout_make(layout, rules, &wanted, error);
}

/* Changes what the command line gives, and keeps the rest. */
static bool set_method(const struct request *request, struct method *method, struct error *error)
{
    if (request->seed.given)
        method->seed = request->seed.value;
    if (request->coherence && !method->coherence) {
        method->coherence = true;
        method->rate = 1;
    }
    if (request->rate >= 0)
        method->rate = (float)request->rate;
    if (request->lambda >= 0)
        method_set_lambda(method, request->lambda);
    if (request->steps)
        method->steps = request->steps;
    if (!request->order)
        return true;
    const int order =
        choose("--order", request->order, (const char *const[]){"backward", "forward", NULL}, error);
    method->forward = order == 1;
    return order >= 0;
}

static bool resume(const struct request *request, const struct rules *rules, struct trainer *trainer,
                   struct error *error)
{
    const struct layout_request *wanted = &request->layout;
    const bool described =
        wanted->patterns || wanted->hinted || wanted->stages || request->fold || request->symmetry;
    struct layout layout;
    if (described && !wanted->patterns)
        return error_set(error,
                         "%s keeps its network when training resumes: leave out the options that describe "
                         "the network, or give them all with --network",
                         request->out);
    if (!weights_file_resume(request->out, rules, trainer, error))
        return false;
    enum learner learner = trainer->network->learner;
    if (!read_learner(request, &learner, error) ||
        (described && !make_layout(request, rules, learner, &layout, error)))
        return false;
    if (learner != trainer->network->learner)
        return error_set(error, "%s was trained with --learner %s, which cannot be changed", request->out,
                         learner_names[trainer->network->learner]);
    if (described && memcmp(&layout, &trainer->network->layout, sizeof layout) != 0)
        return error_set(error,
                         "%s holds a different network from the one that these options describe; leave them "
                         "out to continue training it",
                         request->out);
    return true;
}

static bool is_weights(const struct output *output, const struct strbuf *start)
{
    (void)output;
    return weights_file_recognize(start->data, start->length);
}

static bool start(const struct request *request, const struct rules *rules, struct trainer *trainer,
                  struct error *error)
{
    AUTO(file_draft_close) struct file_draft trial = FILE_DRAFT_INIT; /* fail now, not after the training */
    if (!file_draft_open(&trial, request->out, error))
        return false;
    if (request->resume && access(request->out, F_OK) == 0)
        return resume(request, rules, trainer, error);
    struct layout layout;
    trainer->method = METHOD_USUAL;
    enum learner learner = LEARNER_AFTERSTATE;
    if (!random_fresh_seed(&trainer->method.seed, error) || !read_learner(request, &learner, error) ||
        !make_layout(request, rules, learner, &layout, error))
        return false;
    trainer->network = network_new(&layout, rules, error);
    if (trainer->network)
        network_set_learner(trainer->network, learner);
    return trainer->network;
}

/* Leaving out --resume by mistake must not cost the hours that are in the file. */
static bool keep_old_file(const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return true;
    AUTO_FREE char *old = file_set_aside(path, error);
    if (!old)
        return false;
    fprintf(stderr,
            "Starting a new training, because --resume was not given. The old file is kept, with %s after "
            "its name.\n",
            old + strlen(path));
    return true;
}

static void print_heading(const struct rules *rules, const struct trainer *trainer)
{
    const struct layout *layout = &trainer->network->layout;
    const struct method *method = &trainer->method;
    printf("%s: %" PRIu32 " features, %.1f MB of weights", rules->spec.name, layout->features,
           (double)trainer->network->size / (1 << 18));
    if ((int)layout->fold < game_top_tile(rules->spec.game))
        printf(", tiles from %" PRIu64 " up folded", rules_face(rules, (int)layout->fold));
    printf("\n%s ", method->forward ? "Forward" : "Backward");
    if (method->steps > 1)
        printf("%" PRIu32 "-step ", method->steps);
    const enum learner learner = trainer->network->learner;
    printf("%s", learner == LEARNER_Q ? "Q" : "TD");
    if (method->steps == 1 || method->lambda < 1)
        printf("(%g)", method->steps == 1 ? 0 : method->lambda);
    if (learner == LEARNER_STATE)
        printf(" on states");
    printf("%s, rate %g, seed %" PRIu64, method->coherence ? " with temporal coherence" : "", method->rate,
           method->seed);
    if (trainer->games)
        printf(", resumed after %" PRIu64 " games", trainer->games);
    printf("\n\n%10s %11s %9s %9s\n", "games", "mean score", "max tile",
           rules->spec.winning_tile ? "win rate" : "");
    fflush(stdout);
}

static void print_point(const struct request *request, const struct rules *rules, uint64_t games,
                        const struct summary *recent)
{
    const int winning_tile = rules->spec.winning_tile;
    const double win_rate = summary_reach(recent, winning_tile);
    print_progress_end();
    if (request->json) {
        cJSON *json = cJSON_CreateObject();
        cJSON_AddNumberToObject(json, "format", 1);
        cJSON_AddNumberToObject(json, "trained", (double)games);
        cJSON_AddNumberToObject(json, "games", (double)recent->games);
        summary_add_json(json, rules, recent);
        json_add_rounded(json, "win_rate", winning_tile ? win_rate : NAN, 2);
        print_json(json);
    } else {
        printf("%10" PRIu64 " %11.1f %9" PRIu64, games, summary_mean_score(recent),
               rules_face(rules, summary_max_tile(recent)));
        if (winning_tile)
            printf(" %8.1f%% |%.*s", win_rate, (int)lround(win_rate * BAR_WIDTH / 100),
                   "#########################");
        putchar('\n');
    }
    fflush(stdout);
}

/* These are blocked while training, and looked for between rounds, so that no round is lost. */
static void hold_interruptions(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

static bool is_interrupted(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && (sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM));
}

static bool train(const struct request *request, const struct rules *rules, struct trainer *trainer,
                  struct error *error)
{
    const uint64_t every = request->every ? request->every : request->games / CURVE_POINTS;
    struct summary recent = {0}, round;
    struct time_estimate pace = time_estimate_start(trainer->games);
    double saved = pace.time;
    while (trainer->games < request->games && !is_interrupted()) {
        if (!trainer_play_round(trainer, rules, request->games, (int)request->threads, &round, error))
            return false;
        summary_merge(&recent, &round);
        if (recent.games >= every || trainer->games == request->games) {
            print_point(request, rules, trainer->games, &recent);
            recent = (struct summary){0};
        }
        const uint64_t left = (uint64_t)time_estimate_update(&pace, trainer->games, request->games);
        print_progress((double)trainer->games / (double)request->games,
                       "%" PRIu64 " games, about %" PRIu64 ":%02" PRIu64 " left", trainer->games, left / 60,
                       left % 60);
        if (pace.time - saved >= request->checkpoint && trainer->games < request->games) {
            if (!weights_file_save(request->out, trainer, error))
                return false;
            saved = pace.time = seconds_now();
        }
    }
    return weights_file_save(request->out, trainer, error);
}

static int run(const struct request *request, const char *rules_name)
{
    struct error error;
    AUTO_FREE struct rules *rules = rules_load(rules_name, &error);
    AUTO(trainer_free) struct trainer trainer = {0};
    AUTO_OUTPUT_LOCK struct output_lock lock = {0};
    const struct output output = {request->out, "--out", "a weights file", is_weights,
                                  .inputs = {rules_name}};
    if (!rules || !output_check(&output, &error) || !output_lock(&lock, request->out, &error) ||
        !start(request, rules, &trainer, &error) || !set_method(request, &trainer.method, &error))
        return print_error(&error);
    if (trainer.games >= request->games) {
        fprintf(stderr, "Nothing to do: the network has had %" PRIu64 " games, and --games is the total.\n",
                trainer.games);
        return EXIT_ACCEPTED;
    }
    if (!request->resume && !keep_old_file(request->out, &error))
        return print_error(&error);
    if (!request->json)
        print_heading(rules, &trainer);
    hold_interruptions();
    const bool trained = train(request, rules, &trainer, &error);
    print_progress_end();
    if (!trained)
        return print_error(&error);
    if (trainer.games < request->games)
        return print_failure("interrupted, and saved %s after %" PRIu64 " games; add --resume to continue",
                             request->out, trainer.games);
    return EXIT_ACCEPTED;
}

int command_train(int argc, char **argv)
{
    struct request request = {.rate = -1, .lambda = -1, .threads = 1, .checkpoint = 120};
    struct layout_request *layout = &request.layout;
    const struct option options[] = {
        {"network", "NAME", "lines, axes-rects, or patterns of hex cells such as 0123,0145",
         .text = &layout->patterns},
        {"games", "N", "how many games in all", .count = &request.games, .min = 1, .max = 1e12,
         .required = true},
        {"out", "FILE", "the file for the weights; it is also the checkpoint for --resume",
         .text = &request.out, .required = true},
        {"seed", "N", "the same seed gives the same weights (default: a random seed)", .seed = &request.seed},
        {"resume", NULL, "if the --out file exists, continue its training with its settings",
         .flag = &request.resume},
        {"learner", "NAME", "what the network rates: afterstate (default), state, or q for Q-learning",
         .text = &request.learner},
        {"symmetry", "on|off",
         "rotations and reflections of a pattern share weights (default: on, except for lines)",
         .text = &request.symmetry},
        {"hint", NULL, "in Threes!, use separate weights for each hint", .flag = &layout->hinted},
        {"stages", "TILE,...", "switch to a new set of weights when the board reaches each of these tiles",
         .text = &layout->stages},
        {"fold", "TILE", "treat this tile and all larger ones as equal (default: chosen to fit in 1 GB)",
         .count = &request.fold, .min = 1, .max = 1e9},
        {"rate", "X", "learning rate, divided among the features (default 0.1)", .number = &request.rate,
         .max = 1},
        {"order", "ORDER", "backward from each game's end (default), or forward", .text = &request.order},
        {"steps", "N", "n-step TD (default 1)", .count = &request.steps, .min = 1, .max = STEP_LIMIT},
        {"lambda", "X", "TD(lambda)", .number = &request.lambda, .max = 1},
        {"coherence", NULL, "use temporal coherence learning; the default rate is then 1",
         .flag = &request.coherence},
        {"threads", "N", "threads to use (default 1); with more, the same seed can give different weights",
         .count = &request.threads, .min = 1, .max = 256},
        {"every", "N", "games for each point of the learning curve (default: 1/20 of all)",
         .count = &request.every, .min = TRAINING_ROUND, .max = 1e12},
        {"checkpoint", "SECONDS", "the time between saves (default 120)", .number = &request.checkpoint,
         .max = 1e6},
        {"json", NULL, "print the learning curve as JSON, one point per line", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        "train",
        "RULES --network NAME --games N --out FILE [OPTIONS]",
        "Trains an n-tuple network by temporal-difference learning, for \"--agent ntuple:weights=FILE\".",
        "tilejudge train 2584 --network lines --games 100000 --seed 1 --out lines.bin\n"
        "tilejudge train 2584 --resume --games 150000 --rate 0.01 --out lines.bin",
        options,
        .min_operands = 1,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    return run(&request, operands.words[0]);
}
