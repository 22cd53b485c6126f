/* The front page of a tournament. It may be shown to all entrants, so it has no grades. */
#include "judge/pages/standings.h"
#include "judge/tournament/pages.h"
#include "validator/support/vec.h"

static void write_pair_address(struct strbuf *out, const void *tournament, size_t match)
{
    const uint32_t *entrant = tournament_games(tournament, match)->entrant;
    const int lower = entrant[1] < entrant[0];
    html_add(out, "pairs/%u-%u.html", entrant[lower] + 1, entrant[!lower] + 1);
}

static void write_tables(struct strbuf *out, const struct tournament *tournament)
{
    uint32_t rows[ENTRANT_LIMIT];
    for (size_t row = 0; row < tournament->field_count; row++)
        rows[tournament->standings[row].entrant] = row;
    AUTO_VEC VEC(struct standings_match) matches = {0};
    for (size_t i = 0; i < tournament->match_count; i++) {
        const struct match match = tournament_match(tournament, i);
        vec_push(&matches, (struct standings_match){{rows[match.entrant[0]], rows[match.entrant[1]]},
                                                    tournament->records[i].round,
                                                    (float)match_points(&match, 0)});
    }
    AUTO_JSON cJSON *json = tournament_to_json(tournament);
    AUTO_STRBUF struct strbuf repeats = {0};
    tournament_describe_repeats(&repeats, tournament);
    out->failed |= !json || matches.failed;
    const struct standings_view view = {
        .rows = json_get(json, "standings"),
        .matches = matches.item,
        .match_count = matches.count,
        .rounds = tournament->spec.plan.system == PAIRING_SWISS ? tournament->rounds : 0,
        .note = strbuf_text(&repeats),
        .write_address = write_pair_address,
        .context = tournament,
    };
    standings_write_html(out, &view);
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
    write_tables(out, tournament);
    write_left_out(out, tournament);
    page_end(out, &page);
}
