"""`problem list`, `new` and `check`, the schemas, and the shipped problems."""
import json
import math
import os
import re

import jsonschema
import pytest
from conftest import ROOT
from submissions import write

PROBLEMS = sorted(path.parent for path in ROOT.glob("problems/*/problem.json"))
SCHEMAS = {path.name: json.loads(path.read_text()) for path in (ROOT / "problems/schemas").iterdir()}
SMALL = {"base": "2048", "rows": 3, "columns": 3, "winning_tile": 64}
IDLE = {"starter/main.py": "pass\n"}  # so that a check compiles no starter


def schema_accepts(name, value):
    schema = SCHEMAS[f"{name}.schema.json"]
    resolver = jsonschema.RefResolver(f"{name}.schema.json", schema, store=SCHEMAS)
    return jsonschema.Draft7Validator(schema, resolver=resolver).is_valid(value)


def assert_files_suit_schemas(folder):
    for path in folder.glob("**/*.json"):
        assert path.parent.name == ".schemas" or schema_accepts(path.stem, json.loads(path.read_text())), path


@pytest.fixture
def check(tilejudge, tmp_path):
    """Checks a small play problem, given its solutions and what differs."""
    def run(solutions, *options, points="100", penalties=(), files=(), **keys):
        problem = {"format": 1, "title": "Small", "kind": "play", "rules": SMALL, "games": 100, **keys}
        rubric = {"format": 1, "criteria": [{"name": "Score", "points": points, "max": 100}],
                  "penalties": list(penalties)}
        write(tmp_path / "small", {
            "problem.json": problem, "rubric.json": rubric, "statement.md": "# Small\n",
            **IDLE, **dict(files),
            **{f"solutions/{name}/solution.json": {"format": 1, "verdict": "AC", "grade": [0, 100], **given}
               for name, given in solutions.items()}})
        return tilejudge("problem", "check", tmp_path / "small", "--json", *options,
                         env={**os.environ, "TILEJUDGE_CACHE": str(tmp_path / "cache")})
    return run


def test_every_shipped_problem_has_sound_files_and_both_sorts_of_solution(tilejudge):
    done = tilejudge("problem", "check", "--files-only", "--json", *PROBLEMS)
    listed = [json.loads(line)["name"] for line in tilejudge("problem", "list", "--json").out.splitlines()]
    assert done.status == 0 and listed == [path.name for path in PROBLEMS], done
    for folder, line in zip(PROBLEMS, done.out.splitlines(), strict=True):
        report = json.loads(line)
        assert report["warnings"] == [] and len(report["starters"]) >= 3
        lowest = [float((one["expected"] + " 0").split()[1]) for one in report["solutions"]]
        assert max(lowest) >= 70 and min(lowest) < 10, folder
        assert_files_suit_schemas(folder)
        assert f"`{folder.name}`" in (ROOT / "docs/course.md").read_text()


@pytest.mark.parametrize("folder", PROBLEMS, ids=lambda path: path.name)
def test_a_statement_gives_the_limits_of_its_problem(tilejudge, tmp_path, folder):
    problem = json.loads((folder / "problem.json").read_text())
    assert tilejudge("start", folder, tmp_path / "mine", "--language=python").status == 0
    statement = (tmp_path / "mine/statement.md").read_text()
    assert all(f"`{name}`" in statement for name in problem.get("packages", {}).get("python", []))
    numbers = re.findall(r"\d+", statement.replace(",", ""))
    count = problem.get("games") or problem.get("cases") or problem.get("boards") or problem["questions"]
    assert str(count) in numbers or problem["kind"] == "duel"
    for key in ["moves_per_second", "startup_seconds"] + ["cpu_seconds"] * (problem["kind"] != "duel"):
        limit = problem["limits"].get(key, {})
        values = limit.values() if isinstance(limit, dict) else [limit]
        assert all(str(value) in numbers for value in values), key


@pytest.mark.parametrize("name", ["2584-2-learning", "2584-4-improve",
                                  "threes-2-learning", "threes-4-improve"])
def test_a_refereed_twin_has_the_rules_and_the_rubric_of_its_project(name):
    def read(suffix, file):
        return json.loads((ROOT / "problems" / (name + suffix) / file).read_text())
    project, twin = read("", "problem.json"), read("-refereed", "problem.json")
    assert (twin["kind"], twin["rules"]) == ("play", project["rules"])
    assert read("-refereed", "rubric.json") == read("", "rubric.json")


def test_a_quick_problem_passes_its_check(tilejudge):
    done = tilejudge("problem", "check", "threes-1-environment-2022")
    assert done.status == 0 and "Passed: threes-1-environment-2022 has 0 errors" in done.out, done


@pytest.mark.parametrize("problem, log, grade", [
    ("threes-1-environment-2022", "threes-hinted-random.txt", 65.9),
    ("threes-2-learning-2022", "threes-hinted-trained.txt", 76.0),
])
def test_real_logs_earn_what_the_course_gave_them_in_2022(tilejudge, shared, problem, log, grade):
    assert tilejudge("grade", problem, "--log", shared / "logs" / log, "--json").json["grade"] == grade


@pytest.mark.parametrize("kind, rules", [
    ("record", {"base": "threes-basic", "rows": 3, "columns": 3, "opening": 3}),
    ("play", {"base": "2584", "rows": 2, "tiles": {"cycle": [1, 1, 1, 3]}, "scoring": "tile-sum"}),
    ("adversary", {"base": "2048-duel", "rows": 3, "columns": 3}),
    ("solve", {"base": "2048-2x3", "columns": 2}),
    ("duel", {"base": "threes-duel", "rows": 3, "columns": 3, "opening": 4}),
])
def test_a_new_problem_passes_as_it_stands(tilejudge, tmp_path, kind, rules):
    write(tmp_path, {"rules.json": rules})
    folder = tmp_path / "my problem"
    done = tilejudge("problem", "new", folder, "--kind", kind, "--rules", tmp_path / "rules.json",
                     "--title", 'A "new" 題目')
    assert done.status == 0, done
    assert_files_suit_schemas(folder)
    assert not re.search(r"^@|@\{", (folder / "statement.md").read_text(), re.MULTILINE)
    for solution in (folder / "solutions").iterdir():
        report = tilejudge("problem", "check", folder, "--solution", solution.name, "--json").json
        assert (report["errors"], report["title"]) == ([], 'A "new" 題目')


@pytest.mark.parametrize("kind, rules, cause", [
    ("ply", "2048", 'did you mean "play"'), ("duel", "2048", "2048-duel"), ("solve", "2584", "2584-2x3")])
def test_new_refuses_what_could_not_be_graded(tilejudge, tmp_path, kind, rules, cause):
    done = tilejudge("problem", "new", tmp_path / "new", "--kind", kind, "--rules", rules)
    assert done.status == 2 and cause in done.err and not (tmp_path / "new").exists()


@pytest.mark.parametrize("declared, cause", [
    ({"grade": [0, 99]}, "declares AC 0 to 99, and got AC 100"),
    ({"verdict": "WA"}, "declares WA, and got AC 100"),
    ({"says": "unheard of"}, 'says "unheard of"'),
    ({"agent": "gredy"}, 'did you mean "greedy"'),
    ({"grdae": 1}, 'did you mean "grade"'),
    ({"starter": "c"}, "takes no"),
])
def test_a_solution_that_breaks_its_word_fails_alone(check, declared, cause):
    done = check({"bad": {"agent": "greedy", **declared}, "good": {"agent": "greedy"}})
    assert done.status == 1 and [cause in error for error in done.json["errors"]] == [True], done
    assert [one["outcome"] for one in done.json["solutions"]] == ["failed", "passed"]


@pytest.mark.parametrize("keys, cause", [
    ({"files": {"statement.md": " \n"}}, "statement.md is empty"),
    ({"files": {"statement.md": "題目".encode("big5")}}, "statement.md: line 1: the text is not valid UTF-8"),
    ({"files": {"solutions/lost/main.py": "pass"}}, "lost/solution.json"),
    ({"files": {"starter/main.py": "def"}}, "The own starter got CE"),
    ({"points": "1 +"}, "rubric.json"),
    ({"kind": "adversary", "rules": "2048-duel", "opponents": ["nobody"]}, '"opponents"'),
])
def test_a_faulty_file_is_named(check, keys, cause):
    done = check({}, **keys)
    assert done.status == 1 and cause in done.json["errors"][0], done


def test_the_rubric_is_shown_over_the_range_where_it_changes(check):
    late = {"name": "Late", "when": "days_late > 2", "percent": 50}
    report = check({}, "--files-only", points="clamp(mean_score / 10 - 10, 0, 90) + reach(128) / 10",
                   penalties=[late]).json
    sweeps = {sweep["metric"]: {point["value"]: point["grade"] for point in sweep["points"]}
              for sweep in report["sweeps"]}
    assert sweeps == {"mean_score": {100: 0, 150: 5, 200: 10, 300: 20, 500: 40, 700: 60, 1000: 90},
                      "days_late": {2: 90, 3: 45},
                      "reach(128)": {10 * i: 90 + i for i in range(11)}}
    warnings = check({}, "--files-only", points="mean_score / mean_score").json["warnings"]
    assert "no grade where mean_score is 0" in warnings[0]


@pytest.mark.parametrize("games, warned", [(100, True), (4000, False)])
def test_luck_is_that_of_a_binomial(check, games, warned):
    report = check({"greedy": {"agent": "greedy"}}, points="win_rate", games=games).json
    solution = report["solutions"][0]
    share = solution["result"]["grade"] / 100
    assert solution["luck"] == pytest.approx(196 * math.sqrt(share * (1 - share) / games), rel=0.25)
    assert any("Luck alone" in warning for warning in report["warnings"]) == warned


def test_in_matches_the_time_of_one_game_is_compared_with_the_limit(check):
    code = ('import sys, time\ninput()\nprint("ready", flush=True)\nwhile time.process_time() < 0.3: pass\n'
            'for words in map(str.split, sys.stdin):\n'
            '    if words[1:]:\n        print(words[3][0] + "".join(words[4:5]), flush=True)\n')
    report = check({"slow": {}}, "--solution", "slow", files={"solutions/slow/main.py": code}, kind="duel",
                   rules="2048-duel", games=10, opponents=["random"], limits={"cpu_seconds": 1}).json
    assert report["passed"] and report["solutions"][0]["result"]["metrics"]["cpu_seconds"] > 0.5
    assert not any("cpu_seconds" in warning for warning in report["warnings"])


def test_a_solution_near_a_limit_gets_a_warning(check):
    code = ('import sys\nheld = b"x" * (70 << 20)\ninput()\nprint("ready", flush=True)\n'
            'for line in sys.stdin:\n    if " " in line:\n        print(line.split()[-1][0], flush=True)\n')
    greedy = {"name": "Greedy", "when": "peak_memory_mb > 100", "percent": 30}
    report = check({"big": {}}, files={"solutions/big/main.py": code}, games=2, penalties=[greedy],
                   limits={"memory_mb": 128, "moves_per_second": 1}).json
    assert report["passed"] and len(report["warnings"]) == 3, report
    causes = ['two of "memory_mb"', "would earn 70 in place of 100", "never uses speed_limit"]
    for cause, warning in zip(causes, report["warnings"]):
        assert cause in warning


def test_weights_are_the_trainers_and_are_trained_once(tilejudge, check, tmp_path):
    recipe = {"network": "lines", "games": 1000, "lambda": 0.5}
    tilejudge("train", write_rules(tmp_path), "--network=lines", "--games=1000", "--lambda=0.5", "--seed=1",
              "--out", tmp_path / "own.bin")
    code = f'assert open("weights.bin", "rb").read()[-8:] == {(tmp_path / "own.bin").read_bytes()[-8:]}\n'
    solutions = {"net": {"weights": recipe, "verdict": "WA"}}  # it plays no game; other weights would be RTE

    def outcome(*options):
        report = check(solutions, *options, files={"solutions/net/main.py": code}).json
        return report["solutions"][0]["outcome"]

    assert [outcome("--no-training"), outcome(), outcome("--no-training")] == ["skipped", "passed", "passed"]
    [cached] = (tmp_path / "cache").iterdir()
    cached.write_bytes(cached.read_bytes()[:-9])
    assert [outcome("--no-training"), outcome()] == ["skipped", "passed"]


def test_an_agents_weights_are_found_from_the_problems_folder(tilejudge, check, tmp_path):
    tilejudge("train", write_rules(tmp_path), "--network=lines", "--games=1000", "--out", tmp_path / "w.bin")
    done = check({"net": {"agent": "ntuple:weights=w.bin"}}, "--solution=net",
                 files={"w.bin": (tmp_path / "w.bin").read_bytes()})
    assert done.json["solutions"][0]["outcome"] == "passed", done


def write_rules(folder):
    write(folder, {"rules.json": SMALL})
    return folder / "rules.json"


def test_untrained_opponents_are_the_machines_fault(check):
    done = check({}, kind="adversary", rules="2048-duel")
    assert done.status == 2 and done.json["judge_failed"] and "tilejudge prepare" in done.json["errors"][0]


def variations(schema):
    """Each key of an object's schema with a value that it takes, and with those just past its bounds."""
    for key, rule in schema["properties"].items():
        step = 1 if rule.get("type") == "integer" else 1e-4
        for value in rule.get("enum", []):
            yield key, value
        if "maximum" in rule:
            for value in rule["minimum"], rule["minimum"] - step, rule["maximum"], rule["maximum"] * 2, "1":
                yield key, value
        if rule.get("type") == "boolean":
            yield from [(key, False), (key, 0)]
    yield "unknown", 1


def test_the_problem_schema_and_the_judge_agree(tilejudge, tmp_path):
    schema = SCHEMAS["problem.schema.json"]
    base = {"format": 1, "title": "T", "kind": "adversary", "rules": "2048-duel"}
    cases = [{**base, key: value} for key, value in variations(schema) if key != "kind"]
    cases += [{**base, "limits": {key: value}} for key, value in variations(schema["properties"]["limits"])]
    cases += [{**base, "kind": "record", "rules": {"base": "threes", "opening": 1, key: value}}
              for key, value in variations(SCHEMAS["rules.schema.json"]["oneOf"][1]) if key != "game"]
    cases += [{**base, "kind": "record", "rules": name}
              for name in SCHEMAS["rules.schema.json"]["definitions"]["builtin"]["enum"] + ["1024"]]
    rubric = {"format": 1, "criteria": [{"name": "All", "points": 1, "max": 1}]}
    for number, case in enumerate(cases):
        write(tmp_path / str(number), {"problem.json": case, "rubric.json": rubric})
    lines = tilejudge("problem", "list", tmp_path, "--json").out.splitlines()
    loaded = {int(json.loads(line)["name"]) for line in lines}
    assert 40 < len(loaded) < len(cases) - 40
    for number, case in enumerate(cases):
        assert schema_accepts("problem", case) == (number in loaded), case
