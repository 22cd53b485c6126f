#include "judge/online/secrets.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "judge/online/gate.h"

#define TOKEN_PREFIX "tj_"
#define STEPS crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE
#define MEMORY crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE

static struct gate stretching = GATE_INIT(2);

struct secret seed_new(void)
{
    uint64_t seed;
    randombytes_buf(&seed, sizeof seed);
    struct secret digits;
    snprintf(digits.text, sizeof digits.text, "%" PRIu64, seed);
    return digits;
}

struct secret token_new(void)
{
    unsigned char bytes[24];
    randombytes_buf(bytes, sizeof bytes);
    struct secret token = {TOKEN_PREFIX};
    sodium_bin2hex(token.text + strlen(TOKEN_PREFIX), 2 * sizeof bytes + 1, bytes, sizeof bytes);
    return token;
}

struct hash token_hash(const char *token)
{
    return hash_of(token, strlen(token));
}

struct hash token_csrf(const char *token)
{
    struct hasher hasher;
    hasher_start(&hasher);
    hasher_add(&hasher, "csrf ", 5);
    hasher_add(&hasher, token, strlen(token));
    return hasher_end(&hasher);
}

bool password_generate(struct secret *password, struct password_hash *hash)
{
    static const char letters[] = "0123456789abcdefghjkmnpqrstvwxyz";
    *password = (struct secret){"xxxx-xxxx-xxxx-xxxx"};
    for (char *each = password->text; *each; each++)
        if (*each != '-')
            *each = letters[randombytes_uniform(sizeof letters - 1)];
    return crypto_pwhash_argon2id_str(hash->text, password->text, strlen(password->text),
                                      crypto_pwhash_argon2id_OPSLIMIT_MIN,
                                      crypto_pwhash_argon2id_MEMLIMIT_MIN) == 0;
}

bool password_hash(const char *password, struct password_hash *hash)
{
    gate_enter(&stretching);
    const int code = crypto_pwhash_argon2id_str(hash->text, password, strlen(password), STEPS, MEMORY);
    gate_leave(&stretching);
    return code == 0;
}

bool password_matches(const char *hash, const char *password)
{
    const bool stretched = hash && crypto_pwhash_argon2id_str_needs_rehash(hash, STEPS, MEMORY) == 0;
    if (stretched)
        gate_enter(&stretching);
    const bool matches = hash && crypto_pwhash_argon2id_str_verify(hash, password, strlen(password)) == 0;
    if (stretched)
        gate_leave(&stretching);
    else if (!matches)
        password_hash(password, &(struct password_hash){0});
    return matches;
}
