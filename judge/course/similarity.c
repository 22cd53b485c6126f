#include "judge/course/similarity.h"

#include <ctype.h>
#include <string.h>

#include "validator/support/suggest.h"

enum {
    /*
     * A fingerprint is ignored if over a third of the different submissions have it. These bound that third.
     */
    COMMON_LEAST = 10,
    COMMON_MOST = 100,
};

#define HASH_START 0xCBF29CE484222325U
#define HASH_PRIME 0x100000001B3U

/* FNV-1a. */
static uint64_t hash_bytes(const void *bytes, size_t length)
{
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * HASH_PRIME;
    return hash;
}

/* ---- Tokens ---- */

static bool is_keyword(const char *word, size_t length)
{
    static const char *const keywords[] = {"if",     "else",   "elif",   "for",      "while",  "do",
                                           "switch", "case",   "break",  "continue", "return", "def",
                                           "class",  "struct", "in",     "and",      "or",     "not",
                                           "lambda", "const",  "static", "import",   "try",    NULL};
    char text[12];
    return length < sizeof text &&
           (snprintf(text, sizeof text, "%.*s", (int)length, word), suggest_find(text, keywords) >= 0);
}

static bool in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character & 0x80;
}

static const char *past(const char *at, const char *end, const char *closing)
{
    const char *found = memmem(at, (size_t)(end - at), closing, strlen(closing));
    return found ? found + strlen(closing) : end;
}

/* Passes one token, or something that is none, for which the hash is 0. The text ends with a NUL. */
static const char *next_token(const char *at, const char *end, bool hash_comments, uint64_t *hash)
{
    const char *start = at++;
    *hash = 0;
    if (hash_comments ? *start == '#' : strncmp(start, "//", 2) == 0)
        return past(start, end, "\n");
    if (!hash_comments && strncmp(start, "/*", 2) == 0)
        return past(start + 2, end, "*/");
    if (hash_comments && (strncmp(start, "\"\"\"", 3) == 0 || strncmp(start, "'''", 3) == 0))
        return past(start + 3, end, *start == '"' ? "\"\"\"" : "'''");
    if (*start == '"' || *start == '\'') {
        while (at < end && *at != *start && *at != '\n')
            at += 1 + (*at == '\\' && at + 1 < end);
        *hash = '"';
        return at + (at < end);
    }
    while (in_word(*start) && in_word(*at))
        at++;
    const size_t length = (size_t)(at - start);
    if (in_word(*start) && !isdigit((unsigned char)*start) && !is_keyword(start, length))
        *hash = 'x';
    else if (!isspace((unsigned char)*start) && !strchr("{}\\", *start))
        *hash = hash_bytes(start, length);
    return at;
}

void fingerprints_add(struct fingerprints *fingerprints, const struct strbuf *text, bool hash_comments)
{
    uint64_t recent[FINGERPRINT_TOKENS];
    size_t seen = 0;
    for (const char *at = strbuf_text(text), *end = at + text->length; at < end;) {
        uint64_t token, hash = HASH_START;
        at = next_token(at, end, hash_comments, &token);
        if (!token)
            continue;
        recent[seen++ % FINGERPRINT_TOKENS] = token;
        if (seen < FINGERPRINT_TOKENS)
            continue;
        for (size_t i = 0; i < FINGERPRINT_TOKENS; i++) {
            hash = (hash ^ recent[(seen + i) % FINGERPRINT_TOKENS]) * HASH_PRIME;
            hash ^= hash >> 29;
        }
        vec_push(&fingerprints->hashes, (uint32_t)hash);
    }
}

void fingerprints_add_project(struct fingerprints *fingerprints, const struct inventory *files)
{
    FOREACH_ITEM (item, files)
        if (item->content == CONTENT_SOURCE || item->content == CONTENT_HEADER)
            fingerprints_add(fingerprints, &item->text,
                             item->language && item->language->class == CLASS_PYTHON);
}

static int compare_hashes(const void *a, const void *b)
{
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

void fingerprints_sort(struct fingerprints *fingerprints)
{
    uint32_t *hashes = fingerprints->hashes.item;
    size_t kept = 0;
    if (hashes)
        qsort(hashes, fingerprints->hashes.count, sizeof *hashes, compare_hashes);
    for (size_t i = 0; hashes && i < fingerprints->hashes.count && kept < FINGERPRINT_LIMIT; i++)
        if (!kept || hashes[i] != hashes[kept - 1])
            hashes[kept++] = hashes[i];
    struct fingerprints tight = {.hashes.failed = fingerprints->hashes.failed};
    vec_append(&tight.hashes, hashes, kept);
    fingerprints_free(fingerprints);
    *fingerprints = tight;
}

void fingerprints_free(struct fingerprints *fingerprints)
{
    vec_free(&fingerprints->hashes);
}

void fingerprints_write(struct strbuf *out, const struct fingerprints *fingerprints)
{
    for (size_t i = 0; i < fingerprints->hashes.count; i++)
        strbuf_printf(out, "%08x", fingerprints->hashes.item[i]);
}

bool fingerprints_read(const char *text, struct fingerprints *fingerprints)
{
    const size_t length = strlen(text);
    if (length % 8 || strspn(text, "0123456789abcdef") != length)
        return false;
    for (char digits[9] = ""; *text; text += 8) {
        memcpy(digits, text, 8);
        vec_push(&fingerprints->hashes, (uint32_t)strtoul(digits, NULL, 16));
    }
    fingerprints_sort(fingerprints);
    return !fingerprints->hashes.failed;
}

/* ---- Comparing ---- */

struct use {
    uint32_t hash, owner;
};

struct member {
    uint64_t whole; /* a hash of all its fingerprints */
    size_t twin;    /* the first with the very same ones, which stands for it */
    size_t own;     /* fingerprints that count */
    size_t shared;  /* with the one being compared */
};

static int compare_uses(const void *a, const void *b)
{
    return compare_hashes(a, b)
               ?: compare_hashes(&((const struct use *)a)->owner, &((const struct use *)b)->owner);
}

/* Lists the uses that count, by hash and then by owner, and returns their number. */
static size_t keep_rare(struct use *uses, size_t count, size_t different, const struct fingerprints *starter)
{
    const size_t third = different / 3, most = third < COMMON_LEAST  ? COMMON_LEAST
                                               : third > COMMON_MOST ? COMMON_MOST
                                                                     : third;
    size_t kept = 0;
    qsort(uses, count, sizeof *uses, compare_uses);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && uses[end].hash == uses[first].hash;)
            end++;
        if (end - first > most ||
            (starter->hashes.count && bsearch(&uses[first].hash, starter->hashes.item, starter->hashes.count,
                                              sizeof(uint32_t), compare_hashes)))
            continue;
        memmove(uses + kept, uses + first, (end - first) * sizeof *uses);
        kept += end - first;
    }
    return kept;
}

static int root_of(const struct similarity *found, int index)
{
    while (found[index].group >= 0 && found[index].group != index)
        index = found[index].group;
    return index;
}

static void join(struct similarity *found, int a, int b, int percent)
{
    const int first = root_of(found, a), second = root_of(found, b), root = first < second ? first : second;
    found[first].group = found[second].group = found[a].group = found[b].group = root;
    found[a].percent = percent > found[a].percent ? percent : found[a].percent;
    found[b].percent = percent > found[b].percent ? percent : found[b].percent;
}

/* Compares one with all that come after it. */
static void compare_member(const struct fingerprints *set, size_t index, struct member *members, size_t count,
                           const struct use *uses, size_t use_count, struct similarity *found)
{
    for (size_t i = 0; i < set->hashes.count; i++) {
        const struct use key = {set->hashes.item[i], (uint32_t)index};
        const struct use *use = bsearch(&key, uses, use_count, sizeof key, compare_uses);
        while (use && ++use < uses + use_count && use->hash == key.hash)
            members[use->owner].shared++;
    }
    for (size_t other = index + 1; other < count; other++) {
        const size_t shared = members[other].shared;
        const size_t percent = shared ? 200 * shared / (members[index].own + members[other].own) : 0;
        if (shared >= SIMILARITY_LEAST && percent >= SIMILARITY_PERCENT)
            join(found, (int)index, (int)other, (int)percent);
        members[other].shared = 0;
    }
}

bool similarity_find(const struct fingerprints *const *sets, size_t count, const struct fingerprints *starter,
                     struct similarity *found)
{
    size_t total = 0, use_count = 0, different = 0;
    for (size_t i = 0; i < count; i++)
        total += sets[i]->hashes.count;
    AUTO_FREE struct member *members = calloc(count + 1, sizeof *members);
    AUTO_FREE struct use *uses = calloc(total + 1, sizeof *uses);
    if (!members || !uses)
        return false;
    /* Exact copies count as one, or enough of them would pass for something handed out. */
    for (size_t i = 0; i < count; i++) {
        found[i] = (struct similarity){.group = -1};
        members[i].whole = hash_bytes(sets[i]->hashes.item, sets[i]->hashes.count * sizeof(uint32_t));
        while (members[members[i].twin].whole != members[i].whole)
            members[i].twin++;
        different += members[i].twin == i;
        for (size_t k = 0; members[i].twin == i && k < sets[i]->hashes.count; k++)
            uses[use_count++] = (struct use){sets[i]->hashes.item[k], (uint32_t)i};
    }
    use_count = keep_rare(uses, use_count, different, starter);
    for (size_t i = 0; i < use_count; i++)
        members[uses[i].owner].own++;
    for (size_t i = 0; i < count; i++) {
        if (members[i].twin == i)
            compare_member(sets[i], i, members, count, uses, use_count, found);
        else if (members[members[i].twin].own >= SIMILARITY_LEAST)
            join(found, (int)members[i].twin, (int)i, 100);
    }
    for (size_t i = 0; i < count; i++)
        if (found[i].group >= 0)
            found[i].group = root_of(found, (int)i);
    return true;
}
