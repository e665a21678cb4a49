import enum
import os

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

class Run:
    def __init__(self, position: int, hash: bool, options: Options, /) -> None: ...
    def ends_within(self, seconds: float, /) -> bool: ...
    def stop(self) -> None: ...
    def take_progress(self) -> Progress | None: ...
    def take_warnings(self) -> list[str]: ...
    def result(self) -> Result: ...

class Cancelled(RuntimeError): ...
class CheckFailed(RuntimeError): ...

def parse_position(text: str, /) -> int: ...
