#include "judge/agents/solver/spans.h"

#include <string.h>

static bool add(struct span_set *set, struct span span)
{
    for (uint32_t i = 0; i < set->count; i++)
        if (set->span[i].worst == span.worst && set->span[i].best == span.best)
            return true;
    if (set->count == SPAN_LIMIT)
        return false;
    set->span[set->count++] = span;
    return true;
}

static struct span cover(struct span a, struct span b)
{
    return (struct span){a.worst < b.worst ? a.worst : b.worst, a.best > b.best ? a.best : b.best};
}

bool span_set_join(struct span_set *set, struct branch branch, bool optional)
{
    struct span before[SPAN_LIMIT];
    const uint32_t count = set->count;
    memcpy(before, set->span, count * sizeof *before);
    set->count = optional ? count : 0;
    for (uint32_t i = 0; i < branch.count; i++) {
        const struct span span = {branch.spans[i].worst + branch.gain, branch.spans[i].best + branch.gain};
        if ((optional || !count) && !add(set, span))
            return false;
        for (uint32_t j = 0; j < count; j++)
            if (!add(set, cover(before[j], span)))
                return false;
    }
    return true;
}
