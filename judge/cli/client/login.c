#include <string.h>

#include "judge/cli/client/commands.h"
#include "judge/cli/client/saved_login.h"
#include "judge/cli/command.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "judge/online/secrets.h"
#include "validator/support/text.h"

struct answer {
    char text[PASSWORD_MOST + 3];
};

/* From the terminal, or else a line of standard input. */
static bool ask(const char *prompt, bool secret, struct answer *answer)
{
    const bool terminal = isatty(STDIN_FILENO);
    if (terminal && secret) {
        snprintf(answer->text, sizeof answer->text, "%s", getpass(prompt) ?: "");
    } else {
        if (terminal)
            fputs(prompt, stderr);
        if (!fgets(answer->text, sizeof answer->text, stdin))
            return false;
    }
    answer->text[strcspn(answer->text, "\r\n")] = '\0';
    return *answer->text;
}

static int log_in(struct remote *remote, const char *name)
{
    struct answer typed, password;
    if ((!name && !ask("Name: ", false, &typed)) || !ask("Password: ", true, &password))
        return print_failure(
            "a login needs a name and a password; in a script, give each as a line of standard input");
    char label[HOST_NAME_MAX + 32] = "tilejudge login on ";
    gethostname(strchr(label, '\0'), HOST_NAME_MAX);
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    json_add_text(body, "name", name ?: typed.text);
    json_add_text(body, "password", password.text);
    json_add_text(body, "token", label);
    struct error error;
    remote->token = NULL;
    AUTO_JSON cJSON *me = remote_call(remote, "POST", "/login", body, &error);
    if (!me || !login_save(remote->url, row_text(me, "token"), &error))
        return print_error(&error);
    AUTO_STRBUF struct strbuf line = {0};
    AUTO_STRBUF struct strbuf clean = {0};
    strbuf_printf(&line, "Logged in to %s as %s. The token is in %s.\n", remote->url,
                  row_text(me, "name") ?: "", login_path().text);
    text_add_clean(&clean, strbuf_text(&line), line.length);
    return print_text(&clean) ? EXIT_ACCEPTED : EXIT_ERROR;
}

static int log_out(struct login *login)
{
    struct remote *remote = &login->remote;
    remote->url = row_text(login->saved, "server");
    remote->token = row_text(login->saved, "token");
    if (!remote->url || !remote->token)
        return print_failure("there is no saved login");
    struct error error;
    AUTO_JSON cJSON *done = remote_call(remote, "POST", "/logout", &(cJSON){.type = cJSON_Object}, &error);
    if (unlink(login_path().text) != 0)
        return print_failure("cannot remove %s: %s", login_path().text, strerror(errno));
    if (!done && remote->status != 401)
        return print_failure(
            "the token is removed from this computer, but the server did not revoke it (%s); "
            "revoke it on your account's page",
            error.message);
    puts("Logged out. The token is revoked.");
    return EXIT_ACCEPTED;
}

int command_login(int argc, char **argv)
{
    const char *server = NULL;
    bool forget = false;
    const struct option options[] = {
        SERVER_OPTION(&server),
        {"forget", NULL, "log out: revoke the saved token, and remove it", .flag = &forget},
        {0},
    };
    const struct usage usage = {
        .command = "login",
        .synopsis = "[NAME] [OPTIONS]",
        .about = "Asks for your password and saves a token, so that `submit` does not ask again. If standard "
                 "input\n"
                 "is not a terminal, the password is read from it as one line.",
        .example = "tilejudge login s001 --server https://judge.example.edu",
        .options = options,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    AUTO(login_close) struct login login = {0};
    struct error error;
    if (!login_open(&login, server, &error))
        return print_error(&error);
    return forget ? log_out(&login) : log_in(&login.remote, operands.count ? operands.words[0] : NULL);
}
