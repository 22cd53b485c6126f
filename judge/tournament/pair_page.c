/* The page of one pair: their matches, and every game of them in the viewer. */
#include <inttypes.h>

#include "judge/pages/standings.h"
#include "judge/pages/viewer.h"
#include "judge/tournament/pages.h"
#include "validator/support/file.h"
#include "validator/support/temporary.h"

static bool copy_games(const struct tournament *tournament, const uint32_t *matches, size_t count, int from,
                       int to)
{
    for (size_t i = 0; i < count; i++) {
        const struct match_record *record = &tournament->records[matches[i]];
        AUTO_FREE char *lines = malloc(record->length);
        if (!lines || pread(from, lines, record->length, (off_t)record->offset) != (ssize_t)record->length ||
            !file_write_all(to, lines, record->length))
            return false;
    }
    return lseek(to, 0, SEEK_SET) == 0;
}

static bool read_games(const struct tournament *tournament, const uint32_t *matches, size_t count, int games,
                       struct log_view *view, struct error *error)
{
    const struct view_request request = {
        .validate = {.rules = tournament->grading.problem->rules,
                     .partial = true,
                     .no_audit = true,
                     .threads = 1},
        .games = 2 * count,
        .moves = UINT64_MAX,
    };
    AUTO_FCLOSE FILE *copy = temporary_file();
    if (!copy || !copy_games(tournament, matches, count, games, fileno(copy)))
        return error_errno(error, "cannot copy games to a temporary file");
    if (!log_view_read(fileno(copy), &request, view, error))
        return error_prefix(error, "match %u", matches[0] + 1);
    for (struct replay_frames *frames = view->replays;
         frames < view->replays + view->replay_count && frames->number <= 2 * count; frames++) {
        const struct duel_game *game =
            tournament_games(tournament, matches[(frames->number - 1) / 2]) + (frames->number - 1) % 2;
        const char *player = tournament->spec.entries[game->entrant[AGENT_PLAYER]].name;
        frames->number = game->number;
        frames->note = game->verdict == VERDICT_AC ? player : "forfeited";
        snprintf(frames->names, sizeof frames->names, "%.52s slides, and %.52s places", player,
                 tournament->spec.entries[game->entrant[AGENT_ADVERSARY]].name);
    }
    return true;
}

static void write_game(struct strbuf *out, const struct duel_game *game, bool won)
{
    html_add(out, "<td class=\"number%s\">", won ? " winner" : "");
    if (game->verdict != VERDICT_AC)
        html_add(out, "<span class=\"badge bad\">%s forfeited</span> ", duel_role_names[game->forfeiter]);
    html_add(out, "<a href=\"#game=%" PRIu64 "\" title=\"Game %" PRIu64 "\">%s</a></td>", game->number,
             game->number, html_count(game->outcome.score).text);
}

static void write_matches(struct strbuf *out, const struct tournament *tournament, const uint32_t *matches,
                          size_t count, const char *const names[2])
{
    html_add(
        out,
        "<section class=\"card\"><h2>Matches</h2><p class=\"note\">Each one's score as the player. Choose a "
        "score "
        "to replay that game.</p><div class=\"scroll\"><table class=\"matches\"><thead><tr><th>Match</th>"
        "<th class=\"number\">%s</th><th class=\"number\">%s</th><th "
        "class=\"number\">Points</th></tr></thead><tbody>",
        names[0], names[1]);
    for (size_t i = 0; i < count; i++) {
        const struct match match = tournament_match(tournament, matches[i]);
        html_add(out, "<tr><td>%u", matches[i] + 1);
        if (tournament->spec.plan.system == PAIRING_SWISS)
            html_add(out, " <span class=\"note\">round %u</span>", tournament->records[matches[i]].round);
        html_add(out, "%s</td>", match.repeat ? " (a repeat)" : "");
        for (int side = 0; side < 2; side++)
            write_game(out, tournament_games(tournament, matches[i]) + side, match_points(&match, side) == 1);
        html_add(out, "<td class=\"number\">%s – %s</td></tr>\n", standings_format_points(match.points).text,
                 standings_format_points(1 - match.points).text);
    }
    html_add(out, "</tbody></table></div>");
    for (size_t i = 0; i < 2 * count; i++) {
        const struct duel_game *game = tournament_games(tournament, matches[i / 2]) + i % 2;
        if (game->verdict != VERDICT_AC)
            html_add(out,
                     "<p class=\"note forfeit\"><a href=\"#game=%" PRIu64 "\">Game %" PRIu64
                     "</a>: %s got %s. %s</p>\n",
                     game->number, game->number,
                     tournament->spec.entries[game->entrant[game->forfeiter]].name,
                     verdict_names[game->verdict], game->reason);
    }
    html_add(out, "</section>\n");
}

bool pages_write_pair(struct strbuf *out, const struct tournament *tournament, const uint32_t *matches,
                      size_t count, int games, struct error *error)
{
    AUTO(log_view_free) struct log_view view = {0};
    if (!read_games(tournament, matches, count, games, &view, error))
        return false;
    const uint32_t *entrant = tournament_games(tournament, matches[0])->entrant;
    const char *const names[2] = {tournament->spec.entries[entrant[AGENT_PLAYER]].name,
                                  tournament->spec.entries[entrant[AGENT_ADVERSARY]].name};
    double points = 0;
    for (size_t i = 0; i < count; i++)
        points += tournament_match(tournament, matches[i]).points;
    char title[2 * TOURNAMENT_NAME_LIMIT + 16];
    snprintf(title, sizeof title, "%s against %s", names[0], names[1]);
    const struct page page = {
        .title = title, .assets_url = "../assets/", .viewer = true, .extra = pages_assets};
    page_begin(out, &page);
    html_add(out,
             "<header><h1>%s</h1> <span class=\"badge\">%s – %s</span><p><a "
             "href=\"../index.html\">%s</a></p></header>\n",
             title, standings_format_points(points).text,
             standings_format_points((double)count - points).text, tournament->grading.problem->title);
    write_matches(out, tournament, matches, count, names);
    viewer_write(out, &view);
    page_end(out, &page);
    return true;
}
