#include "judge/pages/standings.h"

#include <math.h>

#include "validator/support/vec.h"

/* The matches of one entrant against one opponent: all of them, or in a Swiss those of one round. */
struct cell {
    float points;
    uint32_t matches, first_match, opponent;
};

struct elo_range {
    double low, high;
};

static double number(const cJSON *row, const char *key)
{
    return cJSON_GetNumberValue(json_get(row, key));
}

static const char *text(const cJSON *row, const char *key)
{
    return cJSON_GetStringValue(json_get(row, key));
}

static const char *name_of(const cJSON *row)
{
    return text(row, "nickname") ?: text(row, "name");
}

static bool is_viewer(const cJSON *row)
{
    return cJSON_IsTrue(json_get(row, "you"));
}

struct formatted standings_format_points(double points)
{
    struct formatted phrase = {"½"};
    if (points != 0.5)
        snprintf(phrase.text, sizeof phrase.text, "%.0f%s", floor(points), points > floor(points) ? "½" : "");
    return phrase;
}

static void write_number(struct strbuf *out, double value)
{
    html_add(out, "<td class=\"number\">%s</td>", isnan(value) ? "–" : format_number(value).text);
}

static void write_entrant(struct strbuf *out, const cJSON *row)
{
    html_add(out, "<th scope=\"row\"><bdi>%s</bdi>", name_of(row));
    if (is_viewer(row))
        html_add(out, " <span class=\"badge\">You</span>");
    if (text(row, "verdict") && strcmp(text(row, "verdict"), "AC") != 0)
        html_add(out, " <span class=\"badge bad\">%s</span>", text(row, "verdict"));
    if (text(row, "user"))
        html_add(out, " <a class=\"note\" href=\"#/submissions/%.0f\">%s</a>", number(row, "submission"),
                 text(row, "user"));
    html_add(out, "</th>");
}

static void write_points(struct strbuf *out, const cJSON *row)
{
    html_add(out, "<td class=\"number\"");
    if (json_get(row, "buchholz"))
        html_add(out, " title=\"Buchholz %.1f, head to head %.0f, Sonneborn-Berger %.2f\"",
                 number(row, "buchholz"), number(row, "head_to_head"), number(row, "sonneborn_berger"));
    html_add(out, "><b>%s</b></td>", standings_format_points(number(row, "points")).text);
}

static void write_rating(struct strbuf *out, const cJSON *row, struct elo_range scale)
{
    const double elo = number(row, "elo"), low = number(row, "elo_low"), high = number(row, "elo_high");
    if (isnan(elo) || isnan(low) || isnan(high)) {
        html_add(out, "<td class=\"number\">–</td><td></td>");
        return;
    }
    const double unit = 96 / fmax(scale.high - scale.low, 1), origin = 2 - unit * scale.low;
    html_add(out, "<td class=\"number\">%.0f <span class=\"note\">± %.0f</span></td>", elo, high - elo);
    html_add(out,
             "<td class=\"interval\"><svg role=\"img\"><title>%.0f to %.0f</title>"
             "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"7\" y2=\"7\"/>"
             "<circle cx=\"%.1f%%\" cy=\"7\" r=\"3.5\"/></svg></td>",
             low, high, origin + unit * low, origin + unit * high, origin + unit * elo);
}

static void write_row(struct strbuf *out, const cJSON *row, struct elo_range scale, bool means, bool grades)
{
    html_add(out, "<tr class=\"%s\"><td><span class=\"rank rank-%.0f\">%.0f</span></td>",
             is_viewer(row) ? "marked" : "", number(row, "rank"), number(row, "rank"));
    write_entrant(out, row);
    write_points(out, row);
    write_number(out, number(row, "wins"));
    write_number(out, number(row, "draws"));
    write_number(out, number(row, "losses"));
    if (means) {
        write_number(out, floor(number(row, "mean_score")));
        write_number(out, floor(number(row, "mean_conceded")));
    }
    html_add(out, "<td class=\"number%s\">%.0f</td>", number(row, "forfeits") > 0 ? " bad" : "",
             number(row, "forfeits"));
    write_rating(out, row, scale);
    if (grades && isnan(number(row, "grade")))
        write_number(out, NAN);
    else if (grades)
        html_add(out, "<td class=\"number\">%s</td>", html_decimal(number(row, "grade")).text);
    html_add(out, "</tr>\n");
}

static void write_headings(struct strbuf *out, const char *const *titles)
{
    for (; *titles; titles++)
        html_add(out, "<th class=\"number\">%s</th>", *titles);
}

static void write_standings(struct strbuf *out, const struct standings_view *view)
{
    const bool means = json_get(view->rows->child, "mean_score");
    struct elo_range scale = {INFINITY, -INFINITY};
    for (const cJSON *row = view->rows->child; row; row = row->next)
        scale = (struct elo_range){fmin(scale.low, number(row, "elo_low")),
                                   fmax(scale.high, number(row, "elo_high"))};
    html_add(out, "<section class=\"card\"><h2>Standings</h2>"
                  "<div class=\"scroll\" role=\"region\" aria-label=\"Entrants\" tabindex=\"0\">"
                  "<table class=\"standings\"><thead><tr><th>Rank</th><th>Name</th>");
    write_headings(out, (const char *const[]){"Points", "Won", "Drawn", "Lost", NULL});
    if (means)
        write_headings(out, (const char *const[]){"Scored", "Conceded", NULL});
    write_headings(out, (const char *const[]){"Forfeits", "Elo", NULL});
    html_add(out, "<th>95%% interval</th>");
    if (view->grades)
        html_add(out, "<th class=\"number\">Grade</th>");
    html_add(out, "</tr></thead><tbody>\n");
    for (const cJSON *row = view->rows->child; row; row = row->next)
        write_row(out, row, scale, means, view->grades);
    html_add(
        out,
        "</tbody></table></div><p class=\"note\">A match is two games with the roles swapped. The higher "
        "score wins the point. %sTies are broken by the opponents' points (Buchholz), then head to "
        "head, then Sonneborn-Berger, then fewer forfeits. If two intervals overlap a lot, the order of "
        "those entrants may be luck. %s</p></section>\n",
        means ? "Scored is the mean score as the player, and Conceded is the opponents' mean score. " : "",
        view->note);
}

static struct cell *gather_cells(const struct standings_view *view, size_t rows, size_t columns)
{
    struct cell *cells = calloc(rows * columns + 1, sizeof *cells);
    for (size_t i = 0; cells && i < view->match_count; i++) {
        const struct standings_match *match = &view->matches[i];
        for (int side = 0; side < 2; side++) {
            const uint32_t own = match->row[side], opponent = match->row[!side];
            const size_t column = view->rounds ? match->round - 1 : opponent;
            if (own >= rows || opponent >= rows || column >= columns)
                continue;
            struct cell *cell = &cells[own * columns + column];
            if (!cell->matches++)
                cell->first_match = i;
            cell->points += side ? 1 - match->points : match->points;
            cell->opponent = opponent;
        }
    }
    return cells;
}

static void write_cell(struct strbuf *out, const struct standings_view *view, const struct cell *cell,
                       const char *name, const char *opponent)
{
    if (!cell->matches) {
        html_add(out, "<td class=\"none\">%s</td>", view->rounds ? "bye" : "");
        return;
    }
    const double won = cell->points, lost = cell->matches - won;
    const char *tone = won > lost ? "good" : "bad";
    html_add(out, "<td class=\"%s%s\"><a href=\"", won == lost ? "even" : tone, won && lost ? "" : " sweep");
    view->write_address(out, view->context, cell->first_match);
    html_add(out, "\" title=\"%s %s – %s %s\">%s", name, standings_format_points(won).text,
             standings_format_points(lost).text, opponent, standings_format_points(won).text);
    if (view->rounds)
        html_add(out, " <span class=\"note\">v %u</span>", cell->opponent + 1);
    html_add(out, "</a></td>");
}

/* It has a column for each opponent. In a Swiss most entrants never meet, so it has one for each round. */
static void write_cross_table(struct strbuf *out, const struct standings_view *view)
{
    const size_t rows = cJSON_GetArraySize(view->rows), columns = view->rounds ?: rows;
    AUTO_FREE struct cell *cells = gather_cells(view, rows, columns);
    AUTO_VEC VEC(const char *) names = {0};
    for (const cJSON *row = view->rows->child; row; row = row->next)
        vec_push(&names, name_of(row));
    if (!cells || !names.item || names.failed) {
        out->failed = true;
        return;
    }
    html_add(out,
             "<section class=\"card\"><h2>Cross table</h2><p class=\"note\">%s Choose a cell to watch the "
             "games.</p><div class=\"scroll\"><table class=\"cross%s\"><thead><tr><td></td>",
             view->rounds ? "The points of each round, and the opponent's row. A bye gives full points."
                          : "The points that each row won against each column.",
             view->rounds ? " rounds" : "");
    for (size_t column = 0; column < columns; column++)
        if (view->rounds)
            html_add(out, "<th scope=\"col\">Round %zu</th>", column + 1);
        else
            html_add(out, "<th scope=\"col\" title=\"%s\">%zu</th>", names.item[column], column + 1);
    html_add(out, "</tr></thead><tbody>\n");
    for (size_t row = 0; row < rows; row++) {
        html_add(out, "<tr><th scope=\"row\"><span class=\"note\">%zu</span> <bdi>%s</bdi></th>", row + 1,
                 names.item[row]);
        for (const struct cell *cell = &cells[row * columns]; cell < &cells[(row + 1) * columns]; cell++)
            write_cell(out, view, cell, names.item[row], names.item[cell->opponent]);
        html_add(out, "</tr>\n");
    }
    html_add(out, "</tbody></table></div></section>\n");
}

void standings_write_html(struct strbuf *out, const struct standings_view *view)
{
    if (!cJSON_GetArraySize(view->rows))
        return;
    write_standings(out, view);
    write_cross_table(out, view);
}
