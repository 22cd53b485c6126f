-- Times are milliseconds since 1970, and flags are 0 or 1. A hash names a stored file, and a tree is the hash of a
-- list of such files.

CREATE TABLE users (
    id {key},
    name TEXT NOT NULL,
    full_name TEXT NOT NULL,
    email TEXT NOT NULL,
    nickname TEXT NOT NULL,
    password TEXT NOT NULL, -- Argon2id
    admin INTEGER NOT NULL,
    disabled INTEGER NOT NULL DEFAULT 0,
    has_taught INTEGER NOT NULL DEFAULT 0, -- so that demoting an instructor is no way to their password
    created_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX users_by_name ON users (lower(name));
CREATE UNIQUE INDEX users_by_nickname ON users (lower(nickname));

CREATE TABLE tokens (
    id {key},
    hash TEXT NOT NULL UNIQUE,
    user_id BIGINT NOT NULL REFERENCES users,
    kind TEXT NOT NULL, -- session or bearer
    label TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX tokens_by_user ON tokens (user_id);

-- A job that such a token holds has a worker of the form NAME:...
CREATE TABLE worker_tokens (
    id {key},
    name TEXT NOT NULL UNIQUE,
    hash TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL
);

CREATE TABLE login_attempts (
    source TEXT PRIMARY KEY,
    attempts INTEGER NOT NULL,
    started_at BIGINT NOT NULL
);

CREATE TABLE courses (
    id {key},
    name TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    term TEXT NOT NULL,
    archived INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE members (
    course_id BIGINT NOT NULL REFERENCES courses,
    user_id BIGINT NOT NULL REFERENCES users,
    role TEXT NOT NULL,
    PRIMARY KEY (course_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id);

-- Who may name which file. An upload that nothing has used is removed after a day.
CREATE TABLE uploads (
    user_id BIGINT NOT NULL REFERENCES users,
    hash TEXT NOT NULL,
    size BIGINT NOT NULL,
    used INTEGER NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (user_id, hash)
);
CREATE INDEX uploads_by_hash ON uploads (hash);
CREATE INDEX uploads_unused ON uploads (created_at) WHERE used = 0;

-- Files that a submission, a problem or a result needs.
CREATE TABLE kept_files (hash TEXT PRIMARY KEY);

CREATE TABLE problems (
    id {key},
    course_id BIGINT NOT NULL REFERENCES courses,
    name TEXT NOT NULL,
    version_id BIGINT, -- the live one
    hidden INTEGER NOT NULL DEFAULT 0,
    opens_at BIGINT,
    due_at BIGINT,
    closes_at BIGINT,
    quota INTEGER,
    daily_quota INTEGER,
    counting TEXT NOT NULL DEFAULT 'best',
    weight DOUBLE PRECISION NOT NULL DEFAULT 1,
    leaderboard INTEGER NOT NULL DEFAULT 1,
    UNIQUE (course_id, name)
);

CREATE TABLE versions (
    id {key},
    problem_id BIGINT NOT NULL REFERENCES problems,
    state TEXT NOT NULL, -- checking, ready or failed
    source TEXT NOT NULL, -- the tree that was handed in
    base TEXT, -- the tree that it is laid over
    shipped INTEGER NOT NULL,
    tree TEXT, -- the problem's folder
    title TEXT,
    kind TEXT,
    rules TEXT,
    full_marks DOUBLE PRECISION,
    report TEXT NOT NULL DEFAULT '',
    description TEXT, -- JSON: what a problem's page shows
    created_by BIGINT REFERENCES users,
    created_at BIGINT NOT NULL
);
CREATE INDEX versions_by_problem ON versions (problem_id);

-- The last five columns are copies of the current result's, and NULL until there is one.
CREATE TABLE submissions (
    id {key},
    course_id BIGINT NOT NULL REFERENCES courses,
    problem_id BIGINT NOT NULL REFERENCES problems,
    user_id BIGINT NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    tree TEXT NOT NULL,
    size BIGINT NOT NULL,
    seed TEXT NOT NULL,
    client_key TEXT,
    submitted_at BIGINT NOT NULL,
    result_id BIGINT,
    verdict TEXT,
    grade DOUBLE PRECISION,
    score DOUBLE PRECISION,
    ranked INTEGER
);
CREATE INDEX submissions_by_course ON submissions (course_id, id);
CREATE INDEX submissions_by_problem ON submissions (problem_id, id);
CREATE INDEX submissions_by_owner ON submissions (user_id, problem_id, id);
CREATE INDEX submissions_by_verdict ON submissions (course_id, verdict, id);
CREATE UNIQUE INDEX submissions_by_key ON submissions (user_id, problem_id, client_key) WHERE client_key IS NOT NULL;

CREATE TABLE rejudges (
    id {key},
    problem_id BIGINT NOT NULL REFERENCES problems,
    version_id BIGINT NOT NULL REFERENCES versions,
    kind TEXT NOT NULL, -- rejudge or regrade
    state TEXT NOT NULL, -- open, applied or discarded
    total INTEGER NOT NULL DEFAULT 0,
    created_by BIGINT NOT NULL REFERENCES users,
    created_at BIGINT NOT NULL
);

-- Never changed or removed.
CREATE TABLE results (
    id {key},
    submission_id BIGINT NOT NULL REFERENCES submissions,
    version_id BIGINT NOT NULL REFERENCES versions,
    rejudge_id BIGINT REFERENCES rejudges,
    replaces BIGINT, -- the result that was current when this one was made
    cause TEXT NOT NULL,
    verdict TEXT NOT NULL,
    grade DOUBLE PRECISION,
    score DOUBLE PRECISION,
    ranked INTEGER NOT NULL, -- it comes from a tournament
    outputs TEXT, -- a tree
    worker TEXT,
    created_at BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX results_by_submission ON results (submission_id);
CREATE UNIQUE INDEX results_first ON results (submission_id) WHERE cause = 'submission';
CREATE UNIQUE INDEX results_by_rejudge ON results (rejudge_id, submission_id) WHERE rejudge_id IS NOT NULL;

-- Worked out from the submissions at each change, so that no page reads them all.
CREATE TABLE standings (
    problem_id BIGINT NOT NULL REFERENCES problems,
    user_id BIGINT NOT NULL REFERENCES users,
    counted_id BIGINT,
    grade DOUBLE PRECISION,
    best_id BIGINT, -- of the accepted ones; NULL unless they are a student, and so on the leaderboard
    best_grade DOUBLE PRECISION,
    best_merit DOUBLE PRECISION, -- its score, negated where less is better
    pending INTEGER NOT NULL,
    PRIMARY KEY (problem_id, user_id)
);
CREATE INDEX standings_by_place ON standings (problem_id, best_grade DESC, best_merit DESC, best_id, user_id)
    WHERE best_id IS NOT NULL;

CREATE TABLE extensions (
    problem_id BIGINT NOT NULL REFERENCES problems,
    user_id BIGINT NOT NULL REFERENCES users,
    due_at BIGINT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (problem_id, user_id)
);

CREATE TABLE hand_grades (
    problem_id BIGINT NOT NULL REFERENCES problems,
    user_id BIGINT NOT NULL REFERENCES users,
    grade DOUBLE PRECISION NOT NULL,
    comment TEXT NOT NULL,
    PRIMARY KEY (problem_id, user_id)
);

CREATE TABLE tournaments (
    id {key},
    problem_id BIGINT NOT NULL REFERENCES problems,
    version_id BIGINT NOT NULL REFERENCES versions,
    system TEXT NOT NULL,
    state TEXT NOT NULL, -- queued, ready, failed or published
    seed TEXT NOT NULL,
    message TEXT,
    games_played INTEGER NOT NULL DEFAULT 0,
    games_total INTEGER NOT NULL DEFAULT 0,
    outputs TEXT,
    created_at BIGINT NOT NULL,
    outcome TEXT -- JSON
);

CREATE TABLE entrants (
    tournament_id BIGINT NOT NULL REFERENCES tournaments,
    number INTEGER NOT NULL,
    submission_id BIGINT NOT NULL REFERENCES submissions,
    PRIMARY KEY (tournament_id, number)
);

-- What a tournament's jobs have written so far, for its next one.
CREATE TABLE tournament_parts (
    tournament_id BIGINT NOT NULL REFERENCES tournaments,
    tree TEXT NOT NULL,
    PRIMARY KEY (tournament_id, tree)
);

-- A job is removed by the transaction that stores its outcome.
CREATE TABLE jobs (
    id {key},
    kind TEXT NOT NULL,
    subject BIGINT NOT NULL, -- a submission; for a check a version, and for a tournament or its tables the tournament
    detail TEXT, -- JSON: for tables, the part
    rejudge_id BIGINT REFERENCES rejudges,
    problem_id BIGINT NOT NULL REFERENCES problems,
    version_id BIGINT,
    lane TEXT NOT NULL,
    turn BIGINT NOT NULL,
    running INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    crashes INTEGER NOT NULL DEFAULT 0, -- of a server that was running it
    lease BIGINT,
    lease_ends BIGINT,
    worker TEXT,
    step TEXT,
    fraction DOUBLE PRECISION,
    created_at BIGINT NOT NULL
);
CREATE INDEX jobs_in_order ON jobs (running, turn, id);
CREATE INDEX jobs_by_lane ON jobs (lane, turn);
CREATE INDEX jobs_by_subject ON jobs (subject, kind);

CREATE TABLE events (
    id {key},
    created_at BIGINT NOT NULL,
    actor_id BIGINT REFERENCES users,
    action TEXT NOT NULL,
    course_id BIGINT REFERENCES courses,
    problem_id BIGINT REFERENCES problems,
    user_id BIGINT REFERENCES users,
    detail TEXT NOT NULL
);
CREATE INDEX events_by_course ON events (course_id, id);
