#include "judge/cli/class_options.h"

#include "judge/build/overrides.h"
#include "judge/cli/print.h"
#include "judge/course/groups.h"
#include "judge/course/lateness.h"
#include "judge/course/marks_table.h"
#include "validator/support/suggest.h"
#include "validator/support/text.h"

bool take_settings(struct class *class, const char *const settings[SETTINGS], struct error *error)
{
    for (int setting = 0; setting < SETTINGS; setting++)
        if (!result_folder_set(&class->folder, setting, settings[setting], error))
            return false;
    const bool tables = (settings[SETTING_TIMES] && class_setting(class, SETTING_TIMES)) ||
                        (settings[SETTING_EXTENSIONS] && class_setting(class, SETTING_EXTENSIONS));
    return !tables || class_setting(class, SETTING_DUE) ||
           error_set(error, "--times and --extensions need --due");
}

bool read_class_tables(struct class *class, struct error *error)
{
    return groups_apply(class, error) && lateness_apply(class, error) && marks_table_apply(class, error);
}

bool open_class_download(struct class *class, const char *path, const char *layout,
                         const struct languages *languages, enum box_tier tier, struct download *download,
                         struct error *error)
{
    const int site = layout ? suggest_find(layout, course_site_names) : LAYOUT_DETECT;
    if (layout && site < 0)
        return suggest_error(error, "layout", layout, course_site_names), false;
    const struct download_request request = {.path = path,
                                             .layout = site,
                                             .skip = CSV_NAMES(class->folder.path,
                                                               class_setting(class, SETTING_WEIGHTS) ?: "",
                                                               class_setting(class, SETTING_STARTER) ?: "",
                                                               class_setting(class, SETTING_OVERRIDES) ?: ""),
                                             .tier = tier,
                                             .languages = languages};
    if (!download_open(&request, download, error))
        return false;
    notes_add_names(&class->folder.notes, "Left out, because they are no student's submission",
                    &download->ignored);
    const struct person first = handin_person(download->handins.item);
    if (person_is_anonymous(&first))
        string_list_add(
            &class->folder.notes,
            "This download is anonymous. Its ids are in no gradebook, so these grades cannot be exported.");
    return true;
}

/* --layout is not for weights. If their names fit no site, they are plain, and unmatched ones are listed. */
static bool open_weights(const char *path, enum box_tier tier, struct download *weights, struct error *error)
{
    struct download_request request = {.path = path, .layout = LAYOUT_DETECT, .tier = tier};
    if (download_open(&request, weights, error))
        return true;
    download_close(weights);
    request.layout = SITE_NONE;
    return download_open(&request, weights, error);
}

bool open_class_weights(struct class *class, enum box_tier tier, struct download *download,
                        struct download *weights, struct error *error)
{
    const char *path = class_setting(class, SETTING_WEIGHTS);
    return !path ||
           (open_weights(path, tier, weights, error) &&
            download_match_weights(download, weights, &class->folder.notes, error)) ||
           error_prefix(error, "--weights");
}

bool open_class_overrides(struct class *class, const struct languages *languages, cJSON **overrides,
                          struct error *error)
{
    const char *path = class_setting(class, SETTING_OVERRIDES);
    if (!path)
        return true;
    *overrides = overrides_read_file(path, languages, error);
    if (!*overrides)
        return error_prefix(error, "--overrides");
    AUTO_STRING_LIST struct string_list unknown = {0};
    for (const cJSON *one = (*overrides)->child; one; one = one->next) {
        struct student *student = class_find(class, one->string);
        if (student)
            student->overrides = one;
        else
            string_list_add(&unknown, one->string);
    }
    notes_add_names(&class->folder.notes, "Overrides that were not used, because no student has that id",
                    &unknown);
    return true;
}

void print_download(const struct download *download)
{
    static const char *const layouts[] = {"plain folder", "Canvas download", "Moodle download"};
    fprintf(stderr, "Found %zu submission%s in a %s.\n", download->handins.count,
            text_plural(download->handins.count), layouts[download->site]);
}

int print_class_error(const struct error *error)
{
    if (error->code != ERROR_ENCODING)
        return print_error(error);
    return print_failure("%s\nName the file's encoding, as in --encoding BIG5, or save it as \"CSV UTF-8\".",
                         error->message);
}
