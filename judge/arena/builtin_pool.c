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
    struct thinker *thinker[RESIDENT_LIMIT][DUEL_ROLES];
};

struct residents {
    struct string_list names;
    struct agent *agent[RESIDENT_LIMIT][DUEL_ROLES];
    struct worker workers[THREAD_LIMIT];
    struct thread_pool threads;
    int wake;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t asked;
    struct thought *first, *last, *answered;
    bool closing;
};

static void think(const struct worker *worker, struct thought *thought)
{
    struct thinker *const *thinker = worker->thinker[thought->resident];
    if (position_tile_is_due(&thought->position))
        thought->answer.placement =
            thinker_place(thinker[AGENT_ADVERSARY], &thought->position, thought->drawn, &thought->random);
    else
        thought->answer.slide =
            thinker_slide(thinker[AGENT_PLAYER], &thought->position, &thought->slides, &thought->random);
}

static void work(void *context, int thread)
{
    struct residents *residents = context;
    const struct worker *worker = &residents->workers[thread];
    pthread_mutex_lock(&residents->lock);
    while (!residents->closing) {
        struct thought *thought = residents->first;
        if (!thought) {
            pthread_cond_wait(&residents->asked, &residents->lock);
            continue;
        }
        residents->first = thought->next;
        pthread_mutex_unlock(&residents->lock);
        think(worker, thought);
        pthread_mutex_lock(&residents->lock);
        if (!(thought->next = residents->answered))
            eventfd_write(residents->wake, 1);
        residents->answered = thought;
    }
    pthread_mutex_unlock(&residents->lock);
}

static bool add_resident(struct residents *residents, const char *entry, const struct rules *rules,
                         struct error *error)
{
    const size_t number = residents->names.count, length = strcspn(entry, ":=");
    if (number == RESIDENT_LIMIT)
        return error_set(error, "an arena has at most %d built-in agents", RESIDENT_LIMIT);
    if (!account_check_name((struct line){entry, length}, error))
        return false;
    char name[ACCOUNT_NAME_LIMIT + 1];
    snprintf(name, sizeof name, "%.*s", (int)length, entry);
    if (string_list_has(&residents->names, name))
        return error_set(error, "two agents are called %s; name one, as in deep=expectimax:depth=3", name);
    for (int role = 0; role < DUEL_ROLES; role++)
        if (!(residents->agent[number][role] =
                  agent_new(entry[length] == '=' ? entry + length + 1 : entry, rules, role, error)))
            return false;
    string_list_add(&residents->names, name);
    return !residents->names.failed || error_no_memory(error);
}

static bool make_thinkers(const struct residents *residents, struct worker *worker, struct error *error)
{
    for (size_t i = 0; i < residents->names.count; i++)
        for (int role = 0; role < DUEL_ROLES; role++)
            if (!(worker->thinker[i][role] = thinker_new(residents->agent[i][role], error)))
                return false;
    return true;
}

static int default_threads(void)
{
    const int spare = usable_cores() - 1;
    return spare < 1 ? 1 : spare < DEFAULT_THREAD_LIMIT ? spare : DEFAULT_THREAD_LIMIT;
}

static bool fill(struct residents *residents, const char *const *specs, const struct rules *rules,
                 int threads, struct error *error)
{
    pthread_mutex_init(&residents->lock, NULL);
    pthread_cond_init(&residents->asked, NULL);
    if ((residents->wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) < 0)
        return error_errno(error, "cannot make an event descriptor");
    for (; *specs; specs++)
        if (!add_resident(residents, *specs, rules, error))
            return false;
    threads = threads < THREAD_LIMIT ? threads : THREAD_LIMIT;
    for (int i = 0; i < threads; i++)
        if (!make_thinkers(residents, &residents->workers[i], error))
            return false;
    return thread_pool_start(&residents->threads, threads, work, residents, error);
}

struct residents *residents_open(const char *const *specs, const struct rules *rules, int threads,
                                 struct error *error)
{
    struct residents *residents = calloc(1, sizeof *residents);
    if (!residents)
        (void)error_no_memory(error);
    else if (!fill(residents, specs, rules, threads ? threads : default_threads(), error))
        residents_close(&residents);
    return residents;
}

void residents_close(struct residents **residents)
{
    AUTO_FREE struct residents *own = TAKE(*residents);
    if (!own)
        return;
    pthread_mutex_lock(&own->lock);
    own->closing = true;
    pthread_cond_broadcast(&own->asked);
    pthread_mutex_unlock(&own->lock);
    thread_pool_join(&own->threads);
    for (int i = 0; i < RESIDENT_LIMIT; i++)
        for (int role = 0; role < DUEL_ROLES; role++) {
            for (int worker = 0; worker < THREAD_LIMIT; worker++)
                thinker_free(&own->workers[worker].thinker[i][role]);
            agent_free(&own->agent[i][role]);
        }
    string_list_free(&own->names);
    cleanup_close(&own->wake);
}

const char *const *residents_names(const struct residents *residents)
{
    return string_list_items(&residents->names);
}

void residents_ask(struct residents *residents, struct thought *thought)
{
    thought->next = NULL;
    pthread_mutex_lock(&residents->lock);
    *(residents->first ? &residents->last->next : &residents->first) = thought;
    residents->last = thought;
    pthread_mutex_unlock(&residents->lock);
    pthread_cond_signal(&residents->asked);
}

int residents_fd(const struct residents *residents)
{
    return residents->wake;
}

struct thought *residents_take(struct residents *residents)
{
    eventfd_read(residents->wake, &(eventfd_t){0});
    pthread_mutex_lock(&residents->lock);
    struct thought *answered = TAKE(residents->answered);
    pthread_mutex_unlock(&residents->lock);
    return answered;
}
