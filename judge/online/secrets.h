/* Passwords and tokens. Only their hashes are stored. Call sodium_init first. */
#pragma once

#include <sodium.h>

#include "judge/support/hash.h"

enum {
    PASSWORD_LEAST = 10, /* bytes of one that a person chooses */
    PASSWORD_MOST = 1024,
};

struct secret {
    char text[72];
};

struct password_hash {
    char text[crypto_pwhash_STRBYTES];
};

/* A seed for the judge's randomness, in decimal. */
struct secret seed_new(void);

struct secret token_new(void);
/* What the store holds in its place. */
struct hash token_hash(const char *token);
/* What a page must send beside this session's cookie. */
struct hash token_csrf(const char *token);

/*
 * 80 random bits. They need no stretching, so the hash takes microseconds and a roster of thousands is quick.
 */
bool password_generate(struct secret *password, struct password_hash *hash);

/* These take 64 MB and about 0.1 s, and so only a few run at once: hold nothing that others wait for. */
bool password_hash(const char *password, struct password_hash *hash);
/* As slow to fail with NULL for `hash`, or with a generated password's, so that the time does not reveal
 * whether an account exists. */
bool password_matches(const char *hash, const char *password);
