"""Turns the measured figures into the page and its plot."""

from pathlib import Path
from statistics import fmean
from string import Template

from measure import CPU_RUNS, Figures
from plot import draw_times
from tables import number, table

FORMULAS = ("hutton", "bellard")

SQUARES = {
    "doubles": "Doubles",
    "halves": "A quotient from a float",
    "folded": "Folded, with a quotient from a double",
    "signed": "Signed words",
}


def times_of(runs: Figures) -> str:
    return table(
        ["Options", "Seconds"],
        ([f"`{name}`", number(run["seconds"])] for name, run in runs.items()),
    )


def curve(runs: Figures, options: str) -> dict[str, float]:
    """Takes out of `runs` those that have only a position and these options."""
    names = {name.split()[1]: name for name in runs if name.split()[2:] == options.split()}
    return {position: runs.pop(name)["seconds"] for position, name in names.items()}


def position_table(curves: dict[str, dict[str, float]]) -> str:
    ours, _, peer = curves.values()
    rows = []
    for position, seconds in ours.items():
        gain = peer[position] / seconds if position in peer else None
        rows.append([position, *(number(c.get(position)) for c in curves.values()), number(gain)])
    return table(["Position", *(f"{name}, s" for name in curves), "Peer / by prime"], rows)


def benchmark_fields(benchmarks: Figures, measured: dict[str, float]) -> dict[str, str]:
    projected = {n: benchmarks[f"projection/{n}"]["seconds"] for n in range(12, 19)}
    miss = max(abs(projected[n] / measured[f"1e{n}"] - 1) for n in (12, 13))
    stages = ("sieve", "short", "long", "walks")
    return {
        "projection_miss": f"{int(miss * 100) + 1}%",
        "projections": table(
            ["Position", "Projected GPU-hours", "Projected GPU-days"],
            (
                [f"1e{n}", number(projected[n] / 3600), number(projected[n] / 86400)]
                for n in range(14, 19)
            ),
        ),
        "stages": table(
            ["Position", "Sieve", "Short prefixes", "Long prefixes", "Walks"],
            (
                [f"1e{n}", *(number(benchmarks[f"stages/{n}"][stage]) for stage in stages)]
                for n in range(10, 13)
            ),
        ),
        "squaring": table(
            ["Square", "10^12 a second"],
            (
                [title, number(benchmarks[f"squareAlone/{name}"]["items_per_second"] / 1e12)]
                for name, title in SQUARES.items()
            ),
        ),
        "evenness": f"{max(benchmarks[f'evenness/{f}/17']['dearest'] for f in FORMULAS):.2f}",
        "bellard_days": number(benchmarks["projectionOfBellard/18"]["seconds"] / 86400),
    }


def cpu_fields(runs: Figures) -> dict[str, str]:
    scalar, vectors, by_prime, one, sixteen = (runs[name]["seconds"] for name in CPU_RUNS[:5])
    return {
        "cpu": runs[CPU_RUNS[0]]["device"],
        "cpu_runs": times_of(runs),
        "vector_gain": f"{scalar / vectors:.1f}",
        "prime_gain": f"{vectors / by_prime:.1f}",
        "thread_gain": f"{one / sixteen:.1f}",
    }


def window_fields(figures: Figures) -> dict[str, str]:
    gpu, cpu = figures["windows"], figures["loop"]
    rows = {
        f"1e6 digits at 1e10, {gpu['device']}": gpu["window"],
        "Their check by `verify --from`": gpu["check"],
        "10,000 random positions below 1e9": gpu["list"],
        f"1e5 digits at 1e8, {cpu['cores']} CPU cores": cpu["window"],
        "The same as a loop of 100 runs": cpu["loop"],
    }
    costs = (figures["benchmarks"][f"lengthOfRun/{n}"]["seconds"] for n in (1000, 3000, 6000))
    return {
        "windows": table(["Job", "Seconds"], ([job, number(s)] for job, s in rows.items())),
        "lengths": "{}, {} and {}".format(*map(number, costs)),
    }


def write_page(figures: Figures, docs: Path) -> None:
    runs = dict(figures["gpu"])
    gpu = next(iter(runs.values()))["device"]
    curves = {
        "By prime": curve(runs, ""),
        "By term": curve(runs, "--method term"),
        "Peer": figures["peer"],
    }
    draw_times(curves, f"32 hex digits on one {gpu}", docs / "performance.svg")
    memory = (
        [f"`{name}`", str(peak["gpu"] or ""), str(peak["host"])]
        for name, peak in figures["memory"].items()
    )
    parts = figures["plan"]["seconds"]
    checked = runs["--digit 1e11 --verify"]["seconds"]
    page = Template((Path(__file__).parent / "performance.md.in").read_text()).substitute(
        benchmark_fields(figures["benchmarks"], curves["By prime"]) | cpu_fields(figures["cpu"]),
        **window_fields(figures),
        dearest_part=f"{max(parts) / fmean(parts):.2f}",
        gpu=gpu,
        cores=figures["launch"]["cores"],
        launch=f"{figures['launch']['seconds']:.2f}",
        positions=position_table(curves),
        checked_gain=f"{2 * figures['peer']['1e11'] / checked:.0f}",
        others=times_of(runs),
        ranks=table(
            ["Cores", "Ranks, s", "Threads, s", "Ranks / threads"],
            (
                [
                    cores,
                    number(a["seconds"]),
                    number(b["seconds"]),
                    number(a["seconds"] / b["seconds"]),
                ]
                for cores, (a, b) in figures["ranks"].items()
            ),
        ),
        memory=table(["Options", "GPU", "Host"], memory),
    )
    (docs / "performance.md").write_text(page)
