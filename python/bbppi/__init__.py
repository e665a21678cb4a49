"""Certified hex digits of pi at any position, and the check of a file of decimal or hex digits.

>>> import bbppi
>>> bbppi.compute("1e6", count=14).digits
'26C65E52CB4593'
"""

from __future__ import annotations

import enum
import operator
import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, SupportsIndex, TypeVar, Union, overload

from . import _native
from ._native import Cancelled, CheckFailed
from ._running import Progress, finish
from ._verdict import Verdict

__all__ = [
    "Cancelled",
    "CheckFailed",
    "Progress",
    "Result",
    "Verdict",
    "compute",
    "digits_hash",
    "verify",
]
__version__ = _native.version

_Choice = TypeVar("_Choice", bound=enum.Enum)
_Position = Union[SupportsIndex, float, str]


@dataclass(frozen=True)
class Result:
    """Digits that passed every check that was made.

    Attributes:
        digits: In upper-case hex, with leading zeros.
        verified: Whether a second run, by the other formula, bore them out.
        method: "prime" or "term".
        formula: "hutton" or "bellard".
        seconds: Of computing, in this call.
        self_check: True if a second formula, summed alongside, bore them out. None by term, and
            if a checkpoint held work without it.
    """

    digits: str
    verified: bool
    method: str
    formula: str
    seconds: float
    self_check: bool | None


# A str is iterable, and a NumPy array has __index__, so the order of these matters.
@overload
def compute(  # type: ignore[overload-overlap]
    position: int | float | str,
    count: int | None = ...,
    *,
    method: Literal["auto", "prime", "term"] = ...,
    formula: Literal["auto", "hutton", "bellard"] = ...,
    arithmetic: Literal["auto", "fp64", "montgomery"] = ...,
    backend: Literal["auto", "gpu", "cpu"] = ...,
    gpus: Iterable[int] | None = ...,
    threads: int | None = ...,
    verify: bool = ...,
    checkpoint: str | os.PathLike[str] | None = ...,
    checkpoint_seconds: float = ...,
    progress: Callable[[Progress], object] | None = ...,
    stop: threading.Event | None = ...,
) -> Result: ...
@overload
def compute(
    position: Iterable[_Position],
    count: int | None = ...,
    *,
    method: Literal["auto", "prime", "term"] = ...,
    formula: Literal["auto", "hutton", "bellard"] = ...,
    arithmetic: Literal["auto", "fp64", "montgomery"] = ...,
    backend: Literal["auto", "gpu", "cpu"] = ...,
    gpus: Iterable[int] | None = ...,
    threads: int | None = ...,
    verify: bool = ...,
    checkpoint: str | os.PathLike[str] | None = ...,
    checkpoint_seconds: float = ...,
    progress: Callable[[Progress], object] | None = ...,
    stop: threading.Event | None = ...,
) -> list[Result]: ...
@overload
def compute(
    position: SupportsIndex,
    count: int | None = ...,
    *,
    method: Literal["auto", "prime", "term"] = ...,
    formula: Literal["auto", "hutton", "bellard"] = ...,
    arithmetic: Literal["auto", "fp64", "montgomery"] = ...,
    backend: Literal["auto", "gpu", "cpu"] = ...,
    gpus: Iterable[int] | None = ...,
    threads: int | None = ...,
    verify: bool = ...,
    checkpoint: str | os.PathLike[str] | None = ...,
    checkpoint_seconds: float = ...,
    progress: Callable[[Progress], object] | None = ...,
    stop: threading.Event | None = ...,
) -> Result: ...
def compute(
    position: _Position | Iterable[_Position],
    count: int | None = None,
    *,
    method: Literal["auto", "prime", "term"] = "auto",
    formula: Literal["auto", "hutton", "bellard"] = "auto",
    arithmetic: Literal["auto", "fp64", "montgomery"] = "auto",
    backend: Literal["auto", "gpu", "cpu"] = "auto",
    gpus: Iterable[int] | None = None,
    threads: int | None = None,
    verify: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    checkpoint_seconds: float = 60,
    progress: Callable[[Progress], object] | None = None,
    stop: threading.Event | None = None,
) -> Result | list[Result]:
    """Computes the hex digits of pi from a position on.

    Other Python threads keep running. Ctrl-C saves the checkpoint, if there is one, and raises
    KeyboardInterrupt. Trouble that the run survives, such as a failed GPU, is a RuntimeWarning.

    Args:
        position: From 1, the 2 of 3.243F, to 10**18. An int, a string such as "1e12+1", or a
            float that is whole and at most 2**53. A list or NumPy array of them gives a list of
            results, and is much faster than a loop.
        count: How many digits, 1 to 10**8. By default the checkpoint's, or 32.
        method: How the series is summed. By default as in the checkpoint, or the fastest.
        formula: Which series. By default the checkpoint's, or the fastest.
        arithmetic: Of the modular products. It changes no digit.
        backend: By default the GPUs, or the CPU if there is none.
        gpus: Which GPUs, by CUDA's numbers. By default all.
        threads: Of the CPU. By default all that this process may use.
        verify: Run again with the other formula, and compare.
        checkpoint: A file to save to and to resume from, which the bbppi command can share.
        checkpoint_seconds: The time between saves.
        progress: Called on this thread with a Progress, at most ten times a second, and last
            with a fraction of 1. An exception from it ends the run. For a `tqdm(total=1)`, pass
            `lambda p: bar.update(p.fraction_done - bar.n)`.
        stop: Setting it, from any thread, ends the run with Cancelled.

    Raises:
        TypeError, ValueError: For a bad position or option.
        Cancelled: If `stop` came first.
        CheckFailed: If some device computes wrongly.
        OSError: If the checkpoint cannot be written.
        RuntimeError: If no device is usable, or the checkpoint is damaged, in use or another run's.
    """
    options = _options(
        formula, arithmetic, backend, gpus, threads, verify, checkpoint, checkpoint_seconds
    )
    options.method = _choice("method", method, _native.Method)
    options.count = None if count is None else _small_int("count", count)
    if (
        isinstance(position, (str, bytes))
        or getattr(position, "ndim", 1) == 0
        or not isinstance(position, Iterable)
    ):
        run = _native.start_computing(_position(position), False, options)  # type: ignore[arg-type]
        return _result(finish(run, progress, stop))
    each = _native.start_computing_each([_position(value) for value in position], options)
    return [_result(found) for found in finish(each, progress, stop)]


def _result(found: _native.Result) -> Result:
    return Result(
        digits=found.digits,
        verified=found.verified,
        method=found.method.name,
        formula=found.formula.name,
        seconds=found.seconds,
        self_check=found.self_check,
    )


def digits_hash(
    up_to: SupportsIndex | float | str,
    *,
    formula: Literal["auto", "hutton", "bellard"] = "auto",
    arithmetic: Literal["auto", "fp64", "montgomery"] = "auto",
    backend: Literal["auto", "gpu", "cpu"] = "auto",
    gpus: Iterable[int] | None = None,
    threads: int | None = None,
    verify: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    checkpoint_seconds: float = 60,
    progress: Callable[[Progress], object] | None = None,
    stop: threading.Event | None = None,
) -> int:
    """Computes floor(pi * 16**up_to) mod (2**61 - 1), which y-cruncher calls the Hex Hash.

    It is the hash of the 3 and the first `up_to` hex digits, from 1 to 8 * 10**17 of them. The
    self-check covers the hash too. Positions, options and exceptions are those of `compute`.
    """
    options = _options(
        formula, arithmetic, backend, gpus, threads, verify, checkpoint, checkpoint_seconds
    )
    found = finish(_native.start_computing(_position(up_to), True, options), progress, stop)
    assert found.hash is not None
    return found.hash


def verify(
    path: str | os.PathLike[str],
    *,
    up_to: SupportsIndex | float | str | None = None,
    start: SupportsIndex | float | str | None = None,
    validation_file: str | os.PathLike[str] | None = None,
    locate: bool = False,
    backend: Literal["auto", "gpu", "cpu"] = "auto",
    gpus: Iterable[int] | None = None,
    threads: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    checkpoint_seconds: float = 60,
    progress: Callable[[Progress], object] | None = None,
    stop: threading.Event | None = None,
) -> Verdict:
    """Checks the digits of pi in a file, as in `assert bbppi.verify("pi.txt")`.

    The verdict is false if the file is wrong, and says where. Options and exceptions that are not
    described here are those of `compute`.

    Args:
        path: Any file that `bbppi verify` reads, such as one that starts 3.14159 or 3.243F.
        up_to: Check no digit past this position.
        start: The position of hex digits that state none, like --from.
        validation_file: y-cruncher's report on these digits, to check too.
        locate: Find the first wrong digit even if that takes over a minute.

    Raises:
        OSError: If a file is missing.
        RuntimeError: If a file cannot be checked, with the cause.
    """
    options = _native.VerifyOptions()
    _set_resources(options, backend, gpus, threads, checkpoint, checkpoint_seconds)
    options.up_to = None if up_to is None else _position(up_to)
    options.start = None if start is None else _position(start)
    options.locate = bool(locate)
    if validation_file is not None:
        options.validation_file = _existing(validation_file)
    found = finish(_native.start_verifying(_existing(path), options), progress, stop)
    return Verdict(
        matches=found.matches,
        file=found.file,
        radix=found.radix,
        digits=found.digits,
        all=found.all,
        rounded=found.rounded,
        first_wrong=found.first_wrong,
        right_up_to=found.right_up_to,
        claimed=found.claimed,
        computed=found.computed,
        modulus=found.modulus,
        warnings=tuple(found.warnings),
        summary=found.summary,
    )


def _existing(path: str | os.PathLike[str]) -> str:
    name = os.fspath(path)
    os.stat(name)
    return name


def _position(value: SupportsIndex | float | str) -> int:
    if isinstance(value, str):
        return _native.parse_position(value)
    if isinstance(value, float):
        if not value.is_integer() or value > 2**53:
            raise ValueError(
                f"a position that is a float must be whole and at most 2**53, not {value!r}: "
                'pass an int, or a string such as "1e17+1"'
            )
        value = int(value)
    return _native.parse_position(str(_int("a position", value)))


def _int(name: str, value: SupportsIndex) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    return operator.index(value)


def _small_int(name: str, value: SupportsIndex) -> int:
    """The library checks the range, once the number fits in its int."""
    number = _int(name, value)
    if abs(number) >= 2**31:
        raise ValueError(f"{name} is out of range: {number}")
    return number


def _choice(name: str, value: str, choices: type[_Choice]) -> _Choice:
    if value not in choices.__members__:
        raise ValueError(f"{name} must be one of {', '.join(choices.__members__)}, not {value!r}")
    return choices[value]


def _options(
    formula: str,
    arithmetic: str,
    backend: str,
    gpus: Iterable[int] | None,
    threads: int | None,
    verify: bool,
    checkpoint: str | os.PathLike[str] | None,
    checkpoint_seconds: float,
) -> _native.Options:
    options = _native.Options()
    options.formula = _choice("formula", formula, _native.Formula)
    options.arithmetic = _choice("arithmetic", arithmetic, _native.Arithmetic)
    options.verify = bool(verify)
    _set_resources(options, backend, gpus, threads, checkpoint, checkpoint_seconds)
    return options


def _set_resources(
    options: _native.Options | _native.VerifyOptions,
    backend: str,
    gpus: Iterable[int] | None,
    threads: int | None,
    checkpoint: str | os.PathLike[str] | None,
    checkpoint_seconds: float,
) -> None:
    options.backend = _choice("backend", backend, _native.Backend)
    if gpus is not None:
        options.gpus = [_small_int("each of gpus", gpu) for gpu in gpus]
        if not options.gpus:
            raise ValueError('gpus is empty: pass None for all, or backend="cpu" for none')
    options.threads = None if threads is None else _small_int("threads", threads)
    if checkpoint is not None:
        if not os.fspath(checkpoint):
            raise ValueError("checkpoint is an empty name: pass None for no checkpoint")
        options.checkpoint = checkpoint
    options.checkpoint_seconds = checkpoint_seconds
