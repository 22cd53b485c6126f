"""`tilejudge validate`, as a function."""
from __future__ import annotations

import json
import os
from typing import Any, Dict, Mapping

from . import _library
from ._library import LogError as LogError
from .rules import Rules, RulesLike


class Report(Dict[str, Any]):
    """What `validate --json` prints. It is true only if the log is valid, and prints as the command does."""

    text = ""

    def __bool__(self) -> bool:
        return bool(self["verdict"] == "valid")

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        """One line, because pytest shows this for a failed assert."""
        causes = [*self["faults"], *self["audit"]]
        cause = causes[0]["message"] if causes else f"{self['games']} games"
        return f"<Report {self['verdict']}: {cause}>"


def validate(log: str | os.PathLike[str] | bytes, rules: RulesLike | None = None, *, partial: bool = False,
             no_audit: bool = False, no_reward_check: bool = False, threads: int | None = None,
             fields: Mapping[str, str] | None = None, name: str | None = None) -> Report:
    """Validates the file at a path, or a log's bytes. The options are those of the command.

    `name` is what the report calls the log. Raises LogError if it is not a log at all.
    """
    if name is None:
        name = "-" if isinstance(log, bytes) else os.fsencode(log).decode(errors="replace")
    options: dict[str, Any] = {"partial": partial, "no_audit": no_audit, "no_reward_check": no_reward_check,
                               "file": name, "text": True}
    if rules is not None:
        options["rules"] = Rules(rules).description
    if threads is not None:
        options["threads"] = threads
    if fields:
        options["fields"] = dict(fields)
    encoded = json.dumps(options).encode()
    try:
        if isinstance(log, bytes):
            printed = _library.call_for_text(_library.validate_memory, log, len(log), encoded)
        else:
            with open(log, "rb") as file:
                printed = _library.call_for_text(_library.validate_fd, file.fileno(), encoded)
    except LogError as error:
        raise LogError(f"{name}: {error}") from None
    report = Report(json.loads(printed))
    report.text = report.pop("text")
    return report
