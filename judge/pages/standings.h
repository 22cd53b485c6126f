/* A tournament's standings and cross table, for its saved page and for the site. */
#pragma once

#include "judge/pages/html.h"
#include "validator/support/format.h"

struct standings_match {
    uint32_t row[2]; /* of its two entrants, from 0 */
    uint32_t round;  /* from 1; read only if the view has rounds */
    float points;    /* of row[0]: 1, 0.5 or 0 */
};

struct standings_view {
    /*
     * The "standings" of standings.json or of the API, best first. A row is called by its "nickname", or else
     * its "name". Mean scores, tie-breaks, "you" and "user" are shown where the rows have them.
     */
    const cJSON *rows;
    const struct standings_match *matches;
    size_t match_count;
    uint32_t rounds;  /* of a Swiss; 0 for a round robin */
    bool grades;      /* adds a column of grades */
    const char *note; /* goes under the standings; may be NULL */
    /* Adds the address of the games of matches[match], for an href. A cell links to its first match. */
    void (*write_address)(struct strbuf *out, const void *context, size_t match);
    const void *context;
};

/* Two sections for a <main>. */
void standings_write_html(struct strbuf *out, const struct standings_view *view);

/* "2½", "½" or "0". */
struct formatted standings_format_points(double points);
