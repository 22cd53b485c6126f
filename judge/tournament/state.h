/* What the files of a tournament share. Others use tournament.h. */
#pragma once

#include "judge/kinds/duel/entrant_stats.h"
#include "judge/result/result_folder.h"
#include "judge/tournament/tournament.h"
#include "validator/support/vec.h"

struct entrant {
    const struct tournament_entry *entry;
    struct result result;
    bool admitted, plays;
    uint32_t place; /* in `field`, if it plays: its number for pairing, standings and ratings */
    struct entrant_stats stats;
};

struct listed_batch {
    struct match_batch batch;
    bool merged;
    bool in_doubt; /* it is merged, but is to be played again for its times */
};

/* What is known of a match besides its two games. */
struct match_record {
    uint32_t round;
    uint64_t moves_hash;
    bool repeat;     /* as in struct match */
    uint64_t offset; /* of its games in games.txt */
    uint64_t length;
};

struct tournament {
    struct grading grading; /* with the seed */
    struct tournament_spec spec;
    struct string_list hidden; /* the grading's, the folder and every entry */
    bool speed_limit_changed;  /* since the games were played */
    struct entrant *entrants;  /* by entry */

    /* From the first tournament_list: */
    uint32_t *field; /* the entries that play */
    size_t field_count;
    uint32_t rounds, round;                /* in all, and listed so far */
    uint32_t byes[TOURNAMENT_ROUND_LIMIT]; /* by round from 0: a place in the field, or BYE for none */
    VEC(struct listed_batch) batches;      /* by number */
    size_t match_total, match_count, merged_matches;
    struct match_record *records; /* by match, from 0 */
    struct duel_game *games;      /* two for each */

    /* From tournament_finish: */
    struct standing *standings; /* best first */
    struct rating *ratings;     /* by place in the field */
    uint32_t *by_pair;          /* all matches: those of a pair are together, and in order */
    size_t repeats;
    bool ended, in_doubt;
    struct string_list notes;
};

/* Of a file in its folder. */
struct path tournament_path(const struct tournament *tournament, const char *format, ...) PRINTF_LIKE(2);

static inline bool entry_has_files(const struct tournament_entry *entry)
{
    return entry->source.parts || (entry->submission && !program_builtin_name(entry->submission));
}

static inline struct entrant *tournament_ranked(const struct tournament *tournament, size_t row)
{
    return &tournament->entrants[tournament->field[tournament->standings[row].entrant]];
}

/* A match's first game, which its second follows. */
static inline const struct duel_game *tournament_games(const struct tournament *tournament, size_t match)
{
    return &tournament->games[2 * match];
}

/* ---- folder.c ---- */

/* Settles the seed, and checks or writes tournament.json. */
bool tournament_open_folder(struct tournament *tournament, struct error *error);

/* Opens the files of an entry that is no built-in agent, as submission_open does. */
bool tournament_open_entry(const struct tournament *tournament, const struct tournament_entry *entry,
                           struct submission *submission, struct result *result);

/* ---- schedule.c ---- */

size_t tournament_plan_matches(const struct tournament_plan *plan, size_t entrants, uint32_t *rounds);
/* Match `index`, from 0, by places in the field. */
struct match tournament_match(const struct tournament *tournament, size_t index);
/* All that are listed, and the byes, in an array to free. NULL if memory ran out. */
struct match *tournament_matches(const struct tournament *tournament, size_t *count);
/* Reads a merged batch into a zeroed `played`, and returns the JSON that its logs belong to. */
cJSON *tournament_load_batch(const struct tournament *tournament, const struct match_batch *batch,
                             struct played_batch *played, struct error *error);

/* Stores a played batch, in place of any earlier one of its number. */
bool tournament_save_batch(const struct tournament *tournament, const struct match_batch *batch,
                           const cJSON *json, struct error *error);

/* ---- retiming.c ---- */

/* Notes in the folder that the batches in which this entry was disturbed are to be timed again. */
bool retiming_ask(struct tournament *tournament, size_t entry, struct error *error);
bool retiming_is_asked(const struct tournament *tournament, const struct match_batch *batch);
/* Takes only the times from `again`, a second play of a merged batch. */
bool retiming_merge(struct tournament *tournament, struct listed_batch *listed,
                    const struct played_batch *again, struct error *error);

/* ---- finish.c ---- */

/* How many matches, from `first` on in `by_pair`, are of the same pair. */
size_t tournament_pair_length(const struct tournament *tournament, size_t first);

/* ---- report.c ---- */

enum {
    STANDING_COLUMNS = 17
};

/* The numbers in a row of standings.json and standings.csv, after the grade. */
extern const struct standing_column {
    const char *key;
    int digits;
} standing_columns[STANDING_COLUMNS];

/* Sets such a row's verdict, grade and message. */
void standing_set_result(cJSON *row, const struct result *result);

/* Refuses a folder in which games.csv was edited. */
bool tournament_check_games_csv(const struct tournament *tournament, struct error *error);
bool tournament_save_games_csv(struct tournament *tournament, struct error *error);
/* "Round robin of 40 entrants, 3 matches a pair: 4,680 games" */
void tournament_describe(struct strbuf *out, const struct tournament *tournament);
/* Why some matches are not rated, or nothing. */
void tournament_describe_repeats(struct strbuf *out, const struct tournament *tournament);
