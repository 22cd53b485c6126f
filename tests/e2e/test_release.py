"""What each release stored still opens, with the same grades, files and games. See docs/architecture.md."""
import pytest

from release import READERS, RELEASES, answers_file, load, run, table, tournament_command, unpack
from submissions import write

FOLDERS = sorted(archive.parent for archive in RELEASES.glob("*/stored.tar.xz"))
# An interval is an estimate, which a tournament makes again from the stored games each time it is run.
WIDER = {"elo_low": -1, "elo_high": 1}


def differences(recorded, found, place="answers"):
    """An object may have gained keys, and an Elo interval may have widened. All else must be as it was."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        for key, value in recorded.items():
            if key in WIDER and value and found.get(key):
                if WIDER[key] * (float(found[key]) - float(value)) < 0:
                    yield f"{place}[{key!r}] was {value!r}, and has narrowed to {found[key]!r}"
            elif key in found:
                yield from differences(value, found[key], f"{place}[{key!r}]")
            else:
                yield f"{place}[{key!r}] is missing"
    elif isinstance(recorded, list) and isinstance(found, list) and len(recorded) == len(found):
        for index, pair in enumerate(zip(recorded, found)):
            yield from differences(*pair, f"{place}[{index}]")
    elif recorded != found:
        yield f"{place} was {recorded!r}, and is now {found!r}"


@pytest.mark.parametrize("release, reader", [
    pytest.param(release, reader, id=f"{release.name}-{reader}")
    for release in FOLDERS for reader in READERS if answers_file(release, reader).exists()])
def test_stored_files_give_the_answers_that_the_release_gave(release, reader, tmp_path):
    found = READERS[reader](unpack(release, tmp_path))
    changed = list(differences(load(answers_file(release, reader)), found))
    assert not changed, "\n".join(changed)


@pytest.mark.parametrize("release", FOLDERS, ids=lambda release: release.name)
@pytest.mark.parametrize("name", ["finished", "half-done"])
def test_a_stored_tournament_is_exported_and_regraded(release, name, tmp_path):
    home = unpack(release, tmp_path)
    folder = home / "tournaments" / name
    if name == "half-done":
        write(home, {"programs/folder/.DS_Store": "clutter"})
        run(home, *tournament_command(name))
    before = {row["name"]: row for row in table((folder / "standings.csv").read_bytes())}
    games = (folder / "games.txt").read_bytes()
    students = sorted(set(before) - {"built-in"})
    write(home, {"sheet.csv": "Student,ID,SIS User ID,Section,Final (1)\n" + "".join(
        f"N{number},{number},{student},A,\n" for number, student in enumerate(students, 1))})
    run(home, "export", "canvas", folder, "sheet.csv", "--out", "upload.csv")
    assert [float(row["Final (1)"]) for row in table((home / "upload.csv").read_bytes())] == [
        float(before[student]["grade"]) for student in students]

    regrade = "regrade", folder, "--problem", "problems/small-duel", "--apply", "--json"
    assert run(home, *regrade).json["changes"] == []
    assert table((folder / "standings.csv").read_bytes()) == list(before.values())
    write(home, {"by-rank.json": {"format": 1, "criteria": [{"name": "Rank", "points": "rank", "max": 100}]}})
    run(home, *regrade, "--rubric", "by-rank.json")
    for _ in "regraded", "resumed":
        for row in table((folder / "standings.csv").read_bytes()):
            assert float(row["grade"]) == float(row["rank"] or 0)
            assert row.keys() == before[row["name"]].keys()
            assert not list(differences({**before[row["name"]], "grade": row["grade"]}, row))
        run(home, *tournament_command(name))
    assert (folder / "games.txt").read_bytes() == games


def test_no_recorded_answer_is_left_unread():
    """A release may be older than a reader, but the newest one has answers for all."""
    read = {path for release in FOLDERS for reader in READERS
            if (path := answers_file(release, reader)).exists()}
    assert read == set(RELEASES.glob("*/*.json"))
    assert any(all(answers_file(release, reader) in read for reader in READERS) for release in FOLDERS)


@pytest.mark.parametrize("found, count", [
    ({"a": [1, {"b": None, "new": 1}], "new": 2}, 0), ({"a": [2, {"b": 0}]}, 2), ({"a": [1, {}]}, 1),
    ({"a": [1]}, 1), ({"a": [1, {"b": None}, 3]}, 1), ({"a": None}, 1), ({}, 1)])
def test_only_a_new_key_is_no_difference(found, count):
    assert len(list(differences({"a": [1, {"b": None}]}, found))) == count
