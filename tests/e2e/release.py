"""
Readers of what a release stored in tests/release/.

A reader takes a fresh copy of the stored files, uses them as their owner would, and returns the answers. The
release's answers were recorded with these same readers, and test_release.py compares today's with them. So a
reader uses only documented commands, files, JSON fields and routes, and returns no message.
"""
import csv
import hashlib
import io
import json
import os
import subprocess
import tarfile
from contextlib import closing, contextmanager
from functools import partial
from urllib.parse import quote

import pytest

from arena import Arena
from conftest import ROOT, run_tilejudge
from postgres import Postgres, find_program
from server import Client, Server, write_files

RELEASES = ROOT / "tests/release"
HOME = "/tmp/tilejudge-release"  # where the files were when the release wrote them
KINDS = "record", "play", "adversary", "solve", "duel"
COURSE = "/courses/ai"

# Fields that hold the judge's own words or pages, and those that depend on the day.
WORDING = {"message", "details", "warnings", "notes", "note", "unofficial", "detail", "step", "report",
           "statement_html", "findings_html", "totals_html", "output", "used_today", "starters", "csrf"}
SCORES = ("games", "mean_score", "median_score", "min_score", "max_score", "max_tile", "solved_percent",
          "points_percent")


def unpack(release, folder):
    with tarfile.open(release / "stored.tar.xz") as archive:
        archive.extraction_filter = lambda entry, _: entry
        archive.extractall(folder)
    relocate(folder, HOME, folder)
    return folder


def relocate(folder, old, new):
    """Replaces a path or an address in every JSON file, as if it had always been `new`. Counts the files."""
    found = [path for path in folder.rglob("*.json") if old.encode() in path.read_bytes()]
    for path in found:
        path.write_bytes(path.read_bytes().replace(old.encode(), str(new).encode()))
    return len(found)


def facts(value):
    """`value` without its wording."""
    if isinstance(value, dict):
        return {key: facts(item) for key, item in value.items() if key not in WORDING}
    if isinstance(value, list):
        return [facts(item) for item in value]
    return value


def pick(row, *keys):
    return {key: row[key] for key in keys if key in row}


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


def table(text):
    return list(csv.DictReader(io.StringIO(text.decode("utf-8-sig"), newline="")))


def load(path):
    return json.loads(path.read_bytes())


def run(home, *arguments, **variables):
    """A command that must succeed, for a user whose home and current folder are `home`."""
    own = {"HOME": str(home), "XDG_CONFIG_HOME": str(home / "config"), "TILEJUDGE_CACHE": str(home / "cache")}
    others = {name: value for name, value in os.environ.items()
              if name not in ("TILEJUDGE_SERVER", "TILEJUDGE_TOKEN")}
    done = run_tilejudge(*arguments, cwd=home, env={**others, **own, **variables})
    assert done.status == 0, done
    return done


def stored_result(result):
    """The metrics include the CPU time, so they also tell whether the program has been run again."""
    return pick(result, "verdict", "grade", "full_marks", "criteria", "penalties", "metrics", "seed",
                "official", "language")


def fresh_result(result):
    """What a new run gives on any machine."""
    return {**pick(result, "verdict", "grade", "full_marks", "criteria", "seed"),
            "metrics": pick(result["metrics"], *SCORES)}


def validation(report):
    return pick(report, "verdict", "rules", "games", "moves", "total_score", "max_score", "max_tile")


def gradescope(results):
    return {"score": results["score"],
            "tests": [pick(test, "score", "max_score") for test in results["tests"]],
            "leaderboard": [row["value"] for row in results["leaderboard"]]}


# The online judge

@contextmanager
def serving(home, form, *options):
    """`form` is the stored folder: data, backup or postgresql."""
    server = Server(home, "--problems", home / "online/problems", *options, data=home / "online" / form)
    if form != "postgresql":
        with server:
            yield server
        return
    with Postgres() as postgres, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PGPASSWORD", postgres.password)
        url = postgres.new_database().replace(f":{postgres.password}@", "@")
        subprocess.run([find_program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", "-o", os.devnull,
                        "-f", home / "online/postgresql.sql", url], check=True)
        assert relocate(server.data, load(home / "online/secrets.json")["database"], url)
        with server:
            yield server


def clients(home, server):
    tokens = load(home / "online/secrets.json")["tokens"]
    return {name: Client(server, name, token=token, strict=False) for name, token in tokens.items()}


def replay(client, path):
    return validation(client.get(path)["validation"])


def read_accounts(home, server):
    secrets = load(home / "online/secrets.json")
    answers = {f"token of {name}": client.send("GET", "/me").status
               for name, client in clients(home, server).items()}
    for name, password in [*secrets["passwords"].items(), ("s002", secrets["replaced password"])]:
        answer = server.anonymous().send("POST", "/login", {"name": name, "password": password})
        answers[f"login of {name} with {password}"] = [answer.status, pick(answer.json, "name", "admin")]
    return answers


def read_submission(teacher, number):
    path = f"/submissions/{number}"
    found = teacher.get(path)
    answers = facts({**found, "result": found["result"] and stored_result(found["result"])})
    answers["downloads"] = {file["path"]: digest(teacher.get(f"{path}/file?path={quote(file['path'])}"))
                            for file in found["files"]}
    answers["outputs"] = {name: digest(teacher.get(f"{path}/outputs/{name}")) for name in found["outputs"]}
    answers["history"] = [{**each, "result": pick(each["result"], "verdict", "grade")}
                          for each in teacher.get(f"{path}/results")["results"]]
    if "games.txt" in found["outputs"]:
        answers["replay"] = replay(teacher, f"{path}/replay")
    if found["verdict"] == "AC":
        answers["gradescope"] = gradescope(teacher.get(f"{path}/gradescope"))
    return answers


def read_course(home, users):
    teacher, problems = users["t001"], [f"{COURSE}/problems/{name}" for name in ("play", "duel")]
    routes = {
        "admin": ["/users", "/courses", "/courses/default/problems", "/courses/default/gradebook",
                  "/courses/default/problems/shelf/versions", "/rejudges/3"],
        "a001": [f"{COURSE}/gradebook"],
        "t001": [f"{COURSE}/members", f"{COURSE}/rejudges", "/rejudges/1", "/rejudges/2", "/tournaments/1",
                 *problems, *(f"{problem}/{part}" for problem in problems
                              for part in ("versions", "extensions"))],
        "s001": ["/me", "/me/tokens", f"{COURSE}/problems", f"{COURSE}/submissions", "/tournaments/1",
                 f"{problems[0]}/leaderboard"],
        "s002": [f"{COURSE}/problems"],
        "s003": [f"{COURSE}/problems"],
    }
    answers = {f"{name} gets {path}": facts(users[name].get(path))
               for name, paths in routes.items() for path in paths}
    answers["s002 is refused"] = [users["s002"].send("GET", path).status
                                  for path in ("/submissions/1", f"{COURSE}/problems/hidden", "/users")]
    events = users["admin"].get("/audit?limit=500")["events"]
    answers["audit"] = {str(event["id"]): [event[key] for key in ("created_at", "actor", "action", "user")]
                        for event in events}
    for course in COURSE, "/courses/default":
        for each in users["admin"].get(f"{course}/submissions")["submissions"]:
            answers[f"submission {each['id']}"] = read_submission(users["admin"], each["id"])
    answers["matches"] = [replay(teacher, f"/tournaments/1/matches/{match['number']}")
                          for match in teacher.get("/tournaments/1")["matches"]]
    answers["grades.csv"] = table(teacher.get(f"{COURSE}/grades.csv"))
    filled = teacher.call("POST", f"{COURSE}/export?format=canvas&problem=play&column=Project",
                          (home / "tables/canvas.csv").read_bytes())
    answers["Canvas export"] = table(filled["csv"].encode())
    return answers


def read_online_judge(form, home):
    """First with no worker, so that the queued submission still waits, and then with one."""
    with serving(home, form, "--workers", 0) as server:
        users = clients(home, server)
        answers = {**read_course(home, users), **read_accounts(home, server)}
        server.stop()
        server.start("--workers", 1)
        teacher, student, problem = users["t001"], users["s001"], f"{COURSE}/problems/play"

        [queued] = [answer["id"] for key, answer in answers.items()
                    if key.startswith("submission") and answer["state"] == "queued"]
        judged = teacher.await_state(f"/submissions/{queued}", "done")
        answers["the queued one, judged"] = {**pick(judged, "days_late", "submitted_at"),
                                             **fresh_result(judged["result"])}

        first = student.get("/submissions/1")
        files = [pick(file, "path", "hash") for file in first["files"]]
        answers["to upload again"] = student.call("POST", "/files/missing",
                                                  {"hashes": [file["hash"] for file in files]})
        again = student.call("POST", f"{problem}/submissions", {"files": files, "key": "first try"})
        answers["sent again with its key"] = again["id"]

        rejudge = teacher.call("POST", f"{problem}/rejudges", {"kind": "rejudge", "scope": "all"})
        answers["a new rejudge"] = pick(teacher.await_state(f"/rejudges/{rejudge['id']}", "ready"),
                                        "total", "changed", "changes")
        answers["the gradebook at the end"] = teacher.get(f"{COURSE}/gradebook")

        users["admin"].call("POST", "/rejudges/3/apply")
        answers["the regrade that was ready, applied"] = users["admin"].get("/courses/default/gradebook")
    return answers


def read_saved_login(home):
    with serving(home, "data", "--workers", 1) as server:
        assert relocate(home / "config", load(home / "online/secrets.json")["server"], server.url)
        result = run(home, "submit", "shelf", "programs/first.py", "--json").json
        newest = clients(home, server)["admin"].get("/courses/default/submissions")["submissions"][0]
    return {"verdict": result["verdict"], "submission": pick(newest, "id", "user", "name")}


# Classes

def class_folder(folder):
    """What a class's documented files say."""
    answers = {}
    for row in table((folder / "grades.csv").read_bytes()):
        own = folder / "students" / row["student"]
        answers[row["student"]] = {
            "row": facts(row), "result": stored_result(load(own / "result.json")),
            "games": (own / "games.txt").exists() and digest((own / "games.txt").read_bytes()),
            "page": (own / "feedback.html").exists()}
    return answers


def grade_all(home, name, *options):
    """With no option but --out, so the seed, the weights and the lateness are those that it remembers."""
    [inbox] = (home / "classes").glob(f"{name}-inbox*")
    return run(home, "grade-all", "problems/small-play", inbox, "--out", f"classes/{name}", "--json",
               *options).json


def read_class(name, home):
    """Exported as it was stored, and then resumed."""
    site = "moodle" if name == "moodle" else "canvas"
    column = [] if site == "moodle" else ["--column", "Project"]
    run(home, "export", site, f"classes/{name}", f"tables/{site}.csv", *column, "--out", "upload.csv")
    rows = table((home / "upload.csv").read_bytes())
    report = grade_all(home, name)
    for row in rows:
        row.pop("Feedback comments", None)
    return {"export": rows, "report": facts(pick(report, "changes", "shared_sources")),
            **class_folder(home / "classes" / name)}


def read_half_done_class(home):
    """Only a student who was graded before the kill has the same CPU time in every run."""
    grade_all(home, "half-done")
    students = class_folder(home / "classes/half-done")
    return {"grades": {student: [found["row"]["grade"], found["games"]]
                       for student, found in students.items()},
            **{f"kept {student}": found["result"] for student, found in students.items()}}


def read_class_regrade(home):
    answers = {}
    for step, options in {"the same rubric": [], "another rubric": ["--rubric", "tables/kinder.json"],
                          "more extensions": ["--extensions", "tables/more-extensions.csv"]}.items():
        report = run(home, "regrade", "classes/plain", *options, "--apply", "--json").json
        rows = table((home / "classes/plain/grades.csv").read_bytes())
        answers[step] = {"changes": facts(report["changes"]),
                         "grades": {row["student"]: row["grade"] for row in rows}}
    return answers


def read_class_with_new_work(home):
    """One student is run again with their weights, one hands in other code, and a new one has copied."""
    write_files(home / "classes/plain-inbox", {"s003.py": (home / "programs/last.py").read_bytes(),
                                               "s099.py": (home / "programs/copied.py").read_bytes()})
    report = grade_all(home, "plain", "--again", "s001")
    answers = {"report": facts(pick(report, "changes", "shared_sources"))}
    for student, found in class_folder(home / "classes/plain").items():
        view = fresh_result if student in ("s001", "s003", "s099") else stored_result
        answers[student] = {"games": found["games"], "result": view(found["result"])}
    return answers


def read_kept_result(home):
    export = partial(run, home, "export", "gradescope", "result")
    late = export("--metadata", "tables/submission_metadata.json", "--problem", "problems/small-play")
    log = run(home, "validate", "--rules", "rules.json", "result/games.txt", "--json").json
    return {"on time": gradescope(export().json), "late": gradescope(late.json),
            "games": validation(log)}


# Tournaments

TOURNAMENTS = {"finished": ["--system", "swiss", "--rounds", 2, "--matches", 2],
               "half-done": ["--group", 1, "--matches", 1]}


def tournament_command(name):
    return ["tournament", "problems/small-duel", "programs/dice.py", "programs/first.py",
            "programs/packed.zip", "programs/folder", "programs/broken.c", "built-in=builtin:greedy",
            *TOURNAMENTS[name], "--out", f"tournaments/{name}", "--json"]


def tournament_games(folder):
    """`dice` never plays a game twice, so its games are the same only if they were kept."""
    lines = (folder / "games.txt").read_bytes().splitlines()
    rows = table((folder / "games.csv").read_bytes())
    assert len(rows) == len(lines)
    return {f"game {number}": f"{row['player']} against {row['adversary']}: {row['score']}, {digest(line)}"
            for number, (row, line) in enumerate(zip(rows, lines), 1)}


def read_finished_tournament(home):
    folder = home / "tournaments/finished"
    report = run(home, *tournament_command("finished")).json
    return {"report": facts(pick(report, "seed", "standings", "left_out")), **tournament_games(folder),
            "standings.csv": facts(table((folder / "standings.csv").read_bytes())),
            "results": {row["name"]: stored_result(load(folder / "entrants" / row["name"] / "result.json"))
                        for row in report["standings"]}}


def read_half_done_tournament(home):
    """The games that `dice` has yet to play differ from run to run, and are not recorded."""
    report = run(home, *tournament_command("half-done")).json
    games = tournament_games(home / "tournaments/half-done")
    return {"seed": report["seed"], "games": len(games), **games,
            "verdicts": {row["name"]: row["verdict"] for row in report["standings"] + report["left_out"]}}


# Weights, rule sets, problems and the arena

NETWORKS = {
    "plain": ["rules.json", "--network", "lines"],
    "every-option": ["threes-2x3", "--network", "012,01", "--hint", "--stages", 24, "--fold", 96,
                     "--coherence", "--lambda", 0.5, "--order", "forward"],
}


def games_of(home, rules, agent):
    log = run(home, "play", rules, "--agent", agent, "--games", 10, "--seed", 7, "--out", "-")
    return digest(log.out.encode())


def read_weights(name, home):
    rules, file = NETWORKS[name][0], f"weights/{name}.bin"
    answers = {f"games at depth {depth}": games_of(home, rules, f"ntuple:weights={file},depth={depth}")
               for depth in (1, 2)}
    curve = run(home, "train", rules, "--resume", "--games", 2000, "--every", 1000, "--out", file, "--json")
    answers["curve"] = [pick(json.loads(line), "trained", "mean_score") for line in curve.out.splitlines()]
    answers["games after more training"] = games_of(home, rules, f"ntuple:weights={file}")
    return answers


def read_rule_set(home):
    log = run(home, "validate", "--rules", "rules.json", "log.txt", "--json").json
    return {"rules": run(home, "rules", "rules.json").json, "games": games_of(home, "rules.json", "greedy"),
            "log": validation(log)}


def read_problem(kind, home):
    """The adversary's opponents are the standard players that the release left in its cache."""
    problem = f"problems/{kind}"
    check = run(home, "problem", "check", problem, "--files-only", "--json").json
    answers = {"check": pick(check, "problem", "title", "kind", "rules", "passed", "errors")}
    result = run(home, "grade", problem, f"programs/{kind}-starter", "--seed", 5, "--json").json
    if kind == "record":  # where the program draws its own tiles
        answers["starter"] = result["verdict"]
        result = run(home, "grade", problem, "--log", "log.txt", "--json").json
    return {**answers, "result": fresh_result(result)}


def read_arena_accounts(home):
    logins = load(home / "arena/logins.json")
    with closing(Arena(home, "--accounts", home / "arena/accounts.json")) as arena:
        answers, joined = {}, {}
        for label, login in logins.items():
            joined[label] = client = arena.connect(login)
            arena.until(lambda: client.heard("% welcome") or client.gone)
            answers[f"{label} gets in"] = not client.gone
        for label in "student", "admin":
            answer = joined[label].ask("@ tournament round-robin 1")
            answers[f"{label} holds a tournament"] = answer.startswith("% done")
    return answers


READERS = {
    **{f"online-{form}": partial(read_online_judge, form) for form in ("data", "backup", "postgresql")},
    "saved-login": read_saved_login,
    **{f"class-{name}": partial(read_class, name) for name in ("plain", "canvas", "moodle")},
    "class-half-done": read_half_done_class,
    "class-regrade": read_class_regrade,
    "class-new-work": read_class_with_new_work,
    "kept-result": read_kept_result,
    "tournament-finished": read_finished_tournament,
    "tournament-half-done": read_half_done_tournament,
    **{f"weights-{name}": partial(read_weights, name) for name in NETWORKS},
    "rule-set": read_rule_set,
    **{f"problem-{kind}": partial(read_problem, kind) for kind in KINDS},
    "arena-accounts": read_arena_accounts,
}


def answers_file(release, reader):
    """The three forms of the online judge are one judge, and must give the same answers."""
    return release / f"{'online' if reader.startswith('online-') else reader}.json"
