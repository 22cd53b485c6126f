/* grades.csv. */
#include "judge/course/views.h"

#include <math.h>

#include "judge/course/groups.h"

static const enum metric listed_metrics[] = {METRIC_MEAN_SCORE,       METRIC_MAX_TILE,
                                             METRIC_WIN_RATE,         METRIC_SOLVED_PERCENT,
                                             METRIC_MOVES_PER_SECOND, METRIC_CPU_SECONDS};

static const char *const first_headings[] = {"student", "name", "verdict", "grade", "full_marks", NULL};
static const char *const last_headings[] = {"penalties", "days_late", "handed_in", "language",
                                            "official",  "message",   "evidence",  NULL};

/* No criterion may pass for one of the fixed columns. */
static void write_criterion_heading(struct csv_writer *writer, const char *name)
{
    bool taken = strcasecmp(name, "group") == 0;
    for (const char *const *heading = first_headings; *heading; heading++)
        taken |= strcasecmp(name, *heading) == 0;
    for (const char *const *heading = last_headings; *heading; heading++)
        taken |= strcasecmp(name, *heading) == 0;
    for (size_t i = 0; i < COUNT_OF(listed_metrics); i++)
        taken |= strcasecmp(name, metric_names[listed_metrics[i]]) == 0;
    char heading[64];
    snprintf(heading, sizeof heading, "%.32s (points)", name);
    csv_add_text(writer, taken ? heading : name);
}

static bool has_groups(const struct class *class)
{
    FOREACH_STUDENT (student, class)
        if (*student_group(student))
            return true;
    return false;
}

/* The metrics that any student has. Their values mean nothing. */
static struct metrics measured_in(const struct class *class)
{
    struct metrics all = {0};
    FOREACH_STUDENT (student, class) {
        const struct metrics *own = &student->result.metrics;
        all.measured |= own->measured;
        for (int i = 0; i < own->named.count; i++)
            named_metrics_set(&all.named, own->named.item[i].name, 0);
    }
    return all;
}

static void write_header(struct csv_writer *writer, const struct class *class, const struct metrics *measured,
                         bool groups)
{
    for (const char *const *heading = first_headings; *heading; heading++)
        csv_add_text(writer, *heading);
    if (groups)
        csv_add_text(writer, "group");
    for (size_t i = 0; i < class->folder.rubric.criterion_count; i++)
        write_criterion_heading(writer, class->folder.rubric.criteria[i].name);
    for (size_t i = 0; i < COUNT_OF(listed_metrics); i++)
        if (metrics_have(measured, listed_metrics[i]))
            csv_add_text(writer, metric_names[listed_metrics[i]]);
    for (int i = 0; i < measured->named.count; i++) {
        char heading[METRIC_NAME_SIZE + 16];
        snprintf(heading, sizeof heading, "%s (metric)", measured->named.item[i].name);
        csv_add_text(writer, heading);
    }
    csv_add_row(writer, last_headings);
}

static void write_row(struct csv_writer *writer, const struct class *class, const struct student *student,
                      struct person person, const struct metrics *measured, bool groups)
{
    const struct result *result = &student->result;
    const double grade = result_grade(result);
    csv_add_text(writer, person.id);
    csv_add_text(writer, person.name);
    csv_add_text(writer, verdict_names[result->verdict]);
    csv_add_number(writer, result_final_grade(result), 2);
    csv_add_number(writer, result->marks.full, 2);
    if (groups)
        csv_add_text(writer, student_group(student));
    for (size_t i = 0; i < class->folder.rubric.criterion_count; i++)
        if (result->marks.criteria[i].unmarked)
            csv_add_text(writer, NOT_MARKED_YET);
        else
            csv_add_number(writer,
                           isnan(grade) && !result->marks.criteria[i].by_hand
                               ? NAN
                               : formula_round(result->marks.criteria[i].points, 2),
                           2);
    for (size_t i = 0; i < COUNT_OF(listed_metrics); i++) {
        const enum metric metric = listed_metrics[i];
        if (metrics_have(measured, metric))
            csv_add_number(writer,
                           metrics_have(&result->metrics, metric) ? result->metrics.value[metric] : NAN,
                           metric == METRIC_MAX_TILE || metric == METRIC_MOVES_PER_SECOND ? 0 : 2);
    }
    for (int i = 0; i < measured->named.count; i++)
        csv_add_number(writer, named_metrics_get(&result->metrics.named, measured->named.item[i].name), 6);
    AUTO_STRBUF struct strbuf penalties = {0};
    for (const struct mark *mark = result->marks.penalties;
         mark < result->marks.penalties + result->marks.penalty_count; mark++)
        if (!*mark->unmeasured)
            strbuf_printf(&penalties, "%s%s (%g%%)", penalties.length ? ", " : "", mark->name, mark->percent);
    csv_add_text(writer, strbuf_text(&penalties));
    csv_add_number(writer, ceil(student->days_late * 100 - 1e-9) / 100,
                   2); /* up, so that late never reads as 0 */
    const struct datetime_text handed_in = datetime_write(student->timing.handed_in, class->zone);
    csv_add_row(writer, CSV_NAMES(student->timing.handed_in ? handed_in.text : "",
                                  strbuf_text(&result->language), result->unofficial.count ? "no" : "yes",
                                  strbuf_text(&result->message), evidence_names[result->evidence]));
}

/* Excel needs the mark to read UTF-8, and scripts are better off without it, so ASCII gets none. */
void views_write_grades(struct strbuf *out, const struct class *class)
{
    AUTO_STRBUF struct strbuf table = {0};
    struct csv_writer writer = {.out = &table};
    const struct metrics measured = measured_in(class);
    const bool groups = has_groups(class);
    write_header(&writer, class, &measured, groups);
    FOREACH_STUDENT (student, class) {
        if (!student->builtin && !student->members)
            write_row(&writer, class, student, student_person(student), &measured, groups);
        FOREACH_MEMBER (member, student)
            write_row(&writer, class, student, member_person(member), &measured, groups);
    }
    bool ascii = true;
    for (size_t i = 0; i < table.length; i++)
        ascii &= !(table.data[i] & 0x80);
    strbuf_add_text(out, ascii ? "" : CSV_MARK);
    strbuf_add(out, table.data, table.length);
    out->failed |= table.failed;
}
