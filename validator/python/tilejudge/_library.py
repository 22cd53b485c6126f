"""tilejudge.h, declared to ctypes."""
from __future__ import annotations

import ctypes
import os
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

BAD_LOG, SYSTEM = 2, 3
AUTORESET, RECORD = 1, 2
BATCH_LIMIT = 1 << 20


class LogError(ValueError):
    """The file is empty, is not a log, or is past a limit. A log with faults gives a report instead."""


class Error(ctypes.Structure):
    _fields_ = [("code", c_int), ("message", ctypes.c_char * 2048)]

    def exception(self) -> Exception:
        kind = {BAD_LOG: LogError, SYSTEM: OSError}.get(self.code, ValueError)
        exception: Exception = kind(self.message.decode(errors="replace"))
        return exception


class State(ctypes.Structure):
    _fields_ = [("count", c_size_t), ("rows", c_int), ("columns", c_int), ("boards", c_void_p),
                ("hints", c_void_p), ("legal", c_void_p), ("over", c_void_p), ("rewards", c_void_p),
                ("scores", c_void_p)]


_library = ctypes.CDLL(os.path.join(os.path.dirname(os.path.abspath(__file__)), "libtilejudge.so"))


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, f"tilejudge_{name}")
    function.restype, function.argtypes = result, arguments
    return function


_ERROR = POINTER(Error)
_version = _declare("version", c_char_p)
_free = _declare("free", None, c_void_p)
rules_names = _declare("rules_names", c_void_p, _ERROR)
rules_describe = _declare("rules_describe", c_void_p, c_char_p, _ERROR)
validate_memory = _declare("validate_memory", c_void_p, c_char_p, c_size_t, c_char_p, _ERROR)
validate_fd = _declare("validate_fd", c_void_p, c_int, c_char_p, _ERROR)
batch_new = _declare("batch_new", c_void_p, c_char_p, c_size_t, c_uint64, c_uint, _ERROR)
batch_copy = _declare("batch_copy", c_void_p, c_void_p, _ERROR)
batch_free = _declare("batch_free", None, c_void_p)
batch_state = _declare("batch_state", POINTER(State), c_void_p)
batch_seed = _declare("batch_seed", None, c_void_p, c_uint64)
batch_reset = _declare("batch_reset", None, c_void_p, c_char_p)
batch_step = _declare("batch_step", c_bool, c_void_p, c_char_p, _ERROR)
batch_afterstates = _declare("batch_afterstates", c_bool, c_void_p, c_char_p, c_size_t, c_void_p, c_void_p,
                             c_void_p, _ERROR)
batch_take_log = _declare("batch_take_log", c_void_p, c_void_p, c_bool, _ERROR)


def version() -> str:
    return str(_version().decode())


def call(function: Any, *arguments: Any) -> Any:
    """Calls a function whose last parameter is the error, and raises that error."""
    error = Error()
    result = function(*arguments, error)
    if not result:
        raise error.exception()
    return result


def call_for_text(function: Any, *arguments: Any) -> str:
    text = call(function, *arguments)
    try:
        return ctypes.string_at(text).decode()
    finally:
        _free(text)


class Batch:
    """Owns a struct tilejudge_batch. ctypes takes it in place of the pointer."""

    def __init__(self, address: int) -> None:
        self._as_parameter_ = c_void_p(address)
        self._free = batch_free  # the module's names may be gone at exit

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    def __reduce__(self) -> str:
        raise TypeError("games in progress cannot be pickled; use copy.deepcopy, or make them in the process "
                        "that plays them")
