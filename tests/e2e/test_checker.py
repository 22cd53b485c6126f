"""Problems with the author's own checker: whose fault a failure is, and what stays hidden."""
import csv
import json
import subprocess

import pytest
from conftest import PROGRAM
from server import Server
from submissions import write
from worker import Worker

REFUSE = PROGRAM.parent / "tests/sandbox/tools/refuse"
SECRET = "kumquat-7391"
# It trusts its input, so that it crashes whenever the submission fails.
CHECKER = """import json, sys
word = open("word.txt").read()
print("checker knows", word, file=sys.stderr)
right = 0
for number in range(int(sys.argv[2])):
    print(number, word, flush=True)
    right += int(input()) == 2 * number
json.dump({"verdict": "AC", "message": f"Seed {sys.argv[1]}.", "metrics": {"right": right}},
          open("verdict.json", "w"))
"""
RIGHT = "import sys\nfor line in sys.stdin:\n    print(2 * int(line.split()[0]), flush=True)\n"
HALF = RIGHT.replace("2 * int(line.split()[0])", "min(2 * int(line.split()[0]), 2)")
ECHO_AND_CRASH = "import sys\nline = input()\nprint(line, file=sys.stderr)\nraise KeyError(line)\n"


def problem_files(points="25 * right", limits=(), **more):
    problem = {"format": 1, "title": "Doubles", "kind": "checker", "rules": "2048", "cases": 4,
               "metrics": {"right": {"max": 4}}, "limits": {"idle_seconds": 60, **dict(limits)}}
    rubric = {"format": 1, "criteria": [{"name": "Right", "points": points, "max": 100}]}
    return {"problem.json": json.dumps(problem), "rubric.json": json.dumps(rubric),
            "statement.md": "# Doubles\n", "checker/main.py": CHECKER, "checker/word.txt": SECRET, **more}


def saying(verdict):
    return f"open('verdict.json', 'w').write({json.dumps(verdict)!r})"


@pytest.fixture
def grade(tilejudge, tmp_path):
    def run(source, files=(), name="main.py", **keys):
        problem = write(tmp_path / "doubles", {**problem_files(**keys), **dict(files)})
        return tilejudge("grade", problem, write(tmp_path / "mine", {name: source}), "--json",
                         "--seed", 2**64 - 1, "--out", tmp_path / "out").json
    return run


def test_the_checker_gets_the_seed_and_gives_the_message_and_the_metrics(grade):
    result = grade(HALF)
    assert (result["verdict"], result["grade"], result["metrics"]["named"]) == ("AC", 50, {"right": 2})
    assert result["message"] == f"Accepted: Seed {2**64 - 1}." and result["official"]


def test_a_checker_in_c_gets_no_included_file_and_can_reject(tilejudge, tmp_path):
    files = problem_files(**{"include/c/main.c": "#error not for the checker\n", "checker/main.c": r"""
        #include <stdio.h>
        int main(void) {
            fputs("{\"verdict\": \"WA\", \"message\": \"No.\"}", fopen("verdict.json", "w"));
        }"""})
    del files["checker/main.py"]
    mine = write(tmp_path / "mine", {"main.py": "while True:\n    input()\n"})
    result = tilejudge("grade", write(tmp_path / "doubles", files), mine, "--json").json
    assert (result["verdict"], result["message"], result["grade"]) == ("WA", "No.", 0)


@pytest.mark.parametrize("checker, cause", [
    ("raise KeyError('oops')", "KeyError"),
    ("def broken(:", "does not build"),
    ("pass", "without writing"),
    ("import time; time.sleep(600)", "sat idle"),
    ("open('verdict.json', 'w').write('{')", "verdict.json"),
    (saying({"verdict": "TLE"}), '"verdict"'),
    (saying({"verdict": "AC"}), '"right" is missing'),
    (saying({"verdict": "AC", "metrics": {"right": 5}}), '"right"'),
    (saying({"verdict": "AC", "metrics": {"right": 4, "cpu_seconds": 0}}), "cpu_seconds"),
])
@pytest.mark.slow
def test_a_checker_that_fails_is_je_even_if_the_end_of_input_would_crash_the_program(grade, checker, cause):
    result = grade("while True:\n    input()\n", {"checker/main.py": checker},
                   limits={"idle_seconds": 0.5} if "sleep" in checker else {})
    assert (result["verdict"], result["grade"]) == ("JE", None) and cause in result["message"]


@pytest.mark.parametrize("source, limits, verdict", [
    ("raise KeyError", {}, "RTE"),
    ("print('junk', flush=True)\nimport time; time.sleep(0.05)\nraise KeyError", {}, "RTE"),
    ("while True: pass", {"cpu_seconds": 0.1}, "TLE"),
    ("import time; time.sleep(600)", {"idle_seconds": 0.5}, "TLE"),
    ("import sys\nfor _ in range(2000): sys.stdout.write('1' * 65536)", {}, "OLE"),
    ("import sys\nfor _ in range(2000): sys.stdout.write('junk\\n' * 10000)", {}, "OLE"),
    ("data = b'x' * (200 << 20)\ninput(); input()", {"memory_mb": 64}, "MLE"),
])
@pytest.mark.slow
def test_a_program_that_fails_gets_its_own_verdict_before_the_checker(grade, source, limits, verdict):
    result = grade(source, limits=limits)
    assert (result["verdict"], result["grade"]) == (verdict, 0), result


def test_a_checker_may_send_everything_before_it_reads(grade):
    checker = ("for n in range(100000): print(n, 'padding')\nprint(end='', flush=True)\n"
               "assert all(int(input()) == 2 * n for n in range(100000))\n"
               + saying({"verdict": "AC", "metrics": {"right": 4}}))
    assert grade(RIGHT, {"checker/main.py": checker})["grade"] == 100


def test_a_program_cannot_forge_a_metric_or_its_time(grade):
    forged = {"verdict": "AC", "metrics": {"right": 4, "cpu_seconds": 0}}
    result = grade(f"import sys, time\n{saying(forged)}\nprint({json.dumps(forged)!r}, file=sys.stderr)\n"
                   f"while time.process_time() < 0.3: pass\n{HALF}")
    assert result["metrics"]["named"] == {"right": 2} and result["metrics"]["cpu_seconds"] >= 0.29


def test_the_time_of_the_checker_is_not_charged_to_the_program(grade):
    slow = "import time\nwhile time.process_time() < 0.8: pass\n" + CHECKER
    result = grade(RIGHT, {"checker/main.py": slow}, limits={"wall_seconds": 0.4})
    assert result["verdict"] == "AC" and result["metrics"]["cpu_seconds"] < 0.4


@pytest.mark.parametrize("public", [False, True])
def test_error_output_comes_only_from_a_run_that_saw_nothing_hidden(grade, tmp_path, public):
    result = grade(ECHO_AND_CRASH,
                   {"public-checker/main.py": CHECKER, "public-checker/word.txt": "apple"} if public else {})
    kept = "".join(path.read_text() for path in (tmp_path / "out").iterdir())
    assert result["verdict"] == "RTE" and SECRET not in kept and "checker knows" not in kept
    assert ("KeyError: '0 apple'" in result["message"]) == public


def test_an_error_at_the_start_is_shown_without_a_public_checker(grade):
    assert "No module named 'mine_too'" in grade("import mine_too")["message"]


@pytest.mark.parametrize("wrapper", [[], [REFUSE, "namespaces"]], ids=["best", "landlock"])
def test_neither_the_build_nor_the_run_can_read_the_files_of_the_checker(public_folder, wrapper):
    """All lies in a mount. The program answers only if the decoy is all that it finds."""
    search = (f"seen=$(cat {public_folder}/decoy/word.txt {public_folder}/course/doubles/checker/word.txt; "
              f"find {public_folder}/temporary -name word.txt -exec cat {{}} +; cat word.txt ../*/word.txt)\n"
              '[ "$seen" = decoy ]\n')
    write(public_folder, {
        **{f"course/doubles/{name}": text for name, text in problem_files().items()},
        "decoy/word.txt": "decoy", "temporary/keep": "", "class/s001/main.py": RIGHT,
        "class/s001/search.sh": search,
        "class/s001/submission.json": {"build": "sh search.sh", "run": "sh search.sh && python3 main.py"},
        "languages.json": {"format": 1, "languages": [{"name": "python", "mounts": [str(public_folder)]}]}})
    subprocess.run(["chmod", "-R", "a+rX", public_folder], check=True)
    done = subprocess.run(
        ["env", f"TMPDIR={public_folder}/temporary", *wrapper, PROGRAM, "grade",
         public_folder / "course/doubles", public_folder / "class/s001",
         "--languages", public_folder / "languages.json", "--json"],
        capture_output=True, timeout=300)
    result = json.loads(done.stdout)
    assert result["grade"] == 100 and (not wrapper or result["tier"] == "landlock"), done


def test_the_check_finds_a_checker_that_bad_answers_crash(tilejudge, tmp_path):
    done = tilejudge("problem", "check", write(tmp_path / "doubles", problem_files()), "--json")
    assert done.status == 1 and "A submission that ends at once would get JE" in done.json["errors"][0]


@pytest.mark.slow
def test_a_new_problem_passes_and_its_copy_grades_on_the_public_cases(tilejudge, tmp_path):
    problem, copy, mine = tmp_path / "new", tmp_path / "copy", tmp_path / "mine"
    assert tilejudge("problem", "new", problem, "--kind", "checker", "--rules", "2048").status == 0
    report = tilejudge("problem", "check", problem, "--json").json
    assert (report["errors"], report["warnings"]) == ([], [])
    write(problem, {"notes.txt": SECRET})
    assert tilejudge("problem", "publish", problem, copy, "--json").json["left_out"] == [
        "checker", "notes.txt", "solutions"]
    assert not (copy / "checker").exists() and not (copy / "solutions").exists()
    assert tilejudge("start", problem, mine, "--json").json["files"] == ["main.py", "statement.md"]
    result = tilejudge("grade", copy, mine, "--json").json
    assert (result["message"], result["official"]) == ("Accepted: 1 of 17 answers are right.", False)


def test_a_class_is_graded_regraded_and_told_of_a_changed_checker(tilejudge, tmp_path):
    problem, out = write(tmp_path / "doubles", problem_files()), tmp_path / "out"
    inbox = write(tmp_path / "class", {"s1/main.py": RIGHT, "s2/main.py": HALF, "s3/main.py": ECHO_AND_CRASH,
                                       "s4/main.py": "pass\n"})

    def table():
        rows = csv.DictReader((out / "grades.csv").read_text().splitlines())
        return [(row["verdict"], row["grade"] and float(row["grade"]), row["right (metric)"]) for row in rows]

    tilejudge("grade-all", problem, inbox, "--out", out)
    assert table() == [("AC", 100, "4.000000"), ("AC", 50, "2.000000"), ("RTE", 0, ""), ("JE", "", "")]
    pages = [path.read_text() for path in sorted(out.rglob("feedback.html"))]
    assert len(pages) == 4 and "<dt>right</dt><dd>2</dd>" in pages[1]
    assert not any(SECRET in page or "word.txt" in page or "EOFError" in page for page in pages)
    write(problem, problem_files(points="10 * right"))
    tilejudge("regrade", out, "--apply")
    assert [row[1] for row in table()] == [40, 20, 0, ""]
    write(problem, {"checker/word.txt": "another"})
    done = tilejudge("grade-all", problem, inbox, "--out", out)
    assert done.status == 2 and "has changed, so s4 would not be graded under the same" in done.err, done


def test_a_remote_worker_grades_and_no_route_shows_a_student_the_checker(tmp_path):
    path = "/courses/default/problems/doubles"
    files = problem_files(**{"starter/python/main.py": HALF})
    with Server(tmp_path, "--workers", "0", problems={"doubles": files}) as server:
        student, admin = server.add_user("s001"), server.add_user("root", "--admin")
        with Worker(tmp_path / "worker", server.url, server.add_worker("cluster").token):
            done = [student.judged(path, {"main.py": source}) for source in (HALF, ECHO_AND_CRASH, "pass\n")]
        assert [(one["verdict"], one["grade"]) for one in done] == [("AC", 50), ("RTE", 0), ("JE", None)]
        assert "EOFError" in admin.get(f"/submissions/{done[2]['id']}")["result"]["message"]
        version = admin.get(f"{path}/versions")["versions"][0]["id"]
        routes = [path, f"{path}/starter?language=python", f"{path}/versions",
                  f"{path}/versions/{version}/files", f"{path}/versions/{version}/zip",
                  f"{path}/versions/{version}/file?path=checker/word.txt",
                  f"{path}/attachments/..%2Fchecker%2Fword.txt",
                  *(f"/submissions/{one['id']}{rest}" for one in done for rest in (
                      "", "/results", "/results?html=true", "/outputs/errors.txt", "/outputs/build.txt"))]
        assert admin.get(routes[5]) == SECRET.encode()
        for route in routes:
            body = student.send("GET", route).body
            assert SECRET.encode() not in body and b"EOFError" not in body, route


@pytest.mark.parametrize("problem, file, source", [
    ("2048-expectimax", "expectimax.py", "def value(board, depth):\n    print('my note')\n    return 0\n"),
    ("2048-2x3-discount", "solver.c", '#include <stdio.h>\ndouble solve(const int *board, double discount, '
                                      'int *best) { puts("my note"); return 0; }\n'),
])
def test_the_shipped_main_programs_lose_no_print(tilejudge, tmp_path, problem, file, source):
    assert tilejudge("problem", "publish", problem, tmp_path / "copy").status == 0
    mine, out = write(tmp_path / "mine", {file: source}), tmp_path / "out"
    assert tilejudge("grade", tmp_path / "copy", mine, "--out", out, "--json").json["verdict"] == "AC"
    assert "my note" in (out / "errors.txt").read_text()
