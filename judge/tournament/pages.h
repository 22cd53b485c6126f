/* What a tournament's pages share. tournament_write_pages is the way in. */
#pragma once

#include "judge/pages/page.h"
#include "judge/tournament/state.h"
#include "validator/support/format.h"

extern const struct page_asset pages_assets[];

/* The standings and the cross table. */
void pages_write_index(struct strbuf *out, const struct tournament *tournament);
/* The page of `count` matches of one pair. `games` is the open games.txt. */
bool pages_write_pair(struct strbuf *out, const struct tournament *tournament, const uint32_t *matches,
                      size_t count, int games, struct error *error);
