"""The results as Markdown tables and as a chart."""

import re
from pathlib import Path

from bench.hooks import ANSWERING, BARE, SILENT
from bench.measure import Case
from bench.peers.hook import PEERS

CHARTED = {BARE: "bare interpreter", SILENT: "gemdocs, silent", ANSWERING: "gemdocs, answering"}
CHARTED |= {peer: peer for peer in PEERS}
COLOURS = ("#c6dbef", "#9ecae1", "#4292c6", "#08519c", "#08306b")
MARKED_TABLE = re.compile(
    r"(?P<mark><!-- bench: (?P<title>[^:\n]+?)(?:: (?P<rows>.+?))? -->)\n(?:\|.*\n)*"
)
Rows = list[list[str]]


class Figures:
    """Tables by title. Each is printed as it is made, so that a long run shows its progress."""

    def __init__(self) -> None:
        self.tables: dict[str, Rows] = {}

    def add(self, title: str, rows: Rows) -> None:
        """Rows with the title of an earlier table go on its end."""
        print(f"### {title}\n\n{_markdown(rows)}\n", flush=True)
        self.tables.setdefault(title, rows[:1]).extend(rows[1:])

    def write_into(self, page: Path) -> None:
        """A table replaces the one that follows its mark. A mark may pick rows by a pattern."""

        def replace(mark: re.Match[str]) -> str:
            if mark["title"] not in self.tables:
                return mark[0]
            header, *body = self.tables[mark["title"]]
            chosen = [row for row in body if re.search(mark["rows"] or "", row[0])]
            return f"{mark['mark']}\n{_markdown([header, *chosen])}\n"

        page.write_text(MARKED_TABLE.sub(replace, page.read_text("utf-8")), "utf-8")


def _markdown(rows: Rows) -> str:
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def timing_rows(cases: list[Case]) -> Rows:
    rows = [["Case", "Median", "Ratio", "Peak memory"]]
    for case in cases:
        ratio = f"{case.ratio:.2f}x {case.baseline.name}" if case.baseline else ""
        rows.append([case.name, _time(case), ratio, _memory(case.peak_bytes)])
    return rows


def ratio_rows(by_home: dict[str, list[Case]]) -> Rows:
    """A column for each home. The case that others are compared with shows its time."""
    cells: dict[str, dict[str, Case]] = {}
    for home, cases in by_home.items():
        for case in cases:
            cells.setdefault(case.name, {})[home] = case
    rows = [["Case", *by_home, "Peak memory"]]
    for name, row in cells.items():
        ratios = [_ratio(row[home]) if home in row else "" for home in by_home]
        rows.append([name, *ratios, _memory(max(case.peak_bytes for case in row.values()))])
    return rows


def _ratio(case: Case) -> str:
    return f"{case.ratio:.1f}x" if case.baseline else _time(case)


def _time(case: Case) -> str:
    return f"{case.median * 1000:.0f} ms" if case.median < 1 else f"{case.median:.1f} s"


def _memory(size: int) -> str:
    return f"{size / 1e6:.0f} MB"


def draw_chart(hooks: dict[str, list[Case]], file: Path) -> None:
    """`hooks` holds the measured hook cases of each size, by its title."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 6), layout="constrained")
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
