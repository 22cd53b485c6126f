#include "judge/tournament/pairing.h"

#include "judge/tournament/standings.h"
#include "validator/engine/random.h"
#include "validator/support/cleanup.h"

enum {
    SEARCH_STEPS = 20000000
};

const char *const pairing_system_names[] = {"round-robin", "swiss", NULL};

static struct pair make_pair(uint32_t a, uint32_t b)
{
    return a < b ? (struct pair){{a, b}} : (struct pair){{b, a}};
}

/* The circle method: the last place stays, and the others turn. */
void pairing_round_robin(size_t entrants, size_t round, struct pair *pairs)
{
    const size_t circle = pairing_all_rounds(entrants);
    if (!circle)
        return;
    round %= circle;
    pairs[0] = make_pair(round, entrants % 2 ? BYE : circle);
    for (size_t i = 1; i < pairing_pairs(entrants); i++)
        pairs[i] = make_pair((round + i) % circle, (round + circle - i) % circle);
}

size_t pairing_swiss_rounds(size_t entrants)
{
    size_t rounds = 2;
    for (size_t places = 1; places < entrants; places *= 2)
        rounds++;
    return rounds < pairing_all_rounds(entrants) ? rounds : pairing_all_rounds(entrants);
}

struct search {
    size_t entrants;
    struct standing *order;
    bool *met;   /* [a * entrants + b], by number */
    bool *taken; /* by place in `order` */
    long steps_left;
};

/* Pairs all who are not taken, the highest first, with at most `rematches` of those. */
static bool pair_rest(struct search *search, size_t first, size_t rematches, struct pair *pairs)
{
    while (first < search->entrants && search->taken[first])
        first++;
    if (first == search->entrants)
        return true;
    const uint32_t a = search->order[first].entrant;
    for (size_t again = 0; again <= (rematches > 0); again++)
        for (size_t second = first + 1; second < search->entrants && search->steps_left-- > 0; second++) {
            const uint32_t b = search->order[second].entrant;
            if (search->taken[second] || search->met[a * search->entrants + b] != again)
                continue;
            *pairs = make_pair(a, b);
            search->taken[second] = true;
            if (pair_rest(search, first + 1, rematches - again, pairs + 1))
                return true;
            search->taken[second] = false;
        }
    return false;
}

static bool pair_all(struct search *search, size_t rematches, struct pair *pairs)
{
    search->steps_left = SEARCH_STEPS;
    if (search->entrants % 2 == 0)
        return pair_rest(search, 0, rematches, pairs);
    uint32_t fewest = UINT32_MAX;
    for (size_t place = 0; place < search->entrants; place++)
        fewest = search->order[place].byes < fewest ? search->order[place].byes : fewest;
    for (size_t place = search->entrants; place--;) {
        if (search->order[place].byes > fewest)
            continue;
        pairs[search->entrants / 2] = make_pair(search->order[place].entrant, BYE);
        search->taken[place] = true;
        if (pair_rest(search, 0, rematches, pairs))
            return true;
        search->taken[place] = false;
    }
    return false;
}

static void draw_lots(struct standing *order, size_t entrants, struct random random)
{
    for (size_t place = 0; place < entrants; place++) {
        const size_t first = order[place].rank - 1, other = first + random_below(&random, place - first + 1);
        const struct standing row = order[place];
        order[place] = order[other];
        order[other] = row;
    }
}

bool pairing_swiss(size_t entrants, const struct match *matches, size_t count, uint64_t seed,
                   struct pair *pairs)
{
    AUTO_FREE struct standing *order = calloc(entrants + 1, sizeof *order);
    AUTO_FREE bool *flags = calloc(entrants * entrants + entrants + 1, sizeof *flags);
    if (!order || !flags)
        return false;
    struct search search = {entrants, order, .met = flags + entrants, .taken = flags};
    standings_compute(entrants, matches, count, order);
    draw_lots(order, entrants, random_stream(seed, RANDOM_OTHER, count));
    for (const struct match *match = matches; match < matches + count; match++)
        for (int side = 0; side < 2 && match->entrant[1] != BYE; side++)
            search.met[match->entrant[side] * entrants + match->entrant[!side]] = true;
    /* With a rematch for every pair, the search never has to turn back. */
    for (size_t rematches = 0; !pair_all(&search, rematches, pairs);)
        rematches = rematches ? 2 * rematches : 1;
    return true;
}
