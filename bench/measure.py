"""Runs the programs and collects their figures, one section at a time."""

import csv
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Figures = dict[str, Any]

PUBLISHED = Path(__file__).parent.parent / "tests/data/published-digits.tsv"

# A run that takes longer than this is timed once, not three times.
LONG_RUN_SECONDS = 5

GPU_RUNS = (
    *(f"--digit 1e{power}" for power in range(7, 14)),
    *(f"--digit 1e{power} --method term" for power in range(7, 12)),
    "--digit 1e10 --method term --arithmetic montgomery",
    "--digit 1e12 --arithmetic montgomery",
    "--digit 1e12 --audit 0",
    "--digit 1e10 --verify",
    "--digit 1e11 --verify",
    "--digit 1e12 --verify",
    "hash --up-to 1e12",
    "--digit 1e11 --count 256",
    "--digit 1e11 --count 1000",
    "--digit 1e17 --range 2e17:2e17+1e12",
)

CPU_RUNS = (
    "--digit 1e9 --threads 4 --method term --arithmetic montgomery",
    "--digit 1e9 --threads 4 --method term",
    "--digit 1e9 --threads 4",
    "--digit 1e10 --threads 1",
    "--digit 1e10 --threads 16",
    "--digit 1e18 --range 2^60:2^60+1e6",
)

MEMORY_RUNS = (
    "--digit 1e12",
    "--digit 1e14 --range 2e14:2e14+1e11",
    "--digit 1e14 --range 2e14:2e14+2e10 --backend cpu --threads 16",
    "--digit 1e18 --range 26e17:26e17+1e11",
    "--digit 1e18 --range 39e17:39e17+1e11 --formula bellard --count 1000",
    "--digit 1e18 --range 26e17:26e17+2e7 --backend cpu --threads 1",
)


def kept_or_measured(data: Path | None, measure: Callable[[], Figures]) -> Figures:
    figures: Figures = json.loads(data.read_text()) if data and data.exists() else measure()
    if data:
        data.write_text(json.dumps(figures, indent=1))
    return figures


def output_of(command: list[str], folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def wall_seconds(command: list[str]) -> tuple[float, str]:
    """The time of a whole process, and its output."""
    start = time.perf_counter()
    text = output_of(command)
    return time.perf_counter() - start, text


def median_of_three(seconds_of_run: Callable[[], float]) -> float:
    first = seconds_of_run()
    if first > LONG_RUN_SECONDS:
        return first
    return statistics.median([first, seconds_of_run(), seconds_of_run()])


def published_digits() -> dict[str, str]:
    with PUBLISHED.open(newline="") as file:
        return {row["position"]: row["digits"] for row in csv.DictReader(file, delimiter="\t")}


def gpu_mebibytes() -> int:
    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits", "--id=0"]
    return int(output_of(query))


@dataclass
class Bench:
    build: Path
    peer_program: Path | None

    def command(self, options: str) -> list[str]:
        return [str(self.build / "bbppi"), *options.split(), "--json", "--quiet"]

    def timed(self, options: str, launcher: tuple[str, ...] = ()) -> Figures:
        """A time counts only if the digits match the published ones, where there are any."""
        figures: Figures = {}

        def run() -> float:
            result = json.loads(output_of([*launcher, *self.command(options)]))
            known = published_digits().get(result["position"], "") if result["digits"] else ""
            if any(a != b for a, b in zip(known, result["digits"] or "", strict=False)):
                raise RuntimeError(f"wrong digits from {options}")
            figures.update(device=result["workers"][0]["name"], digits=result["digits"])
            figures["threads"] = [worker["threads"] for worker in result["workers"]]
            return float(result["seconds"]["compute"])

        figures["seconds"] = median_of_three(run)
        print(options, figures, flush=True)
        return figures

    def gpu(self) -> Figures:
        return {options: self.timed(f"{options} --backend gpu") for options in GPU_RUNS}

    def cpu(self) -> Figures:
        return {options: self.timed(f"{options} --backend cpu") for options in CPU_RUNS}

    def launch(self) -> Figures:
        command = ["mpirun", *self.command("--digit 1e10")]
        seconds = median_of_three(lambda: wall_seconds(command)[0])
        return {"seconds": seconds, "cores": os.cpu_count()}

    def plan(self) -> Figures:
        """The time of each file of a plan."""
        with tempfile.TemporaryDirectory() as folder:
            output_of(self.command(f"plan {folder} --digit 1e13 --parts 16"))
            files = sorted(Path(folder).glob("*.ckpt"))
            results = [json.loads(output_of(self.command(f"--checkpoint {f}"))) for f in files]
        return {"seconds": [result["seconds"]["compute"] for result in results]}

    def windows(self) -> Figures:
        """A long window, which `verify` then checks, and a list of positions."""
        with tempfile.TemporaryDirectory() as folder:
            digits, positions = Path(folder, "digits.txt"), Path(folder, "positions.txt")
            window, text = wall_seconds(self.command("--digit 1e10 --count 1e6 --backend gpu"))
            result = json.loads(text)
            digits.write_text(result["digits"])
            check, _ = wall_seconds(self.command(f"verify {digits} --from 1e10"))
            drawn = random.Random(1).sample(range(1, 10**9), 10_000)
            positions.write_text("".join(f"{position}\n" for position in drawn))
            listed, _ = wall_seconds(self.command(f"--positions {positions} --backend gpu"))
        device = result["workers"][0]["name"]
        return {"device": device, "window": window, "check": check, "list": listed}

    def loop(self) -> Figures:
        """A window on the CPU, against a loop of runs that must give the same digits."""

        def digits_of(position: int, count: int) -> tuple[float, str]:
            options = f"--digit {position} --count {count} --backend cpu"
            seconds, text = wall_seconds(self.command(options))
            return seconds, json.loads(text)["digits"]

        window, digits = digits_of(10**8, 10**5)
        runs = [digits_of(10**8 + offset, 1000) for offset in range(0, 10**5, 1000)]
        if digits != "".join(piece for _, piece in runs):
            raise RuntimeError("the window and the loop differ")
        loop = sum(seconds for seconds, _ in runs)
        return {"window": window, "loop": loop, "cores": len(os.sched_getaffinity(0))}

    def ranks(self) -> Figures:
        """Single-thread CPU ranks under mpirun, against as many threads of one process."""
        figures: Figures = {}
        for count in (1, 4, 16):
            options = f"--digit {count * 500}M --backend cpu --threads {count}"
            launcher = ("mpirun", "-n", str(count))
            figures[str(count)] = [self.timed(options, launcher), self.timed(options)]
        return figures

    def peer(self) -> Figures:
        program = self.peer_program
        if program is None:
            raise SystemExit("the section 'peer' needs --peer")

        def timed(position: int) -> float:
            def run() -> float:
                text = output_of([str(program), str(position), "1", "1", "n"], program.parent)
                return float(re.findall(r"Computed in ([\d.]+) seconds", text)[-1])

            return median_of_three(run) if position < 10**11 else run()

        return {f"1e{power}": timed(10**power) for power in range(8, 12)}

    def benchmarks(self) -> Figures:
        program = self.build / "bench/bbppi_bench"
        # costOfHash belongs to the section on files of digits, which is written by hand.
        command = [str(program), "--benchmark_format=json", "--benchmark_filter=-costOfHash"]
        rows = json.loads(output_of(command))["benchmarks"]
        return {
            row["run_name"].split("/iterations")[0]: row
            for row in rows
            if row.get("aggregate_name") == "median" or row["repetitions"] == 1
        }

    def memory(self) -> Figures:
        figures: Figures = {}
        for options in MEMORY_RUNS:
            idle = most = gpu_mebibytes()
            process = subprocess.Popen(self.command(options), stdout=subprocess.DEVNULL)
            while (ended := os.wait4(process.pid, os.WNOHANG))[0] == 0:
                most = max(most, gpu_mebibytes())
            if ended[1] != 0:
                raise RuntimeError(f"{options} failed")
            figures[options] = {"gpu": most - idle, "host": ended[2].ru_maxrss // 1024}
        return figures
