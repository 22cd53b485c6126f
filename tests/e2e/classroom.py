"""A class for the small record problem of submissions.py."""
import csv
import json

from conftest import run_tilejudge
from submissions import MAKEFILE, RUBRIC, Course, pack_tar, pack_zip, write

LATE = {"name": "Late", "when": "days_late > 0", "percent": "10 * ceil(days_late)"}


def read_csv(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


class Classroom(Course):
    def __init__(self, folder):
        super().__init__(folder)
        self.inbox, self.out = folder / "inbox", folder / "out"
        self.set_rubric(100)

    def set_rubric(self, points):
        criteria = [{"name": "Environment", "points": points, "max": 100}]
        write(self.problem, {"rubric.json": {**RUBRIC, "criteria": criteria, "penalties": [LATE]}})

    def zipped(self, files):
        return pack_zip(self.folder / "packed.zip", files).read_bytes()

    def run_all(self, *options, inbox=None, **more):
        return run_tilejudge("grade-all", self.problem, inbox or self.inbox, "--out", self.out,
                             *options, **more)

    def grade_all(self, files, *options, status=0, inbox=None):
        """The report, with its students by id."""
        write(self.inbox, files)
        done = self.run_all("--json", *options, inbox=inbox)
        assert done.status == status, done
        return {**done.json, "students": {each["student"]: each for each in done.json["students"]}}

    def grades(self):
        return {row["student"]: row["grade"] for row in read_csv(self.out / "grades.csv")}

    def result(self, student):
        return json.loads((self.out / "students" / student / "result.json").read_text())

    def hand_in_mixed(self, count):
        """Writes submissions of every form, sound and broken, and returns the verdict that each must get."""
        good, cut = self.python(), self.games[:-40]
        rare = [("AC", "/game.c", self.c()), ("CE", ".c", "int main(void) { return }\n"),
                ("AC", ".zip", self.zipped({"p/game.c": self.c(), "p/Makefile": MAKEFILE})),
                ("SV", ".py", self.python("import socket; socket.socket()")),
                ("MLE", ".py", self.python("x = bytearray(b'x') * (200 << 20)"))]
        tar = pack_tar(self.folder / "packed.tar.gz", {"main.py": good}).read_bytes()
        usual = [("AC", ".py", good), ("CE", ".zip", b"PK\3\4 cut short"), ("AC", ".tar.gz", tar),
                 ("RTE", "/main.py", self.python("1 / 0")), ("CE", "/report.pdf", "%PDF"),
                 ("WA", ".py", good.replace(json.dumps(self.games), json.dumps(cut))),
                 ("AC", ".zip", self.zipped({"work/main.py": good, "__MACOSX/._main.py": "x"})),
                 ("CE", ".zip", self.zipped({"../main.py": good}))]
        self.set_problem(limits={"memory_mb": 64})
        self.set_rubric(100)
        verdicts = {}
        for number in range(count):
            verdict, ending, content = rare[number // 20 % 5] if number % 20 == 9 else usual[number % 8]
            verdicts[f"s{number:03}"] = verdict
            write(self.inbox, {f"s{number:03}{ending}": content})
        return verdicts
