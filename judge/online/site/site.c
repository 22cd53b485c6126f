#include "judge/online/site/site.h"

#include <string.h>

#include "judge/support/clutter.h"
#include "validator/support/embed.h"

EMBED_FILE(site_result_css, "judge/result/assets/result.css");
EMBED_FILE(controls_css, "judge/online/site/controls.css");
EMBED_FILE(site_css, "judge/online/site/site.css");
EMBED_FILE(dom_js, "judge/online/site/dom.js");
EMBED_FILE(account_js, "judge/online/site/account.js");
EMBED_FILE(admin_js, "judge/online/site/admin.js");
EMBED_FILE(api_js, "judge/online/site/api.js");
EMBED_FILE(audit_js, "judge/online/site/audit.js");
EMBED_FILE(authoring_js, "judge/online/site/authoring.js");
EMBED_FILE(cautions_js, "judge/online/site/cautions.js");
EMBED_FILE(courses_js, "judge/online/site/courses.js");
EMBED_FILE(editor_js, "judge/online/site/editor.js");
EMBED_FILE(encodings_js, "judge/online/site/encodings.js");
EMBED_FILE(enrolment_js, "judge/online/site/enrolment.js");
EMBED_FILE(extensions_js, "judge/online/site/extensions.js");
EMBED_FILE(final_run_js, "judge/online/site/final_run.js");
EMBED_FILE(format_js, "judge/online/site/format.js");
EMBED_FILE(forms_js, "judge/online/site/forms.js");
EMBED_FILE(grades_js, "judge/online/site/grades.js");
EMBED_FILE(leaderboard_js, "judge/online/site/leaderboard.js");
EMBED_FILE(marks_js, "judge/online/site/marks.js");
EMBED_FILE(overrides_js, "judge/online/site/overrides.js");
EMBED_FILE(picker_js, "judge/online/site/picker.js");
EMBED_FILE(problems_js, "judge/online/site/problems.js");
EMBED_FILE(queue_js, "judge/online/site/queue.js");
EMBED_FILE(rejudges_js, "judge/online/site/rejudges.js");
EMBED_FILE(replays_js, "judge/online/site/replays.js");
EMBED_FILE(roster_js, "judge/online/site/roster.js");
EMBED_FILE(roster_columns_js, "judge/online/site/roster_columns.js");
EMBED_FILE(router_js, "judge/online/site/router.js");
EMBED_FILE(session_js, "judge/online/site/session.js");
EMBED_FILE(statement_js, "judge/online/site/statement.js");
EMBED_FILE(submission_js, "judge/online/site/submission.js");
EMBED_FILE(submissions_js, "judge/online/site/submissions.js");
EMBED_FILE(table_js, "judge/online/site/table.js");
EMBED_FILE(tournaments_js, "judge/online/site/tournaments.js");
EMBED_FILE(ui_js, "judge/online/site/ui.js");
EMBED_FILE(start_js, "judge/online/site/start.js");

/* In the order of loading, which matters only for dom.js, the first script, and start.js, the last. */
static const struct page_asset assets[] = {
    {"result.css", site_result_css},
    {"controls.css", controls_css},
    {"site.css", site_css},
    {"dom.js", dom_js},
    {"account.js", account_js},
    {"admin.js", admin_js},
    {"api.js", api_js},
    {"audit.js", audit_js},
    {"authoring.js", authoring_js},
    {"clutter.js", "const CLUTTER_PATTERNS = \"" CLUTTER_PATTERNS "\";\n"},
    {"cautions.js", cautions_js},
    {"courses.js", courses_js},
    {"editor.js", editor_js},
    {"encodings.js", encodings_js},
    {"enrolment.js", enrolment_js},
    {"extensions.js", extensions_js},
    {"final_run.js", final_run_js},
    {"format.js", format_js},
    {"forms.js", forms_js},
    {"grades.js", grades_js},
    {"leaderboard.js", leaderboard_js},
    {"marks.js", marks_js},
    {"overrides.js", overrides_js},
    {"picker.js", picker_js},
    {"problems.js", problems_js},
    {"queue.js", queue_js},
    {"rejudges.js", rejudges_js},
    {"replays.js", replays_js},
    {"roster.js", roster_js},
    {"roster_columns.js", roster_columns_js},
    {"router.js", router_js},
    {"session.js", session_js},
    {"statement.js", statement_js},
    {"submission.js", submission_js},
    {"submissions.js", submissions_js},
    {"table.js", table_js},
    {"tournaments.js", tournaments_js},
    {"ui.js", ui_js},
    {"start.js", start_js},
    {0},
};

const struct page_asset *site_find_asset(const char *name)
{
    for (const struct page_asset *asset = assets; asset->name; asset++)
        if (strcmp(asset->name, name) == 0)
            return asset;
    return page_find_asset(name);
}

void site_write_shell(struct strbuf *out)
{
    const struct page page = {
        .title = "Online judge", .assets_url = SITE_ASSETS_URL, .viewer = true, .extra = assets};
    page_begin(out, &page);
    html_add(out,
             "<noscript><p class=\"callout warn\">These pages need JavaScript. Without it, submit your work "
             "with <code>tilejudge submit</code>.</p></noscript>\n");
    page_end(out, &page);
}

void site_write_message(struct strbuf *out, const char *title, const char *message)
{
    static const struct page_asset styles[] = {{"site.css", site_css}, {0}};
    const struct page page = {.title = title, .assets_url = SITE_ASSETS_URL, .extra = styles};
    page_begin(out, &page);
    html_add(out,
             "<div class=\"card stack narrow\"><h1>%s</h1><p>%s</p><p><a href=\"/\">Back to the login "
             "page</a></p></div>\n",
             title, message);
    page_end(out, &page);
}
