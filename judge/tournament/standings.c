#include "judge/tournament/standings.h"

#include <stdlib.h>

static void count_match(struct standing *rows, const struct match *match)
{
    if (match->entrant[1] == BYE) {
        rows[match->entrant[0]].points += match->points;
        rows[match->entrant[0]].byes++;
        return;
    }
    for (int side = 0; side < 2; side++) {
        struct standing *row = &rows[match->entrant[side]];
        const double points = match_points(match, side);
        row->points += points;
        row->wins += points > 0.5;
        row->draws += points == 0.5;
        row->losses += points < 0.5;
        row->forfeits += match->forfeits[side];
    }
}

static void weigh_opponents(struct standing *rows, const struct match *match)
{
    for (int side = 0; side < 2 && match->entrant[1] != BYE; side++) {
        struct standing *row = &rows[match->entrant[side]];
        const double theirs = rows[match->entrant[!side]].points;
        row->buchholz += theirs;
        row->sonneborn_berger += theirs * match_points(match, side);
    }
}

static void weigh_direct_meeting(struct standing *rows, const struct match *match)
{
    if (match->entrant[1] == BYE)
        return;
    struct standing *first = &rows[match->entrant[0]], *second = &rows[match->entrant[1]];
    if (first->points == second->points && first->buchholz == second->buchholz) {
        first->head_to_head += 2 * match->points - 1;
        second->head_to_head -= 2 * match->points - 1;
    }
}

/* Every figure is a multiple of a quarter, so these comparisons are exact. */
static int compare_merit(const struct standing *a, const struct standing *b)
{
    const double leads[] = {a->points - b->points, a->buchholz - b->buchholz,
                            a->head_to_head - b->head_to_head, a->sonneborn_berger - b->sonneborn_berger,
                            (double)b->forfeits - a->forfeits};
    for (size_t i = 0; i < sizeof leads / sizeof *leads; i++)
        if (leads[i] != 0)
            return leads[i] > 0 ? -1 : 1;
    return 0;
}

static int compare_rows(const void *left, const void *right)
{
    const struct standing *a = left, *b = right;
    return compare_merit(a, b) ?: (a->entrant > b->entrant) - (a->entrant < b->entrant);
}

void standings_compute(size_t entrants, const struct match *matches, size_t count, struct standing *rows)
{
    for (size_t i = 0; i < entrants; i++)
        rows[i] = (struct standing){.entrant = i};
    for (size_t i = 0; i < count; i++)
        count_match(rows, &matches[i]);
    for (size_t i = 0; i < count; i++)
        weigh_opponents(rows, &matches[i]);
    for (size_t i = 0; i < count; i++)
        weigh_direct_meeting(rows, &matches[i]);
    qsort(rows, entrants, sizeof *rows, compare_rows);
    for (size_t i = 0; i < entrants; i++)
        rows[i].rank = i && !compare_merit(&rows[i - 1], &rows[i]) ? rows[i - 1].rank : i + 1;
}

double standing_points_percent(const struct standing *row)
{
    const uint32_t matches = row->wins + row->draws + row->losses + row->byes;
    return matches ? 100 * row->points / matches : 0;
}
