/* The leaderboard and the gradebook: views of what counting.h decides. */
#pragma once

#include "judge/online/store/counting.h"

/* The API's answer, as `user` sees it. Only `staff` get logins and submissions. */
cJSON *leaderboard_view(struct db *db, int64_t problem, int64_t user, bool staff, int limit);

/*
 * The API's answer, for all the course's students or for `only` one. It has the problems that students can
 * see. That of all students also has any other problem in which a student has a submission or a grade.
 */
cJSON *gradebook_view(struct db *db, int64_t course, int64_t only);
