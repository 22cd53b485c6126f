"""Speaks the play protocol for a student's Python function. The judge writes tilejudge_main.py to start it.

A batch is turned into arguments one column at a time, so that little Python runs for each move.
"""
from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import ModuleType
    from typing import Any

DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
INDICES = bytes.maketrans(DIGITS.encode(), bytes(range(len(DIGITS))))
HINTS = "-123+"
WORDS = {"UP": "U", "RIGHT": "R", "DOWN": "D", "LEFT": "L"}
FIELDS = {"player": ["game", "board", "hint", "legal", "score"],
          "adversary": ["game", "board", "last_slide", "legal", "tiles", "hints", "score"]}


def shown(value: object) -> str:
    """What the function returned, as one short line."""
    return " ".join(repr(value)[:200].split("\n"))


def whole_number(value: Any) -> int | None:
    """Also takes the integers of NumPy and torch, but no truth value."""
    try:
        return None if type(value).__name__.startswith("bool") else int(value.__index__())
    except (AttributeError, TypeError):
        return None


def print_traceback(error: BaseException, call: str) -> None:
    """Leaves out the judge's own frames."""
    import traceback
    frames = error.__traceback__
    while frames and os.path.basename(frames.tb_frame.f_code.co_filename).startswith("tilejudge_"):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames))
    if not frames:
        text = f"Traceback (most recent call last):\n  {call}\n{text}"
    os.write(2, text.replace(f'File "{os.getcwd()}/', 'File "').encode(errors="backslashreplace"))


class Driver:
    def __init__(self, moves: str, arrays: bool, batch: bool, values: list[int]) -> None:
        """Takes the judge's pipes. The student's code reads nothing, and prints to the error output."""
        self.moves, self.arrays, self.batch, self.values = moves, arrays, batch, values
        self.packed = [value.to_bytes(8, sys.byteorder) for value in values]
        self.input, self.output = open(os.dup(0), "rb"), open(os.dup(1), "wb")
        empty, end = os.pipe()
        os.close(end)
        os.dup2(empty, 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        greeting = self.input.readline().decode().split()
        self.role, self.shape = greeting[2], (int(greeting[4]), int(greeting[5]))
        self.answers: list[str] = []
        self.legal_moves: dict[bytes, list[int]] = {}
        for mask in range(16):
            letters = "".join(letter for bit, letter in enumerate("URDL") if mask >> bit & 1)
            self.legal_moves[letters.encode()] = sorted(map(moves.index, letters))
        self.legal_masks = {text: [code in text for code in moves.encode()] for text in self.legal_moves}

    def send(self) -> None:
        self.answers.append("")
        self.output.write("\n".join(self.answers).encode(errors="backslashreplace"))
        self.output.flush()
        self.answers.clear()

    def boards(self, column: list[bytes]) -> Any:
        indices = b"".join(column).translate(INDICES)
        shape = [len(column), *self.shape]
        if self.arrays:
            numpy = sys.modules["numpy"]
            return numpy.array(self.values).take(numpy.frombuffer(indices, "u1")).reshape(shape)
        packed = self.packed
        return memoryview(b"".join([packed[index] for index in indices])).cast("q", shape).tolist()

    def convert(self, name: str, column: list[bytes]) -> Iterable[Any]:
        """One argument, for each game of a batch."""
        if name == "board":
            boards: Iterable[Any] = self.boards(column)
            return boards
        if name in ("game", "score"):
            return map(int, column)
        if name == "hint":
            return map(HINTS.encode().index, column)
        if name == "last_slide":
            return map(self.moves.encode().find, column)
        if name == "tiles":
            return [[self.values[index] for index in text.translate(INDICES)] for text in column]
        if name == "hints":
            return [list(map(HINTS.index, text.decode())) for text in column]
        if self.role == "adversary":
            return [list(text.translate(INDICES)) for text in column]
        return [self.legal_moves[text].copy() for text in column]

    def convert_to_array(self, name: str, column: list[bytes]) -> Any:
        if name == "board":
            return self.boards(column)
        items = map(self.legal_masks.get, column) if name == "legal" else self.convert(name, column)
        return sys.modules["numpy"].array(list(items))

    def slide(self, value: Any, legal: bytes) -> str:
        if isinstance(value, str):
            letter = WORDS.get(value.upper(), value.upper())
        else:
            number = whole_number(value)
            letter = self.moves[number] if number is not None and 0 <= number < 4 else "?"
        if letter not in ("U", "R", "D", "L"):
            return "? " + shown(value)
        return letter if ord(letter) in legal else f"{letter} {shown(value)}"

    def play(self, function: Callable[..., Any], arguments: list[Iterable[Any]], legal: list[bytes]) -> None:
        moves, codes, add = self.moves, self.moves.encode(), self.answers.append
        for given, allowed in zip(zip(*arguments), legal):
            value = function(*given)
            if type(value) is int and 0 <= value < 4 and codes[value] in allowed:
                add(moves[value])
            else:
                add(self.slide(value, allowed))

    def play_batch(self, function: Callable[..., Any], arguments: list[Any], legal: list[bytes]) -> None:
        returned = function(*arguments)
        values = returned.tolist() if hasattr(returned, "tolist") else returned
        if isinstance(values, (list, tuple)) and len(values) == len(legal):
            self.answers += map(self.slide, values, legal)
        else:
            self.answers += ["? " + shown(returned)] * len(legal)

    def placement(self, value: Any, cells: bytes, tiles: bytes, hints: bytes) -> str:
        """What the function does not choose is the first tile and the last hint."""
        chosen = [whole_number(part) for part in (value if isinstance(value, (tuple, list)) else [value])]
        numbers = [number for number in chosen if number is not None and number >= 0]
        if not 1 <= len(numbers) == len(chosen) <= 3:
            return "? " + shown(value)
        try:
            tile = DIGITS[self.values.index(numbers[1])] if len(numbers) > 1 else chr(tiles[0])
            hint = HINTS[numbers[2]] if len(numbers) > 2 else chr(hints[-1])
            answer = DIGITS[numbers[0]] + tile + hint.strip("-")
        except (IndexError, ValueError):
            return "? " + shown(value)
        return answer if len(numbers) == 1 and ord(answer[0]) in cells else f"{answer} {shown(value)}"

    def place(self, function: Callable[..., Any], arguments: list[Iterable[Any]],
              columns: dict[str, list[bytes]]) -> None:
        for given, *choices in zip(zip(*arguments), columns["legal"], columns["tiles"], columns["hints"]):
            self.answers.append(self.placement(function(*given), *choices))

    def serve(self, function: Callable[..., Any], names: list[str]) -> None:
        fields, read_line = FIELDS[self.role], self.input.readline
        batch = self.batch and self.role == "player"
        convert = self.convert_to_array if batch else self.convert
        self.answers.append("ready scores")
        self.send()
        for count in self.input:
            words = b"".join([read_line() for _ in range(int(count))]).split()
            columns = {name: words[place::len(fields)] for place, name in enumerate(fields)}
            arguments = [convert(name, columns[name]) for name in names]
            if self.role == "adversary":
                self.place(function, arguments, columns)
            else:
                (self.play_batch if batch else self.play)(function, arguments, columns["legal"])
            self.send()

    def run(self, load: Callable[[], ModuleType], folder: str, **roles: list[str]) -> None:
        """`folder` has the module. Each role has its function's name, and then the names of its arguments."""
        name, *names = roles[self.role]
        call = f"{name}({', '.join(names)})"
        if folder:
            sys.path.insert(1, os.path.abspath(folder))
        try:
            module = load()
            function = getattr(module, name, None)
            if callable(function):
                self.serve(function, names)
            else:
                self.answers.append(f"! {module.__name__}.py has no function {call}.")
                self.send()
        except BaseException as error:
            print_traceback(error, f"The judge called {call}")
            self.send()
            os._exit(1)
