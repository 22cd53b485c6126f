"""Large regrades, rejudges and final runs go in steps, which survive a crash. On SQLite and PostgreSQL."""
import contextlib
import signal

import pytest
from large_course import COURSE, FIRST, PROBLEM, LargeCourse
from postgres import Postgres
from server import Server, problem_files, wait_for

STUDENTS, STORED = 30, 600
MIDDLE = FIRST + STUDENTS * 2 // 3
PLAYING, REPORT = {"name": "Playing", "points": 60, "max": 80}, {"name": "Report", "by_hand": True, "max": 20}


@pytest.fixture(params=["sqlite", "postgres"])
def course(request, tmp_path, monkeypatch):
    with contextlib.ExitStack() as stack:
        postgres = stack.enter_context(Postgres()) if request.param == "postgres" else None
        url = postgres and postgres.new_database()
        if postgres:
            monkeypatch.setenv("PGPASSWORD", postgres.password)
        server = Server(tmp_path, *(("--database", url) if url else ()), problems={"large": problem_files()})
        server.postgres = None
        course = LargeCourse(stack.enter_context(server), postgres, url)
        course.fill(STUDENTS, STORED)
        course.admin.strict = course.student.strict = True
        yield course


@contextlib.contextmanager
def stuck(course, change, table, condition):
    """The database refuses one row, so the step with that row fails until the block ends."""
    if course.postgres:
        course.run_sql("CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS "
                       "$$BEGIN RAISE 'stuck here'; END$$")
    act = "EXECUTE FUNCTION refuse()" if course.postgres else "BEGIN SELECT RAISE(ABORT, 'stuck here'); END"
    course.run_sql(f"CREATE TRIGGER stuck BEFORE {change} ON {table} FOR EACH ROW WHEN ({condition}) {act}")
    yield
    course.server.stop(signal.SIGKILL)
    course.run_sql("DROP TRIGGER stuck" + (f" ON {table}" if course.postgres else ""))
    course.run_sql("UPDATE rejudges SET retry_at = 0")
    course.server.start()


def await_failure(course, path):
    view = wait_for(lambda: (view := course.admin.get(path))["failure"] and view, "the step to fail")
    assert "stuck here" in view["failure"]
    return view


def exported(course):
    rows = course.admin.get(COURSE + "/grades.csv").decode().splitlines()[1:]
    return sorted(row.split(",")[-1] for row in rows)


def test_a_regrade_goes_on_after_a_crash_and_is_never_final_halfway(course):
    admin, student = course.admin, course.student
    course.set_criteria(PLAYING, REPORT)
    with stuck(course, "INSERT", "results", f"NEW.submission_id = {FIRST + STORED - 1}"):
        started = admin.call("POST", PROBLEM + "/rejudges", {"kind": "regrade"})
        path = f"/rejudges/{started['id']}"
        view = await_failure(course, path)
        assert view["state"] == "running" and 0 < view["done"] < view["total"] == STORED + 1
        assert admin.send("POST", path + "/apply").status == 409
    view = admin.await_state(path, "ready")
    assert (view["done"], view["changed"], view["failure"]) == (STORED + 1, STORED + 1, None)
    assert len(view["students"]) == STUDENTS + 1 and student.get(PROBLEM)["grade"] == 80

    other = admin.call("POST", PROBLEM + "/rejudges", {"kind": "regrade", "submission": 1})
    assert (other["state"], other["total"]) == ("ready", 1)
    with stuck(course, "UPDATE", "rejudges", f"NEW.state = 'applying' AND NEW.next_id > {MIDDLE}"):
        assert admin.call("POST", path + "/apply?wait=false")["state"] == "applying"
        assert await_failure(course, path)["applied"] < STORED
        assert student.get(PROBLEM)["regrading"] and student.get("/submissions/1")["regrading"]
        assert all(row["grades"][0]["pending"] for row in admin.get(COURSE + "/gradebook")["students"])
        for method, route in ("DELETE", path), ("POST", f"/rejudges/{other['id']}/apply"):
            assert admin.send(method, route).status == 409
        # The last student's new results are still waiting, and must get this mark too.
        admin.call("PATCH", f"{PROBLEM}/marks/copy{STUDENTS - 1}", {"marks": {"Report": 20}})
    assert admin.await_state(path, "applied")["applied"] == STORED + 1
    assert not student.get(PROBLEM)["regrading"]
    cells = [row["grades"][0] for row in admin.get(COURSE + "/gradebook")["students"]]
    assert sorted(cell["grade"] for cell in cells) == [60] * STUDENTS + [80]
    assert not any(cell["pending"] for cell in cells)
    events = admin.get(COURSE + "/audit?limit=500")["events"]
    changes = [(event["actor"], event["detail"]) for event in events if event["action"] == "grade.rejudge"]
    assert changes == [("root", "80 to 60: regrade")] * STUDENTS
    assert [event["detail"] for event in events if event["action"] == "rejudge.apply"] == [
        f"regrade {started['id']}: {STORED + 1} results"]


def test_applying_answers_once_every_grade_is_new(course):
    course.set_criteria({**PLAYING, "max": 100})
    started = course.admin.call("POST", PROBLEM + "/rejudges", {"kind": "regrade"})
    course.admin.await_state(path := f"/rejudges/{started['id']}", "ready")
    assert exported(course) == ["80.00"] * (STUDENTS + 1)
    assert course.admin.call("POST", path + "/apply")["state"] == "applied"
    assert exported(course) == ["60.00"] * (STUDENTS + 1)


def test_a_rejudge_and_the_final_runs_are_queued_in_parts(course):
    admin, last = course.admin, f"NEW.subject = {FIRST + STORED - 1}"
    course.server.stop()
    course.server.options += ("--workers", "0")
    course.server.start()
    with stuck(course, "INSERT", "jobs", last):
        path = "/rejudges/%d" % admin.call("POST", PROBLEM + "/rejudges", {"kind": "rejudge"})["id"]
        assert await_failure(course, path)["state"] == "running"
    wait_for(lambda: admin.get(COURSE + "/queue")["waiting"] == STORED + 1, "every job", 60)
    admin.call("DELETE", path)

    admin.call("PATCH", PROBLEM, {"final_run": True})
    with stuck(course, "INSERT", "jobs", last):
        assert admin.send("POST", PROBLEM + "/final-run").status == 500
    wait_for(lambda: {row["state"] for row in admin.get(PROBLEM + "/final-run")["students"]} == {"waiting"},
             "the server to start the rest", 60)


def test_tournaments_wait_while_a_regrade_is_being_applied(tmp_path):
    server = Server(tmp_path, problems={"large": problem_files(kind="duel")})
    server.postgres = None
    with server:
        course = LargeCourse(server)
        admin = course.admin
        server.add_user("second").judged(PROBLEM)
        held = "/tournaments/%d" % admin.call("POST", PROBLEM + "/tournaments", {})["id"]
        admin.await_state(held, "ready")
        regrade = "/rejudges/%d" % admin.call("POST", PROBLEM + "/rejudges", {"kind": "regrade"})["id"]
        changes = [("POST", held + "/publish", {"grades": True}), ("DELETE", held + "/publish"),
                   ("POST", PROBLEM + "/tournaments", {})]
        with stuck(course, "UPDATE", "rejudges", "NEW.state = 'applied'"):
            admin.call("POST", regrade + "/apply?wait=false")
            assert [admin.send(*change).status for change in changes] == [409] * 3
        admin.await_state(regrade, "applied")
        assert [admin.send(*change).status for change in changes] == [200, 200, 201]
