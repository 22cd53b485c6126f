/* The front page of a tournament. It may be shown to all entrants, so it has no grades. */
#include <math.h>

#include "judge/tournament/pages.h"

/* What one entrant took from another, in the tournament or in one round. */
struct meeting {
    float points;
    uint16_t matches;
    uint16_t opponent; /* its row in the standings */
};

static void write_interval(struct strbuf *out, const struct rating *rating, struct interval scale)
{
    const double unit = 96 / (scale.high - scale.low), origin = 2 - unit * scale.low;
    html_add(out,
             "<td class=\"spread\"><svg role=\"img\"><title>%.0f to %.0f</title>"
             "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"7\" y2=\"7\"/><circle cx=\"%.1f%%\" cy=\"7\" "
             "r=\"3.5\"/></svg></td>",
             rating->interval.low, rating->interval.high, origin + unit * rating->interval.low,
             origin + unit * rating->interval.high, origin + unit * rating->elo);
}

static void write_mean(struct strbuf *out, const struct summary *games)
{
    html_add(out, "<td class=\"number\">%s</td>",
             games->games ? html_count((uint64_t)summary_mean_score(games)).text : "–");
}

static void write_standings(struct strbuf *out, const struct tournament *tournament)
{
    struct interval scale = {RATING_MEAN - 1, RATING_MEAN + 1};
    for (const struct rating *rating = tournament->ratings;
         rating < tournament->ratings + tournament->field_count; rating++)
        scale =
            (struct interval){fmin(scale.low, rating->interval.low), fmax(scale.high, rating->interval.high)};
    html_add(out, "<section class=\"card\"><h2>Standings</h2><div class=\"scroll\"><table "
                  "class=\"standings\"><thead><tr>"
                  "<th class=\"number\">Rank</th><th>Name</th>");
    for (const char *const *name = (const char *const[]){"Points", "Won", "Drawn", "Lost", "Scored",
                                                         "Conceded", "Forfeits", "Elo", NULL};
         *name; name++)
        html_add(out, "<th class=\"number\">%s</th>", *name);
    html_add(out, "<th>95%% interval</th></tr></thead><tbody>\n");
    for (size_t row = 0; row < tournament->field_count; row++) {
        const struct entrant *entrant = tournament_ranked(tournament, row);
        const struct standing *standing = &tournament->standings[row];
        const struct rating *rating = &tournament->ratings[entrant->place];
        html_add(out,
                 "<tr><td class=\"number\">%u</td><th scope=\"row\">%s</th><td class=\"number winner\" "
                 "title=\"Buchholz %.1f, "
                 "head to head %.0f, Sonneborn-Berger %.2f\">%s</td><td class=\"number\">%u</td><td "
                 "class=\"number\">%u</td>"
                 "<td class=\"number\">%u</td>",
                 standing->rank, entrant->entry->name, standing->buchholz, standing->head_to_head,
                 standing->sonneborn_berger, pages_points(standing->points).text, standing->wins,
                 standing->draws, standing->losses);
        write_mean(out, &entrant->form.tally.summary);
        write_mean(out, &entrant->form.conceded);
        html_add(
            out,
            "<td class=\"number%s\">%u</td><td class=\"number\">%.0f <span class=\"note\">± %.0f</span></td>",
            standing->forfeits ? " bad" : "", standing->forfeits, rating->elo,
            rating->interval.high - rating->elo);
        write_interval(out, rating, scale);
        html_add(out, "</tr>\n");
    }
    AUTO_STRBUF struct strbuf repeats = {0};
    tournament_describe_repeats(&repeats, tournament);
    html_add(
        out,
        "</tbody></table></div><p class=\"note\">A match is two games with the roles swapped, and the higher "
        "score takes "
        "the point. Scored and conceded are mean scores, as the player and as the adversary. Ties go by the "
        "opponents' points (Buchholz), then head to head, Sonneborn-Berger and fewer forfeits. Where "
        "intervals overlap "
        "much, the order may be luck. %s</p></section>\n",
        strbuf_text(&repeats));
}

static void write_meeting(struct strbuf *out, const struct tournament *tournament, size_t row,
                          const struct meeting *meeting)
{
    const bool swiss = tournament->spec.plan.system == PAIRING_SWISS;
    if (!meeting->matches) {
        html_add(out, "<td class=\"none\">%s</td>", swiss ? "bye" : "");
        return;
    }
    const struct entrant *own = tournament_ranked(tournament, row),
                         *other = tournament_ranked(tournament, meeting->opponent);
    const size_t a = own - tournament->entrants + 1, b = other - tournament->entrants + 1;
    const double taken = meeting->points, given = meeting->matches - taken;
    html_add(out, "<td class=\"%s%s\"><a href=\"pairs/%zu-%zu.html\" title=\"%s %s – %s %s\">%s",
             taken > given   ? "good"
             : taken < given ? "bad"
                             : "even",
             taken && given ? "" : " sweep", a < b ? a : b, a < b ? b : a, own->entry->name,
             pages_points(taken).text, pages_points(given).text, other->entry->name,
             pages_points(taken).text);
    if (swiss)
        html_add(out, " <span class=\"note\">v %u</span>", meeting->opponent + 1);
    html_add(out, "</a></td>");
}

/* A column for each opponent; in a Swiss, where most never meet, one for each round. */
static struct meeting *gather_meetings(const struct tournament *tournament, size_t columns)
{
    uint16_t rows[ENTRANT_LIMIT];
    for (size_t row = 0; row < tournament->field_count; row++)
        rows[tournament->standings[row].entrant] = row;
    struct meeting *meetings = calloc(tournament->field_count * columns + 1, sizeof *meetings);
    for (size_t i = 0; meetings && i < tournament->match_count; i++) {
        const struct match match = tournament_match(tournament, i);
        for (int side = 0; side < 2; side++) {
            const uint16_t other = rows[match.entrant[!side]];
            const size_t column =
                tournament->spec.plan.system == PAIRING_SWISS ? tournament->records[i].round - 1 : other;
            struct meeting *meeting = &meetings[rows[match.entrant[side]] * columns + column];
            *meeting = (struct meeting){meeting->points + (float)match_points(&match, side),
                                        meeting->matches + 1, other};
        }
    }
    return meetings;
}

static void write_cross_table(struct strbuf *out, const struct tournament *tournament)
{
    const bool swiss = tournament->spec.plan.system == PAIRING_SWISS;
    const size_t columns = swiss ? tournament->rounds : tournament->field_count;
    AUTO_FREE struct meeting *meetings = gather_meetings(tournament, columns);
    out->failed |= !meetings;
    html_add(out,
             "<section class=\"card\"><h2>Cross table</h2><p class=\"note\">%s Choose a cell to replay its "
             "games.</p>"
             "<div class=\"scroll\"><table class=\"cross%s\"><thead><tr><td></td>",
             swiss ? "The points of each round, and the opponent's row. A bye gives full points."
                   : "The points that each row took from each column.",
             swiss ? " rounds" : "");
    for (size_t column = 0; column < columns; column++)
        if (swiss)
            html_add(out, "<th scope=\"col\">Round %zu</th>", column + 1);
        else
            html_add(out, "<th scope=\"col\" title=\"%s\">%zu</th>",
                     tournament_ranked(tournament, column)->entry->name, column + 1);
    html_add(out, "</tr></thead><tbody>\n");
    for (size_t row = 0; meetings && row < tournament->field_count; row++) {
        html_add(out, "<tr><th scope=\"row\"><span class=\"note\">%zu</span> %s</th>", row + 1,
                 tournament_ranked(tournament, row)->entry->name);
        for (size_t column = 0; column < columns; column++)
            write_meeting(out, tournament, row, &meetings[row * columns + column]);
        html_add(out, "</tr>\n");
    }
    html_add(out, "</tbody></table></div></section>\n");
}

static void write_left_out(struct strbuf *out, const struct tournament *tournament)
{
    if (tournament->field_count == tournament->spec.count)
        return;
    html_add(out, "<section class=\"callout warn\"><h2>Left out</h2>");
    for (const struct entrant *entrant = tournament->entrants;
         entrant < tournament->entrants + tournament->spec.count; entrant++)
        if (!entrant->plays)
            html_add(out, "<p>%s got %s before play began.</p>", entrant->entry->name,
                     verdict_names[entrant->result.verdict]);
    html_add(out, "</section>\n");
}

void pages_write_index(struct strbuf *out, const struct tournament *tournament)
{
    const struct problem *problem = tournament->grading.problem;
    const struct page page = {.title = problem->title, .assets_url = "assets/", .extra = pages_assets};
    AUTO_STRBUF struct strbuf about = {0};
    tournament_describe(&about, tournament);
    page_begin(out, &page);
    html_add(out, "<header><h1>%s</h1><p>%s · rules <b>%s</b></p></header>\n", problem->title,
             strbuf_text(&about), problem->rules->spec.name);
    write_standings(out, tournament);
    write_cross_table(out, tournament);
    write_left_out(out, tournament);
    page_end(out, &page);
}
