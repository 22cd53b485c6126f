/*
 * Joins a tournament to the class that holds its grades. Each student with a hand-in is one entry:
 *
 *     entrants_list, tournament_open, result_folder_save, tournament_play, tournament_finish, entrants_save
 */
#pragma once

#include "judge/course/class.h"
#include "judge/tournament/tournament.h"

/* Zeroed when empty. It points into the class and its download. */
struct entry_list {
    VEC(struct tournament_entry) entries;
    struct string_list names, submissions;
};

/* Call it once the class has its download and its lateness. It also names each student's subfolder. */
bool entrants_list(struct class *class, struct entry_list *list, struct error *error);
void entry_list_free(struct entry_list *list);

/* Writes each entrant's files, the standings and grades.csv, and marks the folder complete. */
bool entrants_save(struct class *class, const struct tournament *tournament, struct error *error);
