/* The instructor's page. */
#include "judge/course/views.h"

#include <ctype.h>
#include <math.h>

#include "judge/pages/chart.h"
#include "judge/result/result_html.h"
#include "validator/support/embed.h"
#include "validator/support/format.h"
#include "validator/support/text.h"

EMBED_FILE(class_css, "judge/course/assets/class.css");
EMBED_FILE(class_js, "judge/course/assets/class.js");

static void write_link(struct strbuf *out, const struct student *student)
{
    html_add(out, "<a href=\"students/");
    for (const unsigned char *at = (const unsigned char *)student->subfolder; *at; at++)
        strbuf_printf(out, isalnum(*at) ? "%c" : "%%%02X", *at);
    html_add(out, "/feedback.html\">%s</a>", *student->name ? student->name : student->id);
}

static void write_members(struct strbuf *out, const struct class *class, const struct cluster *cluster)
{
    html_add(out, "<p class=\"members\">");
    for (size_t i = 0; i < cluster->members.count; i++) {
        write_link(out, cluster_member(class, cluster, i));
        html_add(out, " ");
    }
    html_add(out, "</p>");
}

static void write_top(struct strbuf *out, const struct class *class, const struct overview *overview)
{
    html_add(out, "<header><h1>%s</h1><p>%s", class->folder.problem->title, class->folder.problem->name);
    if (class->due)
        html_add(out, " · due %s", datetime_write(class->due, class->zone).text);
    html_add(out,
             " · <a href=\"grades.csv\">grades.csv</a></p></header>\n<dl class=\"figures totals\">"
             "<div><dt>Students</dt><dd>%zu</dd></div><div><dt>Accepted</dt><dd>%zu</dd></div>",
             class->students.count, overview->verdicts[VERDICT_AC]);
    if (overview->graded)
        html_add(out,
                 "<div><dt>Median grade</dt><dd>%.1f</dd></div><div><dt>Mean grade</dt><dd>%.1f</dd></div>",
                 overview->median, overview->mean);
    html_add(out, "</dl>\n");
}

static void write_unloaded(struct strbuf *out, const struct class *class)
{
    AUTO(cluster_free) struct cluster students = {0};
    FOREACH_STUDENT (student, class)
        if (student->result.unloaded_weights.count)
            vec_push(&students.members, (size_t)(student - class->students.item));
    if (!students.members.count)
        return;
    html_add(out,
             "<section class=\"callout warn\"><h2>Weights were not loaded</h2><p>These programs never opened "
             "their large data files, so their grades may be those of untrained players. To give them "
             "arguments, run <code>grade-all</code> again with <code>--overrides</code>.</p>");
    write_members(out, class, &students);
    html_add(out, "</section>\n");
}

static void write_notes(struct strbuf *out, const struct class *class, const struct overview *overview)
{
    const size_t failed = overview->verdicts[VERDICT_JE];
    size_t unofficial = 0;
    FOREACH_STUDENT (student, class)
        unofficial += student->result.unofficial.count > 0;
    if (!failed && !unofficial && !class->folder.notes.count)
        return;
    html_add(out, "<section class=\"callout warn\"><h2>To look into</h2><ul>");
    if (failed)
        html_add(out,
                 "<li>The judge failed on %zu submission%s, which left no grade. Fix the cause and run "
                 "<code>grade-all</code> again.</li>",
                 failed, text_plural(failed));
    if (unofficial)
        html_add(out, "<li>Unofficial results, from a trial or without the sandbox: %zu.</li>", unofficial);
    for (size_t i = 0; i < class->folder.notes.count; i++)
        html_add(out, "<li>%s</li>", class->folder.notes.item[i]);
    html_add(out, "</ul></section>\n");
}

static void write_spread(struct strbuf *out, const struct class *class, const struct overview *overview)
{
    struct histogram histogram = {0};
    FOREACH_STUDENT (student, class)
        if (student->result.verdict != VERDICT_JE)
            histogram_add(&histogram, (uint64_t)fmin(student->result.marks.grade, 1e15));
    html_add(out, "<section class=\"card\"><h2>Grades</h2><p class=\"note\">");
    if (overview->graded)
        html_add(out, "From %s to %s, out of %s.</p>", format_tenths(overview->low).text,
                 format_tenths(overview->high).text, format_tenths(overview->full).text);
    else
        html_add(out, "Nobody has a grade yet.</p>");
    chart_histogram(out, &histogram, "student");
    html_add(out, "<p class=\"verdicts\">");
    for (int verdict = 0; verdict <= VERDICT_JE; verdict++) {
        if (!overview->verdicts[verdict])
            continue;
        html_add(out, "<span>");
        result_html_badge(out, verdict);
        html_add(out, " %zu</span>", overview->verdicts[verdict]);
    }
    html_add(out, "</p></section>");
}

static void write_faults(struct strbuf *out, const struct class *class, const cluster_list *faults)
{
    html_add(out,
             "<section class=\"card\"><h2>Most common faults</h2><p class=\"note\">%s</p><div "
             "class=\"common-faults\">",
             faults->count ? "Open one for an example, and who has it."
                           : "None: all were accepted, with no penalty.");
    for (const struct cluster *fault = faults->item; fault < faults->item + faults->count; fault++) {
        html_add(out, "<details><summary><span>%s</span>", fault->title);
        result_html_meter(out, (double)fault->members.count / (double)faults->item->members.count);
        html_add(out, "<b>%zu</b></summary>", fault->members.count);
        if (fault->example.length)
            html_add(out, "<p class=\"note\">%s</p>", fault->example.data);
        write_members(out, class, fault);
        html_add(out, "</details>");
    }
    html_add(out, "</div></section>");
}

static void write_copies(struct strbuf *out, const struct class *class, const cluster_list *copies)
{
    html_add(
        out, "<section class=\"card\"><h2>Sources in common</h2><p class=\"note\">%s</p>",
        copies->count
            ? "These share most of their code beyond the starter, whatever its names, comments and layout. "
              "It is a reason to read them side by side, not proof. Grades are not affected."
            : "No two submissions share most of their code beyond the starter.");
    for (const struct cluster *copy = copies->item; copy < copies->item + copies->count; copy++) {
        html_add(out, "<div class=\"copy\"><span class=\"badge warn\">%d%% alike</span>", copy->percent);
        write_members(out, class, copy);
        html_add(out, "</div>");
    }
    html_add(out, "</section>\n");
}

/* A cell with the value that it sorts by. */
static void write_metric(struct strbuf *out, const struct result *result, enum metric metric)
{
    const double value = result->metrics.value[metric];
    if (result->verdict == VERDICT_AC && metrics_have(&result->metrics, metric))
        html_add(out, "<td class=\"number wide\" data-value=\"%f\">%s</td>", value,
                 format_number(value >= 1000 ? floor(value) : value).text);
    else
        html_add(out, "<td class=\"wide\" data-value=\"-1\"></td>");
}

static void write_student(struct strbuf *out, const struct student *student, const enum metric metrics[2])
{
    const struct result *result = &student->result;
    html_add(out, "<tr><th scope=\"row\">");
    write_link(out, student);
    if (*student->name)
        html_add(out, " <span class=\"note\">%s</span>", student->id);
    html_add(out, "</th><td>");
    result_html_badge(out, result->verdict);
    if (result->verdict == VERDICT_JE)
        html_add(out, "</td><td class=\"number note\" data-value=\"-1\">none</td>");
    else
        html_add(out, "</td><td class=\"number\" data-value=\"%.2f\"><b>%.2f</b></td>", result->marks.grade,
                 result->marks.grade);
    write_metric(out, result, metrics[0]);
    write_metric(out, result, metrics[1]);
    html_add(out, "<td class=\"wide note\">");
    int listed = marks_pending(&result->marks) && result->verdict != VERDICT_JE;
    if (listed)
        html_add(out, "Grade so far: a part is " NOT_MARKED_YET);
    for (size_t i = 0; i < result->marks.penalty_count; i++)
        if (!*result->marks.penalties[i].unmeasured)
            html_add(out, "%s%s", listed++ ? " · " : "", result->marks.penalties[i].name);
    if (student->days_late > 0)
        html_add(out, "%s%s past due", listed++ ? " · " : "", views_lateness(student->days_late).text);
    if (result_is_unproven(result))
        html_add(out, "%sUnproven", listed++ ? " · " : "");
    if (student->timing.extended)
        html_add(out, "%sExtension", listed++ ? " · " : "");
    if (student->similarity.percent)
        html_add(out, "%sSources in common", listed ? " · " : "");
    html_add(out, "</td></tr>\n");
}

static void write_students(struct strbuf *out, const struct class *class)
{
    const struct kind *kind = class->folder.problem->kind;
    const enum metric metrics[] = {kind->score.metric, kind->speed.metric};
    html_add(out,
             "<section class=\"card\" id=\"students\"><div class=\"bar\"><h2>Students</h2>"
             "<input type=\"search\" placeholder=\"Find a student or verdict\" aria-label=\"Find a student "
             "or verdict\" hidden></div>"
             "<table><thead><tr><th>Student</th><th>Verdict</th><th class=\"number\">Grade</th>"
             "<th class=\"number wide\">%s</th><th class=\"number wide\">%s</th><th "
             "class=\"wide\">Remarks</th></tr></thead><tbody>\n",
             kind->score.heading, kind->speed.heading);
    FOREACH_STUDENT (student, class)
        write_student(out, student, metrics);
    html_add(out, "</tbody></table><p class=\"note\" role=\"status\"></p></section>\n");
}

void views_write_class_page(struct strbuf *out, const struct class *class, const struct overview *overview)
{
    static const struct page_asset assets[] = {{"class.css", class_css}, {"class.js", class_js}, {0}};
    const struct page page = {.title = class->folder.problem->title, .extra = assets};
    page_begin(out, &page);
    write_top(out, class, overview);
    write_unloaded(out, class);
    write_notes(out, class, overview);
    html_add(out, "<div class=\"columns\">");
    write_spread(out, class, overview);
    write_faults(out, class, &overview->faults);
    html_add(out, "</div>\n");
    write_copies(out, class, &overview->copies);
    write_students(out, class);
    page_end(out, &page);
}
