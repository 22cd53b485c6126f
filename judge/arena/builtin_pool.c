#include "judge/arena/builtin_pool.h"

#include <pthread.h>
#include <sys/eventfd.h>

#include "judge/arena/accounts.h"
#include "judge/referee/duel_game.h"
#include "validator/support/thread_pool.h"

enum {
    THREAD_LIMIT = 64,
    DEFAULT_THREAD_LIMIT = 8,
};

struct worker {
    struct agent_context *agent_context[BUILTIN_AGENT_LIMIT][DUEL_ROLES];
};

struct builtin_pool {
    struct string_list names;
    struct agent *agent[BUILTIN_AGENT_LIMIT][DUEL_ROLES];
    struct worker workers[THREAD_LIMIT];
    struct thread_pool threads;
    int wake;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t asked;
    struct move_request *first, *last, *answered;
    bool closing;
};

static void think(const struct worker *worker, struct move_request *request)
{
    struct agent_context *const *agent_context = worker->agent_context[request->builtin];
    if (position_tile_is_due(&request->position))
        request->answer.placement = agent_context_place(agent_context[AGENT_ADVERSARY], &request->position,
                                                        request->drawn, &request->random);
    else
        request->answer.slide = agent_context_slide(agent_context[AGENT_PLAYER], &request->position,
                                                    &request->slides, &request->random);
}

static void work(void *context, int thread)
{
    struct builtin_pool *pool = context;
    const struct worker *worker = &pool->workers[thread];
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        struct move_request *request = pool->first;
        if (!request) {
            pthread_cond_wait(&pool->asked, &pool->lock);
            continue;
        }
        pool->first = request->next;
        pthread_mutex_unlock(&pool->lock);
        think(worker, request);
        pthread_mutex_lock(&pool->lock);
        if (!(request->next = pool->answered))
            eventfd_write(pool->wake, 1);
        pool->answered = request;
    }
    pthread_mutex_unlock(&pool->lock);
}

static bool add_agent(struct builtin_pool *pool, const char *entry, const struct rules *rules,
                      struct error *error)
{
    const size_t number = pool->names.count, length = strcspn(entry, ":=");
    if (number == BUILTIN_AGENT_LIMIT)
        return error_set(error, "an arena has at most %d built-in agents", BUILTIN_AGENT_LIMIT);
    if (!account_check_name((struct line){entry, length}, error))
        return false;
    char name[ACCOUNT_NAME_LIMIT + 1];
    snprintf(name, sizeof name, "%.*s", (int)length, entry);
    if (string_list_has(&pool->names, name))
        return error_set(error, "two agents are called %s; name one, as in deep=expectimax:depth=3", name);
    for (int role = 0; role < DUEL_ROLES; role++)
        if (!(pool->agent[number][role] =
                  agent_new(entry[length] == '=' ? entry + length + 1 : entry, rules, role, error)))
            return false;
    string_list_add(&pool->names, name);
    return !pool->names.failed || error_no_memory(error);
}

static bool make_agent_contexts(const struct builtin_pool *pool, struct worker *worker, struct error *error)
{
    for (size_t i = 0; i < pool->names.count; i++)
        for (int role = 0; role < DUEL_ROLES; role++)
            if (!(worker->agent_context[i][role] = agent_context_new(pool->agent[i][role], error)))
                return false;
    return true;
}

static int default_threads(void)
{
    const int spare = usable_cores() - 1;
    return spare < 1 ? 1 : spare < DEFAULT_THREAD_LIMIT ? spare : DEFAULT_THREAD_LIMIT;
}

static bool fill(struct builtin_pool *pool, const char *const *specs, const struct rules *rules, int threads,
                 struct error *error)
{
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->asked, NULL);
    if ((pool->wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) < 0)
        return error_errno(error, "cannot make an event descriptor");
    for (; *specs; specs++)
        if (!add_agent(pool, *specs, rules, error))
            return false;
    threads = threads < THREAD_LIMIT ? threads : THREAD_LIMIT;
    for (int i = 0; i < threads; i++)
        if (!make_agent_contexts(pool, &pool->workers[i], error))
            return false;
    return thread_pool_start(&pool->threads, threads, work, pool, error);
}

struct builtin_pool *builtin_pool_open(const char *const *specs, const struct rules *rules, int threads,
                                       struct error *error)
{
    struct builtin_pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        (void)error_no_memory(error);
    else if (!fill(pool, specs, rules, threads ? threads : default_threads(), error))
        builtin_pool_close(&pool);
    return pool;
}

void builtin_pool_close(struct builtin_pool **pool)
{
    AUTO_FREE struct builtin_pool *own = TAKE(*pool);
    if (!own)
        return;
    pthread_mutex_lock(&own->lock);
    own->closing = true;
    pthread_cond_broadcast(&own->asked);
    pthread_mutex_unlock(&own->lock);
    thread_pool_join(&own->threads);
    for (int i = 0; i < BUILTIN_AGENT_LIMIT; i++)
        for (int role = 0; role < DUEL_ROLES; role++) {
            for (int worker = 0; worker < THREAD_LIMIT; worker++)
                agent_context_free(&own->workers[worker].agent_context[i][role]);
            agent_free(&own->agent[i][role]);
        }
    string_list_free(&own->names);
    cleanup_close(&own->wake);
}

const char *const *builtin_pool_names(const struct builtin_pool *pool)
{
    return string_list_items(&pool->names);
}

void builtin_pool_ask(struct builtin_pool *pool, struct move_request *request)
{
    request->next = NULL;
    pthread_mutex_lock(&pool->lock);
    *(pool->first ? &pool->last->next : &pool->first) = request;
    pool->last = request;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->asked);
}

int builtin_pool_fd(const struct builtin_pool *pool)
{
    return pool->wake;
}

struct move_request *builtin_pool_take(struct builtin_pool *pool)
{
    eventfd_read(pool->wake, &(eventfd_t){0});
    pthread_mutex_lock(&pool->lock);
    struct move_request *answered = TAKE(pool->answered);
    pthread_mutex_unlock(&pool->lock);
    return answered;
}
