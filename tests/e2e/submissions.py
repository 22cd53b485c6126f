"""A small record problem, and programs for it that save three legal games, to be packed in every way."""
import io
import json
import struct
import tarfile
import zipfile
import zlib

from conftest import run_tilejudge

RUBRIC = {
    "format": 1,
    "criteria": [{"name": "Environment", "points": 100, "max": 100}],
    "penalties": [{"name": "Too slow", "when": "moves_per_second < speed_limit", "percent": 30}],
}

# Whole games of 2048 on two rows by two columns.
RULES = {"base": "2048", "name": "tiny", "rows": 2, "columns": 2}

C = """#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    FILE *log = fopen(strchr(argv[argc - 1], '=') + 1, "w");
    %s
    fputs(GAMES, log);
    return fclose(log);
}
"""
PYTHON = """import sys
%s
with open(sys.argv[-1].split("=")[1], "w") as log:
    log.write(GAMES)
"""
MAKEFILE = "player: game.c\n\tcc -o player game.c\n"


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return folder


def as_bytes(content):
    text = json.dumps(content) if isinstance(content, dict) else content
    return text.encode() if isinstance(text, str) else text


def pack_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(content), zipfile.ZIP_DEFLATED)
    return path


def pack_tar(path, files):
    """A tuple stands for an entry that is no file: its type, and where it points."""
    with tarfile.open(path, "w:" + path.suffix[1:]) as archive:
        for name, content in files.items():
            entry, data = tarfile.TarInfo(name), b""
            if isinstance(content, tuple):
                entry.type, entry.linkname = content
            else:
                data = as_bytes(content)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return path


def rar_number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + rar_number(value >> 7)


def rar_header(fields, rest=b""):
    body = b"".join(map(rar_number, fields)) + rest
    body = rar_number(len(body)) + body
    return struct.pack("<I", zlib.crc32(body)) + body


def pack_rar(path, files):
    """RAR 5 with its files stored, since no free program writes the format."""
    parts = [b"Rar!\x1a\x07\x01\x00", rar_header([1, 0, 0])]
    for name, content in files.items():
        data, own = as_bytes(content), name.encode()
        rest = struct.pack("<I", zlib.crc32(data)) + b"\0\0" + rar_number(len(own)) + own
        parts += [rar_header([2, 2, len(data), 4, len(data), 0x20], rest), data]
    path.write_bytes(b"".join(parts) + rar_header([5, 0, 0]))
    return path


class Course:
    """An instructor's problem and a student's folder, side by side."""

    def __init__(self, folder):
        self.folder = folder
        self.problem = folder / "problem"
        self.set_problem()
        write(folder, {"rules.json": {"format": 1, **RULES}})
        played = run_tilejudge("play", folder / "rules.json", "--agent=random", "--games=3", "--seed=1",
                               "--out", folder / "three.txt")
        assert played.status == 0, played
        self.games = (folder / "three.txt").read_text()

    def set_problem(self, limits=(), **keys):
        """The programs below print stored games, so that check is off. evidence=None gives the default."""
        problem = {"format": 1, "title": "Tiny", "kind": "record", "rules": RULES, "games": 3,
                   "evidence": "off", **keys}
        if problem["kind"] != "record" or not problem["evidence"]:
            del problem["evidence"]
        problem["limits"] = {"moves_per_second": {"native": 2, "python": 1}, **dict(limits)}
        write(self.problem, {"problem.json": problem, "rubric.json": RUBRIC})

    def c(self, statements="", includes=()):
        top = "".join(f"#include <{name}>\n" for name in includes)
        return top + C.replace("GAMES", json.dumps(self.games)) % statements

    def python(self, statements=""):
        return PYTHON.replace("GAMES", json.dumps(self.games)) % statements

    def run(self, submission, *options, **more):
        """`submission` is a path, or the files of a folder."""
        path = write(self.folder / "work", submission) if isinstance(submission, dict) else submission
        return run_tilejudge("grade", self.problem, path, *options, **more)

    def grade(self, submission, verdict="AC", *options, **more):
        done = self.run(submission, "--json", *options, **more)
        assert done.status == {"AC": 0, "JE": 2}.get(verdict, 1) and done.json["verdict"] == verdict, done
        return done.json
