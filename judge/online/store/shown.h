/* In SQL: what students may know of at the time $2. */
#pragma once

/* The problem `p`. */
#define IS_SHOWN "(p.hidden = 0 AND COALESCE(p.opens_at, 0) <= $2)"
/* The tournament `t` of the problem `p`. */
#define TOURNAMENT_IS_SHOWN "(t.state = 'published' AND " IS_SHOWN ")"
