#include "judge/pages/viewer.h"

#include <inttypes.h>
#include <math.h>

#include "judge/pages/page.h"
#include "validator/support/text.h"
#include "validator/validate/report.h"

void viewer_add_shape(cJSON *json, const struct rules *rules)
{
    cJSON_AddStringToObject(json, "style", game_names[rules->spec.game]);
    cJSON_AddNumberToObject(json, "rows", rules->spec.rows);
    cJSON_AddNumberToObject(json, "columns", rules->spec.columns);
    cJSON_AddBoolToObject(json, "hints", rules_have_hints(rules));
    cJSON *faces = cJSON_AddArrayToObject(json, "faces");
    for (int tile = 0; faces && tile <= game_top_tile(rules->spec.game); tile++)
        cJSON_AddItemToArray(faces, cJSON_CreateNumber((double)rules_face(rules, tile)));
}

cJSON *viewer_to_json(const struct log_view *view)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", VIEWER_FORMAT);
    viewer_add_shape(json, view->validation.rules);
    cJSON_AddNumberToObject(json, "game", (double)view->opening->number);
    cJSON_AddNumberToObject(json, "move", view->move);
    cJSON *games = cJSON_AddArrayToObject(json, "games");
    for (size_t i = 0; games && i < view->replay_count; i++)
        if (!cJSON_AddItemToArray(games, replay_frames_to_json(&view->replays[i])))
            return NULL;
    return games ? TAKE(json) : NULL;
}

void viewer_write(struct strbuf *out, const struct log_view *view)
{
    AUTO_JSON cJSON *json = viewer_to_json(view);
    out->failed |= !json;
    html_add(out, "<section class=\"card\" aria-label=\"Game viewer\"><div data-viewer>"
                  "<noscript>The game viewer needs JavaScript.</noscript>");
    html_add_json(out, json);
    html_add(out, "</div>");
    if (view->replay_count < view->validation.games)
        html_add(out,
                 "<p class=\"note left-out\">This page holds %s of the log's %s games. For any other, run "
                 "<code>tilejudge show</code> with <code>--game N</code>.</p>",
                 html_count(view->replay_count).text, html_count(view->validation.games).text);
    html_add(out, "</section>\n");
}

void viewer_write_findings(struct strbuf *out, const struct validation *validation)
{
    const struct explanation_text cause = validation_cause(validation);
    if (cause.text)
        html_add(out, "<section class=\"callout warn\"><h2>%s</h2><p>%s</p></section>\n", cause.heading,
                 cause.text);
    for (size_t i = 0; i < validation->audit.count; i++) {
        const struct finding *finding = &validation->audit.item[i];
        char chance[16];
        snprintf(chance, sizeof chance, "%.0e", finding->p);
        html_add(out,
                 "<section class=\"callout warn\"><h2>Audit: %s</h2><p>%s <span class=\"note\">"
                 "The chance of this in an honest log is at most %s.</span></p></section>\n",
                 finding->test, finding->message, chance);
    }
}

static void write_faults(struct strbuf *out, const struct log_view *view)
{
    const struct validation *validation = &view->validation;
    html_add(out, "<section class=\"card\"><h2>Faults</h2><p class=\"note\">Games by their first fault:");
    for (int kind = 0, listed = 0; kind < FAULT_KINDS; kind++)
        if (validation->fault_counts[kind])
            html_add(out, "%s %s %s", listed++ ? "," : "", fault_kind_name(kind),
                     html_count(validation->fault_counts[kind]).text);
    html_add(out, ".%s</p><ul class=\"faults\">",
             validation->fault_count > VIEW_FAULTS ? " These come first in the log." : "");
    for (size_t i = 0, listed = 0; i < view->replay_count && listed < VIEW_FAULTS; i++) {
        const struct fault *fault = &view->replays[i].fault;
        if (!fault->kind)
            continue;
        listed++;
        html_add(out,
                 "<li><a href=\"#game=%" PRIu64 "\">Game %s, move %s</a> <span class=\"badge bad\">%s</span> "
                 "<span>%s</span></li>",
                 fault->game, html_count(fault->game).text, html_count(fault->move).text,
                 fault_kind_name(fault->kind), fault->message);
    }
    html_add(out, "</ul></section>\n");
}

void viewer_write_totals(struct strbuf *out, const struct log_view *view)
{
    const struct summary *summary = &view->validation.summary;
    if (summary->games) {
        html_add(out,
                 "<div class=\"columns\"><section class=\"card\"><h2>Scores</h2>"
                 "<p class=\"note\">%s valid game%s: mean %s, from %s to %s.</p>",
                 html_count(summary->games).text, text_plural(summary->games),
                 html_count((uint64_t)llround(summary_mean_score(summary))).text,
                 html_count(summary->min_score).text, html_count(summary->max_score).text);
        chart_histogram(out, &view->scores, "game");
        html_add(out, "</section><section class=\"card\"><h2>Tiles reached</h2>");
        chart_reach(out, view->validation.rules, summary);
        html_add(out, "</section></div>\n");
    }
    if (view->validation.fault_count)
        write_faults(out, view);
}

void viewer_write_verdict(struct strbuf *out, const struct validation *validation)
{
    static const char *const tones[] = {[LOG_VALID] = "good", [LOG_INVALID] = "bad", [LOG_SUSPECT] = "warn"};
    const char *rules = validation->rules->spec.name;
    html_add(out, "<div class=\"log-verdict\"><span class=\"badge %s\">%s", tones[validation->verdict],
             log_verdict_names[validation->verdict]);
    if (validation->detected_rules)
        html_add(out, " as %s", rules);
    html_add(out, "</span><p>Rules <b>%s</b>%s · %s game%s", rules,
             validation->detected_rules ? " (detected)" : "", html_count(validation->games).text,
             text_plural(validation->games));
    if (validation->fault_count)
        html_add(out, " · %s with a fault", html_count(validation->games - validation->summary.games).text);
    else
        html_add(out, " · %s move%s", html_count(validation->moves).text, text_plural(validation->moves));
    if (validation->verdict == LOG_SUSPECT)
        html_add(out, ". Every move is legal, but the new tiles are not drawn as the rules say.");
    html_add(out, "</p></div>");
}

void viewer_write_body(struct strbuf *out, const struct log_view *view, const char *title)
{
    const struct validation *validation = &view->validation;
    html_add(out, "<header><h1>%s</h1> ", title);
    viewer_write_verdict(out, validation);
    html_add(out, "</header>\n");
    viewer_write_findings(out, validation);
    viewer_write(out, view);
    viewer_write_totals(out, view);
}

void viewer_write_page(struct strbuf *out, const struct log_view *view, const char *title)
{
    const struct page page = {.title = title, .viewer = true};
    page_begin(out, &page);
    viewer_write_body(out, view, title);
    page_end(out, &page);
}
