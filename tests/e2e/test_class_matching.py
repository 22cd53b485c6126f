"""Whose work, weights and times are whose, where names and numbers mislead."""
import pytest
from classroom import Classroom, read_csv
from submissions import RUBRIC, write

DUE = "2026-10-03 23:59 Asia/Taipei"


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def test_numbered_weights_stay_with_their_owner(room):
    weights = write(room.folder / "weights", {"s1_1.bin": "w", "s1_2.bin": "w", "s12_3.bin": "w"})
    listing = "import glob; assert sorted(glob.glob('*.bin')) == "
    files = {"s1.py": room.python(listing + "['1.bin', '2.bin', 's1_1.bin', 's1_2.bin']"),
             "s12.py": room.python(listing + "['3.bin', 's12_3.bin']")}
    report = room.grade_all(files, "--weights", weights)
    assert room.grades() == {"s1": "100.00", "s12": "100.00"} and not report["notes"]


def test_weights_matched_by_a_guess_are_listed(room):
    weights = write(room.folder / "weights", {"chen_wei_weights.bin": "w", "lin_weights.bin": "w"})
    files = {"chen.py": room.python(), "lin.py": room.python()}
    [note] = room.grade_all(files, "--weights", weights)["notes"]
    assert note.endswith("check: chen_wei_weights to chen.")


@pytest.mark.parametrize("rows, grade, listed", [
    (["15,Chen Wei,2026-10-03", "17,Chen Wei,2026-10-09"], "100.00", "or several: Chen Wei (17)."),
    (["17,Chen Wei,2026-10-09", "15,Chen Wei,"], "100.00", "or several: Chen Wei (17)."),
    (["a1,Chen Wei,2026-10-03", "a2,Chen Wei,2026-10-09"], "100.00", "Chen Wei (a1) and Chen Wei (a2)."),
    (["a1,Chen Wei,2026-10-03", "A1,Wei Chen,2026-10-04"], "90.00", "fits: Chen Wei (a1) and Wei Chen (A1)."),
    (["15,Chen Wei,2009-10-26"], "100.00", "how the dates are written: chenwei (15)."),
])
def test_a_namesakes_time_is_not_charged(room, rows, grade, listed):
    times = write(room.folder, {"times.csv": "\n".join(["ID,name,handed in", *rows])}) / "times.csv"
    report = room.grade_all({"chenwei_15_901_main.py": room.python()}, "--due", DUE, "--times", times)
    assert room.grades() == {"15": grade} and report["notes"][0].endswith(listed)


@pytest.mark.parametrize("table", ["id,days\n15,1\n015,5", 'student,days\nWei Chen,1\n"Chen, Wei",5',
                                   "id,name,days\n15,Chen Wei,1\n,Chen Wei,5"])
def test_one_student_written_in_two_ways_is_no_namesake(room, table):
    write(room.folder, {"times.csv": "id,time\n15,2026-10-06\n", "more.csv": table})
    report = room.grade_all({"chenwei_15_901_main.py": room.python()}, "--due", DUE,
                            "--times", room.folder / "times.csv", "--extensions", room.folder / "more.csv")
    assert room.grades() == {"15": "100.00"} and not report["notes"]


def test_an_extension_backward_is_listed(room):
    more = write(room.folder, {"more.csv": "id,due\n15,2025-10-06\n"}) / "more.csv"
    report = room.grade_all({"chenwei_15_901_main.py": room.python()}, "--due", DUE, "--extensions", more)
    assert report["notes"] == ["Extensions that are no later than the due time, and change nothing: 15."]


def test_a_moodle_number_does_not_pass_to_another_student(room, tilejudge):
    room.grade_all({"Ann Lee_71_assignsubmission_file/main.py": room.python()})
    other = write(room.folder / "other", {"Bo Wu_71_assignsubmission_file/main.py": "1 / 0"})
    done = room.run_all(inbox=other)
    assert done.status == 2 and "Ann Lee" in done.err and room.result("71")["grade"] == 100
    for name, status in ("Bo Wu", 2), ("Lee Ann", 0):
        write(room.folder, {"in.csv": f"Identifier,Full name,Grade\nParticipant 71,{name},\n"})
        filled = tilejudge("export", "moodle", room.out, room.folder / "in.csv", "--json",
                           "--out", room.folder / "up.csv")
        assert filled.status == status and (room.folder / "up.csv").exists() == (status == 0), filled
        assert ("number 71 is Bo Wu here, but Ann Lee" in filled.err) == (status == 2)


def test_a_moodle_number_under_another_name_is_refused_in_times(room):
    times = room.folder / "times.csv"
    times.write_text("id,name,time\n71,Bo Wu,2026-10-01\n72,Cy Ho,2026-10-01\n")
    files = {f"{who}_assignsubmission_file/main.py": room.python() for who in ("Ann Lee_71", "Cy Ho_72")}
    write(room.inbox, files)
    done = room.run_all("--due", DUE, "--times", times)
    assert done.status == 2 and "times.csv: line 2: number 71 is Bo Wu here, but Ann Lee" in done.err, done


def test_dates_in_names_are_not_taken_for_canvas(room):
    files = {f"{name}_2026_10_03.py": room.python() for name in ("ann", "bob")}
    write(room.inbox, files)
    done = room.run_all()
    assert done.status == 2 and "--layout plain" in done.err
    weights = write(room.folder / "weights", {name.replace(".py", ".bin"): "w" for name in files})
    report = room.grade_all({}, "--layout=plain", "--weights", weights)
    assert len(report["students"]) == 2 and not report["notes"]


def test_an_archive_beside_loose_code_is_opened_if_it_alone_has_a_main_file(room):
    project = room.zipped({"p/main.py": room.python("import helper"), "p/helper.py": ""})
    room.grade_all({
        "a_1_901_p.zip": project, "a_1_902_plot.py": "1 / 0",
        "b_2_903_old.zip": room.zipped({"main.py": "1 / 0"}), "b_2_904_player.py": room.python(),
        "c_3_905_w.zip": room.zipped({"gen.py": ""}), "c_3_906_main.py": room.python("open('w.zip')"),
        "d_4_907_p.zip": room.zipped({"main.py": "[][0]"}), "d_4_908_plot.py": "1 / 0",
        "e_5_909_w.zip": room.zipped({"w.bin": "w"}), "e_5_910_main.py": "1 / 0"})
    assert room.grades() == {"1": "100.00", "2": "0.00", "3": "100.00", "4": "0.00", "5": "0.00"}
    told = [" ".join(room.result(student)["warnings"]) for student in "12345"]
    assert ["was taken from" in text for text in told] == [True, True, False, True, False]
    assert "IndexError" in room.result("4")["message"]


def test_a_criterion_does_not_pass_for_the_grade(room):
    criteria = [{"name": name, "points": 30, "max": 50} for name in ("grade", "Style")]
    write(room.problem, {"rubric.json": {**RUBRIC, "criteria": criteria}})
    room.grade_all({"s1.py": room.python()})
    [row] = read_csv(room.out / "grades.csv")
    assert (row["grade"], row["grade (points)"], row["Style"]) == ("60.00", "30.00", "30.00")


def test_later_weights_replace_a_file_under_its_old_path_too(room):
    check = "assert open('w.bin').read() == open('hw/w.bin').read() == 'new'"
    files = {"s1/hw/main.py": room.python(check), "s1/hw/w.bin": "old", "s1/table.bin": "t"}
    room.grade_all(files, "--weights", write(room.folder / "weights", {"s1/w.bin": "new"}))
    assert room.grades() == {"s1": "100.00"}
