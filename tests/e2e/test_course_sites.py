"""Groups, extensions, scales and renamed files, as Canvas and Moodle have them."""
from pathlib import Path

import pytest
from classroom import Classroom, read_csv
from conftest import run_tilejudge
from submissions import write

CASES = Path(__file__).parent / "lms"
DUE = "--due=2026-10-03 23:59 Asia/Taipei"


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def export(room, site, sheet, *options):
    if isinstance(sheet, str):
        write(room.folder, {"sheet.csv": sheet})
        sheet = room.folder / "sheet.csv"
    (room.folder / "up.csv").unlink(missing_ok=True)
    done = run_tilejudge("export", site, room.out, sheet, "--out", room.folder / "up.csv", *options)
    return done.status, " ".join((done.out + done.err).split())


def uploaded(room, column):
    return [row[column] for row in read_csv(room.folder / "up.csv")]


def test_moodles_group_12_is_not_participant_12(room):
    worksheet = CASES / "moodle-groups.csv"
    room.grade_all({"Otters_12_assignsubmission_file/main.py": room.python(),
                    "Herons_10_assignsubmission_file/main.py": "1 / 0",
                    "Default group_assignsubmission_file/main.py": room.python()})
    blind = worksheet.read_text().replace('"Full name","Email address"', "A,B")
    for sheet in worksheet, blind:
        assert export(room, "moodle", sheet)[0] == 0
        assert uploaded(room, "Grade") == ["100.00", "0.00", "", "100.00"]

    gradebook = ("First name,Last name,Email address,Assignment: P (Real)\n"
                 "Ada,Quill,ada@example.edu,-\nCy,Idle,cy@example.edu,-\n")
    assert "--groups" in export(room, "moodle", gradebook)[1]
    room.grade_all({}, DUE, "--times", worksheet)
    assert room.grades() == {"10": "100.00", "11": "0.00", "13": "100.00"}
    export(room, "moodle", gradebook)
    assert uploaded(room, "Assignment: P (Real)") == ["100.00", "-"]


def test_moodles_extension_counts_and_its_scale_is_refused(room):
    room.grade_all({"Ada Quill_10_assignsubmission_file/main.py": room.python()}, DUE,
                   "--times", CASES / "moodle-extension.csv")
    assert room.grades() == {"10": "100.00"}
    assert "with your extension" in (room.out / "students/10/feedback.html").read_text()
    for sheet in CASES / "moodle-scale.csv", "First name,Last name,Assignment: P (Real)\nAda,Quill,Pass\n":
        status, told = export(room, "moodle", sheet, "--no-scale")
        assert status == 2 and "on a scale" in told and not (room.folder / "up.csv").exists()


def test_canvas_groups_are_asked_for(room):
    room.grade_all({"team_7_4011_901_main.py": room.python(), "solodi_4013_902_7_main.py": "1 / 0",
                    "valeeve_4014_903_main.py": "1 / 0"})
    assert room.grades() == {"4011": "100.00", "4013": "0.00", "4014": "0.00"}
    status, told = export(room, "canvas", CASES / "canvas-groups.csv")
    assert status == 0 and "team_7" in told and "--groups" in told and "solodi" not in told
    assert uploaded(room, "Project 1 (501)")[1:] == ["100.00", "", "0.00", "0.00"]
    sheet = (CASES / "canvas-groups.csv").read_text().splitlines(keepends=True)
    status, told = export(room, "canvas", "".join(line for line in sheet if ",4012," not in line))
    assert status == 0 and "--groups" not in told, "no row is left for a group's other members"
    for groups in ("name,canvas_user_id,group_name\nAda,4011,Team_7\nBen,4012,Team_7\nDi,4013,\n",
                   "student,group\ns001,Team_7\ns002,Team_7\n"):
        write(room.folder, {"groups.csv": groups})
        status, told = export(room, "canvas", CASES / "canvas-groups.csv",
                              "--groups", room.folder / "groups.csv")
        assert status == 0 and "--groups" not in told
        assert uploaded(room, "Project 1 (501)")[1:] == ["100.00", "100.00", "0.00", "0.00"]


def test_canvas_renames_uploads_and_is_strict_about_headings(room):
    room.grade_all({"quillada_4011_901_main-3f2b8c1e-9d4a-4b7e-8a11-0c5d6e7f8a90.py":
                    room.python("import helper; open('weights.bin.txt')"),
                    "quillada_4011_902_helper-0a2b8c1e-9d4a-4b7e-8a11-0c5d6e7f8a12.py": "",
                    "quillada_4011_903_weights-1.bin.txt": "1"})
    assert room.grades() == {"4011": "100.00"}
    split = (CASES / "canvas-split-names.csv").read_text()
    status, told = export(room, "canvas", split + f"Étudiant,Essai,4099,,{'5a' * 20},A,\n")
    assert status == 0 and "Essai" not in told
    assert (room.folder / "up.csv").read_bytes().startswith(b"LastName,")
    for sheet, options in [(split.replace("Project 1", "Final Score"), []),
                           (split, ["--new-column=Final Grade 2"])]:
        status, told = export(room, "canvas", sheet, *options)
        assert status == 2 and "does not import" in told


def test_an_anonymous_download_says_why_it_cannot_be_exported(room):
    assert "anonymous" in room.grade_all({"anon_a1B2c_901_main.py": "1 / 0"})["notes"][0]
    status, told = export(room, "canvas", CASES / "canvas-groups.csv")
    assert status == 2 and "anonymous grading" in told
