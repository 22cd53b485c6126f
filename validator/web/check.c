/* Checks a dropped log, with the code behind `validate` and `show --html`. */
#include "judge/pages/viewer.h"
#include "validator/library/library.h"
#include "validator/validate/report.h"
#include "validator/web/exports.h"

/* Of the last log, so that a student can take one of its games over. The view uses the options' rules. */
static struct library_options options;
static struct log_view view;

char *web_reply_text(const char *key, const char *text)
{
    AUTO_JSON cJSON *reply = cJSON_CreateObject();
    json_add_text(reply, key, text);
    return library_print(reply, NULL);
}

char *web_reply_error(const struct error *error)
{
    return web_reply_text("error", error->message);
}

const struct replay_frames *web_find_game(uint64_t number)
{
    for (size_t i = 0; i < view.replay_count; i++)
        if (view.replays[i].number == number)
            return &view.replays[i];
    return NULL;
}

static bool read_log(const char *request, struct error *error)
{
    log_view_free(&view);
    library_options_free(&options);
    int game = 0;
    AUTO_JSON cJSON *json = json_parse(request, strlen(request), error);
    return json && json_get_int(json, "game", 1, INT32_MAX, &game, error) &&
           library_options_read(json_text(json, "options"), &options, error) &&
           log_view_read(STDIN_FILENO, &(struct view_request){.validate = options.validate, .game = game},
                         &view, error);
}

char *web_check(const char *request)
{
    struct error error;
    if (!read_log(request, &error))
        return web_reply_error(&error);
    AUTO_JSON cJSON *json = validation_to_json(&view.validation, options.file);
    AUTO_FREE char *report = library_print(json, NULL);
    AUTO_STRBUF struct strbuf text = {0};
    AUTO_STRBUF struct strbuf html = {0};
    validation_write(&text, &view.validation, options.file, false);
    viewer_write_body(&html, &view, options.file);
    if (!report || text.failed || html.failed)
        return NULL;
    AUTO_JSON cJSON *reply = cJSON_CreateObject();
    json_add_text(reply, "report", report);
    json_add_text(reply, "text", strbuf_text(&text));
    json_add_text(reply, "html", strbuf_text(&html));
    return library_print(reply, NULL);
}
