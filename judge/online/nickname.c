#include "judge/online/nickname.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Pairs: a letter, and the ASCII letter that it resembles. */
#define LOOK_ALIKES                                                                                                      \
    "АaВbЕeКkМmНhОoРpСcТtУyХxЅsІiЈjӀiԚqԜwаaвbеeкkмmнhоoрpсcтtуyхxѕsіiјjһhӏlԁdԛqԝw" \
    "ΑaΒbΕeΖzΗhΙiΚkΜmΝnΟoΡpΤtΥyΧxαaιiκkνvοoρpυuχxıiɑaɡg|l"

static bool is_ignored(gunichar character)
{
    /* The Hangul fillers and the empty Braille pattern count as letters or symbols, but show nothing. */
    return !g_unichar_isgraph(character) || g_unichar_ismark(character) || g_unichar_isspace(character) ||
           character == 0x115F || character == 0x1160 || character == 0x2800 ||
           (g_unichar_type(character) >= G_UNICODE_CONNECT_PUNCTUATION &&
            g_unichar_type(character) <= G_UNICODE_OPEN_PUNCTUATION);
}

static gunichar fold(gunichar character)
{
    const char *pair =
        g_ascii_isalnum((char)MIN(character, 0x7F)) ? NULL : g_utf8_strchr(LOOK_ALIKES, -1, character);
    const gunichar lower = pair ? g_utf8_get_char(g_utf8_next_char(pair)) : g_unichar_tolower(character);
    return lower == 'o' ? '0' : lower == 'i' || lower == 'l' ? '1' : lower;
}

struct name_look name_look(const char *name)
{
    enum {
        CHARACTER_BYTES = 6
    };
    struct name_look look = {0};
    g_autofree char *plain =
        g_utf8_validate(name, -1, NULL) ? g_utf8_normalize(name, -1, G_NORMALIZE_NFKD) : NULL;
    size_t length = 0;
    for (const char *at = plain; at && *at && length + CHARACTER_BYTES < sizeof look.text;
         at = g_utf8_next_char(at))
        if (!is_ignored(g_utf8_get_char(at)))
            length += (size_t)g_unichar_to_utf8(fold(g_utf8_get_char(at)), look.text + length);
    return look;
}
