/* SQL that the queue shares with the drivers. `j` is a row of jobs. */
#pragma once

/* A submission is judged by the version that is live when its job starts. */
#define JOB_VERSION                                                                                          \
    "CASE j.kind WHEN 'grade' THEN (SELECT q.version_id FROM problems q WHERE q.id = j.problem_id) "         \
    "WHEN 'tournament' THEN (SELECT t.version_id FROM tournaments t WHERE t.id = j.subject) "                \
    "WHEN 'check' THEN j.subject ELSE j.version_id END"

#define FIRST_JOB "SELECT j.id FROM jobs j WHERE j.running = 0 ORDER BY j.turn, j.id LIMIT 1"

/* The same, past the versions that the machine $1 has turned down until after $2. */
#define FIRST_JOB_THAT_FITS                                                                                  \
    "SELECT j.id FROM jobs j WHERE j.running = 0 AND COALESCE(" JOB_VERSION ", 0) NOT IN "                   \
    "(SELECT version_id FROM unfit_machines WHERE machine = $1 AND retry_at > $2) ORDER BY j.turn, j.id "    \
    "LIMIT 1"
