"""The seccomp filters that search by a binary tree give the same answers as those that search linearly."""
import re
import subprocess

from conftest import PROGRAM

LOAD, AND, JUMP, RETURN = 0x20, 0x54, 0x05, 0x06
COMPARISONS = {0x15: int.__eq__, 0x25: int.__gt__, 0x35: int.__ge__}
NUMBER, ARCH = 0, 4  # offsets in struct seccomp_data
ALLOW, I386, X32_BIT = 0x7FFF0000, 0x40000003, 0x40000000


def generate(*options):
    """The native architecture, and each filter as a list of instructions."""
    text = subprocess.check_output([PROGRAM.parent / "generated/make-filters", *options], text=True)
    filters = [[tuple(map(int, found)) for found in re.findall(r"\{(\d+), (\d+), (\d+), (\d+)\}", table)]
               for table in text.split("(struct sock_filter[])")[1:]]
    return int(re.search(r"filter_native_arch = (\w+)", text)[1], 16), filters


def answers(code, known, at=0, offset=None, mask=0, tests=()):
    """Follows both ways from each test of an argument. Returns a set of (tests, action)."""
    while True:
        operation, if_true, if_false, value = code[at]
        at += 1
        if operation == RETURN:
            return {(tests, value)}
        if operation == LOAD:
            offset, mask = value, 0xFFFFFFFF
        elif operation == AND:
            mask &= value
        elif operation == JUMP:
            at += value
        elif offset in known:
            at += if_true if COMPARISONS[operation](known[offset] & mask, value) else if_false
        else:
            test = offset, mask, COMPARISONS[operation], value
            return (answers(code, known, at + if_true, offset, mask, (*tests, (test, True))) |
                    answers(code, known, at + if_false, offset, mask, (*tests, (test, False))))


def test_the_tree_answers_every_call_as_the_list_does():
    native, trees = generate()
    _, lists = generate("--linear")
    calls = [{ARCH: native, NUMBER: number} for number in [*range(470), X32_BIT, X32_BIT + 39, 0xFFFFFFFF]]
    calls += [{ARCH: I386, NUMBER: number} for number in (1, 20, 500)]
    assert len(trees) == len(lists) == 24
    for tree, linear in zip(trees, lists):
        assert tree != linear
        wanted = [answers(linear, call) for call in calls]
        assert 100 < wanted.count({((), ALLOW)}) < 200
        assert [call for call, answer in zip(calls, wanted) if answers(tree, call) != answer] == []
