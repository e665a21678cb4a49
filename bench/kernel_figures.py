#!/usr/bin/env python3
"""Measures the matrix kernels, and rewrites the tables of docs/kernels.md between their markers."""

import argparse
import json
from pathlib import Path

from measure import Figures, kept_or_measured, output_of, profiled
from tables import fill_markers, number, table

PAGE = Path(__file__).parent.parent / "docs/kernels.md"

STALL = "smsp__average_warps_issue_stalled_{}_per_issue_active.ratio"
PEAK = ".avg.pct_of_peak_sustained_elapsed"
GLOBAL = "l1tex__t_sectors_pipe_lsu_mem_global_op_"
CONFLICTS = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_"

# For each table of counters: the launches, and the title and name of each metric.
PROFILES = {
    "transpose": (
        "transpose/16384x16384/(swizzled|coalesced)",
        {
            "L1 hits, %": "l1tex__t_sector_hit_rate.pct",
            "L2 sectors read": "lts__t_sectors_srcunit_tex_op_read.sum",
            "L2 sectors written": "lts__t_sectors_srcunit_tex_op_write.sum",
            "DRAM bytes read": "dram__bytes_read.sum",
            "DRAM bytes written": "dram__bytes_write.sum",
        },
    ),
    "sgemm": (
        "sgemm/4096x4096x4096/(warp|tiled)",
        {
            "Shared loads": "smsp__inst_executed_op_shared_ld.sum",
            "Shared stores": "smsp__inst_executed_op_shared_st.sum",
            "Shared pipe, %": f"l1tex__data_pipe_lsu_wavefronts{PEAK}",
            "FP32 pipe, %": f"sm__pipe_fma_cycles_active{PEAK}",
        },
    ),
    "hgemm": (
        "hgemm/4096x4096x4096/[wm]",
        {
            "Store conflicts": f"{CONFLICTS}st.sum",
            "Load conflicts": f"{CONFLICTS}ld.sum",
            "Memory stalls": STALL.format("long_scoreboard"),
            "Barrier stalls": STALL.format("barrier"),
            "Tensor pipe, %": f"sm__pipe_tensor_cycles_active{PEAK}",
        },
    ),
    "mma": (
        "(hgemm/8192x8192x8192|8192 V=128 G=4)/(wgmma|mma.*swizzled)",
        {
            "Instructions": "smsp__inst_executed.sum",
            "Local stores": "smsp__inst_executed_op_local_st.sum",
            "Tensor stalls": STALL.format("math_pipe_throttle"),
            "Barrier stalls": STALL.format("barrier"),
            "Shared pipe, %": f"l1tex__data_pipe_lsu_wavefronts{PEAK}",
            "L2, %": f"lts__throughput{PEAK}",
            "Tensor pipe, %": f"sm__pipe_tensor_cycles_active{PEAK}",
        },
    ),
    "spmm": (
        "spmm/8192x8192x8192 V=128 G=16/(wg)?mma",
        {
            "Instructions": "smsp__inst_executed.sum",
            "Memory stalls": STALL.format("long_scoreboard"),
            "Local stores": "smsp__inst_executed_op_local_st.sum",
            "Sectors stored by threads": f"{GLOBAL}st.sum",
            "L2 sectors read": "lts__t_sectors_srcunit_tex_op_read.sum",
            "L2, %": f"lts__throughput{PEAK}",
            "Tensor pipe, %": f"sm__pipe_tensor_cycles_active{PEAK}",
        },
    ),
}


def json_rows(text: str) -> list[Figures]:
    return [json.loads(line) for line in text.splitlines() if line.startswith('{"')]


def profile(program: Path, pattern: str, metrics: dict[str, str]) -> Figures:
    launches, text = profiled([str(program), "--once", pattern], list(metrics.values()))
    rows = zip(json_rows(text), launches, strict=True)
    return {row["variant"]: list(launch.values()) for row, launch in rows}


def measure(program: Path) -> Figures:
    return {
        "gpu": output_of(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader", "--id=0"]),
        "rates": json_rows(output_of([str(program)])),
        "profiles": {name: profile(program, *what) for name, what in PROFILES.items()},
    }


def rate_of(row: Figures) -> str:
    if row["operations"] == 0:
        return f"{number(row['bytes'] / row['seconds'] / 1e9)} GB/s"
    dense, executed = (
        row[key] / row["seconds"] / 1e12 for key in ("dense_operations", "operations")
    )
    sparse = executed != dense and not row["vendor"]
    return f"{number(dense)} TFLOP/s" + (f" ({number(executed)} executed)" if sparse else "")


def rate_table(rows: list[Figures]) -> str:
    rows = [row for row in rows if "skipped" not in row]
    return table(
        ["Workload, M×N×K", "Variant", "µs", "Rate", "Against the baseline"],
        (
            [
                f"{row['workload']} {row['shape'].replace('x', '×')}",
                f"`{row['variant']}`",
                number(row["seconds"] * 1e6),
                rate_of(row),
                f"{row['baseline_seconds'] / row['seconds']:.2f}",
            ]
            for row in rows
        ),
    )


def count(value: float) -> str:
    return f"{number(value / 1e6)} M" if value >= 1e5 else number(value) if value else "0"


def write_tables(figures: Figures) -> None:
    tables = {"rates": f"On one {figures['gpu'].strip()}:\n\n{rate_table(figures['rates'])}"}
    for name, rows in figures["profiles"].items():
        tables[name] = table(
            ["Variant", *PROFILES[name][1]],
            ([f"`{variant}`", *map(count, values)] for variant, values in rows.items()),
        )
    fill_markers(PAGE, tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--data", type=Path, help="keep the figures here; reuse them if it exists")
    arguments = parser.parse_args()
    program = arguments.build / "bench/bbppi_kernels"
    write_tables(kept_or_measured(arguments.data, lambda: measure(program)))


if __name__ == "__main__":
    main()
