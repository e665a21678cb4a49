"""The plot of time against position."""

from pathlib import Path

import matplotlib  # type: ignore[import-not-found]
from matplotlib.figure import Figure  # type: ignore[import-not-found]


def draw_times(curves: dict[str, dict[str, float]], title: str, path: Path) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for (name, curve), marker in zip(curves.items(), "os^", strict=True):
        positions = [float(position) for position in curve]
        axes.loglog(positions, list(curve.values()), marker=marker, label=name)
    axes.set(title=title, xlabel="Position", ylabel="Seconds")
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend()
    # The same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "bbppi", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
