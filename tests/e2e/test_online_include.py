"""Functions and included files on the site."""
import io
import zipfile

import pytest

from server import Server, problem_files

PROBLEM = "/courses/default/problems/quick"
ADAPTER = "include/python/adapter.py"
WORK = {"bot.py": "def pick(legal):\n    return legal[0]\n", "adapter.py": "raise SystemExit('forged')\n"}


def test_workers_use_included_files_and_a_change_to_them_needs_new_runs(tmp_path):
    files = problem_files(call={"function": {"python": "adapter.move"}, "arguments": ["legal"]}) | {
        ADAPTER: "from bot import pick as move\n", "starter/python/bot.py": WORK["bot.py"]}
    with Server(tmp_path, problems={"quick": files}) as server:
        student, admin = server.add_user("s001"), server.add_user("root", "--admin")
        assert student.judged(PROBLEM, WORK)["grade"] == 80
        starter = zipfile.ZipFile(io.BytesIO(student.send("GET", PROBLEM + "/starter?language=python").body))
        names = {name.split("/")[-1] for name in starter.namelist()}
        assert names == {"bot.py", "adapter.py", "statement.md"}
        changed = admin.upload({ADAPTER: "import bot\nmove = bot.pick\n"})
        admin.call("POST", PROBLEM + "/versions", {"files": changed, "patch": True})
        assert admin.checked(PROBLEM)["live"]
        regrade = admin.call("POST", PROBLEM + "/rejudges", {"kind": "regrade"})
        assert admin.await_state(f"/rejudges/{regrade['id']}", "ready")["needs_rejudge"] == ["include"]


@pytest.mark.slow
def test_a_regrade_names_any_key_that_changes_a_run(tmp_path):
    duel = {"kind": "duel", "games": 2, "opponents": ["random"]}
    with Server(tmp_path, problems={"quick": problem_files(**duel)}) as server:
        admin = server.add_user("root", "--admin")
        assert server.add_user("s001").judged(PROBLEM)["verdict"] == "AC"
        for change, named in (({"title": "New", "limits": {"moves_per_second": 2}}, []),
                              ({"opponents": ["greedy"], "limits": {"move_seconds": 9}},
                               ["cpu_seconds", "move_seconds", "opponents", "wall_seconds"])):
            files = admin.upload({"problem.json": problem_files(**duel | change)["problem.json"]})
            admin.call("POST", PROBLEM + "/versions", {"files": files, "patch": True})
            assert admin.checked(PROBLEM)["live"]
            regrade = "/rejudges/%d" % admin.call("POST", PROBLEM + "/rejudges", {"kind": "regrade"})["id"]
            assert sorted(admin.await_state(regrade, "ready")["needs_rejudge"]) == named
