"""Where a program's arguments come from, and the warning that its weights were not loaded."""
import json

import pytest
from submissions import MAKEFILE, Course, write
from test_referee import client, write_problem

MB = 1 << 20
JUDGES = " --total=3 --save=tilejudge-games.txt"
LOADS = 'if "--load" in sys.argv: open("weights.bin", "rb").close()'


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize("target, arguments", [
    ('./player --total=1000 --slide="load=w.bin alpha=0" --save=stats.txt', " '--slide=load=w.bin alpha=0'"),
    ("@time ./$(NAME) --total 1000 \\\n\t  --save stats.txt --limit=9 --play=$(OPTS) 2>&1 | tee out",
     " --play=fast"),
    ("./player --total=9 --train && ./player --total=9 --test='a;b' > out # --not\n\t./judge --save=x",
     " '--test=a;b'"),
    ("./player --total=1000 --save=stats.txt", " --default"),
    ("rm -f player stats.txt", " --default"),
], ids=["course", "make", "shell", "plain", "other"])
def test_the_stats_target_gives_the_arguments(course, target, arguments):
    course.set_problem(arguments="--default")
    makefile = f"{MAKEFILE}NAME = player\ninclude more.mk\nstats: player\n\t{target}\n"
    result = course.grade({"game.c": course.c(), "Makefile": makefile, "more.mk": "OPTS = fast\n"})
    assert (result["command"], result["warnings"]) == ("./player" + arguments + JUDGES, [])


def test_an_option_wins_over_submission_json_which_wins_over_the_target(course):
    files = {"main.py": course.python(), "makefile": "stats:\n\tpython3 main.py --total=9 --made\n"}
    assert course.grade(files)["command"] == "python3 main.py --made" + JUDGES
    assert course.run(files, "--dry-run", "--json").json["asks_make"]
    files["submission.json"] = {"arguments": [], "run": "python3 -B main.py"}
    assert course.grade(files)["command"] == "python3 -B main.py" + JUDGES
    given = course.grade(files, "AC", "--arguments", "--play='a b'")
    assert given["command"] == "python3 -B main.py '--play=a b'" + JUDGES


def test_what_only_a_shell_could_expand_is_not_guessed(course):
    makefile = "stats:\n\tpython3 main.py --total=9 --load=$$HOME/w.bin\n"
    result = course.grade({"main.py": course.python(), "makefile": makefile})
    assert result["command"] == "python3 main.py" + JUDGES and "expand a $" in result["warnings"][0]


def test_an_override_rescues_a_faulty_submission_json(course):
    files = {"main.py": course.python(), "submission.json": '{"argument": "x",}'}
    course.grade(files, "CE")
    assert "faulty file" in course.grade(files, "AC", "--arguments=--x")["warnings"][0]


@pytest.mark.parametrize("option, value", [("--arguments", "'open"), ("--protocol", "arean")])
def test_a_bad_option_is_named_and_grades_nothing(course, option, value):
    done = course.run({"main.py": course.python()}, option, value)
    assert done.status == 2 and option in done.err and not done.out


def test_weights_are_warned_of_unless_the_run_opens_them(course):
    files = {"main.py": "# weights.bin\n" + course.python(LOADS), "train.sh": "./main.py weights.bin\n",
             "weights.bin": bytes(2 * MB), "old.bin": bytes(MB), "report.pdf": bytes(2 * MB)}
    result = course.grade(files, "AC", "--arguments=--name=weights.bin")
    assert result["unloaded_weights"] == ["old.bin", "weights.bin"]
    assert "never opened old.bin and weights.bin" in result["warnings"][0]
    result = course.grade(files, "AC", "--arguments=--load")
    assert (result["unloaded_weights"], result["warnings"]) == ([], [])


def test_a_failure_names_the_weights_that_were_not_handed_in(course):
    files, option = {"main.py": "raise SystemExit(255)"}, "--arguments=--slide='alpha=0 load=net/w.bin x=1'"
    assert "load net/w.bin, but the submission has no" in course.grade(files, "RTE", option)["message"]
    assert "w.bin" not in course.grade({"net/w.bin": b"\0"}, "RTE", option)["message"]


def test_weights_count_as_opened_under_a_second_name(course):
    files = {"src/main.py": course.python(LOADS), "src/weights.bin": bytes(MB), "data/note": "x"}
    assert course.grade(files, "AC", "--arguments=--load")["unloaded_weights"] == []


def test_a_class_names_the_untrained_and_runs_a_changed_override_again(course, tilejudge, tmp_path):
    write(tmp_path, {"class/s1/main.py": course.python(LOADS), "class/s1/weights.bin": bytes(MB),
                     "class/s2/main.py": course.python(),
                     "sheet.csv": "ID number,Email address\ns1,a@example.org\ns2,b@example.org\n"})

    def grade_all(*options, status=0):
        done = tilejudge("grade-all", course.problem, "class", "--out", "out", *options, cwd=tmp_path)
        assert done.status == status, done
        return done.out + done.err
    assert "untrained players: s1\n" in grade_all()
    page = (tmp_path / "out/index.html").read_text()
    assert page.index("Weights were not loaded") < page.index("students/s1/") < page.index("<h2>Grades")
    export = tilejudge("export", "moodle", "out", "sheet.csv", "--new-column=A", "--out=up.csv", cwd=tmp_path)
    assert "untrained players: s1\n" in export.out, export

    write(tmp_path, {"fix.json": {"s1": {"argument": "--load"}}})
    assert 'fix.json: "s1": ' in grade_all("--overrides", "fix.json", status=2)
    write(tmp_path, {"fix.json": {"s1": {"arguments": "--load", "format": 1}, "s2": {}, "s9": {}}})
    said = grade_all("--overrides", "fix.json")
    assert "1 graded now" in said and "untrained" not in said and "no student has that id: s9" in said
    write(tmp_path, {"fix.json": {"s1": {"format": 1, "arguments": "--load"}}})
    assert "0 graded now" in grade_all()
    write(tmp_path, {"fix.json": {"s1": {"arguments": "--other"}}})
    said = grade_all()
    assert "1 graded now" in said and "untrained" in said


def test_a_tournament_takes_overrides_and_names_the_untrained(tilejudge, tmp_path):
    write_problem(tmp_path / "problem", kind="duel", rules="2048-duel", games=2)
    source = client(LOADS, "if 'adversary' in greeting: answers = [f[3][0] + f[4][0] for f in lines]")
    write(tmp_path, {f"class/{who}/{name}": content for who in ("s1", "s2")
                     for name, content in (("main.py", source), ("weights.bin", bytes(MB)))})
    write(tmp_path, {"fix.json": {"s2": {"arguments": "--load"}}})
    command = ("tournament", "./problem", "class", "--matches=1", "--out", "out")
    done = tilejudge(*command, "--overrides", "fix.json", cwd=tmp_path)
    assert done.status == 0 and "untrained players: s1\n" in done.err, done
    assert json.loads((tmp_path / "out/entrants/s2/result.json").read_text())["command"].endswith(" --load")
    assert tilejudge(*command, cwd=tmp_path).status == 0
    write(tmp_path, {"fix.json": {}})
    assert "the entry s2 has changed" in tilejudge(*command, cwd=tmp_path).err
