#include "judge/cli/client/saved_login.h"

#include <string.h>
#include <sys/stat.h>

#include "validator/support/file.h"

enum {
    LOGIN_FORMAT = 1
};

static const char *from_environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static struct path login_folder(void)
{
    const char *shared = from_environment("XDG_CONFIG_HOME");
    return shared && *shared == '/' ? path_join(shared, "tilejudge")
                                    : path_join(from_environment("HOME") ?: ".", ".config/tilejudge");
}

struct path login_path(void)
{
    return path_join(login_folder().text, "login.json");
}

static bool is_same_server(const char *first, const char *second)
{
    while (*first && *first == *second)
        first++, second++;
    return !first[strspn(first, "/")] && !second[strspn(second, "/")];
}

bool login_open(struct login *login, const char *url, struct error *error)
{
    const struct path path = login_path();
    if (access(path.text, F_OK) == 0) {
        login->saved = json_read_file(path.text, JSON_FILE_LIMIT, error);
        if (!login->saved || !json_check_format(login->saved, LOGIN_FORMAT, error))
            return error_prefix(error, "the saved login cannot be read, so remove %s", path.text);
    }
    const char *saved_url = row_text(login->saved, "server");
    url = url ?: from_environment("TILEJUDGE_SERVER") ?: saved_url ?: "http://127.0.0.1:8048";
    if (!strstr(url, "://"))
        return error_set(
            error,
            "\"%s\" is not a server's address: put https:// or http:// in front, as your browser shows it",
            url);
    /* An address that is copied from the browser ends in the page that was open. */
    login->remote.url = login->url = strndup(url, strcspn(url, "#"));
    if (!login->url)
        return error_no_memory(error);
    login->remote.token = from_environment("TILEJUDGE_TOKEN");
    if (!login->remote.token && saved_url && is_same_server(saved_url, login->remote.url))
        login->remote.token = row_text(login->saved, "token");
    bool exposed;
    if (!remote_check_url(login->remote.url, &exposed, error))
        return false;
    if (exposed)
        fputs("Warning: this address does not use https, so others on the network can read what you send.\n",
              stderr);
    return true;
}

void login_close(struct login *login)
{
    remote_close(&login->remote);
    json_cleanup(&login->saved);
    free(login->url);
}

bool login_save(const char *url, const char *token, struct error *error)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", LOGIN_FORMAT);
    json_add_text(json, "server", url);
    json_add_text(json, "token", token);
    AUTO_STRBUF struct strbuf text = {0};
    json_print(&text, json);
    strbuf_add_char(&text, '\n');
    umask(077);
    AUTO(file_draft_close) struct file_draft draft = FILE_DRAFT_INIT;
    return folder_make_all(login_folder().text, error) && file_draft_open(&draft, login_path().text, error) &&
           (fchmod(draft.fd, 0600) == 0 || error_errno(error, "cannot make %s private", draft.path)) &&
           file_draft_write(&draft, strbuf_text(&text), text.length, error) &&
           file_draft_commit(&draft, error);
}
