#include "judge/arena/accounts.h"

#include <ctype.h>
#include <sodium.h>

#include "judge/support/hash.h"
#include "validator/support/file.h"

static struct hash hash_password(struct line password)
{
    return hash_of(password.text, password.length);
}

bool account_check_name(struct line name, struct error *error)
{
    bool plain = name.length && name.length <= ACCOUNT_NAME_LIMIT;
    for (size_t i = 0; plain && i < name.length; i++)
        plain = isalnum((unsigned char)name.text[i]) || (name.text[i] && strchr("_.-", name.text[i]));
    return plain || error_set(error, "\"%s\" cannot be a name: that is 1 to %d letters, digits, _, . and -",
                              line_quote(name).text, ACCOUNT_NAME_LIMIT);
}

static bool check_account(const cJSON *account, struct error *error)
{
    const char *hash = "";
    bool admin;
    return account_check_name(line_of(account->string), error) &&
           json_check_keys(account, (const char *const[]){"hash", "admin", NULL}, error) &&
           json_get_bool(account, "admin", &admin, error) && json_get_string(account, "hash", &hash, error) &&
           (strlen(hash) == HASH_LENGTH ||
            error_set(error, "\"hash\": is not one that \"tilejudge arena account\" wrote"));
}

static bool check_accounts(const cJSON *json, struct error *error)
{
    if (!json_check_format(json, ACCOUNTS_FORMAT, error) ||
        !json_check_keys(json, (const char *const[]){"format", "accounts", NULL}, error))
        return false;
    const cJSON *all = json_get(json, "accounts");
    if (!cJSON_IsObject(all))
        return error_set(error, "\"accounts\": must be an object, with a key for each name");
    for (const cJSON *account = all->child; account; account = account->next)
        if (!check_account(account, error))
            return error_prefix(error, "account \"%s\"", account->string);
    return true;
}

bool accounts_refresh(struct accounts *accounts, struct error *error)
{
    const struct stat before = accounts->file, *now = &accounts->file;
    if (sodium_init() < 0)
        return error_set(error, "libsodium cannot start");
    if (stat(accounts->path, &accounts->file) != 0)
        return error_errno(error, "cannot read the accounts in %s", accounts->path);
    if (accounts->json && now->st_ino == before.st_ino && now->st_ctim.tv_sec == before.st_ctim.tv_sec &&
        now->st_ctim.tv_nsec == before.st_ctim.tv_nsec)
        return true;
    AUTO_JSON cJSON *json = json_read_file(accounts->path, JSON_FILE_LIMIT, error);
    if (!json)
        return false;
    if (!check_accounts(json, error))
        return error_prefix(error, "%s", accounts->path);
    cJSON_Delete(accounts->json);
    accounts->json = TAKE(json);
    return true;
}

bool accounts_begin(struct accounts *accounts, struct error *error)
{
    if (sodium_init() < 0 || access(accounts->path, F_OK) == 0 || errno != ENOENT)
        return accounts_refresh(accounts, error);
    accounts->json = cJSON_CreateObject();
    return (cJSON_AddNumberToObject(accounts->json, "format", ACCOUNTS_FORMAT) &&
            cJSON_AddObjectToObject(accounts->json, "accounts")) ||
           error_no_memory(error);
}

bool accounts_verify(const struct accounts *accounts, const char *name, struct line password, bool *admin)
{
    const cJSON *account = json_get(json_get(accounts->json, "accounts"), name);
    const struct hash digest = hash_password(password);
    if (!account ||
        sodium_memcmp(json_get(account, "hash")->valuestring, digest.text, sizeof digest.text) != 0)
        return false;
    *admin = cJSON_IsTrue(json_get(account, "admin"));
    return true;
}

bool accounts_set(struct accounts *accounts, const char *name, bool admin,
                  char password[ACCOUNT_PASSWORD_LENGTH + 1], struct error *error)
{
    static const char symbols[] = "23456789abcdefghijkmnpqrstuvwxyz";
    if (!account_check_name(line_of(name), error))
        return false;
    for (int i = 0; i < ACCOUNT_PASSWORD_LENGTH; i++)
        password[i] = symbols[randombytes_uniform(sizeof symbols - 1)];
    password[ACCOUNT_PASSWORD_LENGTH] = '\0';
    cJSON *all = cJSON_GetObjectItemCaseSensitive(accounts->json, "accounts");
    admin |= cJSON_IsTrue(json_get(json_get(all, name), "admin"));
    cJSON_DeleteItemFromObjectCaseSensitive(all, name);
    cJSON *account = cJSON_AddObjectToObject(all, name);
    return (cJSON_AddStringToObject(account, "hash", hash_password(line_of(password)).text) &&
            cJSON_AddBoolToObject(account, "admin", admin)) ||
           error_no_memory(error);
}

bool accounts_save(const struct accounts *accounts, struct error *error)
{
    AUTO_FREE char *text = cJSON_Print(accounts->json);
    if (!text)
        return error_no_memory(error);
    if (strlen(text) > JSON_FILE_LIMIT)
        return error_set(error, "%s would be over 1 MB, which is some 8,000 accounts", accounts->path);
    return file_replace(accounts->path, text, strlen(text), error);
}

void accounts_free(struct accounts *accounts)
{
    cJSON_Delete(TAKE(accounts->json));
}
