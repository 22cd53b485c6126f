/* Whether two names look alike, so that nobody can pose as another on a leaderboard. */
#pragma once

struct name_look {
    char text[512];
};

/*
 * Names that a reader could confuse get the same text. It ignores case, width, accents, spaces, punctuation
 * and invisible characters. It joins O with 0, I and l with 1, and Greek and Cyrillic letters with the Latin
 * ones that they resemble. The text is empty if nothing is left, or if the name is not UTF-8.
 */
struct name_look name_look(const char *name);
