"""What `verify` returns."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a check found. It is true if the file is right, and prints as one line that says why.

    Attributes:
        matches: Whether all that was checked is right.
        file: The file, or the validation file if only that is wrong.
        radix: 10 or 16. Positions count digits in this base, from 1 after the point.
        digits: How many digits were shown to be right, if it matches. Otherwise 0.
        all: Whether those are all of the file, or of the computation that it describes.
        rounded: Whether the last digits are those of pi rounded up, which is right.
        first_wrong: The position of the first wrong digit, if one was found.
        right_up_to: Of a file of digits, the position up to which it is known to be right.
        claimed: The file's digits from `first_wrong` on, or "".
        computed: The digits of pi in their place.
        modulus: The prime that was drawn to hash a file of digits.
        warnings: Such as of lines that were skipped.
        summary: The verdict in one line.
    """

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
    warnings: tuple[str, ...]
    summary: str

    def __bool__(self) -> bool:
        return self.matches

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        return f"<Verdict {self.summary}>"
