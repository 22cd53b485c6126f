#include "validator/diagnose/search.h"

enum {
    DEPTH_LIMIT = 4, /* bugs that cause faults */
    BEAM_WIDTH = 4,
    SCOPED_WIDTH = 2,
    /* Theories are ranked on the first few faulty games, and only then proved on all. */
    PROBE_GAMES = 16,
    PROBE_TURNS = 10000,
    /* A fair log is so much more likely under some narrower theory less than once in 10^10 times. */
    DECISIVE_BITS = 40,
};

struct node {
    struct theory theory;
    struct trial trial; /* of the probe */
};

/* The best nodes with the same number of bugs, and the best of those that are proved. */
struct level {
    struct node beam[BEAM_WIDTH];
    int width;
    struct explanation best;
    bool tied;
};

struct search {
    struct inquiry *inquiry;
    size_t probe_games;
};

/* Any order of the same bugs gives the same theory, and so the same advice. */
static struct theory in_catalogue_order(struct theory theory)
{
    for (int i = theory.count - 1; i > 0 && theory.bug[i].mistake < theory.bug[i - 1].mistake; i--) {
        const struct bug bug = theory.bug[i];
        theory.bug[i] = theory.bug[i - 1];
        theory.bug[i - 1] = bug;
    }
    return theory;
}

static struct node try_bug(const struct search *search, const struct node *parent, struct bug bug)
{
    struct node node = {.theory = in_catalogue_order(theory_with(&parent->theory, bug))};
    node.trial =
        theory_try(&node.theory, search->inquiry, &search->inquiry->symptoms->faulty, search->probe_games);
    return node;
}

static bool same_advice(const struct search *search, const struct theory *a, const struct theory *b)
{
    AUTO_STRBUF struct strbuf first = {0}, second = {0};
    theory_write(&first, a, &search->inquiry->symptoms->options.rules->spec);
    theory_write(&second, b, &search->inquiry->symptoms->options.rules->spec);
    return strcmp(strbuf_text(&first), strbuf_text(&second)) == 0;
}

/* 0 if it has no lenient bug. Otherwise more for those that come later in the catalogue. */
static ptrdiff_t leniency(const struct theory *theory)
{
    ptrdiff_t sum = 0;
    for (int i = 0; i < theory->count; i++)
        sum += theory->bug[i].mistake->lenient ? 1 + (theory->bug[i].mistake - mistakes) : 0;
    return sum;
}

static int count_scoped(const struct theory *theory)
{
    int count = 0;
    for (int i = 0; i < theory->count; i++)
        count += !scope_is_everywhere(theory->bug[i].scope);
    return count;
}

static void consider(const struct search *search, struct level *level, const struct node *node)
{
    if (count_games(node->trial.games) * 2 < search->probe_games)
        return;
    const struct explanation found = {node->theory, theory_prove(&node->theory, search->inquiry)};
    const struct explanation *best = &level->best;
    if (!found.games)
        return;
    ptrdiff_t lead = best->games ? leniency(&best->theory) - leniency(&found.theory) : 1;
    lead = lead ? lead : (ptrdiff_t)count_games(found.games) - (ptrdiff_t)count_games(best->games);
    lead = lead ? lead : count_scoped(&best->theory) - count_scoped(&found.theory);
    if (lead > 0) {
        level->best = found;
        level->tied = false;
    } else if (!lead && !leniency(&found.theory)) {
        level->tied |= !same_advice(search, &found.theory, &best->theory);
    }
}

static void add_to_beam(const struct search *search, struct level *level, const struct node *node)
{
    int at = 0;
    for (; at < level->width && level->beam[at].trial.progress >= node->trial.progress; at++)
        if (level->beam[at].trial.progress == node->trial.progress &&
            same_advice(search, &level->beam[at].theory, &node->theory))
            return;
    if (at == BEAM_WIDTH)
        return;
    level->width += level->width < BEAM_WIDTH;
    memmove(&level->beam[at + 1], &level->beam[at], (level->width - 1 - at) * sizeof *level->beam);
    level->beam[at] = *node;
}

static int scope_size(struct scope scope)
{
    return cells_count(scope.directions) * cells_count(scope.lines);
}

/* The best scope so far. */
struct climb {
    const struct node *parent;
    struct bug bug;
    struct node node;
    uint16_t tried[ALL_FOUR + 1]; /* [directions], bit `lines` */
};

/* Of scopes that do equally well, it claims no limit on the lines, and no direction that it need not. */
static bool is_plainer(struct scope scope, struct scope other)
{
    if (scope_is_everywhere(other) || (scope.lines == ALL_FOUR) != (other.lines == ALL_FOUR))
        return scope.lines == ALL_FOUR && !scope_is_everywhere(other);
    return scope_size(scope) < scope_size(other);
}

static bool try_scope(const struct search *search, struct climb *climb, unsigned directions, unsigned lines)
{
    if (!directions || !lines || climb->tried[directions] >> lines & 1)
        return false;
    climb->tried[directions] |= 1U << lines;
    const struct bug bug = {climb->bug.mistake, climb->bug.form, {directions, lines}};
    const struct node node = try_bug(search, climb->parent, bug);
    const double gain = node.trial.progress - climb->node.trial.progress;
    if (gain < 0 || (gain == 0 && !is_plainer(bug.scope, climb->bug.scope)))
        return false;
    climb->bug = bug;
    climb->node = node;
    return true;
}

/* Starts from the best direction, axis or line, and adds or drops one at a time while that helps. */
static struct node find_scope(const struct search *search, const struct node *parent, struct bug bug,
                              const struct node *everywhere)
{
    static const uint8_t lines[] = {ALL_FOUR, 1, 2, 4, 8};
    static const uint8_t directions[] = {ALL_FOUR, 1, 2, 4, 8, 1 << UP | 1 << DOWN, 1 << LEFT | 1 << RIGHT};
    struct climb climb = {parent, bug, *everywhere, {[ALL_FOUR] = 1U << ALL_FOUR}};
    for (size_t d = 0; d < COUNT_OF(directions); d++)
        for (size_t l = 0; l < COUNT_OF(lines); l++)
            try_scope(search, &climb, directions[d], lines[l]);
    for (bool better = climb.node.trial.progress > parent->trial.progress; better;) {
        const struct scope from = climb.bug.scope;
        better = try_scope(search, &climb, from.directions, ALL_FOUR);
        for (unsigned bit = 1; bit < ALL_FOUR; bit *= 2) {
            better |= try_scope(search, &climb, from.directions ^ bit, from.lines);
            better |= try_scope(search, &climb, from.directions, from.lines ^ bit);
        }
    }
    return climb.node;
}

static bool may_join(const struct search *search, const struct node *parent, const struct mistake *mistake)
{
    for (int i = 0; i < parent->theory.count; i++)
        if (parent->theory.bug[i].mistake->advice == mistake->advice || mistake->alone)
            return false;
    return !mistake->only_narrows && !(mistake->other_game && search->inquiry->choosing_rules) &&
           (!mistake->faults || mistake->faults & parent->trial.faults);
}

/* A cap costs a whole replay to refute, so only those near the largest tile are tried. */
static bool is_worth_trying(const struct search *search, const struct node *parent, struct bug bug)
{
    struct variant variant = {.spec = search->inquiry->symptoms->options.rules->spec};
    return bug_apply(&bug, &variant, NULL) && variant.cap_tile <= parent->trial.max_tile &&
           (!variant.cap_tile || variant.cap_tile + 2 >= parent->trial.max_tile);
}

static void expand(const struct search *search, const struct node *parent, bool scoped, struct level *level)
{
    for (const struct mistake *mistake = mistakes; mistake->advice; mistake++) {
        if (scoped && !mistake->line)
            continue;
        struct node furthest = *parent;
        for (int form = 0; form < mistake_forms(mistake) && may_join(search, parent, mistake); form++) {
            const struct bug bug = {mistake, form, EVERYWHERE};
            if (!is_worth_trying(search, parent, bug))
                continue;
            struct node node = try_bug(search, parent, bug);
            if (scoped)
                node = find_scope(search, parent, bug, &node);
            consider(search, level, &node);
            furthest = node.trial.progress > furthest.trial.progress ? node : furthest;
        }
        if (furthest.theory.count > parent->theory.count && !mistake->alone)
            add_to_beam(search, level, &furthest);
    }
}

static size_t count_probe_games(const struct sample *faulty)
{
    size_t games = 0;
    for (size_t turns = 0; games < faulty->count && games < PROBE_GAMES && turns < PROBE_TURNS; games++)
        turns += faulty->item[games].game.turn_count;
    return games;
}

static bool only_counts_opening(const struct explanation *explanation)
{
    return explanation->games && explanation->theory.bug[0].mistake->quirks & OPENING_ONLY;
}

/* Whether no bug with a scope could be preferred to it. */
static bool is_complete(const struct explanation *explanation, const struct sample *faulty)
{
    return count_games(explanation->games) == faulty->count && !leniency(&explanation->theory);
}

struct explanation search_faults(struct inquiry *inquiry)
{
    const struct sample *faulty = &inquiry->symptoms->faulty;
    const struct search search = {inquiry, count_probe_games(faulty)};
    struct level level = {.width = 1};
    level.beam[0].trial = theory_try(&level.beam[0].theory, inquiry, faulty, search.probe_games);
    struct explanation best = {0};
    bool tied = false;
    for (int depth = 0; depth < DEPTH_LIMIT; depth++) {
        /* One more bug must explain several more games. */
        const size_t wanted =
            depth ? SURE_GAMES + (only_counts_opening(&best) ? 0 : count_games(best.games)) : 1;
        if (wanted > faulty->count)
            break;
        struct level next = {0};
        for (int i = 0; i < level.width; i++)
            expand(&search, &level.beam[i], false, &next);
        /* Scopes take most of the time, and the best theories with one bug fewer are the likeliest to need
         * one. */
        for (int i = 0; i < level.width && i < SCOPED_WIDTH && !is_complete(&next.best, faulty); i++)
            expand(&search, &level.beam[i], true, &next);
        if (inquiry->moves_left < 0) /* so a rival may have gone unseen */
            break;
        if (count_games(next.best.games) >= wanted) {
            best = next.best;
            tied = next.tied;
        }
        level = next;
    }
    return tied ? (struct explanation){0} : best;
}

static bool is_repeat(const struct sample *sample, size_t index)
{
    const struct log_game *game = &sample->item[index].game;
    for (const struct sampled *other = sample->item; other < sample->item + index; other++)
        if (other->game.turn_count == game->turn_count &&
            memcmp(other->game.turns, game->turns, game->turn_count * sizeof *game->turns) == 0)
            return true;
    return false;
}

void search_narrowing(struct inquiry *inquiry, const struct sample *sample, uint64_t games,
                      struct theory *theory)
{
    for (const struct mistake *mistake = mistakes; mistake->advice && theory->count < BUG_LIMIT; mistake++) {
        if (!mistake->narrows)
            continue;
        const struct trial before = theory_weigh(theory, inquiry, sample);
        struct theory best = *theory;
        double most = DECISIVE_BITS;
        for (int form = 0; form < mistake_forms(mistake); form++) {
            const struct theory narrower = theory_with(theory, (struct bug){mistake, form, EVERYWHERE});
            const struct trial after = theory_weigh(&narrower, inquiry, sample);
            double saved = 0;
            for (size_t i = 0; (after.games & games) == games && i < sample->count; i++)
                if (games >> i & 1 && !sample->item[i].game.resumed && !is_repeat(sample, i))
                    saved += before.surprise[i] - after.surprise[i];
            best = saved > most ? narrower : best;
            most = saved > most ? saved : most;
        }
        *theory = best;
    }
}
