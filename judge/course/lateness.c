#include "judge/course/lateness.h"

#include <string.h>

#include "judge/course/class_table.h"
#include "validator/support/suggest.h"

enum {
    EXTENSION_DAY_LIMIT = 1000,
    YEAR_SECONDS = 366 * 24 * 3600,
};

struct lateness {
    struct class *class;
    enum date_order order;
    struct timing *timings; /* one a student */
};

/* One of the two tables. */
struct table {
    struct class_table rows;
    int time, days, hours, status; /* columns */
};

static void table_free(struct table *table)
{
    class_table_close(&table->rows);
}

/* Moodle writes "-" for no time. */
static bool is_blank(const char *cell)
{
    return !*cell || strcmp(cell, "-") == 0;
}

static bool read_time(const struct lateness *lateness, const char *cell, struct datetime *parsed,
                      struct error *error)
{
    if (datetime_parse(cell, lateness->class->zone, lateness->order, parsed, error))
        return true;
    const size_t length = strlen(error->message);
    if (error->code == ERROR_AMBIGUOUS_DATE)
        snprintf(error->message + length, sizeof error->message - length,
                 ", or give --dates day-first or month-first");
    return false;
}

/* Of several hand-ins, the last is the one that a site's download holds. */
static bool read_hand_in(const struct lateness *lateness, const struct table *table,
                         const struct csv_row *row, struct timing *timing, struct error *error)
{
    struct datetime parsed;
    if (!read_time(lateness, csv_cell(row, table->time), &parsed, error))
        return false;
    timing->handed_in = parsed.first > timing->handed_in ? parsed.first : timing->handed_in;
    return true;
}

/* Of several extensions, the longest holds. None makes the due time earlier. */
static void extend(struct timing *timing, int64_t due)
{
    timing->extended |= due > timing->due;
    timing->due = due > timing->due ? due : timing->due;
}

/* The time in a worksheet's "Submitted for grading - Extension granted until: TIME", or NULL. */
static const char *find_granted(const struct table *table, const struct csv_row *row)
{
    static const char words[] = "Extension granted until:";
    const char *at = strstr(csv_cell(row, table->status), words);
    return at ? at + strlen(words) + strspn(at + strlen(words), " ") : NULL;
}

static bool read_granted(const struct lateness *lateness, const char *time, struct timing *timing,
                         struct error *error)
{
    struct datetime due;
    if (!read_time(lateness, time, &due, error))
        return error_prefix(error, "the extension");
    extend(timing, due.last);
    return true;
}

static bool read_extension(const struct lateness *lateness, const struct table *table,
                           const struct csv_row *row, struct timing *timing, struct error *error)
{
    const char *time = csv_cell(row, table->time), *days = csv_cell(row, table->days),
               *hours = csv_cell(row, table->hours);
    double span[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        const char *cell = i ? hours : days;
        if (!is_blank(cell) && (!csv_number(cell, &span[i]) || span[i] < 0 || span[i] > EXTENSION_DAY_LIMIT))
            return error_set(error, "\"%.100s\" is not a number of %s from 0 to %d", cell,
                             i ? "hours" : "days", EXTENSION_DAY_LIMIT);
    }
    struct datetime due = {.last = lateness->class->due};
    if (!is_blank(time) && !read_time(lateness, time, &due, error))
        return false;
    due.last = datetime_add_days(due.last, span[0], lateness->class->zone) + (int64_t)(span[1] * 3600);
    extend(timing, due.last);
    return true;
}

static bool find_columns(struct table *table, bool extensions, struct error *error)
{
    const struct csv_row *header = table->rows.who.header;
    table->status = table->rows.who.site == SITE_MOODLE ? csv_column(header, CSV_NAMES("Status")) : -1;
    table->days = extensions ? csv_column(header, CSV_NAMES("days", "extra days", "extension days")) : -1;
    table->hours = extensions ? csv_column(header, CSV_NAMES("hours", "extra hours")) : -1;
    if (extensions) {
        table->time =
            csv_column(header, CSV_NAMES("Extension due date", "due", "due date", "due at", "until"));
        return table->time >= 0 || table->days >= 0 || table->hours >= 0 || table->status >= 0 ||
               error_set(error, "no column is headed \"due\", \"days\" or \"hours\"");
    }
    table->time =
        csv_column(header, CSV_NAMES("handed in", "Last modified (submission)", "submitted at", "submitted",
                                     "submission time", "submission date", "timestamp", "time", "date"));
    if (table->time >= 0 && table->time == csv_column(header, CSV_NAMES("time")) &&
        csv_column(header, CSV_NAMES("date")) >= 0)
        return error_set(error, "put the date and the time together, in one column headed \"handed in\"");
    return table->time >= 0 ||
           error_set(error, "no column is headed \"handed in\", \"submitted\" or \"time\"");
}

static bool read_table(struct lateness *lateness, enum setting setting, struct error *error)
{
    const char *path = class_setting(lateness->class, setting);
    const bool extensions = setting == SETTING_EXTENSIONS;
    AUTO(table_free) struct table table = {0};
    AUTO_STRING_LIST struct string_list useless = {0};
    if (!path)
        return true;
    if (!class_table_open(lateness->class, setting, &table.rows, error))
        return false;
    if (!find_columns(&table, extensions, error))
        return error_prefix(error, "%s", path);
    FOREACH_TABLE_ROW (row, &table.rows) {
        const char *granted = find_granted(&table, row);
        const bool filled = !is_blank(csv_cell(row, table.time)) || !is_blank(csv_cell(row, table.days)) ||
                            !is_blank(csv_cell(row, table.hours));
        struct student *student = NULL;
        if ((filled || granted) && !class_table_find(&table.rows, row, &student, error))
            return false;
        if (!student)
            continue;
        struct timing *timing = &lateness->timings[student - lateness->class->students.item];
        if ((filled && !(extensions ? read_extension : read_hand_in)(lateness, &table, row, timing, error)) ||
            (granted && !read_granted(lateness, granted, timing, error)))
            return error_prefix(error, "%s: line %d", path, row->line);
        if (!timing->extended && (granted || (extensions && !is_blank(csv_cell(row, table.time)))))
            class_table_list(&useless, &table.rows, row);
    }
    notes_add_names(&lateness->class->folder.notes,
                    extensions ? "Extensions given though only the name fits"
                               : "Hand-in times taken though only the name fits",
                    &table.rows.guesses);
    notes_add_names(&lateness->class->folder.notes,
                    "Extensions that are no later than the due time, and change nothing", &useless);
    notes_add_names(&lateness->class->folder.notes,
                    extensions ? "Extensions that match no submission, or several"
                               : "Hand-in times that match no submission, or several",
                    &table.rows.unmatched);
    return true;
}

static bool read_due(struct lateness *lateness, struct error *error)
{
    static const char *const orders[] = {"day-first", "month-first", NULL};
    struct class *class = lateness->class;
    const char *due = class_setting(class, SETTING_DUE), *dates = class_setting(class, SETTING_DATES);
    if (dates && suggest_find(dates, orders) < 0)
        return suggest_error(error, "order of dates", dates, orders), false;
    lateness->order = dates ? DATES_DAY_FIRST + suggest_find(dates, orders) : DATES_UNKNOWN;
    const char *zone = class_setting(class, SETTING_ZONE) ?: datetime_zone_name(due);
    struct datetime parsed;
    if ((zone && !(class->zone = zone_load(zone, error))) || !read_time(lateness, due, &parsed, error))
        return error_prefix(error, "the due time");
    class->due = parsed.last;
    return true;
}

/* Canvas's file names say that a hand-in was late, but not by how much. */
static bool set_days_late(const struct lateness *lateness, struct error *error)
{
    struct class *class = lateness->class;
    AUTO_STRING_LIST struct string_list marked = {0}, unknown = {0}, late = {0}, distant = {0};
    bool any_canvas = false;
    FOREACH_STUDENT (student, class) {
        if (student->builtin)
            continue;
        const struct timing timing = lateness->timings[student - class->students.item];
        student->unsaved |= timing.handed_in != student->timing.handed_in ||
                            timing.due != student->timing.due || timing.extended != student->timing.extended;
        /* Only a regrade counts the days between the same two times again. */
        const bool counted = !class->regrading && student->days_late > 0 && timing.handed_in &&
                             timing.handed_in == student->timing.handed_in &&
                             timing.due == student->timing.due;
        student->timing = timing;
        if (!counted)
            student->days_late = timing.handed_in
                                     ? datetime_days_late(timing.handed_in, timing.due, class->zone)
                                     : timing.due && student->marked_late && !timing.extended;
        if (student->days_late > 0)
            student_list(&late, student);
        if (timing.handed_in && llabs(timing.handed_in - timing.due) > YEAR_SECONDS)
            student_list(&distant, student);
        any_canvas |= student->site == SITE_CANVAS;
        if (!timing.handed_in && student->marked_late && !timing.extended)
            student_list(&marked, student);
        else if (!timing.handed_in && timing.due && (student->marked_late || student->site != SITE_CANVAS))
            student_list(&unknown, student);
    }
    if (class->due && !any_canvas && !class_setting(class, SETTING_TIMES))
        return error_set(error,
                         "a due time needs --times: a file's own date does not tell when it was handed in");
    notes_add_names(&class->folder.notes,
                    class->due ? "Marked late by Canvas with no hand-in time, so counted as one day late"
                               : "Marked late by Canvas, but counted as on time, as no --due was given",
                    &marked);
    notes_add_names(&class->folder.notes, "No hand-in time, so counted as on time", &unknown);
    notes_add_names(&class->folder.notes,
                    "Handed in over a year from the due time, so check how the dates are written", &distant);
    if (!(rubric_uses(&class->folder.rubric) & METRIC_BIT(METRIC_DAYS_LATE)))
        notes_add_names(&class->folder.notes, "Late at no cost, as the rubric does not use days_late", &late);
    return true;
}

bool lateness_apply(struct class *class, struct error *error)
{
    AUTO_FREE struct timing *timings = calloc(class->students.count + 1, sizeof *timings);
    struct lateness lateness = {.class = class, .timings = timings};
    if (!timings)
        return error_no_memory(error);
    if (!class_setting(class, SETTING_DUE))
        return set_days_late(&lateness, error);
    if (!read_due(&lateness, error))
        return false;
    FOREACH_STUDENT (student, class)
        timings[student - class->students.item].due = class->due;
    return read_table(&lateness, SETTING_TIMES, error) && read_table(&lateness, SETTING_EXTENSIONS, error) &&
           set_days_late(&lateness, error);
}
