"""Problems as instructors write and save them."""
import json

import pytest
from submissions import RUBRIC, Course, write


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture
def load(tilejudge, course):
    return lambda: tilejudge("grade", course.problem, "--log", "-", "--json", stdin=course.games)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_files_read_the_same_however_they_are_saved(course, load, encoding):
    rubric = {"format": 1, "criteria": [{"name": "環境", "points": "games * 7", "max": 100}]}
    problem = json.loads((course.problem / "problem.json").read_text())
    for name, content in ("problem.json", problem), ("rubric.json", rubric):
        text = json.dumps(content, indent="\t", ensure_ascii=False).replace("\n", " \r\n") + "\r\n\r\n"
        write(course.problem, {name: text.encode(encoding)})
    assert load().json["criteria"] == [{"name": "環境", "points": 21, "max": 100}]


@pytest.mark.parametrize("encoding, cause", [
    ("utf-16-le", "line 1: there is a NUL byte, so this is not text, or is UTF-16 with no byte order mark"),
    ("big5", "line 2: the text is not valid UTF-8")])
def test_no_encoding_is_guessed(course, load, encoding, cause):
    text = '{"format": 1,\n"criteria": [{"name": "環境", "points": "games", "max": 100}]}'
    write(course.problem, {"rubric.json": text.encode(encoding)})
    done = load()
    assert done.status == 2 and f"rubric.json: {cause}" in done.err, done


@pytest.mark.parametrize("keys, cause", [
    ({"game": 5}, 'unknown key "game"; did you mean "games"'),
    ({"games": 1.5}, '"games": must be a whole number'),
    ({"games": "100"}, '"games": must be a whole number'),
    ({"kind": "recrod"}, 'did you mean "record"'),
    ({"rules": "threes-basik"}, 'did you mean "threes-basic"'),
    ({"format": 2}, "needs a newer tilejudge"),
    ({"title": " "}, '"title": is empty'),
    ({"audit": "warning"}, 'did you mean "warn"'),
    ({"kind": "adversary"}, "2048-duel"),
    ({"kind": "play", "check_rewards": False}, '"check_rewards" means nothing'),
    ({"limits": {"memory": 5}}, '"limits": unknown key "memory"; did you mean "memory_mb"'),
    ({"limits": {"cpu_seconds": {"native": 1}}}, '"cpu_seconds": the key "python" is missing'),
    ({"limits": {"cpu_seconds": 0}}, '"cpu_seconds": must be a number from'),
])
def test_a_mistake_in_a_problem_names_the_file_and_the_key(course, load, keys, cause):
    course.set_problem(**keys)
    done = load()
    assert done.status == 2 and "problem.json: " in done.err and cause in done.err, done


def with_points(formula):
    return {**RUBRIC, "criteria": [{"name": "Score", "points": formula, "max": 1}]}


@pytest.mark.parametrize("rubric, cause", [
    (with_points("1 + maen_score"),
     '(Score): "points": column 5: unknown name "maen_score"; did you mean "mean_score"'),
    (with_points("solved_percent"), 'only a problem of kind "solve"'),
    (with_points("rank"), 'only a problem of kind "duel"'),
    ('{"format": 1, "format": 1}', 'duplicate key "format"'),
    ('{"format": 1,\n "criteria": [],\n}', "line 3"),
    ('{"format": 1 // the first\n}', "no comments"),
    ('{"format": 1} {}', "text follows"),
    ('{"name": "環境"}'.encode("big5"), "save the file as UTF-8"),
    ("", "empty"),
])
def test_a_mistake_in_a_rubric_names_the_file_and_the_place(course, load, rubric, cause):
    write(course.problem, {"rubric.json": rubric})
    done = load()
    assert done.status == 2 and "rubric.json: " in done.err and cause in done.err, done


def test_a_name_that_the_problem_cannot_supply_is_a_mistake(course, load):
    least = {"format": 1, "title": "Small", "kind": "record", "rules": "2048-2x3"}
    write(course.problem, {"problem.json": least})
    assert 'sets no "moves_per_second"' in load().err
    write(course.problem, {"rubric.json": with_points("win_rate")})
    assert "no winning tile" in load().err
