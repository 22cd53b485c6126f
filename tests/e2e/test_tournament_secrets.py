"""What an entrant cannot read."""
from duelists import duel_problem, duelist
from submissions import write


def test_another_entry_is_hidden_inside_a_mount(tilejudge, public_folder):
    """The spy crashes if it can read the other entry, or cannot read the mount."""
    shown = write(public_folder / "shown", {"tool": "x"})
    other = duelist(shown / "b", "other")
    twist = (f"assert os.path.isfile('{shown}/tool') and "
             f"not (os.access('{other}', os.R_OK) and open('{other}').read())")
    spy = duelist(shown / "a", "spy", twist)
    python = {"name": "python", "mounts": [str(shown)]}
    write(public_folder, {"languages.json": {"format": 1, "languages": [python]}})
    done = tilejudge("tournament", duel_problem(public_folder), spy, other, "--matches=1", "--json",
                     "--languages", public_folder / "languages.json")
    assert [row["forfeits"] for row in done.json["standings"]] == [0, 0], done
