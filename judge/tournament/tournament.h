/*
 * A tournament, kept in a folder. docs/tournaments.md lists the files. On one machine:
 *
 *     AUTO_TOURNAMENT struct tournament *tournament = tournament_open(&spec, &error);
 *     tournament && tournament_play(tournament, &error) && tournament_finish(tournament, &error) &&
 *         tournament_write_pages(tournament, &error);
 *
 * To share it among machines, replace tournament_play: tournament_admit each entry, then until
 * tournament_list gives no batches, match_batch_play each of them anywhere and tournament_merge what that
 * returns.
 *
 * Every step is on disk when it returns, so after a kill the same calls go on from there, and end with the
 * same result. A tournament serves one thread at a time, and a folder one tournament.
 */
#pragma once

#include "judge/submission/submission.h"
#include "judge/tournament/match_batch.h"
#include "judge/tournament/pairing.h"
#include "judge/tournament/ratings.h"
#include "judge/tournament/standings.h"

enum {
    TOURNAMENT_MATCH_LIMIT = 100, /* of a pair in one round */
    TOURNAMENT_ROUND_LIMIT = 100, /* of a Swiss */
    TOURNAMENT_GROUP_LIMIT = 8,
    TOURNAMENT_GAME_LIMIT = 500000,
    TOURNAMENT_NAME_LIMIT = 200, /* bytes */
};

struct tournament_entry {
    const char *name;        /* unique; it is shown to all, and is in the logs */
    const char *submission;  /* a path or "builtin:AGENT"; only tournament_play opens it */
    const char *digest;      /* any text that changes when the submission does; NULL to hash its files */
    const cJSON *hand_marks; /* checked against the rubric; NULL for none */
    double days_late;
    const char *student; /* the id in the class; NULL if that is the name */
    /* Zeroed to read the path `submission` alone. With `parts`, `submission` is only what results call it. */
    struct submission_source source;
    const cJSON *overrides; /* as in struct grading; a `digest` must change with them */
};

/* Zeroed for a round robin with the defaults. */
struct tournament_plan {
    enum pairing_system system;
    int matches; /* for each pair that meets; 3 */
    int rounds;  /* of a Swiss; pairing_swiss_rounds */
    int group;   /* entrants on each side of a round robin's batch; up to 4, by the size of the field */
};

/* All that it points to must outlive the tournament. */
struct tournament_spec {
    /*
     * A problem of kind `duel`. `threads` is the batches played at once. With no seed, the folder's is taken,
     * or else a fresh one. `games` and `days_late` are not read.
     */
    const struct grading *grading;
    struct tournament_plan plan;
    const struct tournament_entry *entries; /* 2 to ENTRANT_LIMIT */
    size_t count;
    const char *folder;          /* new, empty or this same tournament's; the caller keeps others out of it */
    const struct rubric *rubric; /* NULL for the problem's */
    bool builds_afresh;          /* until a batch is played, forget which entries were built */
};

struct tournament;

#define AUTO_TOURNAMENT AUTO(tournament_close)

/* Runs nothing. A folder with another problem, plan, seed or entries is refused, with what differs. */
struct tournament *tournament_open(const struct tournament_spec *spec, struct error *error);
/* Takes NULL. */
void tournament_close(struct tournament **tournament);

/* The one that was given, or else the folder's, or else a fresh one. */
uint64_t tournament_seed(const struct tournament *tournament);

/* Builds the entries and plays all that is left. Progress is told on the calling thread. */
bool tournament_play(struct tournament *tournament, struct error *error);

/* ---- In place of tournament_play ---- */

/*
 * `built` is what program_build or an earlier grading left. An entry whose verdict there is not AC keeps it,
 * and plays no game; JE is refused. Only the first call for an entry counts, in this run or an earlier one.
 */
bool tournament_admit(struct tournament *tournament, size_t entry, const struct result *built,
                      struct error *error);

/*
 * The batches of the current round that are not merged yet, in an array to free; none once the tournament is
 * over. A round robin is one round. After tournament_is_in_doubt, it lists those that are to be timed again.
 */
bool tournament_list(struct tournament *tournament, struct match_batch **batches, size_t *count,
                     struct error *error);

/* In any order. A batch that is in already is passed over, and one that was never listed is refused. */
bool tournament_merge(struct tournament *tournament, const cJSON *played, struct error *error);

/* In games. The total is 0 until the first tournament_list. */
void tournament_count_games(const struct tournament *tournament, size_t *played, size_t *total);

/* ---- Once it is over ---- */

/* Ranks the entrants and applies the rubric. Writes games.txt and games.csv; entrants.h saves the rest. */
bool tournament_finish(struct tournament *tournament, struct error *error);

/* The rest are for after tournament_finish. */

/* index.html, pairs/ and assets/. Their links are relative, they work under PAGE_POLICY, and hold no seed. */
bool tournament_write_pages(const struct tournament *tournament, struct error *error);
/* Whether a busy machine left an entry with JE. To settle that, open the tournament again and play on. */
bool tournament_is_in_doubt(const struct tournament *tournament);
/* With the grade. Its `findings` have the rating. */
const struct result *tournament_result(const struct tournament *tournament, size_t entry);
/* Sentences for the user, about files of the folder that were set aside. */
const struct string_list *tournament_notes(const struct tournament *tournament);
/* What standings.json holds. NULL if memory ran out. */
cJSON *tournament_to_json(const struct tournament *tournament);
/* The standings, for a terminal. */
void tournament_write_text(struct strbuf *out, const struct tournament *tournament);
