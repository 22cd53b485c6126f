#include "judge/author/solution_base.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "judge/agents/fingerprint.h"
#include "judge/agents/standard.h"
#include "judge/agents/weights_file.h"
#include "judge/author/starter.h"
#include "judge/submission/unpack.h"

static bool make_layout(const struct weights_recipe *recipe, const struct rules *rules, struct layout *layout,
                        struct error *error)
{
    const struct layout_request request = {.patterns = recipe->network,
                                           .hinted = recipe->hint,
                                           .fold = game_tile_of_face(rules->spec.game, recipe->fold)};
    if (recipe->fold && !request.fold)
        return error_set(error, "\"fold\": %s has no tile %d", rules->spec.name, recipe->fold);
    return layout_make(layout, rules, &request, error);
}

bool weights_recipe_check(const struct weights_recipe *recipe, const struct rules *rules, struct error *error)
{
    struct layout layout;
    return make_layout(recipe, rules, &layout, error);
}

static char *cache_path(const struct weights_recipe *recipe, const struct rules *rules, bool make,
                        struct error *error)
{
    char name[64];
    snprintf(name, sizeof name, "%d-solution-%016" PRIx64 ".weights", recipe->games,
             fingerprint_add(FINGERPRINT_START, recipe, sizeof *recipe));
    return standard_cache_path(rules, name, make, error);
}

bool weights_recipe_is_cached(const struct weights_recipe *recipe, const struct rules *rules)
{
    struct error error;
    AUTO_FREE char *path = cache_path(recipe, rules, false, &error);
    AUTO(network_free) struct network *network = path ? weights_file_load(path, rules, &error) : NULL;
    return network;
}

bool weights_recipe_train(const struct weights_recipe *recipe, const struct rules *rules,
                          bool (*go_on)(void *context, double fraction), void *context, struct error *error)
{
    struct layout layout;
    AUTO_FREE char *path = cache_path(recipe, rules, true, error);
    AUTO(trainer_free)
    struct trainer trainer = {.method = {.seed = 1, .rate = recipe->rate, .coherence = recipe->coherence}};
    method_set_lambda(&trainer.method, recipe->lambda);
    if (!path || !make_layout(recipe, rules, &layout, error) ||
        !(trainer.network = network_new(&layout, rules, error)))
        return false;
    for (struct summary round; trainer.games < (uint64_t)recipe->games;) {
        if (!go_on(context, (double)trainer.games / recipe->games))
            return error_set(error, "the training was stopped");
        if (!trainer_play_round(&trainer, rules, recipe->games, 1, &round, error))
            return false;
    }
    trainer.method.coherence = false; /* its sums would triple the file, and only training reads them */
    return weights_file_save(path, &trainer, error);
}

struct unread {
    const char *bytes;
    size_t length;
};

static ssize_t read_memory(void *source, void *bytes, size_t length)
{
    struct unread *unread = source;
    length = length < unread->length ? length : unread->length;
    memcpy(bytes, unread->bytes, length);
    unread->bytes += length;
    unread->length -= length;
    return (ssize_t)length;
}

static bool faulty(struct stage *stage, const struct error *error)
{
    return result_fail(stage->result, VERDICT_JE, "The problem's own solution is faulty: %s", error->message);
}

static bool stage_starter(const struct problem *problem, const char *language, struct stage *stage)
{
    AUTO_BUNDLE struct bundle bundle = {0};
    struct error error;
    if (!starter_make_whole(problem, language, &bundle, &error))
        return faulty(stage, &error);
    FOREACH_ELEMENT (file, &bundle) {
        const mode_t mode = S_IFREG | (file->executable ? 0755 : 0644);
        struct unread unread = {strbuf_text(&file->content), file->content.length};
        if (!stage_enter(stage, file->path, mode) ||
            !stage_write(stage, mode, unread.length, read_memory, &unread))
            return false;
    }
    return true;
}

static bool stage_weights(const struct problem *problem, const struct weights_recipe *recipe,
                          struct stage *stage)
{
    struct error error;
    AUTO_FREE char *path = cache_path(recipe, problem->rules, false, &error);
    AUTO_CLOSE const int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return result_fail(stage->result, VERDICT_JE,
                           "This solution's weights are not trained yet. \"tilejudge problem check\" on %s "
                           "trains them.",
                           problem->name);
    return stage_enter(stage, SOLUTION_WEIGHTS_FILE, S_IFREG | 0644) && stage_copy(stage, fd);
}

static bool stage_base(const char *folder, const struct solution *solution, struct stage *stage)
{
    if (*solution->agent)
        return result_fail(stage->result, VERDICT_JE,
                           "This solution has no files, and stands for a built-in agent: grade builtin:%s.",
                           solution->agent);
    if (!*solution->starter && !*solution->weights.network)
        return true;
    char path[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s/../..", folder);
    struct error error;
    AUTO_PROBLEM struct problem *problem = problem_load(path, &error);
    if (!problem)
        return faulty(stage, &error);
    return (!*solution->starter || stage_starter(problem, solution->starter, stage)) &&
           (!*solution->weights.network || stage_weights(problem, &solution->weights, stage));
}

bool solution_unpack(struct stage *stage, const char *submission, const struct languages *languages)
{
    AUTO(solution_free) struct solution solution = {0};
    struct error error;
    if (solution_is_at(submission) && !solution_load(submission, &solution, &error))
        return faulty(stage, &error);
    if (!stage_base(submission, &solution, stage))
        return false;
    for (size_t i = 0; i < solution.include.count; i++)
        if (!unpack(stage, solution.include.item[i], languages))
            return false;
    return unpack(stage, submission, languages);
}
