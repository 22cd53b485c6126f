"""Environments and a log validator for 2048, 2584 and Threes!, over the judge's own engine.

docs/libraries.md is the manual. The names in _NEED_GYMNASIUM need Gymnasium, and the rest only NumPy.
"""
import importlib
import importlib.util
from typing import TYPE_CHECKING

from . import _library
from .env_check import check_env
from .games import Games
from .rules import DOWN, LEFT, RIGHT, UP, Afterstates, Rules, rule_names
from .validation import LogError, Report, validate

__version__ = _library.version()
__all__ = ["DOWN", "LEFT", "RIGHT", "UP", "Afterstates", "Games", "LogError", "Report", "Rules", "check_env",
           "rule_names", "validate"]

_NEED_GYMNASIUM = {"Env": "envs", "VectorEnv": "envs", "RecordGames": "recording",
                   "RecordVectorGames": "recording"}

if TYPE_CHECKING:
    from .envs import Env as Env, VectorEnv as VectorEnv  # noqa: F401
    from .recording import RecordGames as RecordGames, RecordVectorGames as RecordVectorGames  # noqa: F401
else:
    def __getattr__(name):
        if name not in _NEED_GYMNASIUM:
            raise AttributeError(f"module 'tilejudge' has no attribute {name!r}")
        return getattr(importlib.import_module(f".{_NEED_GYMNASIUM[name]}", __name__), name)


def _register() -> None:
    import gymnasium
    random = [name for name in rule_names() if Rules(name).description["chooser"] == "random"]
    for name in [*random, "custom"]:
        gymnasium.register(f"tilejudge/{name}-v0", entry_point="tilejudge.envs:Env",
                           vector_entry_point="tilejudge.envs:VectorEnv",
                           kwargs={"rules": name} if name in random else {})


if importlib.util.find_spec("gymnasium"):
    _register()
