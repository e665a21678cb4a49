#!/usr/bin/env python3
"""Measures the matrix kernels, and rewrites the table of docs/kernels.md between its markers."""

import argparse
import json
from pathlib import Path

from measure import Figures, kept_or_measured, output_of
from tables import fill_markers, number, table

PAGE = Path(__file__).parent.parent / "docs/kernels.md"

# The page shows these variants, each at the largest shape of its workload.
SHOWN = ("swizzled", "warp_tiled", "wgmma", "mma_swizzled", "wgmma_sp", "mma_sp_swizzled")
SHAPES = {
    "transpose": "16384x16384",
    "sgemm": "4096x4096x4096",
    "hgemm": "8192x8192x8192",
    "spmm": "8192x8192x8192 V=128 G=4",
}


def measure(program: Path) -> Figures:
    return {
        "gpu": output_of(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader", "--id=0"]),
        "rates": [json.loads(line) for line in output_of([str(program)]).splitlines()],
    }


def rate_of(row: Figures) -> str:
    if row["operations"] == 0:
        return f"{number(row['bytes'] / row['seconds'] / 1e9)} GB/s"
    return f"{number(row['dense_operations'] / row['seconds'] / 1e12)} TFLOP/s"


def write_table(figures: Figures) -> None:
    rates = table(
        ["Workload, M×N×K", "Variant", "Rate", "Against the baseline"],
        (
            [
                f"{row['workload']} {row['shape'].replace('x', '×')}",
                f"`{row['variant']}`",
                rate_of(row),
                f"{row['baseline_seconds'] / row['seconds']:.2f}",
            ]
            for row in figures["rates"]
            if "skipped" not in row
            and row["variant"] in SHOWN
            and row["shape"] == SHAPES.get(row["workload"])
        ),
    )
    fill_markers(PAGE, {"rates": f"On one {figures['gpu'].strip()}:\n\n{rates}"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--data", type=Path, help="keep the figures here; reuse them if it exists")
    arguments = parser.parse_args()
    program = arguments.build / "bench/bbppi_kernels"
    write_table(kept_or_measured(arguments.data, lambda: measure(program)))


if __name__ == "__main__":
    main()
