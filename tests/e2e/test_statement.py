"""A statement's images, attachments and formulas: in `start`, in `problem check` and on the site."""
import base64
import io
import json
import zipfile
from urllib.parse import quote

import pytest
from server import Server, problem_files, write_files
from visitor import Visitor

pytest_plugins = ["browser"]

PLAY = "/courses/default/problems/play"
PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==")
SCRIPT = "<script>document.title = 'ran'</script>"
ATTACHMENTS = {
    "attachments/a pixel é.png": PIXEL,
    "attachments/figures/tile.svg":
        f'<svg xmlns="http://www.w3.org/2000/svg" width="120" height="80">{SCRIPT}'
        '<rect x="10" y="10" width="60" height="60" rx="6" style="fill: orange"/></svg>',
    "attachments/notes.html": SCRIPT,
    "attachments/example.c": "int main(void) { return 1; }\n",
}
STATEMENT = r"""# Play

Find $Q^*$ and $V^*$ for $\vec{w} \in \mathbb{R}^n$. The prize is $5, or $10 for a team.

$$
V^*(s) = \max_a \Big[ r(s, a) + \sum_{s'} P(s' \mid s, a) \, V^*(s') \Big]
+ \underbrace{\sqrt{\frac{2 \ln N}{n}}}_{\text{bonus}} + \begin{pmatrix} 2 & 4 \\ 8 & 16 \end{pmatrix}
$$

![A tile](attachments/figures/tile.svg) ![A pixel](<./attachments/a pixel é.png>)

Read [the notes](attachments/notes.html). This is wrong: $\nosuch{x}$.
"""
PRIVATE = {"solutions/one/solution.json": '{"format": 1, "verdict": "WA"}', "solutions/one/main.py": "",
           "hidden/answers.txt": "42", "private.png": PIXEL}
FILES = {**problem_files(), **ATTACHMENTS, **PRIVATE, "statement.md": STATEMENT}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("statement"), "--workers", "0", problems={"play": FILES}) as running:
        yield running


def test_start_hands_out_the_attachments_and_they_are_not_built(tilejudge, tmp_path):
    problem, mine = write_files(tmp_path / "play", FILES), tmp_path / "mine"
    files = json.loads(tilejudge("start", problem, mine, "--language", "python", "--json").out)["files"]
    assert {name for name in files if not name.endswith(".py")} == {"statement.md", *ATTACHMENTS}
    assert (mine / "attachments/a pixel é.png").read_bytes() == PIXEL
    assert (mine / "statement.md").read_text() == STATEMENT
    result = json.loads(tilejudge("grade", problem, mine, "--json").out)
    assert (result["verdict"], result["language"], result["warnings"]) == ("AC", "python", [])


@pytest.mark.parametrize("line, where, words", [
    ("![](attachments/Pixel.png)", "errors", "shows the image attachments/Pixel.png, and there is no such"),
    ("[a](attachments/gone.pdf)", "errors", "links to attachments/gone.pdf, and there is no such file"),
    ("[a](attachments/../hidden/answers.txt)", "errors", "there is no such file"),
    ("![](private.png)", "errors", "Put the file in attachments/, and write attachments/private.png."),
    ("![](attachments/notes.html)", "errors", "An image must be PNG"),
    ("[a](solutions/one/main.py)", "warnings", "which students do not get"),
    ("![](https://example.org/a.png)", "warnings", "which students cannot see on the site"),
    ("`![](gone.png)` [a](https://example.org) [b](#top)", None, None),
])
def test_the_check_reports_what_students_could_not_open(tilejudge, tmp_path, line, where, words):
    problem = write_files(tmp_path / "play", {**FILES, "statement.md": f"{STATEMENT}\n{line}\n"})
    report = json.loads(tilejudge("problem", "check", problem, "--files-only", "--json").out)
    found = [(key, text) for key in ("errors", "warnings") for text in report[key] if "statement.md" in text]
    assert [(key, words in text) for key, text in found] == ([(where, True)] if where else [])


def test_an_attachment_cannot_be_a_link_to_another_file(tilejudge, tmp_path):
    problem = write_files(tmp_path / "play", FILES)
    (problem / "attachments/key.txt").symlink_to("../hidden/answers.txt")
    assert "key.txt: is a link" in tilejudge("start", problem, tmp_path / "mine", "--language", "c").err
    assert not (tmp_path / "mine").exists()


def test_the_server_gives_only_attachments_and_only_once_the_problem_is_open(server):
    student, admin = server.add_user("ann"), server.add_user("root", "--admin")

    def fetch(path, client=student):
        return client.send("GET", f"{PLAY}/attachment?path={quote(path)}")

    assert set(student.get(PLAY)["attachments"]) == set(ATTACHMENTS)
    assert fetch("attachments/a pixel é.png").body == PIXEL
    for path, kind in (("figures/tile.svg", "image/svg+xml"), ("notes.html", "application/octet-stream")):
        answer = fetch(f"attachments/{path}")
        policy = answer.headers["Content-Security-Policy"]
        assert answer.type == kind and answer.headers["Content-Disposition"].startswith("attachment;")
        assert "sandbox" in policy and "default-src 'none'" in policy and "script" not in policy
    for path in (*PRIVATE, "problem.json", "attachments/../hidden/answers.txt", "attachments", ""):
        assert fetch(path).status == 404
    starter = zipfile.ZipFile(io.BytesIO(student.get(PLAY + "/starter?language=python")))
    assert starter.read("play/attachments/a pixel é.png") == PIXEL
    assert fetch("attachments/notes.html", server.anonymous()).status == 401
    admin.call("PATCH", PLAY, {"opens_at": "2999-01-01T00:00:00Z"})
    statuses = [fetch("attachments/notes.html", client).status for client in (student, admin)]
    admin.call("PATCH", PLAY, {"opens_at": None})
    assert statuses == [404, 200]


@pytest.mark.slow
def test_the_page_draws_formulas_and_images(server, browser, tmp_path):
    client, student = server.add_user("bob"), Visitor(browser, server.url)
    student.open("#" + PLAY)
    student.log_in("bob", client.password)
    student.see("The prize is $5, or $10 for a team.", ".statement")
    student.see(r"\nosuch{x}", ".math code")
    every = "return [...document.querySelectorAll('%s')].map(part => part.%s)"
    assert browser.run(every % (".katex annotation", "textContent"))[:2] == ["Q^*", "V^*"]
    student.wait(lambda: browser.run(every % (".statement img", "naturalWidth")) == [120, 1], "images")
    student.wait(lambda: browser.run("return [...document.fonts].some(font => font.status === 'loaded')"),
                 "font")
    student.look("statement-formulas")
    loaded = browser.run("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert all(url.startswith(server.url) for url in loaded)
    assert student.download("the notes", tmp_path / "saved").read_text() == SCRIPT
    assert browser.run("return document.title") != "ran" and browser.errors() == []
    browser.driver.get("about:blank")
