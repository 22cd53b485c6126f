"""On PostgreSQL, work on one student reads that student's rows, and never a whole table of a large course."""
import pytest
from large_course import COURSE, FIRST, PROBLEM, LargeCourse
from postgres import Postgres
from server import Server, problem_files

STUDENTS, STORED = 2000, 50_000
PREVIEW_ALL = f"""
INSERT INTO results (id, submission_id, version_id, rejudge_id, replaces, cause, verdict, grade, full_marks,
                     score, ranked, outputs, created_at, body)
SELECT s.id + {STORED}, s.id, r.version_id, r.rejudge_id, s.result_id, r.cause, r.verdict, r.grade,
       r.full_marks, s.score, 0, r.outputs, r.created_at, r.body
FROM submissions s, results r WHERE s.id >= {FIRST} AND r.rejudge_id IS NOT NULL;
ANALYZE
"""
PAGES_READ = """
SELECT (shared_blks_hit + shared_blks_read) / calls, replace(query, E'\\n', ' ') FROM pg_stat_statements
ORDER BY 1 DESC
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    """With a regrade that waits to be applied."""
    with Postgres() as postgres:
        postgres.query("ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements")
        postgres.restart()
        postgres.query("CREATE EXTENSION pg_stat_statements")
        url = postgres.new_database()
        monkeypatch.setenv("PGPASSWORD", postgres.password)
        server = Server(tmp_path, "--database", url, problems={"large": problem_files()})
        server.postgres = None
        with server:
            course = LargeCourse(server, postgres, url)
            course.set_criteria({"name": "Playing", "points": 60, "max": 80},
                                {"name": "Report", "by_hand": True, "max": 20})
            regrade = course.admin.call("POST", PROBLEM + "/rejudges", {"kind": "regrade"})["id"]
            course.admin.await_state(f"/rejudges/{regrade}", "ready")
            course.fill(STUDENTS, STORED)
            course.run_sql(PREVIEW_ALL)
            yield course


@pytest.mark.slow
def test_no_statement_reads_as_many_pages_as_the_submissions_fill(course):
    admin = course.admin
    [[table]] = course.run_sql("SELECT relpages FROM pg_class WHERE relname = 'submissions'")
    course.postgres.query("SELECT pg_stat_statements_reset()")
    for name in (f"copy{number}" for number in range(7)):  # a plan can change at its sixth use
        admin.call("PATCH", f"{PROBLEM}/marks/{name}", {"marks": {"Report": 17}})
        admin.call("PUT", f"{PROBLEM}/grades/{name}", {"grade": 50, "comment": "Agreed."})
        admin.call("DELETE", f"{PROBLEM}/grades/{name}")
        admin.call("PUT", f"{PROBLEM}/extensions/{name}", {"due_at": "2030-01-01 12:00 UTC"})
        admin.call("DELETE", f"{PROBLEM}/extensions/{name}")
        admin.call("PUT", f"{PROBLEM}/overrides/{name}", {"arguments": "--quick"})
        admin.call("PUT", f"{COURSE}/members/{name}", {"role": "student"})
        admin.get(f"{COURSE}/submissions?user={name}")
        admin.get(f"/submissions/{course.student.judged(PROBLEM)['id']}")
        course.student.get(PROBLEM)
    statements = course.postgres.query(PAGES_READ)
    assert len(statements) > 50
    assert [query for pages, query in statements if int(pages) >= int(table)] == []
