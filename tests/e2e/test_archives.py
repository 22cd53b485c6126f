"""A cut or changed archive is refused as damaged, or gives exactly the right files. A whole one is read."""
import bz2
import gzip
import io
import lzma
import os
import random
import shutil
import struct
import subprocess
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest
from classroom import Classroom
from conftest import PROGRAM, Outcome
from server import BOT, Server, problem_files
from submissions import as_bytes, pack_rar, pack_zip, write

CASES = Path(__file__).parent / "archives"
MB = 1 << 20
WEIGHTS = random.Random(1).randbytes(700) + b"weights " * 100
# TILEJUDGE_MUTATIONS=100000 tries every cut and every bit, which takes a long time.
MUTATIONS = int(os.environ.get("TILEJUDGE_MUTATIONS", 20))


@pytest.fixture
def course(tmp_path):
    return Classroom(tmp_path)


def project(course):
    """Its program fails unless it finds just these files. The last entry is one that is left out."""
    data = {"weights.bin": WEIGHTS, "data/empty": b"", "data/more.bin": b"more " * 30}
    sums = {name: zlib.crc32(content) for name, content in data.items()}
    check = f"""import os, zlib
found = {{os.path.join(top, name)[2:] for top, _, names in os.walk(".") for name in names}}
found = {{name for name in found if not name.startswith(("main.py", "__pycache__/", "tilejudge-games"))}}
assert {{name: zlib.crc32(open(name, "rb").read()) for name in found}} == {sums}, found"""
    return {"main.py": course.python(check).encode(), **data, ".git/index": b"clutter " * 20}


# ---- Packers: each takes an empty folder and the files, and gives the archive's bytes ----

def tool(*command, output):
    def pack(folder, files):
        subprocess.run([*command, f"../{output}", *files], cwd=write(folder / "files", files), check=True,
                       stdout=subprocess.DEVNULL)
        return (folder / output).read_bytes()
    return pack


def python_tar(folder, files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return out.getvalue()


def compressed(compress):
    return lambda folder, files: compress(python_tar(folder, files))


def in_members(compress):
    return compressed(lambda tar: b"".join(compress(tar[at:at + 1536]) for at in range(0, len(tar), 1536)))


def gz(data):
    return gzip.compress(data, mtime=0)


def zstd(data):
    return subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout


def python_zip(method=zipfile.ZIP_DEFLATED, comment=b"", zip64=False):
    """As Windows Explorer does, it marks the entries as made on DOS."""
    def pack(folder, files):
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            archive.comment = comment
            for name, content in files.items():
                entry = zipfile.ZipInfo(name)
                entry.compress_type, entry.create_system = method, 0
                with archive.open(entry, "w", force_zip64=zip64) as file:
                    file.write(as_bytes(content))
        return out.getvalue()
    return pack


def streamed_zip(folder, files):
    """As macOS does, it puts each file's sizes and CRC after its data."""
    return subprocess.run(["zip", "-q", "-", *files], cwd=write(folder, files), capture_output=True,
                          check=True).stdout


def rar4(folder, files):
    """With its files stored, since no free program writes the format."""
    def block(kind, flags, fields=b""):
        body = struct.pack("<BHH", kind, flags, 7 + len(fields)) + fields
        return struct.pack("<H", zlib.crc32(body) & 0xffff) + body
    parts = [b"Rar!\x1a\x07\x00", block(0x73, 0, bytes(6))]
    for name, data in files.items():
        fields = struct.pack("<IIBI", len(data), len(data), 2, zlib.crc32(data))
        fields += struct.pack("<IBBHI", 0, 29, 0x30, len(name), 0x20)
        parts += [block(0x74, 0x8000, fields + name.encode()), data]
    return b"".join(parts) + block(0x7b, 0x4000)


deflate64 = tool("7zz", "a", "-mm=Deflate64", "-mx=1", output="a.zip")

PACKERS = {
    "python.zip": python_zip(),
    "stored.zip": python_zip(zipfile.ZIP_STORED),
    "zip64.zip": tool("zip", "-fz", output="a.zip"),
    "streamed.zip": streamed_zip,
    "deflate64.zip": deflate64,
    "7zip.7z": tool("7zz", "a", output="a.7z"),
    "stored.7z": tool("7zz", "a", "-m0=Copy", "-mhc=off", output="a.7z"),
    "4.rar": rar4,
    "5.rar": lambda folder, files: pack_rar(folder / "a.rar", files).read_bytes(),
    "python.tar": python_tar,
    "python.tar.gz": compressed(gz),
    "members.tar.gz": in_members(gz),
    "python.tar.bz2": compressed(bz2.compress),
    "members.tar.bz2": in_members(bz2.compress),
    "python.tar.xz": compressed(lzma.compress),
    "python.tar.zst": compressed(zstd),
}

MORE_PACKERS = {
    "gnu.tar": tool("tar", "-cf", output="a.tar"),
    "gnu-small-blocks.tar": tool("tar", "-b1", "-cf", output="a.tar"),
    "gnu-posix.tar.gz": tool("tar", "--format=posix", "-czf", output="a.tar.gz"),
    "bsdtar.tar.gz": tool("bsdtar", "-acf", output="a.tar.gz"),
    "bsdtar.tar.xz": tool("bsdtar", "-acf", output="a.tar.xz"),
    "bsdtar.tar.zst": tool("bsdtar", "-acf", output="a.tar.zst"),
    "bsdtar.zip": tool("bsdtar", "-acf", output="a.zip"),
    "bsdtar.7z": tool("bsdtar", "-acf", output="a.7z"),
    "7zip.zip": tool("7zz", "a", output="a.zip"),
    "7zip.tar": tool("7zz", "a", output="a.tar"),
    "info-zip.zip": tool("zip", output="a.zip"),
    "bzip2.zip": python_zip(zipfile.ZIP_BZIP2),
    "lzma.zip": python_zip(zipfile.ZIP_LZMA),
    "python-zip64.zip": python_zip(zip64=True),
    "long-comment.zip": python_zip(comment=b"x" * 60000),
    "padded.zip": lambda folder, files: python_zip()(folder, files) + bytes(20000),
    "padded.tar.gz": compressed(lambda tar: gz(tar) + bytes(100000)),
    "twice.tar.gz": compressed(lambda tar: gz(gz(tar))),
    "members.tar.xz": in_members(lzma.compress),
    "members.tar.zst": in_members(zstd),
    "really-a-zip.rar": python_zip(),
}


def packed(course, name, files=None):
    folder = course.folder / f"packing-{name}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return {**PACKERS, **MORE_PACKERS}[name](folder, files or project(course))


def saved(course, name, data):
    return write(course.folder, {name: data}) / name


def refusal(course, name, data):
    return course.grade(saved(course, name, data), "CE")["message"]


def flipped(data, at, bit=0):
    return data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1:]


# ---- Whole archives ----

@pytest.mark.parametrize("name", {**PACKERS, **MORE_PACKERS})
def test_a_whole_archive_gives_its_files(course, name):
    course.grade(saved(course, name, packed(course, name)))


@pytest.mark.parametrize("name", ["good.tar.gz", "good.rar", "deflate64.zip"])
def test_the_whole_samples_are_accepted(tilejudge, name):
    done = tilejudge("grade", "2048-play", CASES / name, "--games=1", "--json")
    assert done.json["verdict"] == "AC", done


def test_an_empty_archive_is_not_called_damaged(course):
    for name, pack in ("a.zip", python_zip()), ("a.tar", python_tar):
        assert "empty" in refusal(course, name, pack(course.folder, {}))


@pytest.mark.parametrize("encoding", ["big5", "gbk", "shift_jis"])
@pytest.mark.parametrize("folder", ["XXXXXX", "éXXXX"], ids=["plain", "marked as UTF-8"])
def test_names_in_a_code_page_are_kept_as_bytes(course, encoding, folder):
    """In Big5, the second byte of each of these characters is a backslash."""
    name = "許功蓋".encode(encoding)
    files = {f"{folder}/": "", f"{folder}/main.py": course.python("import lib.board"),
             f"{folder}/lib/board.py": "", f"{folder}/{folder}.pdf": "%PDF"}
    for entries in files, {f"{folder}.pdf": "%PDF", f"{folder}.py": course.python()}:
        course.grade(saved(course, "a.zip", course.zipped(entries).replace(folder.encode(), name)))
    escaping = course.zipped({f"{folder}/../../escaped": ""}).replace(folder.encode(), name)
    assert "leaves the folder" in refusal(course, "a.zip", escaping)


def test_a_name_that_a_zip_also_gives_in_unicode(course):
    big5, entry = "權重".encode("big5"), zipfile.ZipInfo("XXXX")
    entry.extra = struct.pack("<HHBI", 0x7075, 11, 1, zlib.crc32(big5)) + "權重".encode()
    path = pack_zip(course.folder / "a.zip", {"main.py": course.python("open('權重')")})
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(entry, "weights")
    data = path.read_bytes().replace(b"XXXX", big5)
    course.grade(saved(course, "a.zip", data))
    assert "is damaged" in refusal(course, "a.zip", flipped(data, data.index("重".encode()) + 2))


# ---- Damage ----

@pytest.mark.parametrize("name", ["bad.tar.gz", "cut.tar", "cut-between.rar", "cut-header.rar"])
def test_the_damaged_samples_are_refused(tilejudge, name):
    done = tilejudge("grade", "2048-play", CASES / name, "--games=1", "--json")
    assert done.json["verdict"] == "CE" and f"{name} is damaged" in done.json["message"], done


def boundaries(name, data):
    """Where a header, a member or a block starts."""
    if name.endswith(".tar"):
        return range(0, len(data), 512)
    marks = {b"PK": 0, b"\x1f\x8b\x08": 0, b"BZh": 0}
    if name.endswith(".rar"):
        marks = {mark: len(mark) for mark in (b"write(GAMES)", b")\n", WEIGHTS, b"data/empty", b"more " * 30)}
    return [at + after for mark, after in marks.items()
            for at in range(len(data)) if data.startswith(mark, at)]


def mutations(name, data):
    """Cuts at and around each boundary, near the end and anywhere; then changed bits, in the same places."""
    pick = random.Random(name)

    def some(choices):
        return pick.sample(choices, min(len(choices), MUTATIONS))

    cuts = {at + step for at in boundaries(name, data) for step in (-1, 0, 1, 5)}
    cuts |= {len(data) - back for back in (1, 4, 7, 8, 9, 22)} | set(some(range(len(data))))
    yield from ((f"cut{at}", data[:at]) for at in sorted(cuts) if 0 <= at < len(data))
    places = range(len(data))
    if name.endswith(".tar"):  # A plain tar has checksums of its headers, and none of its files' data.
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            contents = {entry.offset_data + at for entry in archive for at in range(entry.size)}
        places = [at for at in places if at not in contents]
    bits = [(at, bit) for at in places for bit in range(8)]
    starts = [(at, 0) for at in boundaries(name, data) if at in places]
    for at, bit in sorted({*starts, *some(bits), *some(bits[:8 * 64]), *some(bits[-8 * 400:])}):
        yield f"bit{bit}of{at}", flipped(data, at, bit)


# With a changed bit, a zip's list can say that a file is a link, a device or huge, and a 7z can name a codec.
REFUSALS = ["is damaged", "is a link", "is a device", "too large", "cannot read ("]


@pytest.mark.parametrize("name", PACKERS)
@pytest.mark.slow
def test_a_cut_or_changed_archive_is_refused_or_gives_the_right_files(course, name):
    changed = list(mutations(name, packed(course, name)))
    wrong, refused = {}, 0
    for start in range(0, len(changed), 4000):
        course.inbox, course.out = course.folder / f"in{start}", course.folder / f"out{start}"
        batch = dict(changed[start:start + 4000])
        extension = name[name.index("."):]
        course.grade_all({label + extension: data for label, data in batch.items()}, "--layout=plain")
        for label in batch:
            result = course.result(label)
            is_refused = result["verdict"] == "CE" and any(words in result["message"] for words in REFUSALS)
            refused += is_refused
            if not is_refused and result["verdict"] != "AC":
                wrong[label] = result["message"]
    assert not wrong and refused >= 20


@pytest.mark.parametrize("name", ["stored.zip", "stored.7z", "4.rar", "5.rar"])
def test_damage_in_an_entry_that_is_left_out(course, name):
    data = packed(course, name)
    assert "is damaged" in refusal(course, name, flipped(data, data.index(b"clutter ")))


@pytest.mark.parametrize("name", ["python.tar.gz", "python.tar.bz2", "python.tar.xz", "python.tar.zst"])
@pytest.mark.slow
def test_damage_long_after_the_last_entry(course, name):
    compress = {"gz": gz, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}[name.split(".")[-1]]
    data = compress(packed(course, "python.tar") + bytes(4 * MB))
    course.grade(saved(course, name, data))
    for damaged in data[:-1], flipped(data, len(data) - 3):
        assert "is damaged" in refusal(course, name, damaged)


def test_a_gzip_member_that_is_lost_inside_a_file(course):
    tar = python_tar(None, {"main.py": course.python(), "weights.bin": b"w" * 4096})
    at = tar.index(b"w" * 4096)
    for lost in flipped(gz(tar[at:at + 512]), 0), bytes(len(gz(tar[at:at + 512]))):
        assert "is damaged" in refusal(course, "a.tar.gz", gz(tar[:at]) + lost + gz(tar[at + 512:]))


def test_a_zip_whose_file_became_a_folder_or_changed_its_name(course):
    data = packed(course, "python.zip")
    attributes = data.rindex(b"data/empty") - 8
    for damaged in flipped(data, attributes, 4), flipped(data, data.index(b"data/empty")):
        assert "is damaged" in refusal(course, "a.zip", damaged)


def test_a_zip_without_its_directory(course):
    data = packed(course, "python.zip")
    assert "list of files" in refusal(course, "a.zip", data[:data.index(b"PK\1\2")])


def test_a_zip_that_is_cut_after_a_zip_inside_it(course):
    inner = packed(course, "python.zip")
    outer = packed(course, "stored.zip", {"old.zip": inner, "main.py": "1 / 0"})
    assert "is damaged" in refusal(course, "a.zip", outer[:outer.index(inner) + len(inner)])


def test_a_tar_whose_end_is_missing_or_early(course):
    data = packed(course, "python.tar")
    header = data.index(b".git/index")
    assert "end mark is missing" in refusal(course, "a.tar.gz", gz(data[:header]))
    assert "after its end mark" in refusal(course, "a.tar", data[:header] + bytes(512) + data[header + 512:])


def test_endless_padding_is_refused(course):
    course.set_problem({"submission_mb": 1})
    data = zstd(packed(course, "python.tar")) + zstd(bytes(64 * MB)) * 50
    assert "too large" in refusal(course, "a.tar.zst", data)


# ---- Deflate64 ----

@pytest.mark.slow
def test_large_weights_in_deflate64(course):
    block, total = random.Random(2).randbytes(40000), 0  # It repeats at a distance that Deflate cannot reach.
    work = write(course.folder / "work", {"weights.bin": ""})
    with open(work / "weights.bin", "wb") as weights:
        for _ in range(200 * MB // len(block)):
            weights.write(block)
            total = zlib.crc32(block, total)
    write(work, {"main.py": course.python(f"""import zlib
weights, total = open("weights.bin", "rb"), 0
while block := weights.read(1 << 20):
    total = zlib.crc32(block, total)
assert total == {total}""")})
    subprocess.run(["7zz", "a", "-mm=Deflate64", "-mx=1", "../a.zip", "."], cwd=work, check=True)
    (work / "weights.bin").unlink()
    course.grade(course.folder / "a.zip")


@pytest.mark.parametrize("name, reason", [("../escape", "leaves the folder"), ("/absolute", "absolute path")])
def test_paths_in_deflate64_are_checked(course, name, reason):
    data = packed(course, "deflate64.zip", {"main.py": course.python(), "X" * 9: "x" * 999})
    assert reason in refusal(course, "a.zip", data.replace(b"X" * 9, name.encode()))


def test_links_in_deflate64_are_checked(course):
    work = write(course.folder / "work", project(course))
    pack = ["7zz", "a", "-mm=Deflate64", "-snl", "../a.zip", "."]
    (work / "compile_commands.json").symlink_to("main.py")
    subprocess.run(pack, cwd=work, check=True)
    course.grade(course.folder / "a.zip")
    (work / "link").symlink_to("main.py")
    subprocess.run(pack, cwd=work, check=True)
    assert '"link" is a link' in course.grade(course.folder / "a.zip", "CE")["message"]


def test_sizes_in_deflate64_are_checked(course):
    course.set_problem({"submission_mb": 1})
    data = packed(course, "deflate64.zip", {"main.py": course.python(), "zeros": bytes(3 * MB)})
    assert "limit is 1 MB" in refusal(course, "a.zip", data)
    understated = data.replace(struct.pack("<I", 3 * MB), struct.pack("<I", 9))
    assert "is damaged" in refusal(course, "a.zip", understated)


@pytest.mark.slow
def test_a_judge_without_unzip_takes_the_blame(course):
    def without_unzip(*arguments):
        hide = 'mount --bind "$0" /usr/bin/unzip && exec "$@"'
        command = ["unshare", "--mount", "sh", "-c", hide, saved(course, "nothing", ""), PROGRAM, *arguments]
        return Outcome(subprocess.run(command, capture_output=True))
    if without_unzip("--version").status:
        pytest.skip("hiding unzip needs a mount namespace, and so root")
    result = without_unzip("grade", course.problem, CASES / "deflate64.zip", "--json").json
    assert (result["verdict"], result["grade"]) == ("JE", None) and "install unzip" in result["message"]
    [check] = without_unzip("doctor", "--json").json["tools"]
    assert not check["works"] and "install unzip" in check["fix"]


# ---- Every way in ----

def wrong_crc(files):
    data = gz(python_tar(None, files))
    return flipped(data, len(data) - 8)


def test_inside_another_archive(course):
    outer = course.zipped({"report.pdf": "%PDF", "code.tar.gz": wrong_crc(project(course))})
    assert "code.tar.gz is damaged" in refusal(course, "a.zip", outer)
    course.grade(saved(course, "a.zip", course.zipped({"code.zip": packed(course, "deflate64.zip")})))


def test_a_class_and_its_weights(course):
    program = course.python("assert len(open('weights.bin', 'rb').read()) == 1500")
    weights = write(course.folder / "weights", {
        "s1.tar.gz": wrong_crc({"weights.bin": WEIGHTS}),
        "s2.zip": packed(course, "deflate64.zip", {"weights.bin": WEIGHTS})})
    course.grade_all({"s1.py": program, "s2.py": program}, "--weights", weights)
    assert "s1.tar.gz is damaged" in course.result("s1")["message"] and course.result("s2")["verdict"] == "AC"


def test_the_archive_of_a_whole_class(course):
    files = {"s1.py": course.python(), "s2.py": course.python()}
    tar = python_tar(None, files)
    cut = saved(course, "cut.tar", tar[:tar.index(b"s2.py")])
    write(course.inbox, files)
    for done in course.run_all(inbox=cut), course.run_all("--weights", cut):
        assert done.status == 2 and "cut.tar is damaged" in done.err, done
    course.grade_all({}, inbox=saved(course, "class.zip", packed(course, "deflate64.zip", files)))
    assert course.grades() == {"s1": "100.00", "s2": "100.00"}


def test_a_class_in_deflate64_needs_no_sandbox_under_no_sandbox(course):
    def archive(name, files):
        return saved(course, name, packed(course, "deflate64.zip", files))
    command = [PROGRAM.parent / "tests/sandbox/tools/refuse", "namespaces,landlock", PROGRAM, "grade-all",
               course.problem, archive("class.zip", {"s1.py": course.python(), "s2.py": course.python()}),
               "--weights", archive("weights.zip", {"s1.bin": WEIGHTS, "s2.bin": WEIGHTS}),
               "--out", course.out, "--no-sandbox"]
    done = Outcome(subprocess.run(command, capture_output=True))
    assert done.status == 0 and course.grades() == {"s1": "100.00", "s2": "100.00"}, done


def test_a_tournament(course, tilejudge):
    entries = [saved(course, "bad.tar.gz", wrong_crc({"main.py": BOT})),
               saved(course, "large.zip", packed(course, "deflate64.zip", {"main.py": BOT}))]
    tilejudge("tournament", "2048-tournament", *entries, "builtin:random", "--matches=1", "--out", course.out)
    results = {path.parent.name: path.read_text() for path in course.out.glob("entrants/*/result.json")}
    assert "bad.tar.gz is damaged" in results["bad"] and '"AC"' in results["large"], results


@pytest.mark.slow
def test_the_site(course):
    with Server(course.folder, problems={"quick": problem_files()}) as server:
        teacher, problem = server.add_user("root", "--admin"), "/courses/c/problems/p"
        teacher.call("POST", "/courses", {"name": "c", "title": "Games"})
        student = server.add_user("ann", "--course", "c", "--role", "student")
        teacher.call("POST", "/courses/c/problems", {"name": "p", "shipped": "quick"})
        assert teacher.checked(problem)["live"]

        def upload_problem(name, data):
            teacher.call("POST", problem + "/versions", {"files": teacher.upload({name: data})})
            return teacher.checked(problem)

        version = upload_problem("p.tar.gz", wrong_crc(problem_files(points=10)))
        assert not version["live"] and "p.tar.gz is damaged" in version["report"], version
        assert upload_problem("p.zip", packed(course, "deflate64.zip", problem_files(points=90)))["live"]
        assert student.judged(problem, {"a.tar.gz": wrong_crc({"main.py": BOT})})["verdict"] == "CE"
        large = packed(course, "deflate64.zip", {"main.py": BOT})
        assert student.judged(problem, {"a.zip": large})["grade"] == 90
