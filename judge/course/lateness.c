#include "judge/course/lateness.h"

#include <string.h>

#include "validator/support/suggest.h"

enum {
    EXTENSION_DAY_LIMIT = 1000,
    YEAR_SECONDS = 366 * 24 * 3600,
};

struct lateness {
    struct class *class;
    enum date_order order;
    struct student_index known;
    struct timing *timings; /* one a student */
};

/* One of the two tables. */
struct table {
    struct csv csv;
    struct student_columns who;
    int time, days, hours;        /* columns */
    struct candidate *candidates; /* one a student */
};

/* What the rows that seem to be one student's have for ids. */
struct candidate {
    const char *unknown_id; /* of the first row that fits by name alone */
    bool contested;         /* a row fits by its id, or two have different unknown ids */
};

static void table_free(struct table *table)
{
    csv_free(&table->csv);
    free(table->candidates);
}

/* Moodle writes "-" for no time. */
static bool is_blank(const char *cell)
{
    return !*cell || strcmp(cell, "-") == 0;
}

static bool read_time(const struct lateness *lateness, const char *cell, struct datetime *moment,
                      struct error *error)
{
    if (datetime_parse(cell, lateness->class->zone, lateness->order, moment, error))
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
    struct datetime moment;
    if (!read_time(lateness, csv_cell(row, table->time), &moment, error))
        return false;
    timing->handed_in = moment.first > timing->handed_in ? moment.first : timing->handed_in;
    return true;
}

/* Of several extensions, the longest holds. None makes the due time earlier. */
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
    timing->extended |= due.last > timing->due;
    timing->due = due.last > timing->due ? due.last : timing->due;
    return true;
}

static bool find_columns(struct table *table, bool extensions, struct error *error)
{
    if (!student_columns_find(&table->csv, NULL, &table->who, error))
        return false;
    const struct csv_row *header = table->who.header;
    table->days = extensions ? csv_column(header, CSV_NAMES("days", "extra days", "extension days")) : -1;
    table->hours = extensions ? csv_column(header, CSV_NAMES("hours", "extra hours")) : -1;
    if (extensions) {
        table->time =
            csv_column(header, CSV_NAMES("Extension due date", "due", "due date", "due at", "until"));
        return table->time >= 0 || table->days >= 0 || table->hours >= 0 ||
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

/* The id of a row that fits by its name alone, or NULL. A column headed "student" may hold just the name. */
static const char *unknown_id(const struct table *table, const struct csv_row *row, struct match_result found)
{
    const char *id = student_row_id(&table->who, row);
    return found.by_name && *id && strcmp(id, csv_cell(row, table->who.name)) != 0 ? id : NULL;
}

static bool gather_candidates(const struct lateness *lateness, struct table *table, struct error *error)
{
    if (!(table->candidates = calloc(lateness->class->students.count + 1, sizeof *table->candidates)))
        return error_no_memory(error);
    for (const struct csv_row *row = table->who.header + 1; row < table->csv.row + table->csv.count; row++) {
        const struct match_result found = student_index_find_row(&lateness->known, &table->who, row);
        if (found.person < 0)
            continue;
        struct candidate *candidate = &table->candidates[found.person];
        const char *id = unknown_id(table, row, found);
        candidate->unknown_id = candidate->unknown_id ?: id;
        candidate->contested |= !found.by_name || (id && !student_ids_equal(id, candidate->unknown_id));
    }
    return true;
}

/* A row that may be a namesake's is nobody's. */
static struct match_result find_student(const struct lateness *lateness, const struct table *table,
                                        const struct csv_row *row)
{
    const struct match_result found = student_index_find_row(&lateness->known, &table->who, row);
    return unknown_id(table, row, found) && table->candidates[found.person].contested
               ? (struct match_result){.person = -1}
               : found;
}

static bool read_table(struct lateness *lateness, enum setting setting, struct error *error)
{
    const char *path = class_setting(lateness->class, setting);
    const bool extensions = setting == SETTING_EXTENSIONS;
    AUTO(table_free) struct table table = {0};
    AUTO_STRING_LIST struct string_list unmatched = {0}, guesses = {0}, useless = {0};
    if (!path)
        return true;
    table.csv.charset = class_setting(lateness->class, SETTING_ENCODING);
    if (!csv_read_file(path, &table.csv, error))
        return false;
    if (!find_columns(&table, extensions, error))
        return error_prefix(error, "%s", path);
    if (!gather_candidates(lateness, &table, error))
        return false;
    for (const struct csv_row *row = table.who.header + 1; row < table.csv.row + table.csv.count; row++) {
        if (row->count > table.who.header->count)
            return error_set(error,
                             "%s: line %d has more cells than the header: put a cell with a \"%c\" in quotes",
                             path, row->line, table.csv.separator);
        if (is_blank(csv_cell(row, table.time)) && is_blank(csv_cell(row, table.days)) &&
            is_blank(csv_cell(row, table.hours)))
            continue;
        const struct match_result found = find_student(lateness, &table, row);
        AUTO_STRBUF struct strbuf name = {0};
        if (!student_row_write(&name, &table.who, row))
            strbuf_printf(&name, "line %d", row->line);
        if (found.person < 0) {
            string_list_add(&unmatched, strbuf_text(&name));
            continue;
        }
        const struct person person = student_person(&lateness->class->students.item[found.person]);
        if (found.renamed)
            return student_row_refuse_renamed(&table.who, row, &person, error) ||
                   error_prefix(error, "%s", path);
        struct timing *timing = &lateness->timings[found.person];
        if (!(extensions ? read_extension : read_hand_in)(lateness, &table, row, timing, error))
            return error_prefix(error, "%s: line %d", path, row->line);
        if (unknown_id(&table, row, found))
            string_list_add(&guesses, strbuf_text(&name));
        if (extensions && !timing->extended && !is_blank(csv_cell(row, table.time)))
            string_list_add(&useless, strbuf_text(&name));
    }
    notes_add_names(&lateness->class->folder.notes,
                    extensions ? "Extensions given though only the name fits"
                               : "Hand-in times taken though only the name fits",
                    &guesses);
    notes_add_names(&lateness->class->folder.notes,
                    "Extensions that are no later than the due time, and change nothing", &useless);
    notes_add_names(&lateness->class->folder.notes,
                    extensions ? "Extensions that match no submission, or several"
                               : "Hand-in times that match no submission, or several",
                    &unmatched);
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
    struct datetime moment;
    if ((zone && !(class->zone = zone_load(zone, error))) || !read_time(lateness, due, &moment, error))
        return error_prefix(error, "the due time");
    class->due = moment.last;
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
        student->timing = timing;
        student->days_late = timing.handed_in ? datetime_days_late(timing.handed_in, timing.due)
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
    FOREACH_STUDENT (student, class) {
        const struct person person = student_person(student);
        student_index_add(&lateness.known, &person);
        timings[student - class->students.item].due = class->due;
    }
    const bool read = (student_index_sort(&lateness.known) || error_no_memory(error)) &&
                      read_table(&lateness, SETTING_TIMES, error) &&
                      read_table(&lateness, SETTING_EXTENSIONS, error);
    student_index_free(&lateness.known);
    return read && set_days_late(&lateness, error);
}
