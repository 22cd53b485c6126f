"""
Usage: /usr/bin/python3 tests/release/make_fixtures.py PROGRAM NAME

Lets PROGRAM, a released tilejudge, store one of everything that its users store. The files go into
tests/release/NAME/stored.tar.xz, and PROGRAM's own answers about them into the JSON files beside it.
"""
import io
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from pathlib import Path

if len(sys.argv) != 3:
    sys.exit(__doc__.strip())
os.environ["TILEJUDGE"] = os.path.abspath(sys.argv[1])  # which the modules below read as they load
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

import release  # noqa: E402
from postgres import Postgres, find_program  # noqa: E402
from release import COURSE, load  # noqa: E402
from server import PROGRAM, Client, Server, write_files  # noqa: E402

HOME = Path(release.HOME)

RULES = {"format": 1, "name": "small", "base": "2048", "rows": 3, "columns": 3, "winning_tile": 64,
         "tiles": {"odds": {"2": 0.8, "4": 0.2}}, "scoring": "tile-sum"}
DUEL_RULES = {"name": "small-duel", "base": "2048-duel", "rows": 3, "columns": 3, "winning_tile": 64}

BOT = """\
import random, sys
role = sys.stdin.readline().split()[2]
print("ready", flush=True)
while count := sys.stdin.readline():
    for _ in range(int(count)):
        words = sys.stdin.readline().split()
        choices = words[3]
        print(%s + (words[4][0] if role == "adversary" else ""))
    sys.stdout.flush()
"""
FIRST, LAST, MIDDLE = BOT % "choices[0]", BOT % "choices[-1]", BOT % "choices[len(choices) // 2]"
DICE, ILLEGAL, CRASH = BOT % "random.SystemRandom().choice(choices)", BOT % '"L"', BOT % "1 / 0"
WEIGHTED = 'weights = open("weights.bin", "rb").read()\n' + BOT % "choices[weights[1] % len(choices)]"
# Long enough to count as a source in common.
COPIED = "def unused(x):\n    return x%s\n" % "".join(
    random.Random(1).choices([" + x", " - 1", " * x[0]"], k=300))
WEIGHTS = bytes(range(256)) + b"\r\n\0"
BROKEN = "int main(void) { return }\n"
C_PROJECT = {"Makefile": "player: player.c\r\n\tcc -o player player.c\r\n", "player.c": """\
#include <stdio.h>
int main(void) {
    char line[256], legal[5];
    fgets(line, sizeof line, stdin);
    puts("ready");
    fflush(stdout);
    for (int count; scanf("%d", &count) == 1; fflush(stdout))
        while (count-- > 0 && scanf("%*s %*s %*s %4s", legal) == 1)
            printf("%c\\n", legal[0]);
}
"""}
CLUTTER = {".DS_Store": "clutter", ".git/config": "clutter", "__pycache__/main.pyc": "clutter"}
STUDENTS = {f"s{number:03}": name for number, name in enumerate(
    ["許小明", "Zoë O'Neil", "Cy Three", "Di Four", "Ed Five", "Flo Six", "Gus Seven", "Hal Eight"], 1)}


def run(*arguments, **options):
    return release.run(HOME, *arguments, **options)


def kill_midway(arguments, pattern, count):
    """Kills the command once it has written that many such files."""
    with tempfile.TemporaryDirectory() as scratch, \
            subprocess.Popen([PROGRAM, *map(str, arguments), "--jobs", "1"], cwd=HOME,
                             env={**os.environ, "TMPDIR": scratch}) as judge:
        while judge.poll() is None and len(list(HOME.glob(pattern))) < count:
            time.sleep(0.001)
        judge.kill()


def write(folder, files):
    return write_files(HOME / folder, {name: json.dumps(content) if isinstance(content, dict) else content
                                       for name, content in files.items()})


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def rubric(base, metric):
    """No grade depends on the machine's speed."""
    return json.dumps({
        "format": 1,
        "criteria": [{"name": "Playing", "points": base, "max": 60},
                     {"name": "Skill", "points": metric, "max": 40},
                     {"name": "Tile", "points": "max_tile_index / 4", "bonus": True}],
        "penalties": [{"name": "Late", "when": "days_late > 0", "percent": "min(10 * ceil(days_late), 50)"}]})


def small_problem(kind, base=50):
    duel = kind == "duel"
    problem = {"format": 1, "title": f"Small {kind}", "kind": kind, "rules": DUEL_RULES if duel else RULES,
               "games": 4, **({"opponents": ["random"]} if duel else {})}
    return {"problem.json": json.dumps(problem), "statement.md": "# Play\n\nPlay well.\n",
            "rubric.json": rubric(base, "0.4 * points_percent" if duel else "mean_score / 7")}


def make_inputs():
    write("", {"rules.json": RULES})
    for kind in "play", "duel":
        write(f"problems/small-{kind}", small_problem(kind))
    write("programs", {"first.py": FIRST, "last.py": LAST, "dice.py": DICE, "broken.c": BROKEN,
                       "copied.py": COPIED + LAST,
                       "packed.zip": zipped({"work/main.py": MIDDLE, "__MACOSX/._main.py": "clutter"}),
                       **under("folder", {"main.py": WEIGHTED, "weights.bin": WEIGHTS, **CLUTTER})})
    (HOME / "programs/folder/empty").mkdir()
    write("tables", {
        "canvas.csv": "Student,ID,SIS User ID,SIS Login ID,Section,Project 1 (501)\n"
                      "    Points Possible,,,,,100.00\n" + "".join(
                          f"{name},1{login[-1]},{login},{login},A,\n" for login, name in STUDENTS.items()),
        "moodle.csv": "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
                      "Last modified (submission),Feedback comments\n"
                      'Participant 71,許小明,s001@example.edu,Submitted,,100.00,Yes,'
                      '"Saturday, 3 October 2020, 9:00 PM",\n'
                      'Participant 72,Cy Three,s003@example.edu,Submitted,,100.00,Yes,'
                      '"Monday, 5 October 2020, 9:00 AM",\n',
        "times.csv": "id,handed in\ns001,4/10/2020 08:00\ns002,5/10/2020 12:00\ns003,6/10/2020 01:00\n"
                     "s004,3/10/2020 23:00\ns099,4/10/2020 09:00\n",
        "extensions.csv": "id,days\ns002,1\n", "more-extensions.csv": "id,days\ns002,5\ns003,1\n",
        "kinder.json": rubric(60, "max_score / 9 + 10 * cpu_seconds + reach(32) / 50"),
        "submission_metadata.json": {"created_at": "2020-10-05T10:00:00.000000-07:00",
                                     "assignment": {"due_date": "2020-10-03T23:59:00.000000-07:00"}}})


def make_weights_and_problems():
    (HOME / "weights").mkdir()
    for name, options in release.NETWORKS.items():
        run("train", *options, "--games", 1000, "--seed", 3, "--out", f"weights/{name}.bin")
    run("play", "rules.json", "--agent", "greedy", "--games", 6, "--seed", 2, "--out", "log.txt")
    write("problems", {"duel-rules.json": DUEL_RULES, "tiny-rules.json": {**DUEL_RULES, "rows": 2}})
    kinds = {"record": ("rules.json", {"games": 6}), "play": ("rules.json", {"games": 6}),
             "adversary": ("problems/tiny-rules.json", {"games": 10, "training_games": 100}),
             "solve": ("threes-2x3", {"questions": 200}),
             "duel": ("problems/duel-rules.json", {"games": 8,
                                                   "opponents": ["random", "ntuple:weights=w.bin"]})}
    for kind, (rules, changes) in kinds.items():
        folder = HOME / "problems" / kind
        run("problem", "new", folder, "--kind", kind, "--rules", rules)
        problem = {**load(folder / "problem.json"), **changes}
        if kind == "adversary":
            del problem["opponents"]
        if kind != "solve":
            problem["limits"]["moves_per_second"] = 1
        write(folder, {"problem.json": problem})
        if kind == "adversary":  # the rubric of a new problem is fitted to other opponents
            write(folder, {"rubric.json": rubric(50, "40 - mean_score / 20")})
        if kind == "duel":
            shutil.copy(HOME / "weights/plain.bin", folder / "w.bin")
        run("start", folder, f"programs/{kind}-starter", "--language", "python")
    run("prepare", "problems/adversary")
    run("grade", "problems/small-play", "programs/first.py", "--out", "result")


def make_classes():
    write("classes/plain-inbox", {
        **under("s001", {"main.py": WEIGHTED, "notes/說明.txt": "Notes\r\n", **CLUTTER}),
        "s002.zip": zipped({**under("hw", C_PROJECT), "__MACOSX/._hw": "clutter"}),
        "s003.py": FIRST, "s004.py": "\ufeff" + DICE, "s005.py": ILLEGAL, "s006.py": COPIED + CRASH,
        "s007.c": BROKEN,
        **under("s008", {"work/bot.py": COPIED + MIDDLE, "work/submission.json": {"run": "./run.sh"},
                         "work/run.sh": "#!/bin/sh\r\nexec python3 bot.py\r\n"})})
    (HOME / "classes/plain-inbox/s008/work/run.sh").chmod(0o755)
    (HOME / "classes/plain-inbox/s001/empty").mkdir()
    write("classes", {
        "weights/s001_final.bin": WEIGHTS, "starter/main.py": "print('Write your player here.')\n",
        "canvas-inbox.zip": zipped({"hsu_11_901_main-1.py": WEIGHTED, "hsu_11_902_weights.bin": WEIGHTS,
                                    "oneil_LATE_12_903_work.zip": zipped({"main.py": DICE})}),
        "moodle-inbox/許小明_71_assignsubmission_file/code.zip": zipped({"hw/main.py": WEIGHTED}),
        "moodle-inbox/許小明_71_assignsubmission_file/weights.bin": WEIGHTS,
        "moodle-inbox/Cy Three_72_assignsubmission_file/main.py": DICE})
    due = "--due", "2020-10-03 23:59 Asia/Taipei"
    release.grade_all(HOME, "plain", *due, "--times", "tables/times.csv", "--dates", "day-first",
                      "--extensions", "tables/extensions.csv", "--weights", "classes/weights",
                      "--weights-name", "weights.bin", "--starter", "classes/starter")
    release.grade_all(HOME, "canvas", *due)
    release.grade_all(HOME, "moodle", *due, "--times", "tables/moodle.csv")

    write("classes/half-done-inbox", {f"s00{number}.py": "import time\ntime.sleep(0.2)\n" + code
                                      for number, code in enumerate([FIRST, LAST, MIDDLE], 1)})
    kill_midway(["grade-all", "problems/small-play", "classes/half-done-inbox", "--out", "classes/half-done"],
                "classes/half-done/students/*/student.json", 1)


def make_tournaments():
    (HOME / "tournaments").mkdir()
    run(*release.tournament_command("finished"))
    kill_midway(release.tournament_command("half-done"), "tournaments/half-done/state/tables/*.json", 5)


def make_arena_accounts():
    def account(*arguments):
        [login] = [word for word in run("arena", "account", *arguments, "--accounts",
                                        "arena/accounts.json").out.split() if "|" in word]
        return login

    (HOME / "arena").mkdir()
    write("arena", {"logins.json": {"replaced password": account("s001"), "student": account("s001"),
                                    "admin": account("staff", "--admin"), "stranger": "s002|guess"}})


def make_accounts(server, secrets):
    admin = server.add_user("boss", "--admin")
    admin.call("POST", "/courses", {"name": "ai", "title": "人工智慧", "term": "Autumn"})
    roster = "login,name,email,role\nt001,Tea Cher,t001@example.edu,instructor\na001,As Sistant,,assistant\n"
    roster += "".join(f"{login},{STUDENTS[login]},{login}@example.edu,student\n"
                      for login in list(STUDENTS)[:4])
    made = admin.call("POST", f"{COURSE}/roster", roster.encode())["passwords"]
    passwords = {each["name"]: each["password"] for each in made}
    users = {"admin": admin, "worker": server.add_worker("lab")}
    for name, password in passwords.items():
        login = {"name": name, "password": password, "token": "script"}
        users[name] = Client(server, name, token=server.anonymous().call("POST", "/login", login)["token"])

    secrets["replaced password"], passwords["s002"] = passwords["s002"], "my own pässword"
    users["s002"].call("PUT", "/me/password",
                       {"current": secrets["replaced password"], "password": passwords["s002"]})
    users["s001"].call("PATCH", "/me", {"nickname": "<b>Ace</b>"})
    revoked = users["s001"].call("POST", "/me/tokens", {"label": "lost"})
    users["s001"].call("DELETE", f"/me/tokens/{revoked['id']}")
    secrets["passwords"] = {**passwords, "boss": admin.password}
    secrets["tokens"] = {"revoked": revoked["token"], **{name: user.token for name, user in users.items()}}
    return users


def make_course(users):
    teacher, play, duel = users["t001"], f"{COURSE}/problems/play", f"{COURSE}/problems/duel"
    for name, kind, settings in [
            ("play", "play", {"due_at": "2020-10-03 23:59 Asia/Taipei", "quota": 20, "weight": 2}),
            ("duel", "duel", {"counting": "last", "opens_at": "2020-09-01T00:00:00Z"}),
            ("hidden", "play", {"hidden": True})]:
        teacher.call("POST", f"{COURSE}/problems",
                     {"name": name, "files": teacher.upload(small_problem(kind)), **settings})
        assert teacher.checked(f"{COURSE}/problems/{name}")["state"] == "ready"

    files = {"main.py": WEIGHTED, "weights.bin": WEIGHTS, "notes/說明 1.txt": "Notes\r\n", "empty.txt": ""}
    assert users["s001"].submit(play, files, key="first try").json["id"] == 1
    assert users["s001"].await_state("/submissions/1", "done")["verdict"] == "AC"
    for name, problem, files, verdict in [
            ("s001", play, {"main.py": ILLEGAL}, "WA"), ("s002", play, {"main.c": BROKEN}, "CE"),
            ("s002", play, {"hw.zip": zipped(under("hw", C_PROJECT))}, "AC"),
            ("s003", play, {"main.py": CRASH}, "RTE"), ("s001", duel, {"main.py": FIRST}, "AC"),
            ("s002", duel, {"main.py": LAST}, "AC"), ("s003", duel, {"main.py": MIDDLE}, "AC")]:
        assert users[name].judged(problem, {path: content.encode() if isinstance(content, str) else content
                                            for path, content in files.items()})["verdict"] == verdict

    users["a001"].call("PUT", f"{play}/extensions/s002", {"due_at": "2099-01-01T00:00:00Z", "reason": "生病"})
    users["a001"].call("PUT", f"{play}/grades/s003", {"grade": 88.5, "comment": 'Shown in class, "well"'})
    teacher.call("POST", f"{play}/versions", {"files": teacher.upload(small_problem("play", base=58))})
    assert teacher.checked(play)["live"]
    for kind, ending in ("rejudge", ("POST", "/rejudges/1/apply")), ("regrade", ("DELETE", "/rejudges/2")):
        started = teacher.call("POST", f"{play}/rejudges", {"kind": kind, "scope": "all"})
        teacher.await_state(f"/rejudges/{started['id']}", "ready")
        teacher.call(*ending)
    teacher.call("POST", f"{duel}/tournaments", {"system": "round-robin"})
    teacher.await_state("/tournaments/1", "ready")
    teacher.call("POST", "/tournaments/1/publish", {"grades": True})
    users["admin"].call("PATCH", "/users/s004", {"disabled": True})


def make_online_judge():
    online, secrets = HOME / "online", {}
    server = Server(online, problems={"shelf": small_problem("play")})
    with server:
        users = make_accounts(server, secrets)
        make_course(users)
        visitor = server.add_user("visitor")
        subprocess.run([PROGRAM, "login", "visitor", "--server", server.url], input=visitor.password,
                       text=True, env={**os.environ, "XDG_CONFIG_HOME": str(HOME / "config")}, check=True)
        run("submit", "shelf", "programs/folder")
        users["admin"].call("PATCH", "/courses/default/problems/shelf", {"due_at": "2020-01-01T00:00:00Z"})
        users["admin"].call("POST", "/courses/default/problems/shelf/rejudges",
                            {"kind": "regrade", "scope": "all"})
        assert users["admin"].await_state("/rejudges/3", "ready")["changed"] == 1
        secrets["server"] = server.url

        # The last submission is still queued, and only in SQLite's write-ahead log, when the server dies.
        server.stop()
        server.start("--workers", 0)
        assert users["s001"].submit(f"{COURSE}/problems/play", {"main.py": LAST}).status == 201
        run("backup", online / "backup", "--data", server.data)
        server.stop(signal.SIGKILL)
    server.log.unlink()

    shutil.copytree(online / "backup", online / "postgresql")
    with Postgres() as postgres:
        url = postgres.new_database()
        run("move", "--data", online / "postgresql", "--database", url)
        dump = subprocess.check_output([find_program("pg_dump"), "--no-owner", url])
        secrets["database"] = url.replace(f":{postgres.password}@", "@")
    for left in (online / "postgresql").glob("judge.db*"):
        left.unlink()
    # An older psql does not know these two commands.
    lines = [line for line in dump.splitlines(True) if not line.startswith((b"\\restrict", b"\\unrestrict"))]
    write(online, {"postgresql.sql": b"".join(lines), "secrets.json": secrets})


def pack(path):
    def without_owner(entry):
        entry.uid, entry.gid, entry.uname, entry.gname, entry.mtime = 0, 0, "", "", int(entry.mtime)
        return entry

    with tarfile.open(path, "w:xz") as archive:
        for each in sorted(HOME.iterdir()):
            archive.add(each, each.name, filter=without_owner)


def ask(folder, reader):
    with tempfile.TemporaryDirectory() as copy:
        return release.READERS[reader](release.unpack(folder, Path(copy)))


def record(folder, reader):
    """Each reader runs twice, so that no answer that depends on luck or timing is recorded."""
    first, second = ask(folder, reader), ask(folder, reader)
    stable = {key: value for key, value in first.items() if second[key] == value}
    if kept := {"tournament-half-done": "dice against", "class-half-done": "kept s"}.get(reader):
        assert stable != first and kept in str(stable), "the kill came too early or too late; try again"
    else:
        assert stable == first, {key: (first[key], second[key]) for key in first.keys() - stable.keys()}
    lines = (f"{json.dumps(key, ensure_ascii=False)}: {json.dumps(value, ensure_ascii=False)}"
             for key, value in stable.items())
    path = release.answers_file(folder, reader)
    assert not path.exists() or load(path) == stable, f"{reader} disagrees with {path}"
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main():
    folder = release.RELEASES / sys.argv[2]
    folder.mkdir()
    HOME.mkdir()
    try:
        for make in (make_inputs, make_weights_and_problems, make_classes, make_tournaments,
                     make_arena_accounts, make_online_judge):
            print(make.__name__, flush=True)
            make()
        pack(folder / "stored.tar.xz")
    finally:
        shutil.rmtree(HOME)
    for reader in release.READERS:
        print(reader, flush=True)
        record(folder, reader)


main()
