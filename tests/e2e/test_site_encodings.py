"""The site's list of encodings, and a gradebook that needs it."""
import re
import subprocess

from server import ROOT, Server, problem_files, write_files
from visitor import Visitor, side_path

pytest_plugins = ["browser"]


def test_iconv_knows_every_listed_encoding():
    script = (ROOT / "judge/online/site/encodings.js").read_text()
    names = re.findall(r'^ +\["([^"]+)", ', script, re.MULTILINE)
    assert "CP950" in names
    for name in names:
        subprocess.run(["iconv", "-f", name, "-t", "UTF-8"], input=b"", check=True)


@side_path
def test_a_gradebook_in_big5_is_refused_until_its_encoding_is_chosen(browser, tmp_path):
    sheet = "Student,ID,SIS Login ID,Section,Lab (7)\nPoints Possible,,,,100\n許功蓋,11,s001,A,\n"
    with Server(tmp_path, problems={"play": problem_files()}) as server:
        root = server.add_user("root", "--admin")
        server.add_user("s001").judged("/courses/default/problems/play")
        teacher = Visitor(browser, server.url)
        teacher.open("#/courses/default/grades")
        teacher.log_in(root.name, root.password)
        teacher.press("Canvas or Moodle")
        teacher.choose(write_files(tmp_path / "sent", {"canvas.csv": sheet.encode("big5")}) / "canvas.csv")
        teacher.press("Fill it in")
        teacher.see("Choose the file's encoding", "dialog")
        teacher.refused(400)
        teacher.look("export-encoding")
        teacher.fill({"Encoding": "Traditional Chinese (Big5"})
        teacher.press("Fill it in")
        teacher.see("1 grade filled in", "dialog")
        filled = teacher.download("Download canvas-filled.csv", tmp_path / "got")
        assert "許功蓋,11,s001,A,80.00" in filled.read_text()
        browser.driver.get("about:blank")
