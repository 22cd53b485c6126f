#include "judge/build/weights.h"

#include "judge/language/sources.h"
#include "validator/support/path.h"
#include "validator/support/text.h"

enum {
    WEIGHTS_SIZE = 1 << 20, /* the least */
    NAMES_SHOWN = 3,
};

static void add_weights(struct string_list *paths, const struct inventory *files)
{
    FOREACH_ITEM (item, files)
        if (item->content == CONTENT_DATA && item->size >= WEIGHTS_SIZE && !item_is_document(item))
            string_list_add(paths, item->path);
}

bool weights_find(struct program *program, const struct inventory *built, const struct languages *languages,
                  struct error *error)
{
    AUTO_INVENTORY struct inventory linked = {0};
    add_weights(&program->weights, built);
    if (program->weights.count && !inventory_scan(&linked, program->folder, languages, error))
        return false;
    add_weights(&program->watched, &linked);
    /* With more files than a box can watch, nothing can be said. */
    if (program->watched.count > BOX_WATCH_LIMIT) {
        string_list_free(&program->watched);
        string_list_free(&program->weights);
    }
    return (!program->weights.failed && !program->watched.failed) || error_no_memory(error);
}

void weights_report(struct result *result, const struct string_list *weights)
{
    AUTO_STRING_LIST struct string_list unloaded = {0}, logs = {0};
    AUTO_STRBUF struct strbuf names = {0}, warning = {0};
    struct error ignored;
    string_list_from_json(result->findings, "left_out", &logs, &ignored);
    for (size_t i = 0; result->verdict == VERDICT_AC && !result->opened_weights && i < weights->count; i++)
        if (!string_list_has(&logs, weights->item[i]))
            string_list_add(&unloaded, weights->item[i]);
    string_list_free(&result->unloaded_weights);
    string_list_add_all(&result->unloaded_weights, &unloaded);
    if (!unloaded.count)
        return;
    string_list_write_series(&names, &unloaded, NAMES_SHOWN);
    strbuf_printf(
        &warning,
        "The program never opened %s, so its weights were not loaded and it may have played "
        "untrained. If it needs an argument to load them, " SETTINGS_ADVICE
        " {\"arguments\": [\"--play=load=%s alpha=0\"]}. From 2022, the course's framework calls that "
        "option --slide.",
        strbuf_text(&names), unloaded.item[0]);
    if (!string_list_has(&result->warnings, strbuf_text(&warning)))
        string_list_add(&result->warnings, strbuf_text(&warning));
}

/* The FILE of the course's "--play=name=x load=FILE", or empty. */
static struct path file_to_load(const char *argument)
{
    static const char key[] = "load=";
    for (const char *at = argument; (at = strstr(at, key)); at++)
        if (at > argument && strchr(" =", at[-1]))
            return path_printf("%.*s", (int)strcspn(at + strlen(key), " "), at + strlen(key));
    return (struct path){0};
}

/* The course's framework exits with no message when it cannot open its weights. */
void weights_report_missing(struct result *result, const struct program *program)
{
    for (size_t i = 0; result->verdict == VERDICT_RTE && i < program->command.count; i++) {
        const struct path file = file_to_load(program->command.item[i]);
        /* With "..", the path could ask about the judge's own files. */
        if (!file.text[0] || strstr(file.text, "..") ||
            access(path_join(program->folder, file.text).text, F_OK) == 0)
            continue;
        AUTO_STRBUF struct strbuf sentence = {0};
        strbuf_printf(&sentence,
                      " Its arguments tell it to load %.200s, but the submission has no such file.",
                      file.text);
        text_add_line(&result->message, strbuf_text(&sentence));
        return;
    }
}
