"""What each release stored still opens, with the same grades, files and games. See docs/architecture.md."""
import pytest

from release import READERS, RELEASES, answers_file, load, unpack

FOLDERS = sorted(archive.parent for archive in RELEASES.glob("*/stored.tar.xz"))


def differences(recorded, found, place="answers"):
    """An object may have gained keys. All else must be as it was."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        for key, value in recorded.items():
            if key in found:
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
