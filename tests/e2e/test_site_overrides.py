"""In Chromium: staff find a program that did not load its weights, and give it its arguments."""
from server import BOT, Server, problem_files
from test_online_overrides import settled
from visitor import Visitor

pytest_plugins = ["browser"]

LOADER = {"main.py": "import sys\nif sys.argv[1:2] == ['--load']:\n    open(sys.argv[2]).close()\n" + BOT,
          "my weights.bin": bytes(range(256)) * 8192}


def test_overrides_make_a_program_load_its_weights(browser, tmp_path):
    with Server(tmp_path, problems={"play": problem_files()}) as server:
        student, assistant = server.add_user("s001"), server.add_user("ta", "--role", "assistant")
        assert student.judged("/courses/default/problems/play", LOADER)["unloaded_weights"]
        staff = Visitor(browser, server.url)
        staff.open("#/courses/default/grades")
        staff.log_in(assistant.name, assistant.password)
        assert "play: s001" in staff.see("Weights not loaded", ".callout")
        staff.look("cautions")
        staff.go("#/courses/default/problems/play/overrides")
        staff.press("Set overrides")
        staff.fill({"Student": "s001", "Arguments": "--load 'my weights.bin'"})
        staff.look("overrides-form")
        staff.press("Save and judge again")
        staff.see("--load 'my weights.bin'", "table")
        staff.look("overrides")
        assert not settled(student, "/courses/default")["unloaded_weights"]
        staff.go("#/courses/default/audit")
        staff.see("my weights.bin", "table")
        browser.driver.get("about:blank")
