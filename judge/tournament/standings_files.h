/* standings.json and standings.csv, the two files of a tournament that hold both ranks and grades. */
#pragma once

#include "judge/course/class.h"

/* Refuses a folder in which standings.csv was edited. */
bool standings_files_check(const struct result_folder *folder, struct error *error);
/* Writes both from what tournament_to_json returned. */
bool standings_files_save(struct result_folder *folder, const cJSON *json, struct error *error);
/* Writes both again with the class's verdicts and grades. The ranks stay as standings.json has them. */
bool standings_files_regrade(struct class *class, struct error *error);
