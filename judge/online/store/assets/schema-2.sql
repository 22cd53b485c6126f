-- The zone whose calendar days count lateness. In UTC every day has 24 hours.
ALTER TABLE courses ADD COLUMN time_zone TEXT NOT NULL DEFAULT 'UTC';

-- Every grade is stored with the full marks that it is out of. They are NULL or 0 if the rubric has none.
ALTER TABLE results ADD COLUMN full_marks DOUBLE PRECISION;
UPDATE results SET full_marks = (SELECT full_marks FROM versions WHERE id = results.version_id);

ALTER TABLE submissions ADD COLUMN full_marks DOUBLE PRECISION;
UPDATE submissions SET full_marks = (SELECT full_marks FROM results WHERE id = submissions.result_id);

ALTER TABLE hand_grades ADD COLUMN full_marks DOUBLE PRECISION;
UPDATE hand_grades SET full_marks = (
    SELECT v.full_marks FROM problems p JOIN versions v ON v.id = p.version_id WHERE p.id = hand_grades.problem_id);

-- The leaderboard is ordered by each grade's share of its full marks.
ALTER TABLE standings ADD COLUMN full_marks DOUBLE PRECISION;
ALTER TABLE standings RENAME COLUMN best_grade TO best_share;
UPDATE standings SET
    full_marks = (SELECT full_marks FROM submissions WHERE id = standings.counted_id),
    best_share = (
        SELECT ROUND(grade * 1e9 / COALESCE(NULLIF(full_marks, 0), 100)) FROM submissions
        WHERE id = standings.best_id);

-- The tournament that gave the current result, if one did. Under schema 1 only the audit log tells which.
ALTER TABLE submissions ADD COLUMN tournament_id BIGINT;
UPDATE submissions SET tournament_id = applied.tournament_id FROM (
    SELECT e.submission_id, e.tournament_id,
        ROW_NUMBER() OVER (PARTITION BY e.submission_id ORDER BY v.id DESC) AS place
    FROM events v JOIN entrants e ON v.detail = 'tournament ' || e.tournament_id || ', with grades'
    WHERE v.action = 'tournament.publish') applied
WHERE applied.submission_id = submissions.id AND applied.place = 1 AND submissions.ranked = 1;

-- The due time and the zone that a preview was made under. -1 is a due time that may have changed since.
ALTER TABLE rejudges ADD COLUMN due_at BIGINT;
ALTER TABLE rejudges ADD COLUMN time_zone TEXT NOT NULL DEFAULT 'UTC';
UPDATE rejudges SET due_at = CASE
    WHEN EXISTS (SELECT 1 FROM events WHERE problem_id = rejudges.problem_id AND action = 'problem.change'
                 AND detail LIKE '%due_at%' AND created_at > rejudges.created_at) THEN -1
    ELSE (SELECT due_at FROM problems WHERE id = rejudges.problem_id) END
WHERE state = 'open';

-- JSON, with the keys of submission.json. An entrant keeps those that it had when its tournament started.
CREATE TABLE overrides (
    problem_id BIGINT NOT NULL REFERENCES problems,
    user_id BIGINT NOT NULL REFERENCES users,
    settings TEXT NOT NULL,
    PRIMARY KEY (problem_id, user_id)
);
ALTER TABLE entrants ADD COLUMN overrides TEXT;

-- What staff are told about a result, so that no list has to read its body.
ALTER TABLE results ADD COLUMN unproven INTEGER NOT NULL DEFAULT 0;
ALTER TABLE results ADD COLUMN unloaded_weights INTEGER NOT NULL DEFAULT 0;

-- Teams: teams.h has the rules. A NULL team is none.
ALTER TABLE problems ADD COLUMN teams INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN team TEXT;
CREATE INDEX members_by_team ON members (course_id, team) WHERE team IS NOT NULL;
ALTER TABLE submissions ADD COLUMN team TEXT;
CREATE INDEX submissions_by_team ON submissions (problem_id, team, id) WHERE team IS NOT NULL;
ALTER TABLE standings ADD COLUMN team TEXT; -- that they stand with, on the leaderboard and in a tournament
CREATE INDEX standings_by_counted ON standings (counted_id);

-- A submission's authors, except the one who handed it in.
CREATE TABLE teammates (
    submission_id BIGINT NOT NULL REFERENCES submissions,
    problem_id BIGINT NOT NULL REFERENCES problems,
    user_id BIGINT NOT NULL REFERENCES users,
    inherited INTEGER NOT NULL, -- they joined the team later
    PRIMARY KEY (submission_id, user_id)
);
CREATE INDEX teammates_by_user ON teammates (user_id, problem_id, submission_id);

CREATE VIEW authors AS
    SELECT id AS submission_id, problem_id, user_id FROM submissions
    UNION ALL SELECT submission_id, problem_id, user_id FROM teammates;

-- Marks by hand: a team's with the user 0, or a student's own with the team ''.
CREATE TABLE hand_marks (
    problem_id BIGINT NOT NULL REFERENCES problems,
    team TEXT NOT NULL,
    user_id BIGINT NOT NULL,
    marks TEXT NOT NULL, -- JSON
    PRIMARY KEY (problem_id, team, user_id)
);
ALTER TABLE versions ADD COLUMN hand_entries TEXT; -- their names and maxima, as JSON. NULL if the rubric has none.
ALTER TABLE results ADD COLUMN unmarked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE submissions ADD COLUMN unmarked INTEGER NOT NULL DEFAULT 0;

-- See final_runs.h. The problems of schema 1 have none. A seed is kept here only while it is secret.
ALTER TABLE problems ADD COLUMN final_run INTEGER NOT NULL DEFAULT 0;
ALTER TABLE problems ADD COLUMN final_seed TEXT;
ALTER TABLE problems ADD COLUMN final_asked_at BIGINT;
ALTER TABLE submissions ADD COLUMN final_run TEXT; -- waiting, failed or done; its seed is then the class's
ALTER TABLE submissions ADD COLUMN final_failure TEXT;
ALTER TABLE submissions ADD COLUMN passed_over INTEGER NOT NULL DEFAULT 0;

-- A machine that lacks a language or a package of a problem's version. See queue.h.
CREATE TABLE unfit_machines (
    machine TEXT NOT NULL,
    version_id BIGINT NOT NULL,
    lacks TEXT NOT NULL,
    retry_at BIGINT NOT NULL,
    PRIMARY KEY (machine, version_id)
);

-- A rejudge's work in steps: see rejudges.h. Its state may now also be applying.
ALTER TABLE rejudges ADD COLUMN scope TEXT;
ALTER TABLE rejudges ADD COLUMN last_id BIGINT; -- the last submission that it takes
ALTER TABLE rejudges ADD COLUMN next_id BIGINT; -- the next submission, or when applying the next user; NULL if idle
ALTER TABLE rejudges ADD COLUMN applied_by BIGINT REFERENCES users;
ALTER TABLE rejudges ADD COLUMN applied INTEGER NOT NULL DEFAULT 0; -- results so far
ALTER TABLE rejudges ADD COLUMN failure TEXT; -- of the last step
ALTER TABLE rejudges ADD COLUMN retry_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX rejudges_with_work ON rejudges (id) WHERE next_id IS NOT NULL;
CREATE INDEX rejudges_applying ON rejudges (problem_id) WHERE state = 'applying';
