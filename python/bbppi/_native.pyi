import enum
import os
from pathlib import Path
from typing import Generic, TypeVar, type_check_only

_Outcome = TypeVar("_Outcome")

version: str

class Method(enum.Enum):
    auto = 0
    prime = 1
    term = 2

class Formula(enum.Enum):
    auto = 0
    hutton = 1
    bellard = 2

class Arithmetic(enum.Enum):
    auto = 0
    fp64 = 1
    montgomery = 2

class Backend(enum.Enum):
    auto = 0
    gpu = 1
    cpu = 2

class Options:
    count: int | None
    method: Method
    formula: Formula
    arithmetic: Arithmetic
    backend: Backend
    gpus: list[int]
    threads: int | None
    verify: bool
    checkpoint: str | os.PathLike[str]
    checkpoint_seconds: float

class Progress:
    fraction_done: float
    seconds_spent: float
    seconds_left: float | None

class Result:
    digits: str
    verified: bool
    method: Method
    formula: Formula
    seconds: float
    self_check: bool | None
    hash: int | None

class VerifyOptions:
    up_to: int | None
    start: int | None
    validation_file: str | os.PathLike[str]
    locate: bool
    backend: Backend
    gpus: list[int]
    threads: int | None
    checkpoint: str | os.PathLike[str]
    checkpoint_seconds: float

class Verdict:
    matches: bool
    file: Path
    radix: int
    digits: int
    all: bool
    rounded: bool
    first_wrong: int | None
    right_up_to: int | None
    claimed: str
    computed: str
    modulus: int | None
    warnings: list[str]
    summary: str

@type_check_only
class Run(Generic[_Outcome]):
    def ends_within(self, seconds: float, /) -> bool: ...
    def stop(self) -> None: ...
    def take_progress(self) -> Progress | None: ...
    def take_warnings(self) -> list[str]: ...
    def result(self) -> _Outcome: ...

class Cancelled(RuntimeError): ...
class CheckFailed(RuntimeError): ...

def start_computing(position: int, hash: bool, options: Options, /) -> Run[Result]: ...
def start_computing_each(positions: list[int], options: Options, /) -> Run[list[Result]]: ...
def start_verifying(file: str | os.PathLike[str], options: VerifyOptions, /) -> Run[Verdict]: ...
def parse_position(text: str, /) -> int: ...
