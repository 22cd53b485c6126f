"""Only judge/kinds names a kind of problem, and the hand-written schemas list the kinds of its table."""
import json
import re

import pytest

from conftest import ROOT

KINDS = re.findall(r"^ +KIND\((\w+)\)", (ROOT / "judge/kinds/table.c").read_text(), re.MULTILINE)
# These are also the names of commands, of a protocol or of a role.
AMBIGUOUS = {"slide", "play", "solve", "adversary"}


def names_a_kind(line):
    """Whether a line uses a kind's entry, or has its name as a whole string of C, SQL or JavaScript.

    An ambiguous name counts only on a line that also says "kind". Comments and help texts may mention
    any kind.
    """
    code = re.sub(r"/\*.*|^\s*(\* |//).*", "", line)
    strings = re.findall(r"""(?<!\\)(?:"(\w+)"|'(\w+)')""", code)
    quoted = {word for pair in strings for word in pair} - (set() if "kind" in code.lower() else AMBIGUOUS)
    return any(name in quoted or re.search(rf"\bkind_{name}\b", code) for name in KINDS)


@pytest.mark.parametrize("line, expected", [
    ('if (problem->kind == &kind_play)', True),
    ('if (strcmp(problem->kind->name, "solve") == 0)', True),
    ('"SELECT 1 FROM versions WHERE kind = \'adversary\'"', True),
    ('list.filter(one => one.type === "duel")', True),
    ('.command = "solve",', False),
    ('if (kind_plays_games(kind)) /* not "solve" */', False),
])
def test_what_counts_as_naming_a_kind(line, expected):
    assert names_a_kind(line) == expected


def test_no_source_outside_judge_kinds_names_a_kind():
    sources = [path for path in (ROOT / "judge").rglob("*")
               if path.suffix in (".c", ".h", ".js") and ROOT / "judge/kinds" not in path.parents]
    assert len(sources) > 100
    assert [f"{path.relative_to(ROOT)}:{number}: {line.strip()}" for path in sources
            for number, line in enumerate(path.read_text().splitlines(), 1)
            if any(name in line for name in KINDS) and names_a_kind(line)] == []


def test_the_schemas_list_every_kind():
    problem = json.loads((ROOT / "problems/schemas/problem.schema.json").read_text())
    assert problem["properties"]["kind"]["enum"] == KINDS
    api = json.loads((ROOT / "judge/online/assets/openapi.json").read_text())["components"]["schemas"]
    for name in "Problem", "ProblemSummary":
        assert api[name]["properties"]["kind"]["enum"] == KINDS + [None]
