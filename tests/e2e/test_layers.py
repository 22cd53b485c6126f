"""Includes run one way between the parts of the source. docs/architecture.md describes the parts."""
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A part includes only itself and the parts before it. A file belongs to the longest prefix of its path.
PARTS = """
    validator/support/ validator/engine/ validator/statistics/ validator/log/ validator/replay/
    validator/audit/ validator/diagnose/ validator/validate/ validator/tilejudge.h validator/library/
    sandbox/
    judge/support/ judge/agents/ judge/pages/ judge/problem/ judge/result/ judge/language/
    judge/grading_options.h judge/submission/ judge/build/ judge/referee/ judge/kinds/ judge/grading.
    judge/author/ judge/course/ judge/tournament/ judge/arena/ judge/online/ judge/cli/
    validator/web/
""".split()
SANDBOX_INTERFACE = {"sandbox/box.h", "sandbox/host.h"}


def part_of(path):
    return max((part for part in PARTS if path.startswith(part)), key=len, default=None)


def may_include(source, header):
    own, other = part_of(source), part_of(header)
    if not own or not other or ".." in header:
        return False
    if own == "sandbox/":
        return other == own
    if other == "sandbox/":
        return source.startswith("judge/") and header in SANDBOX_INTERFACE
    if source.startswith("validator/") and header.startswith("judge/"):
        return (own, other) == ("validator/web/", "judge/pages/")
    return PARTS.index(other) <= PARTS.index(own)


def project_includes():
    """Assets are left out: they are programs for students, which the judge only copies."""
    for top in "validator", "sandbox", "judge":
        for file in sorted((ROOT / top).rglob("*.[ch]")):
            source = file.relative_to(ROOT)
            if "assets" in source.parts:
                continue
            for quote, header in re.findall(r'^\s*#\s*include\s*(["<])(.+?)[">]', file.read_text(), re.M):
                if quote == '"' or (ROOT / header).is_file():
                    yield str(source), header


def test_includes_follow_the_order_of_the_parts():
    includes = list(project_includes())
    assert [f"{source}: {header}" for source, header in includes if not may_include(source, header)] == []
    assert {part_of(path) for pair in includes for path in pair} == set(PARTS)


def test_an_include_against_the_order_is_found():
    assert may_include("judge/build/program.c", "judge/submission/stage.h")
    for source, header in [("judge/result/result.c", "judge/submission/stage.h"),
                           ("judge/build/program.h", "judge/grading.h"),
                           ("judge/result/result.c", "judge/result/../build/build.h"),
                           ("judge/unlisted/new.c", "judge/support/hash.h"),
                           ("judge/build/build.c", "sandbox/process/plan.h"),
                           ("sandbox/box.c", "validator/support/error.h"),
                           ("validator/web/play.c", "judge/problem/problem.h")]:
        assert not may_include(source, header), (source, header)
