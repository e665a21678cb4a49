#!/usr/bin/env python3
"""Times whole runs of `bbppi verify` on cached decimal files, against computing them with MPFR.

The right file is made once, which takes minutes. Longer files begin with it and are filled up with
other digits, so their times include the search for the first of those. The times of a first pass
alone, and of a search to the middle, are taken on a repeating fraction, without the BBP runs.
"""

import argparse
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from measure import gpu_mebibytes, output_of

DIFFER = 3  # the exit status


def timed(title: str, command: list[str], count: int, *, gpu: bool, status: int = 0) -> float:
    """Prints the time and the peak memory of a process, and passes its output on."""
    idle = most = gpu_mebibytes() if gpu else 0
    start = time.perf_counter()
    process = subprocess.Popen(command)
    while (ended := os.wait4(process.pid, os.WNOHANG if gpu else 0))[0] == 0:
        most = max(most, gpu_mebibytes())
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(ended[1]) != status:
        raise SystemExit(f"{title}: the exit status is not {status}")
    host, device = ended[2].ru_maxrss * 2**10 / count, (most - idle) * 2**20 / count
    memory = f"bytes a digit: {host:.1f} host, {device:.1f} GPU"
    print(f"== {title}: {seconds:.2f} s; {memory}", flush=True)
    return seconds


def fill_up(right: Path, right_count: int, longer: Path, count: int) -> None:
    shutil.copyfile(right, longer)
    with longer.open("r+b") as file:
        filler = file.read(10**7)[2:-1]
        file.seek(2 + right_count)
        for done in range(right_count, count, len(filler)):
            file.write(filler[: count - done])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--folder", type=Path, help="for the files; default: the build folder")
    parser.add_argument("--digits", type=float, default=1e8, help="of the right file")
    parser.add_argument("--gpu", type=float, nargs="*", default=[], help="lengths, such as 1e9")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    folder, count = arguments.folder or build, int(arguments.digits)
    helper = str(build / "bench/bbppi_decimal")
    verify = [str(build / "bbppi"), "verify", "--quiet"]

    right, note = folder / f"pi-{count}.txt", folder / f"pi-{count}.json"
    if not note.exists():
        note.write_text(output_of([helper, "pi", str(count), str(right)]))
    mpfr = json.loads(note.read_text())["mpfr"]
    right.read_bytes()  # into the cache
    command = [*verify, str(right), "--backend", "cpu", "--threads", "1"]
    seconds = timed(f"{count:.0e} digits, one thread", command, count, gpu=False)
    print(f"== MPFR: {mpfr:.1f} s, {mpfr / seconds:.1f} times as long", flush=True)

    threads = str(len(os.sched_getaffinity(0)))
    for length in map(int, arguments.gpu):
        command = [helper, "fraction", str(length), threads, "0"]
        timed(f"{length:.0e} digits of a fraction, all steps", command, length, gpu=True)
        longer = folder / "filled-up.txt"
        try:
            fill_up(right, min(count, length), longer, length)
            os.truncate(longer, 2 + length)
            title = f"{length:.0e} digits, filled up after {count:.0e}, GPU"
            command = [*verify, str(longer), "--backend", "gpu"]
            timed(title, command, length, gpu=True, status=DIFFER if length > count else 0)
        finally:
            longer.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
