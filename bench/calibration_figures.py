#!/usr/bin/env python3
"""Calibrates one GPU twice, tries the result, and rewrites the figures of docs/calibration.md.

It fails unless the two agree within 5%, and a baseline that is raised by 20% gives exit code 4.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from measure import Figures, kept_or_measured, wall_seconds
from tables import fill_markers, number, table

PAGE = Path(__file__).parent.parent / "docs/calibration.md"
AGREEMENT = 0.05
RAISE = 1.2
POSITIONS = ("1e11", "1e12", "1e13")


def timed(program: str, *options: str) -> Figures:
    seconds, text = wall_seconds([program, *options, "--json"])
    report: Figures = json.loads(text)
    return report | {"wall": seconds}


def measure(program: str) -> Figures:
    first, second = (timed(program, "calibrate", "--backend", "gpu", "--gpus", "0") for _ in "12")
    raised = first | {"results": [row | {"rate": row["rate"] * RAISE} for row in first["results"]]}
    with tempfile.TemporaryDirectory() as folder:
        saved, baseline = Path(folder, "saved.json"), Path(folder, "raised.json")
        saved.write_text(json.dumps(first))
        baseline.write_text(json.dumps(raised))
        command = [program, "calibrate", "--gpus", "0", "--quiet", "--baseline", str(baseline)]
        code = subprocess.run(command, capture_output=True, check=False).returncode
        runs = {}
        for position in POSITIONS:
            options = ("--digit", position, "--calibration", str(saved))
            runs[position] = [
                timed(program, "estimate", *options)["seconds"],
                timed(program, *options, "--gpus", "0")["seconds"]["compute"],
            ]
    selftest = timed(program, "selftest", "--gpus", "0")["wall"]
    return {"first": first, "second": second, "code": code, "runs": runs, "selftest": selftest}


def differences(figures: Figures) -> list[float]:
    pairs = zip(figures["first"]["results"], figures["second"]["results"], strict=True)
    return [second["rate"] / first["rate"] - 1 for first, second in pairs]


def rate_table(figures: Figures) -> str:
    return table(
        ["Workload", "Rate", "Of its peak", "Spread", "Second calibration"],
        (
            [
                f"`{row['workload']}`"
                + (f" {row['variant']}" if row["workload"] == "host_link" else ""),
                f"{number(row['rate'] / 1e12)} T {row['unit']}",
                f"{row['share_of_peak']:.0%}" if row["share_of_peak"] else "",
                f"{row['spread']:.1%}",
                f"{difference:+.1%}",
            ]
            for row, difference in zip(
                figures["first"]["results"], differences(figures), strict=True
            )
        ),
    )


def write_tables(figures: Figures) -> None:
    opening = (
        f"On one {figures['first']['devices'][0]['name']}, `calibrate` takes "
        f"{figures['first']['wall']:.0f} s and `selftest` {figures['selftest']:.1f} s."
    )
    forecasts = table(
        ["Position", "Predicted, s", "Measured, s"],
        ([position, *map(number, seconds)] for position, seconds in figures["runs"].items()),
    )
    fill_markers(PAGE, {"rates": f"{opening}\n\n{rate_table(figures)}", "forecasts": forecasts})


def anonymous(calibration: Figures) -> Figures:
    """Without what tells one card or machine from another."""
    blanks = {"host": "example", "uuid": None, "pci": None, "serial": None}
    parts = {
        part: [row | {key: blanks[key] for key in blanks.keys() & row} for row in calibration[part]]
        for part in ("ranks", "devices", "results")
    }
    return {key: value for key, value in (calibration | parts).items() if key != "wall"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--data", type=Path, help="keep the figures here; reuse them if it exists")
    parser.add_argument("--example", type=Path, help="write the calibration here, for publishing")
    arguments = parser.parse_args()
    figures = kept_or_measured(arguments.data, lambda: measure(str(arguments.build / "bbppi")))
    write_tables(figures)
    if arguments.example:
        arguments.example.write_text(json.dumps(anonymous(figures["first"])) + "\n")
    if max(map(abs, differences(figures))) > AGREEMENT:
        raise SystemExit("the two calibrations differ by more than 5%")
    if figures["code"] != 4:
        raise SystemExit(f"the raised baseline gave exit code {figures['code']}, not 4")


if __name__ == "__main__":
    main()
