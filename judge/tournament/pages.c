/* Writes a tournament's pages into its folder. One page cannot hold every game, so each pair has its own. */
#include "judge/tournament/pages.h"

#include <fcntl.h>

#include "validator/support/embed.h"
#include "validator/support/file.h"
#include "validator/support/thread_pool.h"

EMBED_FILE(tournament_css, "judge/tournament/assets/tournament.css");

const struct page_asset pages_assets[] = {{"tournament.css", tournament_css}, {0}};

struct pair_pages {
    const struct tournament *tournament;
    const size_t *firsts; /* for each pair: where it starts in `by_pair` */
    int games;
};

/* Without fsync: there are many pages, and they can be made again from the stored batches. */
static bool save(const char *path, const char *text, struct error *error)
{
    AUTO_CLOSE const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return (fd >= 0 && file_write_all(fd, text, strlen(text))) || error_errno(error, "cannot write %s", path);
}

static bool save_pair(void *context, size_t pair, struct error *error)
{
    const struct pair_pages *pair_pages = context;
    const struct tournament *tournament = pair_pages->tournament;
    const size_t first = pair_pages->firsts[pair];
    const uint32_t *matches = tournament->by_pair + first,
                   *entrant = tournament_games(tournament, *matches)->entrant;
    AUTO_STRBUF struct strbuf page = {0};
    return pages_write_pair(&page, tournament, matches, tournament_pair_length(tournament, first),
                            pair_pages->games, error) &&
           (!page.failed || error_no_memory(error)) &&
           save(tournament_path(tournament, "pairs/%u-%u.html", entrant[AGENT_PLAYER] + 1,
                                entrant[AGENT_ADVERSARY] + 1)
                    .text,
                page.data, error);
}

static bool save_pairs(const struct tournament *tournament, struct error *error)
{
    const struct path path = tournament_path(tournament, "games.txt");
    AUTO_CLOSE const int games = open(path.text, O_RDONLY | O_CLOEXEC);
    if (games < 0)
        return error_errno(error, "cannot open %s", path.text);
    AUTO_VEC VEC(size_t) firsts = {0};
    for (size_t first = 0; first < tournament->match_count;
         first += tournament_pair_length(tournament, first))
        vec_push(&firsts, first);
    struct pair_pages pair_pages = {tournament, firsts.item, games};
    atomic_bool halt = false;
    return (!firsts.failed || error_no_memory(error)) &&
           file_make_folders(tournament_path(tournament, "pairs").text, error) &&
           thread_pool_run(&(struct thread_jobs){firsts.count, tournament->grading.threads, save_pair,
                                                 .context = &pair_pages, .halt = &halt},
                           error);
}

static bool save_assets(const struct tournament *tournament, struct error *error)
{
    const struct page page = {.viewer = true, .extra = pages_assets};
    bool saved = file_make_folders(tournament_path(tournament, "assets").text, error);
    const struct page_asset *asset;
    for (size_t i = 0; saved && (asset = page_asset_at(&page, i)); i++)
        saved = save(tournament_path(tournament, "assets/%s", asset->name).text, asset->text, error);
    return saved;
}

bool tournament_write_pages(const struct tournament *tournament, struct error *error)
{
    grading_progress(tournament->spec.grading, "Writing pages", 1);
    AUTO_STRBUF struct strbuf index = {0};
    pages_write_index(&index, tournament);
    return save_assets(tournament, error) && save_pairs(tournament, error) &&
           file_replace_text(tournament_path(tournament, "index.html").text, &index, error);
}
