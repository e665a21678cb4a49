#!/usr/bin/env python3
"""Measures bbppi and writes docs/performance.md, with its plot.

Measured sections are kept in a JSON file, so that some can be repeated alone, or the page written
on another machine. All of them take about ten minutes on an H200.
"""

import argparse
import json
from pathlib import Path

from measure import Bench, Figures

SECTIONS = (
    "gpu",
    "peer",
    "launch",
    "benchmarks",
    "plan",
    "windows",
    "memory",
    "cpu",
    "ranks",
    "loop",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--peer", type=Path, help="the program of bbpCudaImplementation")
    parser.add_argument("--data", type=Path, help="default: figures.json in the build folder")
    parser.add_argument("--only", nargs="*", choices=SECTIONS, default=SECTIONS, help="to measure")
    arguments = parser.parse_args()

    bench = Bench(arguments.build.resolve(), arguments.peer and arguments.peer.resolve())
    data: Path = arguments.data or arguments.build / "figures.json"
    figures: Figures = json.loads(data.read_text()) if data.exists() else {}
    for section in arguments.only:
        figures[section] = getattr(bench, section)()
        data.write_text(json.dumps(figures, indent=1))

    if missing := [section for section in SECTIONS if section not in figures]:
        print(f"The page is not written, for want of: {' '.join(missing)}")
        return
    from page import write_page  # only this step needs Matplotlib

    write_page(figures, Path(__file__).parent.parent / "docs")


if __name__ == "__main__":
    main()
