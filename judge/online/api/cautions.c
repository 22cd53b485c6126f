#include "judge/online/api/cautions.h"

#include "judge/course/gradebook.h"

static const struct caution {
    const char *flag, *word, *note;
} cautions[] = {
    {"provisional", "provisional", "Provisional grades, which the final run will replace"},
    {"unproven", "unproven", UNPROVEN_NOTE},
    {"unloaded_weights", "weights not loaded", UNLOADED_NOTE},
    {0},
};

static bool student_has(const cJSON *student, const struct caution *caution, int place)
{
    const cJSON *cells = json_get(student, "grades");
    int at = 0;
    FOREACH_ROW (cell, cells)
        if ((at++ == place || place < 0) && row_flag(cell, caution->flag))
            return true;
    return false;
}

bool cautions_exist(const cJSON *book)
{
    const cJSON *students = json_get(book, "students");
    FOREACH_ROW (student, students)
        for (const struct caution *caution = cautions; caution->flag; caution++)
            if (student_has(student, caution, -1))
                return true;
    return false;
}

void cautions_write(struct strbuf *out, const cJSON *book, const cJSON *student)
{
    const cJSON *problems = json_get(book, "problems");
    int place = 0;
    FOREACH_ROW (problem, problems) {
        for (const struct caution *caution = cautions; caution->flag; caution++)
            if (student_has(student, caution, place))
                strbuf_printf(out, "%s%s: %s", out->length ? "; " : "", row_text(problem, "name"),
                              caution->word);
        place++;
    }
}

void cautions_add_notes(struct string_list *notes, const cJSON *book, int place)
{
    const cJSON *students = json_get(book, "students");
    for (const struct caution *caution = cautions; caution->flag; caution++) {
        AUTO_STRING_LIST struct string_list names = {0};
        AUTO_STRBUF struct strbuf series = {0};
        FOREACH_ROW (student, students)
            if (student_has(student, caution, place))
                string_list_printf(&names, "%s", row_text(student, "name"));
        string_list_write_series(&series, &names, names.count);
        if (names.count)
            string_list_printf(notes, "%s: %s", caution->note, strbuf_text(&series));
    }
}
