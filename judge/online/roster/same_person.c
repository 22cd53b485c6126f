#include "judge/online/roster/same_person.h"

#include <ctype.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "validator/support/text.h"

const char *const match_names[] = {"unknown", "same", "different"};

/* Text in lower case, without its spaces and, for a name, its punctuation. */
struct folded {
    wchar_t letters[LABEL_LIMIT];
    size_t length;
    size_t comma, last_space; /* the number of letters before each, or 0 if there is none */
};

static locale_t unicode; /* 0 on a system without it, where only ASCII letters have a case */

static void load_locale(void)
{
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static wchar_t lower_case(wchar_t letter)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_locale);
    /* By way of upper case, since Greek has two small sigmas and Turkish a dotless i. */
    return (wchar_t)(unicode ? towlower_l(towupper_l(letter, unicode), unicode) : towlower(letter));
}

static struct folded fold(const char *text, const wchar_t *commas, const wchar_t *ignored)
{
    struct folded folded = {0};
    size_t space = 0;
    for (const char *end = text + strnlen(text, LABEL_LIMIT); text < end;) {
        uint32_t decoded;
        text += text_decode(text, (size_t)(end - text), &decoded);
        const wchar_t character = (wchar_t)decoded;
        if (wcschr(L" \u00A0\u3000", character)) {
            space = folded.length;
        } else if (wcschr(commas, character)) {
            folded.comma = folded.comma ?: folded.length;
        } else if (!wcschr(ignored, character)) {
            folded.letters[folded.length++] = lower_case(character);
            folded.last_space = space;
        }
    }
    return folded;
}

/* Whether `a`, with its first `count` letters moved to its end, is `b`. */
static bool equal_when_rotated(const struct folded *a, size_t count, const struct folded *b)
{
    return a->length == b->length && wmemcmp(a->letters + count, b->letters, a->length - count) == 0 &&
           wmemcmp(a->letters, b->letters + a->length - count, count) == 0;
}

/* Only a comma, or a name written as one word, allows another order: Lee James is not James Lee. */
static bool is_other_order(const struct folded *a, const struct folded *b)
{
    return !b->comma && (a->comma || !b->last_space) && equal_when_rotated(a, a->comma ?: a->last_space, b);
}

enum match match_full_names(const char *a, const char *b)
{
    static const wchar_t commas[] = L",\uFF0C", punctuation[] = L".-'\u2019\u00B7\u2027\u30FB";
    if (!*a || !*b)
        return MATCH_UNKNOWN;
    const struct folded first = fold(a, commas, punctuation), second = fold(b, commas, punctuation);
    const bool same = equal_when_rotated(&first, 0, &second) || is_other_order(&first, &second) ||
                      is_other_order(&second, &first);
    return same ? MATCH_SAME : MATCH_DIFFERENT;
}

enum match match_emails(const char *a, const char *b)
{
    if (!*a || !*b)
        return MATCH_UNKNOWN;
    const struct folded first = fold(a, L"", L""), second = fold(b, L"", L"");
    return equal_when_rotated(&first, 0, &second) ? MATCH_SAME : MATCH_DIFFERENT;
}

struct login_key login_key(const char *login)
{
    const char *end = login + strspn(login, "0123456789");
    if (*end && strcmp(end, ".0") != 0)
        end = login + strlen(login);
    else
        login += strspn(login, "0");
    struct login_key key = {0};
    for (size_t i = 0; login + i < end && i < NAME_LIMIT; i++)
        key.text[i] = (char)tolower((unsigned char)login[i]);
    return key;
}

bool login_check_not_similar(struct db *db, const char *login, struct error *error)
{
    if (!isdigit((unsigned char)*login) || user_find(db, login))
        return true;
    const struct login_key key = login_key(login);
    AUTO_JSON cJSON *users = users_list(db);
    FOREACH_ROW (user, users)
        if (strcmp(login_key(row_text(user, "name")).text, key.text) == 0)
            return error_set(error, "there is a user %s already, and %s is the same number",
                             row_text(user, "name"), login);
    return true;
}
