"""The manual's links lead somewhere, the sources cite pages that exist, and its commands are real."""
import functools
import re

import pytest

from conftest import ROOT, run_tilejudge

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE_FOLDERS = [".ci", "judge", "problems", "sandbox", "tests", "validator"]
OPTION = r"(?<![\w-])--[a-z][a-z-]*"
OPTIONS_OF_OTHER_PROGRAMS = {"--evil", "--limit", "--place", "--play", "--save", "--shell", "--slide",
                             "--total", "--cap-add", "--no-build-isolation", "--user"}


def prose(page):
    """The page without its fenced code blocks."""
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def headings(page):
    return re.findall(r"^#+ (.+)$", prose(page), re.M)


def anchors(page):
    """The anchor that GitHub gives to each heading."""
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings(page)}


def broken_links(page):
    broken = []
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if re.match(r"[a-z]+:", link):
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


def broken_citations(source):
    """A source cites a page by its path, which a comma and a heading in quotes may follow."""
    cited = re.findall(r'\b(docs/[\w-]+\.md)(?:,[\s*#]+"([A-Z][^"\n]*)")?', source)
    return [(name, heading) for name, heading in cited
            if not (ROOT / name).exists() or (heading and heading not in headings(ROOT / name))]


@functools.cache
def help_of(*command):
    """The subcommands and the options that --help names."""
    text = run_tilejudge(*command, "--help").out
    commands = re.search(r"^Commands:\n(.*?)\n\n", text, re.M | re.S)
    return re.findall(r"^  (\S+)", commands[1], re.M) if commands else [], set(re.findall(OPTION, text))


def options_under(*command):
    subcommands, options = help_of(*command)
    return options.union(*(options_under(*command, name) for name in subcommands))


def unknown_words(text):
    """The commands and options in a page that --help does not know."""
    unknown = []
    joined = re.sub(r"\\\n", "", text)
    for line in re.findall(r"(?:^(?:    )?(?:\$ )?|`|\| )tilejudge ([a-z][^`\n]*)", joined, re.M):
        words, command = re.sub(r'"[^"]*"| -- .*', "", line).split(), []
        while words and words[0] in help_of(*command)[0]:
            command.append(words.pop(0))
        subcommands, options = help_of(*command)
        if subcommands and words and words[0][0].islower():
            unknown.append(words[0])
        else:
            unknown += [option for option in re.findall(OPTION, " ".join(words)) if option not in options]
    known = options_under() | OPTIONS_OF_OTHER_PROGRAMS
    return unknown + [option for option in re.findall(f"`({OPTION})", text) if option not in known]


def code_of(page):
    """The page without the lines of prose that begin with the program's name."""
    parts = re.split(r"^```", page.read_text(encoding="utf-8"), flags=re.M)
    parts[::2] = [re.sub(r"^tilejudge", "", part, flags=re.M) for part in parts[::2]]
    return "".join(parts)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve_and_commands_exist(page):
    assert broken_links(page) == []
    assert unknown_words(code_of(page)) == []


def test_the_readme_links_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


def test_the_sources_cite_pages_that_exist():
    files = [ROOT / "Makefile", *(path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*"))]
    broken = {str(path): broken_citations(path.read_text(errors="replace"))
              for path in files if path.is_file() and path.suffix != ".pyc"}
    assert {path: citations for path, citations in broken.items() if citations} == {}


def test_a_wrong_citation_is_found():
    real, gone = "docs/grading.md", "/".join(["docs", "gone.md"])
    source = f'{real}, "Verdicts", {gone} and {real},\n * "No such heading"'
    assert broken_citations(source) == [(gone, ""), (real, "No such heading")]


def test_an_unknown_command_or_option_is_found():
    text = ("    tilejudge grade P S --games 1 \\\n        --agent x\n"
            "`tilejudge problem old`, `tilejudge judge`, `--seed N` and `--sede N`\n"
            "    $ tilejudge run --cpu 2 -- ./2048 --total=10\n")
    assert unknown_words(text) == ["--agent", "old", "judge", "--sede"]


def test_a_missing_file_or_heading_is_found(tmp_path):
    (tmp_path / "other.md").write_text("# The `a.json` file\n\n```sh\n# comment\n```\n")
    page = tmp_path / "page.md"
    page.write_text("# Top\n\n[a](#top) [`b`](other.md#the-ajson-file) [c](https://example.org) `[d](code)`\n"
                    "[e](gone.md) [f](#bottom) [g](other.md#comment)\n")
    assert broken_links(page) == ["gone.md", "#bottom", "other.md#comment"]
