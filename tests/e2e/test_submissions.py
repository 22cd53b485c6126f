"""Submissions as students pack them."""
import os
import shutil
import subprocess
import tarfile
import zlib
from pathlib import Path

import pytest
from submissions import MAKEFILE, Course, pack_rar, pack_tar, pack_zip, write

STALE = Path(shutil.which("false")).read_bytes()
MB = 1 << 20


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def pack_7z(path, files):
    folder = write(path.parent / "for-7z", files)
    subprocess.run(["bsdtar", "--format=7zip", "-cf", path, *os.listdir(folder)], cwd=folder, check=True,
                   env={**os.environ, "LC_ALL": "C.UTF-8"})
    return path


PACKERS = {"": write, ".zip": pack_zip, ".tar.gz": pack_tar, ".tar.xz": pack_tar, ".7z": pack_7z,
           ".rar": pack_rar}


@pytest.mark.parametrize("extension", PACKERS)
@pytest.mark.parametrize("top", ["", "作業 一/我的 專案/"])
def test_an_untidy_project_in_every_wrapping(course, extension, top):
    files = {
        "makefile": "\ufeff" + MAKEFILE.replace("\n", "\r\n"),
        "game.c": course.c('if (!fopen("資料 夾/權重.bin", "r")) return 1;'),
        "資料 夾/權重.bin": "weights",
        "player": STALE,
        "._game.c": b"\0\5\26\7",
        ".git/hooks/other.c": "int main(",
        "報告.pdf": "%PDF",
    }
    files = {top + name: content for name, content in files.items()}
    files["__MACOSX/._makefile"] = b"\0\5\26\7"
    result = course.grade(PACKERS[extension](course.folder / f"0716 王小明{extension}", files))
    assert result["command"].startswith("./player ") and result["warnings"] == []


def test_a_zip_from_windows_with_backslashes_and_big5_names(course):
    name = "許功蓋".encode("big5")
    path = pack_zip(course.folder / "hw.zip", {"hw\\main.py": course.python("import board"),
                                               "hw\\board.py": "", "hw/XXXXXX.pdf": "%PDF"})
    path.write_bytes(path.read_bytes().replace(b"XXXXXX", name))
    course.grade(path)


def test_an_archive_inside_a_folder_or_an_archive(course):
    inner = pack_tar(course.folder / "code.tar.gz", {"code/main.py": course.python()}).read_bytes()
    files = {"report.pdf": "%PDF", "code.tar.gz": inner}
    course.grade(files)
    course.grade(pack_zip(course.folder / "outer.zip", files))


@pytest.mark.parametrize("name, language", [("我的 程式.c", "c"), ("-a.cpp", "c++"), ("-my game.py", "python")])
def test_one_file(course, name, language):
    write(course.folder, {name: course.python() if language == "python" else course.c()})
    assert course.grade(course.folder / name)["language"] == language


def test_loose_sources_in_c_and_cpp(course):
    course.grade({
        "src/main.cpp": '#include "part.cpp"\nextern "C" int old(void);\n'
                        + course.c("if (old() + part()) return 1;"),
        "src/part.cpp": "int part() { return 0; }",
        "src/old.c": "int old(void) { int class = 0; return class; }",
        "src/test.cpp": "int main() { return 1; }",
        "plot.py": "import matplotlib",
    })


def test_a_makefile_below_a_helper_script(course):
    files = {"code/Makefile": MAKEFILE, "code/game.c": course.c(), "plot.py": "import matplotlib"}
    assert course.grade(files)["command"].startswith("./player ")


def test_cmake_with_the_leavings_of_an_old_build(course):
    result = course.grade({
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(p C)\nadd_executable(agent a.c)\n",
        "a.c": course.c(),
        "Makefile": "# CMAKE generated file: DO NOT EDIT!\nall:\n\tfalse\n",
        "build/CMakeCache.txt": "CMAKE_HOME_DIRECTORY:INTERNAL=/home/me",
        "build/agent": STALE,
    })
    assert result["command"].startswith("./cmake-output/agent ")


def test_python_starts_at_the_file_that_nothing_imports_and_has_numpy(course):
    result = course.grade({"2048.py": course.python("from agent import total\nassert total == 3"),
                           "agent.py": "import numpy, board\ntotal = numpy.eye(3).sum()",
                           "board.py": "# 棋盤\r\n".encode("utf-16"),
                           "Makefile": "train:\n\tfalse\n"})
    assert result["command"].startswith("python3 2048.py ")
    assert (result["language_class"], result["metrics"]["speed_limit"]) == ("python", 1)


def test_a_virtual_environment_of_any_name_is_left_out(course):
    work = write(course.folder / "work", {"main.py": course.python()})
    subprocess.run(["/usr/bin/python3", "-m", "venv", "--without-pip", work / "rl"], check=True)
    write(work, {"rl/lib/python3/site-packages/fast.so": STALE, "rl/bin/tool": STALE})
    with tarfile.open(course.folder / "work.tar", "w") as archive:
        archive.add(work, ".")
    for submission in work, course.folder / "work.tar":
        assert course.grade(submission)["language_class"] == "python"


@pytest.mark.parametrize("files", [
    {"helper.dat": STALE},
    {"fast.c": "int f(void) { return 1; }", "Makefile": "f.so: fast.c\n\tcc -shared -o f.so fast.c\n"},
    {"f.txt": "int f;", "submission.json": {"build": "mkdir CMakeFiles; cc -c -xc f.txt -o CMakeFiles/f"}},
], ids=["shipped", "built", "tucked away"])
def test_native_code_gets_the_native_limit_whatever_starts_it(course, files):
    result = course.grade({"main.py": course.python(), **files})
    assert result["command"].startswith("python3 main.py ")
    assert (result["language_class"], result["metrics"]["speed_limit"]) == ("native", 2)
    assert "is native code" in result["warnings"][0]


@pytest.mark.parametrize("tier", [[], ["--no-sandbox"]], ids=["boxed", "bare"])
def test_a_submissions_own_folder_is_never_changed(course, tier):
    source = course.c('fputs("new", fopen("weights.bin", "w"));')
    files = {"Makefile": MAKEFILE.replace("\n", "\r\n").encode(), "game.c": source.encode(), "player": STALE,
             "weights.bin": bytes(9 * MB)}
    course.grade(files, "AC", *tier)
    assert {path.name: path.read_bytes() for path in (course.folder / "work").iterdir()} == files


def test_two_gigabytes_of_weights_are_shared_not_copied(course):
    course.set_problem({"memory_mb": 32, "output_mb": 1})
    work = write(course.folder / "work", {"weights.bin": ""})
    with open(work / "weights.bin", "wb") as weights:
        weights.seek(2048 * MB - 1)
        weights.write(b"!")
    (work / "weights.bin").chmod(0o644)
    statements = f"""FILE *weights = fopen("weights.bin", "r");
        struct stat seen;
        fstat(fileno(weights), &seen);
        fseek(weights, -1, SEEK_END);
        if (fgetc(weights) != '!' || seen.st_ino != {(work / "weights.bin").stat().st_ino}) return 1;"""
    files = {"Makefile": MAKEFILE, "game.c": course.c(statements, ["sys/stat.h"])}
    assert course.grade(files, env={**os.environ, "TMPDIR": str(course.folder)})["warnings"] == []


@pytest.mark.parametrize("packer", [["tar", "-cSf"], ["tar", "--format=posix", "-cSf"], ["bsdtar", "-cf"]],
                         ids=["gnu", "posix", "bsd"])
def test_holes_in_a_sparse_file_are_kept_even_at_its_end(course, packer):
    check = f"""assert open("some", "rb").read() == bytes({MB}) + b"!" + bytes({MB - 1})
assert open("none", "rb").read() == bytes({MB})"""
    work = write(course.folder / "work", {"main.py": course.python(check), "none": ""})
    with open(work / "some", "wb") as weights:
        weights.seek(MB)
        weights.write(b"!")
        weights.truncate(2 * MB)
    os.truncate(work / "none", MB)
    subprocess.run([*packer, "../a.tar", "some", "none", "main.py"], cwd=work, check=True)
    course.grade(course.folder / "a.tar")


@pytest.mark.parametrize("settings", [
    {"run": "python agent.py", "arguments": '--play="load=w.bin alpha=0"'},
    {"run": "agent.py", "arguments": ["--play=load=w.bin alpha=0"]},
    {"run": "./go.sh", "arguments": "'--play=load=w.bin alpha=0'"},
    {"build": "cp agent.py made.py", "run": "X=1 python3 made.py --play='load=w.bin alpha=0';\n",
     "arguments": []},
    '{"run": "agent.py",\r\n "arguments": ["--play=load=w.bin alpha=0"]}'.encode("utf-16"),
], ids=["python", "file", "script", "shell", "utf-16"])
def test_submission_json_says_how_to_build_and_run(course, settings):
    course.set_problem(arguments="--default")
    check = 'assert sys.argv[1:-1] == ["--play=load=w.bin alpha=0", "--total=3"], sys.argv'
    course.grade({"agent.py": course.python(check), "other.py": "1 / 0", "submission.json": settings,
                  "go.sh": '\ufeff#!/bin/sh\r\nexec python3 agent.py "$@"\r\n'})


def test_the_problems_arguments_are_the_default_and_misnamed_settings_are_pointed_out(course):
    course.set_problem(arguments="--default")
    result = course.grade({"main.py": course.python(), "submission.json.txt": {"arguments": "--mine"}})
    assert result["command"].startswith("python3 main.py --default --total=3 ")
    assert "submission.json.txt was not read" in result["warnings"][0]


def test_python_stands_for_the_languages_command_after_variables(course):
    settings = {"run": "A=1 B=2 python main.py"}
    files = {"main.py": course.python("import os; os.environ['B']"), "submission.json": settings}
    assert "A=1 B=2 python3 main.py" in course.grade(files)["command"]


def test_code_in_big5_is_warned_of_where_it_may_matter(course):
    code = course.c().encode()
    assert course.grade({"a.c": "// 成功了\n".encode("big5") + code})["warnings"] == []
    [warning] = course.grade({"a.c": "// 成功\r\n\r\n".encode("big5") + code})["warnings"]
    assert "a.c is not in UTF-8" in warning
    files = {"main.py": "# 棋盤\n".encode("big5"), "a.c": ""}
    assert "main.py is not in UTF-8" in course.run(files, "--json").json["warnings"][0]


@pytest.mark.parametrize("name", ["a.c", "main.py"])
@pytest.mark.parametrize("encode", [lambda code: code.encode("utf-16-le"),
                                    lambda code: code.encode("utf-16")[:-1]], ids=["no mark", "cut"])
def test_code_in_undeclared_or_broken_utf16_is_told_the_cause(course, name, encode):
    code = course.c() if name == "a.c" else course.python()
    [warning] = course.grade({name: encode(code)}, "CE")["warnings"]
    assert f"{name} is not in UTF-8" in warning


def test_cpp_in_a_file_that_ends_with_a_capital_c_is_told_its_name(course):
    [warning] = course.grade({"main.C": course.c(includes=["cstdio"])}, "CE")["warnings"]
    assert "end its name with .cpp" in warning


MAIN = "int main(void) { return 0; }"


@pytest.mark.parametrize("files, phrases", [
    ({"a.py": "1", "b.py": "2"}, ["a.py and b.py", '{"run": "python3 a.py"}']),
    ({"a.c": MAIN, "b.c": MAIN}, ["a.c and b.c", "makefile"]),
    ({"main.py": "1", "a.c": MAIN}, ["a.c and main.py", '"language"']),
    ({"a.c": MAIN, "Makefile": "all:\n\tcc -o one a.c\n\tcp one two\n"}, ["./one and ./two", '"run"']),
    ({"a.c": MAIN, "Makefile": "clean:\n\trm -f a\n"}, ["no executable", "first target"]),
    ({"a.c": MAIN, "Makefile": "all:\n    cc a.c\n"}, ["missing separator"]),
    ({"a.c": MAIN, "Makefile": "all:\n\tcc-99 a.c\n"}, ["cc-99"]),
    ({"main.go": "package main"}, ["main.go", "*.cpp"]),
    ({"stats.txt": "a log"}, ["is not a program"]),
    ({".git/HEAD": ""}, ["empty"]),
    ({"venv/main.py": "1"}, ["empty", "venv"]),
    ({"main.py": "", "submission.json": {"argument": []}}, ['did you mean "arguments"']),
    ({"main.py": "", "submission.json": '{"run": "main.py",}'}, ["submission.json: line 1", "comma"]),
    ({"main.py": "", "submission.json": {"run": "python3\u00a0main.py"}}, ['"run"', "no-break space"]),
    ({"main.py": "", "submission.json": {"arguments": "--play=\u201ca b\u201d"}}, ["curly quote"]),
    ({"main.py": "", "submission.json": {"run": "./agent"}}, ["./agent", "no such file"]),
])
def test_where_it_is_unclear_what_to_run_the_message_says_what_to_add(course, files, phrases):
    message = course.grade(files, "CE")["message"]
    assert all(phrase in message for phrase in phrases), message


@pytest.mark.parametrize("name, content, reason", [
    ("../escaped", "x", "leaves the folder"),
    ("a/../../escaped", "x", "leaves the folder"),
    ("{folder}/escaped", "x", "absolute path"),
    ("link", (tarfile.SYMTYPE, ".."), "is a link"),
    ("twin", (tarfile.LNKTYPE, "absent"), "is a link"),
    ("twin", (tarfile.LNKTYPE, "../source/main.py"), "is a link"),
    ("twin", (tarfile.LNKTYPE, "/main.py"), "is a link"),
    ("twin", (tarfile.LNKTYPE, "."), "is a link"),
    ("../escaped", (tarfile.LNKTYPE, "main.py"), "leaves the folder"),
    ("device", (tarfile.CHRTYPE, ""), "device"),
    ("pipe", (tarfile.FIFOTYPE, ""), "pipe"),
    ("main.py/inside", "x", "both a file and a folder"),
    ("d/" * 40 + "deep", "x", "folders deep"),
    ("zeros", 2 * MB, "limit is 1 MB"),
])
def test_what_an_archive_may_not_hold_is_refused_by_name(course, name, content, reason):
    course.set_problem({"submission_mb": 1})
    name = name.format(folder=course.folder)
    files = {"main.py": course.python(), name: bytes(content) if isinstance(content, int) else content}
    scratch = course.folder / "scratch"
    scratch.mkdir()
    archive = pack_tar(course.folder / "a.tar.gz", files)
    message = course.grade(archive, "CE", env={**os.environ, "TMPDIR": str(scratch)})["message"]
    assert name in message and reason in message
    assert not list(course.folder.rglob("escaped")) and not list(scratch.iterdir())


def test_hard_links_within_an_archive_are_copies(course):
    course.set_problem({"submission_mb": 1})
    files = {"main.py": course.python("assert open('b').read() == 'x'"), "a": "x",
             "b": (tarfile.LNKTYPE, "./a"), "./main.py": (tarfile.LNKTYPE, "main.py")}
    course.grade(pack_tar(course.folder / "a.tar.gz", files))
    large = pack_tar(course.folder / "a.tar.gz", {**files, "a": bytes(MB * 2 // 3)})
    assert "too large" in course.grade(large, "CE")["message"]
    twice = {"main.py": course.python(), "a": bytes(MB * 2 // 3), "./a": (tarfile.LNKTYPE, "a")}
    course.grade(pack_tar(course.folder / "a.tar.gz", twice))


def test_editors_links_are_left_out(course):
    check = "import os; assert len(os.listdir()) < 3"
    work = write(course.folder / "work", {"main.py": course.python(check)})
    (work / ".#main.py").symlink_to("me@host.1")
    (work / "compile_commands.json").symlink_to(course.problem / "rubric.json")
    with tarfile.open(course.folder / "work.tar", "w") as archive:
        archive.add(work, ".")
    course.grade(work)
    course.grade(course.folder / "work.tar")


def test_a_zip_with_an_entry_for_its_root(course):
    course.grade(pack_zip(course.folder / "a.zip", {"/": "", "main.py": course.python()}))


def test_links_and_pipes_in_a_folder_are_refused(course):
    work = write(course.folder / "work", {"main.py": course.python()})
    os.mkfifo(work / "pipe")
    assert '"pipe" is a device, a pipe' in course.grade(work, "CE")["message"]
    (work / "link").symlink_to(course.problem / "rubric.json")
    assert '"link" is a link' in course.grade(work, "CE")["message"]


def test_a_students_solution_json_includes_nothing(course):
    write(course.folder, {"answers/main.py": course.python()})
    solution = {"format": 1, "verdict": "AC", "grade": [0, 100], "include": ["../answers"]}
    assert "No program was found" in course.grade({"solution.json": solution}, "CE")["message"]


def test_too_many_entries_are_refused(course):
    archive = pack_zip(course.folder / "many.zip", {f"{number}": "" for number in range(10001)})
    assert 'more than 10,000 files and folders ("10000"' in course.grade(archive, "CE")["message"]


@pytest.mark.parametrize("extension", [".zip", ".tar.gz", ".7z", ".rar"])
def test_an_archive_that_is_cut_short_says_so(course, extension):
    files = {"main.py": course.python(), "weights.bin": STALE[4:]}
    path = PACKERS[extension](course.folder / f"cut{extension}", files)
    path.write_bytes(path.read_bytes()[:path.stat().st_size // 2])
    assert "cut short" in course.grade(path, "CE")["message"]


@pytest.mark.parametrize("extension", [".zip", ".tar.gz", ".tar", ".7z", ".rar"])
@pytest.mark.parametrize("content", [b"", b"<p>Please log in</p>", b"\x1f\x8b\x08", bytes(range(256)) * 9],
                         ids=["empty", "page", "gzip", "noise"])
def test_a_file_that_is_only_named_like_an_archive(course, extension, content):
    path = write(course.folder, {f"work{extension}": content}) / f"work{extension}"
    assert "pack it again" in course.grade(path, "CE")["message"]


def test_a_zip_with_an_unknown_method_says_how_to_pack_instead(course):
    path = pack_zip(course.folder / "a.zip", {"main.py": course.python()})
    data = bytearray(path.read_bytes())
    data[8] = data[data.rindex(b"PK\1\2") + 10] = 96  # the method, in the entry and in the directory
    path.write_bytes(data)
    assert "tar -czf" in course.grade(path, "CE")["message"]


def test_a_7z_with_an_unknown_codec_says_how_to_pack_instead(course):
    work = write(course.folder / "work", {"main.py": course.python()})
    path = course.folder / "a.7z"
    subprocess.run(["bsdtar", "-acf", path, "--options=compression=bzip2", "main.py"], cwd=work, check=True)
    data = bytearray(path.read_bytes().replace(b"\3\4\2\2", b"\3\4\2\x7f"))
    header = 32 + int.from_bytes(data[12:20], "little")
    data[28:32] = zlib.crc32(data[header:]).to_bytes(4, "little")
    data[8:12] = zlib.crc32(data[12:32]).to_bytes(4, "little")
    path.write_bytes(data)
    assert "tar -czf" in course.grade(path, "CE")["message"]


def test_an_archive_with_a_password_says_so(course):
    work = write(course.folder / "work", {"main.py": course.python()})
    subprocess.run(["bsdtar", "-acf", "../a.zip", "--options=zip:encryption=zipcrypt", "--passphrase=x", "."],
                   cwd=work, check=True)
    assert "has a password" in course.grade(course.folder / "a.zip", "CE")["message"]
