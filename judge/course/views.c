#include "judge/course/views.h"

#include <math.h>

#include "judge/course/gradebook.h"
#include "judge/support/checksums.h"
#include "validator/support/file.h"
#include "validator/support/text.h"

struct datetime_text views_lateness(double days)
{
    const uint64_t minutes = (uint64_t)ceil(days * 24 * 60 - 1e-6), hours = minutes / 60, whole = hours / 24;
    struct datetime_text out;
    if (whole && hours % 24)
        snprintf(out.text, sizeof out.text, "%u day%s %u hour%s", (unsigned)whole, text_plural(whole),
                 (unsigned)(hours % 24), text_plural(hours % 24));
    else
        snprintf(out.text, sizeof out.text, "%u %s%s", (unsigned)(whole ?: hours ?: minutes),
                 whole ? "day" : hours ? "hour" : "minute", text_plural(whole ?: hours ?: minutes));
    return out;
}

static void note_edited_feedback(struct class *class)
{
    AUTO_STRING_LIST struct string_list kept = {0};
    FOREACH_STUDENT (student, class)
        if (student->edited_feedback)
            string_list_add(&kept, student->edited_feedback);
    notes_add_names(&class->folder.notes,
                    "Feedback pages with your edits were written again. Your versions are kept as", &kept);
}

void views_note_unproven(const struct class *class, struct string_list *notes)
{
    AUTO_STRING_LIST struct string_list unproven = {0};
    if (class->folder.problem && class->folder.problem->evidence == EVIDENCE_POLICY_OFF)
        return;
    FOREACH_STUDENT (student, class)
        if (result_is_unproven(&student->result))
            student_list(&unproven, student);
    notes_add_names(notes, UNPROVEN_NOTE, &unproven);
}

bool views_save_class(struct class *class, struct error *error)
{
    AUTO_STRBUF struct strbuf grades = {0}, page = {0};
    AUTO(overview_free) struct overview overview = {0};
    note_edited_feedback(class);
    views_note_unproven(class, &class->folder.notes);
    views_write_grades(&grades, class);
    if (!checksums_write(class->folder.path, GRADES_FILE, &grades, &class->folder.notes, error))
        return false;
    if (class->folder.kind == FOLDER_TOURNAMENT)
        return true;
    if (!overview_make(class, &overview))
        return error_no_memory(error);
    views_write_class_page(&page, class, &overview);
    return file_replace_text(class_path(class, NULL, "index.html").text, &page, error);
}
