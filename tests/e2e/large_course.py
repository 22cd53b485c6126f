"""A course with many students and judged submissions, copied in the database from one real submission."""
import contextlib
import json
import sqlite3

from server import problem_files

COURSE = "/courses/default"
PROBLEM = COURSE + "/problems/large"
FIRST = 1_000_000  # the first id of the copies

FILL = """
INSERT INTO users (id, name, full_name, email, nickname, password, admin, created_at)
WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {students})
SELECT {first} + i, 'copy' || i, '', '', 'Copy ' || i, '', 0, 0 FROM n;

INSERT INTO members (course_id, user_id, role)
SELECT s.course_id, u.id, 'student' FROM users u, submissions s WHERE u.id >= {first} AND s.id = 1;

INSERT INTO submissions (id, course_id, problem_id, user_id, name, tree, size, seed, submitted_at, result_id,
                         verdict, grade, full_marks, score, ranked)
WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {submissions})
SELECT {first} + i, course_id, problem_id, {first} + i % {students}, name, tree, size, seed, submitted_at,
       {first} + i, verdict, grade, full_marks, i * 7919 % 100003, 0 FROM n, submissions WHERE id = 1;

INSERT INTO results (id, submission_id, version_id, cause, verdict, grade, full_marks, score, ranked, outputs,
                     created_at, body)
SELECT s.id, s.id, r.version_id, r.cause, r.verdict, r.grade, r.full_marks, s.score, 0, r.outputs,
       r.created_at, r.body FROM submissions s, results r WHERE s.id >= {first} AND r.id = 1;

INSERT INTO standings (problem_id, user_id, counted_id, grade, full_marks, best_id, best_share, best_merit,
                       pending)
SELECT s.problem_id, s.user_id, s.id, s.grade, s.full_marks, s.id, t.best_share, s.score, 0
FROM submissions s, standings t WHERE s.id >= {first} + {submissions} - {students} AND t.counted_id = 1;
"""


class LargeCourse:
    """`server` serves the problem `large`. With PostgreSQL, `url` is its database in `postgres`."""

    def __init__(self, server, postgres=None, url=None):
        self.server, self.postgres, self.url = server, postgres, url
        self.admin = server.add_user("root", "--admin")
        self.student = server.add_user("first", "--course", "default", "--role", "student")
        self.admin.strict = self.student.strict = False
        self.admin.call("PATCH", PROBLEM, {"final_run": False})
        assert self.student.judged(PROBLEM)["verdict"] == "AC"

    def run_sql(self, script):
        if self.postgres:
            return self.postgres.query(script, self.url)
        with contextlib.closing(sqlite3.connect(self.server.data / "judge.db", timeout=60)) as database:
            return database.executescript(f"BEGIN IMMEDIATE; {script}; COMMIT")

    def fill(self, students, submissions):
        self.run_sql(FILL.format(students=students, submissions=submissions, first=FIRST))
        if self.postgres:
            self.run_sql("ANALYZE")

    def set_criteria(self, *criteria):
        rubric = {**json.loads(problem_files()["rubric.json"]), "criteria": criteria}
        self.admin.call("POST", PROBLEM + "/versions",
                        {"files": self.admin.upload({"rubric.json": json.dumps(rubric)}), "patch": True})
        assert self.admin.checked(PROBLEM)["live"]
