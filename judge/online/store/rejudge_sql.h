/* SQL about rejudges that several files of the store share. */
#pragma once

/* The submission `s` is judged, and the scope $2 takes it. $3 is 1 for a regrade. */
#define IN_SCOPE                                                                                             \
    "(s.result_id IS NOT NULL AND ($3 = 1 OR s.ranked = 0) "                                                 \
    "AND ($2 = 'all' OR ($2 = 'failed' AND s.verdict = 'JE') "                                               \
    "OR ($2 = 'counted' AND EXISTS (SELECT 1 FROM standings WHERE counted_id = s.id)))) "

/*
 * The submission `s` has had no result since `r` was made, except those that only update its lateness or its
 * marks by hand. It stops being true once `r` is applied.
 */
#define IS_FRESH                                                                                             \
    "(r.replaces = s.result_id OR r.replaces IN (WITH RECURSIVE back (id) AS (SELECT s.result_id UNION ALL " \
    "SELECT d.replaces FROM results d JOIN back ON back.id = d.id WHERE d.cause IN ('deadline', 'marks')) "  \
    "SELECT id FROM back)) "

/* A rejudge's result `r` would become current for its submission `s`. A tournament's grade stays. */
#define REPLACES_CURRENT "r.verdict <> 'JE' AND r.ranked >= s.ranked AND " IS_FRESH

/* The problem `p` has a rejudge that is only partly applied. */
#define IS_HALF_APPLIED "EXISTS (SELECT 1 FROM rejudges WHERE problem_id = p.id AND state = 'applying') "
