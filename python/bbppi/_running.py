"""Waits for a native run on the caller's thread, which handles signals and callbacks."""

from __future__ import annotations

import threading
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from . import _native

POLL_SECONDS = 0.05

_Outcome = TypeVar("_Outcome")


@dataclass(frozen=True)
class Progress:
    """How far a computation is.

    Attributes:
        fraction_done: From 0 to 1, a verifying run included. It never falls.
        seconds_spent: In this call.
        seconds_left: An estimate, or None while there is none.
    """

    fraction_done: float
    seconds_spent: float
    seconds_left: float | None


def finish(
    run: _native.Run[_Outcome],
    progress: Callable[[Progress], object] | None,
    stop: threading.Event | None,
) -> _Outcome:
    start = time.monotonic()
    done = 0.0
    ended = False
    try:
        while not ended:
            if stop is not None and stop.is_set():
                run.stop()
            ended = run.ends_within(POLL_SECONDS)
            for text in run.take_warnings():
                warnings.warn(text, RuntimeWarning, stacklevel=3)
            if progress is not None and (news := run.take_progress()):
                done = max(done, news.fraction_done)
                progress(Progress(done, time.monotonic() - start, news.seconds_left))
    finally:
        # After Ctrl-C or a callback's exception, the run still saves and unlocks its checkpoint.
        run.stop()
        while not run.ends_within(POLL_SECONDS):
            pass
    result = run.result()
    if progress is not None:
        progress(Progress(1.0, time.monotonic() - start, 0.0))
    return result
