"""The results as Markdown tables and as a chart."""

from pathlib import Path

from bench.hooks import ANSWERING, BARE, SILENT
from bench.measure import Case
from bench.peers.hook import PEERS

CHARTED = {BARE: "bare interpreter", SILENT: "gemdocs, silent", ANSWERING: "gemdocs, answering"}
CHARTED |= {peer: peer for peer in PEERS}
COLOURS = ("#9ecae1", "#4292c6", "#08306b")


def print_table(title: str, rows: list[list[str]]) -> None:
    header, *body = rows
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body)]
    print(f"### {title}\n", *lines, "", sep="\n", flush=True)


def timing_rows(cases: list[Case]) -> list[list[str]]:
    rows = [["Case", "Median", "Ratio", "Peak memory", "Runs"]]
    for case in cases:
        time = f"{case.median * 1000:.1f} ms" if case.median < 1 else f"{case.median:.2f} s"
        ratio = f"{case.median / case.baseline.median:.2f}x" if case.baseline else ""
        if case.baseline and case.baseline is not cases[0]:
            ratio += f" of {case.baseline.name}"
        memory = f"{case.peak_bytes / 1e6:.0f} MB"
        rows.append([case.name, time, ratio, memory, str(max(1, len(case.seconds) - 1))])
    return rows


def draw_chart(hooks: dict[str, list[Case]], file: Path) -> None:
    """`hooks` holds the measured hook cases of each size, by its title."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes, height = figure.subplots(), 0.8 / len(hooks)
    for at, (size, cases) in enumerate(hooks.items()):
        times = {case.name: case.median * 1000 for case in cases}
        rows = [row for row, name in enumerate(CHARTED) if name in times]
        bars = axes.barh(
            [row - 0.4 + (at + 0.5) * height for row in rows],
            [times[name] for name in CHARTED if name in times],
            height,
            label=size,
            color=COLOURS[at],
        )
        axes.bar_label(bars, fmt="%.0f", padding=3, fontsize=9)
    axes.set_yticks(range(len(CHARTED)), CHARTED.values())
    axes.set(title="One prompt, from process start to exit", xlabel="median milliseconds")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper right")
    with rc_context({"svg.hashsalt": "gemdocs"}):  # equal figures give an equal file
        figure.savefig(file, metadata={"Date": None})
