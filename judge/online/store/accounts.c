#include "judge/online/store/accounts.h"

#include <string.h>

#include "judge/online/clock.h"
#include "judge/online/nickname.h"
#define USER_VIEW                                                                                            \
    "SELECT name, full_name, email, nickname, admin AS \"admin?\", disabled AS \"disabled?\", created_at "   \
    "FROM users "
#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

bool name_check(const char *name, struct error *error)
{
    return (strspn(name, ALPHANUMERIC) && !name[strspn(name, ALPHANUMERIC "._@+-")] &&
            strlen(name) <= NAME_LIMIT) ||
           error_set(
               error,
               "\"%.80s\" cannot be a name: use 1 to %d ASCII letters, digits and . _ @ + -, starting with a "
               "letter or a digit",
               name, NAME_LIMIT);
}

static int64_t find_nickname(struct db *db, const char *nickname)
{
    return db_int(db, "SELECT id FROM users WHERE lower(nickname) = lower($1)", nickname);
}

static void generate_password(struct db *db, struct secret *password, struct password_hash *hash)
{
    if (!password_generate(password, hash))
        db_fail(db, DB_FAILED, "out of memory");
}

static struct secret generate_nickname(struct db *db)
{
    struct secret nickname;
    do
        snprintf(nickname.text, sizeof nickname.text, "player-%06u", randombytes_uniform(1000000));
    while (find_nickname(db, nickname.text));
    return nickname;
}

int64_t user_add(struct db *db, const struct account *account, struct secret *password)
{
    struct password_hash hash;
    generate_password(db, password, &hash);
    const struct secret nickname = generate_nickname(db);
    const int64_t user =
        db_int(db,
               "INSERT INTO users (name, full_name, email, nickname, password, admin, created_at) "
               "VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING id",
               account->name, account->full_name ?: "", account->email ?: "", nickname.text, hash.text,
               account->admin, clock_now());
    const int64_t namesake = user ? find_nickname(db, account->name) : 0;
    if (namesake) {
        const struct secret other = generate_nickname(db);
        db_run(db, "UPDATE users SET nickname = $2 WHERE id = $1", namesake, other.text);
    }
    return user;
}

int64_t user_find(struct db *db, const char *name)
{
    return db_int(db, "SELECT id FROM users WHERE lower(name) = lower($1)", name);
}

cJSON *user_view(struct db *db, int64_t user)
{
    return db_row(db, USER_VIEW "WHERE id = $1", user);
}

cJSON *users_list(struct db *db)
{
    return db_rows(db, USER_VIEW "ORDER BY lower(name)");
}

bool users_have_admin(struct db *db)
{
    return db_int(db, "SELECT id FROM users WHERE admin = 1 AND disabled = 0 LIMIT 1");
}

static bool resembles_another(struct db *db, int64_t user, const char *nickname)
{
    if (db_int(db, "SELECT 1 FROM users WHERE id = $1 AND nickname = $2", user, nickname))
        return false;
    const struct name_look wanted = name_look(nickname);
    AUTO_JSON cJSON *others = db_rows(db, "SELECT name, nickname FROM users WHERE id <> $1", user);
    FOREACH_ROW (other, others)
        if (strcmp(name_look(row_text(other, "name")).text, wanted.text) == 0 ||
            strcmp(name_look(row_text(other, "nickname")).text, wanted.text) == 0)
            return true;
    return false;
}

bool user_change(struct db *db, int64_t user, const struct user_change *change)
{
    if (change->nickname && resembles_another(db, user, change->nickname))
        return false;
    db_run(db,
           "UPDATE users SET full_name = COALESCE($2, full_name), email = COALESCE($3, email), "
           "nickname = COALESCE($4, nickname), admin = COALESCE(NULLIF($5, -1), admin), "
           "disabled = COALESCE(NULLIF($6, -1), disabled) WHERE id = $1",
           user, change->full_name, change->email, change->nickname, change->admin, change->disabled);
    return true;
}

cJSON *user_login(struct db *db, const char *name)
{
    return db_row(db, "SELECT id, password FROM users WHERE lower(name) = lower($1) AND disabled = 0", name);
}

void user_set_password(struct db *db, int64_t user, const struct password_hash *hash, int64_t kept_token)
{
    db_run(db, "UPDATE users SET password = $2 WHERE id = $1", user, hash->text);
    db_run(db, "DELETE FROM tokens WHERE user_id = $1 AND id <> $2", user, kept_token);
}

void user_reset_password(struct db *db, int64_t user, struct secret *password)
{
    struct password_hash hash;
    generate_password(db, password, &hash);
    user_set_password(db, user, &hash, 0);
    db_run(db,
           "DELETE FROM login_attempts WHERE source IN (SELECT source FROM login_attempts, users "
           "WHERE users.id = $1 AND substr(source, 1, length(name) + 1) = lower(name) || ' ')",
           user);
}

int64_t token_add(struct db *db, int64_t user, const char *kind, const char *label, struct secret *token)
{
    *token = token_new();
    db_lock_user(db, user);
    if (db_int(db, "SELECT COUNT(*) FROM tokens WHERE user_id = $1 AND kind = $2", user, kind) >=
        TOKEN_LIMIT) {
        if (strcmp(kind, TOKEN_SESSION) != 0)
            return 0;
        db_run(db,
               "DELETE FROM tokens WHERE id = (SELECT MIN(id) FROM tokens WHERE user_id = $1 AND kind = $2)",
               user, kind);
    }
    const struct hash hash = token_hash(token->text);
    return db_int(db,
                  "INSERT INTO tokens (hash, user_id, kind, label, created_at) VALUES ($1, $2, $3, $4, $5) "
                  "RETURNING id",
                  hash.text, user, kind, label, clock_now());
}

cJSON *token_find(struct db *db, const char *kind, const char *token)
{
    const struct hash hash = token_hash(token);
    return db_row(db,
                  "SELECT t.id AS token, u.id, u.name, u.admin AS \"admin?\" FROM tokens t "
                  "JOIN users u ON u.id = t.user_id WHERE t.hash = $1 AND t.kind = $2 AND u.disabled = 0 "
                  "AND (t.kind <> 'session' OR t.created_at > $3)",
                  hash.text, kind, clock_now() - SESSION_DAYS * DAY_MS);
}

cJSON *tokens_list(struct db *db, int64_t user)
{
    return db_rows(
        db,
        "SELECT id, label, created_at FROM tokens WHERE user_id = $1 AND kind = 'bearer' ORDER BY id DESC",
        user);
}

bool token_remove(struct db *db, int64_t user, int64_t token)
{
    return db_run(db, "DELETE FROM tokens WHERE user_id = $1 AND id = $2", user, token);
}

bool login_count(struct db *db, const char *source, int limit)
{
    const int64_t now = clock_now();
    db_run(db, "DELETE FROM login_attempts WHERE source = lower($1) AND started_at < $2", source,
           now - LOGIN_MINUTES * MINUTE_MS);
    return db_int(db,
                  "INSERT INTO login_attempts VALUES (lower($1), 1, $2) ON CONFLICT (source) "
                  "DO UPDATE SET attempts = login_attempts.attempts + 1 RETURNING attempts",
                  source, now) <= limit;
}

void login_uncount(struct db *db, const char *source)
{
    db_run(db, "UPDATE login_attempts SET attempts = attempts - 1 WHERE source = lower($1)", source);
}

void accounts_sweep(struct db *db)
{
    const int64_t now = clock_now();
    db_run(db, "DELETE FROM tokens WHERE kind = 'session' AND created_at < $1", now - SESSION_DAYS * DAY_MS);
    db_run(db, "DELETE FROM login_attempts WHERE started_at < $1", now - LOGIN_MINUTES * MINUTE_MS);
}
