"""A tournament under a cap on memory. The cap is a cgroup beneath this process's own."""
import os
import subprocess
from pathlib import Path

import pytest

from conftest import PROGRAM
from duelists import duel_problem
from submissions import write

# It keeps one stream of numbers for all its games, so any change in its batches changes its moves.
ENTRANT = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
char *volatile table;
int main(void)
{
    char line[256], choices[17], tile[2];
    table = memset(malloc(%d << 20), 1, %d << 20);
    usleep(200000);
    fgets(line, sizeof line, stdin);
    for (puts("ready"); fflush(stdout) == 0 && fgets(line, sizeof line, stdin);)
        for (int count = atoi(line); count > 0 && fgets(line, sizeof line, stdin); count--) {
            const int fields = sscanf(line, "%%*s %%*s %%*s %%16s %%1s", choices, tile);
            printf("%%c%%s\n", choices[rand() %% strlen(choices)], fields == 2 ? tile : "");
        }
}
"""


@pytest.fixture
def cap():
    """The folder of a new cgroup of version 1."""
    lines = [line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines()]
    own = [Path(f"/sys/fs/cgroup/memory{path}") for _, controllers, path in lines if controllers == "memory"]
    if not own or not os.access(own[0], os.W_OK):
        pytest.skip("needs a memory cgroup of version 1 to write in: version 2 gives no controller to the "
                    "children of a cgroup that holds processes, as this test's does")
    folder = own[0] / f"tournament-test-{os.getpid()}"
    folder.mkdir()
    (folder / "memory.swappiness").write_text("0")
    yield folder
    folder.rmdir()


def play(folder, sizes, out, cap=None, cap_mb=None):
    """In groups of two: a batch between groups has four programs, and one within a group has two."""
    problem = duel_problem(folder, {"memory_mb": 256, "moves_per_second": 10})
    sources = {f"s{number}.c": ENTRANT % (size, size) for number, size in enumerate(sizes)}
    write(folder, sources)
    command = [PROGRAM, "tournament", problem, *(folder / name for name in sources), "--seed=1",
               "--matches=1", "--group=2", "--jobs=3", "--out", folder / out]
    if cap:
        (cap / "memory.limit_in_bytes").write_text(str(cap_mb << 20))
        command = ["sh", "-c", 'echo $$ >"$0/cgroup.procs" && exec "$@"', cap, *command]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


def games(folder):
    return (folder / "games.csv").read_text()


@pytest.mark.slow
def test_the_games_do_not_depend_on_the_memory(tmp_path, cap):
    """The largest batch takes 240 MB, and all three together 480."""
    sizes = [60] * 4
    assert play(tmp_path, sizes, "free").returncode == 0
    assert games(tmp_path / "free").count(",AC,") == 12

    refused = play(tmp_path, sizes, "capped", cap, 200)
    assert refused.returncode == 2
    assert "match batch 1 do not fit" in " ".join(refused.stderr.split()), refused.stderr

    resumed = play(tmp_path, sizes, "capped", cap, 330)
    assert resumed.returncode == 0, resumed.stderr
    assert games(tmp_path / "capped") == games(tmp_path / "free")


@pytest.mark.slow
def test_a_batch_that_was_larger_than_expected_is_played_again_alone(tmp_path, cap):
    """The first batch shows only small programs, so two batches with large ones then start together."""
    done = play(tmp_path, [1, 1, 1, 1, 100, 100], "out", cap, 330)
    assert done.returncode == 0, done.stderr
    assert games(tmp_path / "out").count(",AC,") == 30
