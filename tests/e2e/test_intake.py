"""However a program is packed, and by whichever route it comes, it is built and run in the same way.

Each packing is sent once through each route. The programs check themselves: one that cannot find its weights
crashes, and so does every file that must not be started.
"""
import io
import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

from conftest import run_tilejudge
from server import BOT, Server, problem_files
from submissions import as_bytes, pack_rar, write

PROBLEM = "/courses/default/problems/duel"
WEIGHTS = {"weights.bin": b"\x00\x01\x02\xff" * 8}
CRASH = "raise SystemExit('the wrong file was started')\n"
STALE_PROGRAM = Path(shutil.which("false")).read_bytes()
READS_WEIGHTS = "open('weights.bin', 'rb')\n"
READS_BESIDE_ITSELF = "import os\nopen(os.path.join(os.path.dirname(__file__), 'weights.bin'), 'rb')\n"
C_BOT = r"""#include <stdio.h>
int main(void) {
    char line[256], role[16], moves[17], tiles[17];
    if (!fgets(line, sizeof line, stdin) || sscanf(line, "%*s %*s %15s", role) != 1)
        return 1;
    puts("ready");
    for (int count; fflush(stdout), fgets(line, sizeof line, stdin) && sscanf(line, "%d", &count) == 1;)
        while (count-- && fgets(line, sizeof line, stdin) && sscanf(line, "%*s %*s %*s %s %s", moves, tiles))
            printf("%c%.*s\n", moves[0], role[0] == 'a', tiles);
    return 0;
}
"""
C_READS_WEIGHTS = """#include <stdio.h>
__attribute__((constructor)) static void load(void) { if (!fopen("weights.bin", "rb")) __builtin_trap(); }
"""
MAKE = {"Makefile": "player: bot.c\n\tcc -o player bot.c\n", "bot.c": C_BOT}
MAKE_WITH_WEIGHTS = {**MAKE, "bot.c": C_BOT + C_READS_WEIGHTS}
PYTHON = {"main.py": "import helper\n" + BOT, "helper.py": "SIZE = 4\n"}
CLUTTER = {".DS_Store": b"\0\0\0\1Bud1", "__MACOSX/hw/._main.py": b"\0\5\26\7", ".git/hooks/main.py": CRASH,
           "hw/._main.py": b"\0\5\26\7", "hw/__pycache__/helper.cpython-311.pyc": b"old",
           "hw/.vscode/settings.json": "{}", "hw/venv/pyvenv.cfg": "home = /usr/bin\n",
           "hw/venv/lib/site-packages/pip/main.py": CRASH}


def inside(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def with_crlf(files):
    return {name: text.replace("\n", "\r\n") for name, text in files.items()}


def archive(name, files):
    """An archive of the type that its name says, as a hand-in of one file."""
    with tempfile.TemporaryDirectory() as folder:
        path, tree = Path(folder, name), write(Path(folder, "tree"), files)
        if path.suffix == ".rar":
            pack_rar(path, files)
        else:
            subprocess.run(["bsdtar", "-a", "-cf", path, "-C", tree, *sorted(os.listdir(tree))], check=True)
        return {name: path.read_bytes()}


def edited_starter(student, language, edits):
    """The zip that the site hands out, after a student has put some lines at the start of its files."""
    with zipfile.ZipFile(io.BytesIO(student.get(f"{PROBLEM}/starter?language={language}"))) as starter:
        names = [name for name in starter.namelist() if not name.endswith("/")]
        assert set(edits) <= {Path(name).name for name in names}
        return archive("starter.zip", {name: edits.get(Path(name).name, "").encode() + starter.read(name)
                                       for name in names})


class Packing(NamedTuple):
    files: object  # what is handed in, or a function that makes it from a student's client of the site
    command: object  # None if nothing is run; ... if the manual leaves the exact words open
    verdict: str = "AC"


def packings():
    """Contents are made only when they are needed, so that collecting the tests runs no program."""
    table = {
        "one-python-file": Packing({"bot.py": BOT}, "python3 bot.py"),
        "one-c-file": Packing({"bot.c": C_BOT}, "./program"),
        "loose-python": Packing(PYTHON, "python3 main.py"),
        "loose-makefile-and-weights": Packing({**MAKE_WITH_WEIGHTS, **WEIGHTS}, "./player"),
        "python-that-nothing-imports": Packing({"agent.py": PYTHON["main.py"], "helper.py": "SIZE = 4\n"},
                                               "python3 agent.py"),
        "python-dunder-main": Packing(inside("hw", {"__main__.py": BOT}), "python3 __main__.py"),
        "makefile-beside-python": Packing({**PYTHON, "Makefile": "all:\n\tfalse\n"}, "python3 main.py"),
        "two-mains-and-main.c": Packing({"main.c": C_BOT, "train.c": "int main(void) { return 1; }\n"},
                                        "./program"),
        "nested-folders": Packing(inside("a/b c/d", MAKE), "./player"),
        "report-beside-the-folder": Packing({**inside("hw/code", MAKE), "hw/report.pdf": b"%PDF-1.4\n"},
                                            "./player"),
        "clutter": Packing({**inside("hw", PYTHON), **CLUTTER}, "python3 main.py"),
        "clutter-in-a-zip": Packing(lambda _: archive("hw.zip", {**inside("hw", PYTHON), **CLUTTER}),
                                    "python3 main.py"),
        "crlf-makefile": Packing(with_crlf(MAKE), "./player"),
        "byte-order-mark": Packing({"bot.c": C_BOT.encode("utf-16")}, "./program"),
        "stale-binaries": Packing(inside("hw", {**MAKE, "player": STALE_PROGRAM, "a.out": STALE_PROGRAM}),
                                  "./player"),
        "script-without-executable-bit": Packing(
            {"bot.py": BOT, "other.py": CRASH, "submission.json": {"run": "./run.sh"},
             **with_crlf({"run.sh": "#!/bin/sh\nexec python3 bot.py\n"})}, ...),
        "submission-json-in-a-folder": Packing(
            inside("hw", {"bot.c": C_BOT, "submission.json": {"build": "cc -o agent bot.c", "run": "./agent",
                                                              "arguments": ["fast"]}}), "./agent fast"),
        "zip-in-a-zip": Packing(lambda _: archive("outer.zip", archive("inner.zip", PYTHON)),
                                "python3 main.py"),
        "flat-zip-beside-weights": Packing(lambda _: {**archive("project.zip", MAKE_WITH_WEIGHTS), **WEIGHTS},
                                           "./player"),
        "zipped-folder-beside-weights": Packing(
            lambda _: {**archive("project.zip", inside("hw", MAKE_WITH_WEIGHTS)), **WEIGHTS}, "./player"),
        "folder-beside-weights": Packing({**inside("hw", MAKE_WITH_WEIGHTS), **WEIGHTS}, "./player"),
        "c-starter-beside-weights": Packing(
            lambda student: {**edited_starter(student, "c", {"main.c": C_READS_WEIGHTS}), **WEIGHTS},
            "./program"),
        "python-starter-beside-weights": Packing(
            lambda student: {**edited_starter(student, "python", {"main.py": READS_WEIGHTS}), **WEIGHTS},
            "python3 main.py"),
        "python-folder-with-weights": Packing(inside("hw", {"main.py": READS_BESIDE_ITSELF + BOT, **WEIGHTS}),
                                              "python3 main.py"),
        "python-folder-beside-weights": Packing({"hw/main.py": READS_BESIDE_ITSELF + BOT, **WEIGHTS},
                                                "python3 main.py"),
        "zipped-python-folder-beside-weights": Packing(
            lambda _: {**archive("hw.zip", {"hw/main.py": READS_BESIDE_ITSELF + BOT}), **WEIGHTS},
            "python3 main.py"),
        "weights-forgotten": Packing({"main.py": READS_WEIGHTS + BOT}, "python3 main.py", "RTE"),
        "syntax-error": Packing(inside("hw", {"main.py": "def play(:\n"}), None, "CE"),
        "two-programs": Packing({"first.py": BOT, "second.py": BOT}, None, "CE"),
        "no-code": Packing({"report.txt": "It works.\n"}, None, "CE"),
        "zip-cut-short": Packing(lambda _: {"hw.zip": archive("hw.zip", PYTHON)["hw.zip"][:150]}, None, "CE"),
    }
    for extension in ("zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst", "7z", "rar"):
        table[extension] = Packing(lambda _, name=f"hw.{extension}": archive(name, inside("hw", PYTHON)),
                                   "python3 main.py")
    for surname in SURNAMES:
        for suffix, plot in PLOTS.items():
            table[surname + suffix] = Packing({f"{surname}/main.py": BOT, "plot.py": plot}, ...)
    return table


SURNAMES = ("Smith", "Baker", "Oldham")
PLOTS = {"-below-a-plot": CRASH, "-below-a-plot-that-saves": "def plot(save=True):\n    pass\n" + CRASH}
PACKINGS = packings()


class Outcome(NamedTuple):
    verdict: str
    language: object
    build: str  # what the build printed; make prints each of its commands
    command: object


def outcome(result, build_output):
    built = result["verdict"] != "CE"  # an error's text may name the hand-in, which each route names itself
    return Outcome(result["verdict"], result["language"], build_output if built else "", result["command"])


def kept_outcome(folder):
    build = folder / "build.txt"
    result = json.loads((folder / "result.json").read_text())
    return outcome(result, build.read_text() if build.exists() else "")


def only_top(files):
    """The name of the one file or folder that is handed in, or None if there are several."""
    tops = {name.split("/")[0] for name in files}
    return tops.pop() if len(tops) == 1 else None


class Routes:
    """Each `by_` method sends every hand-in by one route, and returns the outcomes in the same order."""

    def __init__(self, folder, server):
        self.folder, self.server, self.student = folder, server, server.add_user("student")
        self.problem = server.folder / "problems/duel"
        self.hand_ins = [packing.files(self.student) if callable(packing.files) else packing.files
                         for packing in PACKINGS.values()]
        self.ids = [str(100 + index) for index in range(len(PACKINGS))]
        self.paths = [write(folder / "plain" / id, files) / (only_top(files) or "")
                      for id, files in zip(self.ids, self.hand_ins)]

    @staticmethod
    def each(function, *columns):
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(function, *columns))

    def by_grade(self):
        def grade(id, path):
            done = run_tilejudge("grade", self.problem, path, "--out", self.folder / "grade" / id)
            assert done.status in (0, 1), done
            return kept_outcome(self.folder / "grade" / id)
        (self.folder / "grade").mkdir()
        return self.each(grade, self.ids, self.paths)

    def by_grade_all(self, layout):
        out = self.folder / f"{layout}-results"
        done = run_tilejudge("grade-all", self.problem, self.folder / layout, "--out", out)
        assert done.status == 0, done
        return [kept_outcome(out / "students" / id) for id in self.ids]

    def by_canvas(self):
        """Canvas takes no folders, so a student who has one zips everything."""
        for id, files in zip(self.ids, self.hand_ins):
            flat = archive("upload.zip", files) if any("/" in name for name in files) else files
            write(self.folder / "canvas", {f"student_{id}_9{id}{index}_{name}": content
                                           for index, (name, content) in enumerate(flat.items())})
        return self.by_grade_all("canvas")

    def by_moodle(self):
        for id, files in zip(self.ids, self.hand_ins):
            write(self.folder / "moodle" / f"Student {id}_{id}_assignsubmission_file", files)
        return self.by_grade_all("moodle")

    def by_tournament(self):
        out = self.folder / "tournament"
        entries = [f"{id}={path}" for id, path in zip(self.ids, self.paths)]
        done = run_tilejudge("tournament", self.problem, *entries,
                             "--system", "swiss", "--rounds", 2, "--matches", 1, "--out", out)
        assert done.status == 0, done
        return [kept_outcome(out / "entrants" / id) for id in self.ids]

    def by_compare(self):
        """Only the verdicts, since compare reports no commands."""
        def compare(path):
            done = run_tilejudge("compare", self.problem, path, "builtin:random", "--max-games", 1, "--json")
            assert done.status in (0, 1), done
            return done.json["entries"][0]["verdict"]
        return self.each(compare, self.paths)

    def site_outcome(self, id):
        result = self.student.await_state(f"/submissions/{id}", "done")["result"]
        build = self.student.send("GET", f"/submissions/{id}/outputs/build.txt")
        assert build.status in (200, 404), build
        return outcome(result, build.body.decode() if build.status == 200 else "")

    def by_submit(self):
        def submit(path):
            done = run_tilejudge("submit", "duel", path, "--no-wait", "--json", env={
                **os.environ, "TILEJUDGE_SERVER": self.server.url, "TILEJUDGE_TOKEN": self.student.token})
            assert done.status == 0, done
            return self.site_outcome(done.json["id"])
        return self.each(submit, self.paths)

    def by_site(self):
        """As the page does: one folder gives its name, and the paths start inside it."""
        def upload(files):
            top = only_top(files)
            listed = self.student.upload({name.removeprefix(f"{top}/"): as_bytes(content)
                                          for name, content in files.items()})
            body = {"files": listed, "name": top or f"{next(iter(files)).split('/')[0]} and more"}
            return self.site_outcome(self.student.call("POST", f"{PROBLEM}/submissions", body)["id"])
        return self.each(upload, self.hand_ins)


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """For each packing, its outcome by each route."""
    folder = tmp_path_factory.mktemp("intake")
    problem = problem_files(kind="duel", games=2, opponents=["random"])
    with Server(folder / "site", problems={"duel": problem}) as server:
        routes = Routes(folder, server)
        columns = {"grade": routes.by_grade(), "grade-all": routes.by_grade_all("plain"),
                   "grade-all, Canvas": routes.by_canvas(), "grade-all, Moodle": routes.by_moodle(),
                   "tournament": routes.by_tournament(), "compare": routes.by_compare(),
                   "submit": routes.by_submit(), "site": routes.by_site()}
    return {name: {route: column[row] for route, column in columns.items()}
            for row, name in enumerate(PACKINGS)}


@pytest.mark.parametrize("name", PACKINGS)
@pytest.mark.slow
def test_every_route_builds_and_runs_it_alike(outcomes, name):
    packing, by_route = PACKINGS[name], dict(outcomes[name])
    compared = by_route.pop("compare")
    wanted = by_route["grade"]._replace(verdict=packing.verdict)
    if packing.verdict != "CE" and packing.command is not ...:
        wanted = wanted._replace(command=packing.command)
    assert {route: found for route, found in by_route.items() if found != wanted} == {}, f"wanted {wanted}"
    assert compared == packing.verdict


def test_neither_a_folders_name_nor_a_scripts_text_changes_what_runs(outcomes):
    commands = {surname + suffix: str(outcomes[surname + suffix]["grade"].command).replace(surname, "SURNAME")
                for surname in SURNAMES for suffix in PLOTS}
    assert len(set(commands.values())) == 1, commands
