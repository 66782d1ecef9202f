"""Times gemdocs beside a bare interpreter, a bare parse and two peers, in throw-away homes."""

import os
import platform
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

from bench import builds, commands, corpus, report
from bench.answers import answer_rows
from bench.hooks import hook_cases
from bench.measure import Case, measure
from tests.support.background import wait_for_background
from tests.support.packages import ROOT, cli_package
from tests.support.site import Site
from tests.support.user import User

COPIES = {"cli": 0, "1k": 1, "10k": 10}
GROUPS = ("builds", "hooks", "commands", "api", "answers", "site")
SECONDS_EACH = {"builds": 6, "hooks": 2, "commands": 0.5, "api": 0.4, "site": 6}
SITE_PAGES = 1000
CHART = ROOT / "docs" / "benchmarks.svg"


@dataclass(frozen=True)
class Plan:
    groups: tuple[str, ...]
    pattern: str
    rounds: int

    def time(self, user: User, group: str, size: str, cases: list[Case]) -> list[Case]:
        wanted = [case for case in cases if re.search(self.pattern, case.name)]
        for case in reversed(cases):  # a baseline comes before the cases that need it
            if any(other.baseline is case for other in wanted):
                wanted.append(case)
        if group not in self.groups or not (cases := [c for c in cases if c in wanted]):
            return []
        measure(user, cases, self.rounds, SECONDS_EACH[group])
        title = "API" if group == "api" else group.capitalize()
        report.print_table(f"{title}: {size}", report.timing_rows(cases))
        return cases


@click.command(help=__doc__)
@click.option("--size", "sizes", multiple=True, type=click.Choice(COPIES), help="Default: all.")
@click.option("--group", "groups", multiple=True, type=click.Choice(GROUPS), help="Default: all.")
@click.option("--case", "pattern", default="", help="Only cases whose name holds this pattern.")
@click.option("--rounds", default=31, type=click.IntRange(1), help="The most runs of a case.")
@click.option("--chart", is_flag=True, help=f"Draw the hooks' times in {CHART.relative_to(ROOT)}.")
def main(sizes, groups, pattern, rounds, chart) -> None:
    plan = Plan(groups or GROUPS, pattern, rounds)
    if chart and "hooks" not in plan.groups:
        raise click.UsageError("--chart needs the group `hooks`.")
    print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores\n")
    hooks = {}
    if plan.groups != ("site",):
        hooks = dict(_run_size(plan, COPIES[size]) for size in dict.fromkeys(sizes or COPIES))
    if "site" in plan.groups:
        _run_site(plan)
    if chart:
        report.draw_chart(hooks, CHART)


def _run_size(plan: Plan, copies: int) -> tuple[str, list[Case]]:
    with _installed() as user:
        if copies:
            folder = corpus.write_pages(user.home / "pages", copies)
            size = f"with {len(list(folder.rglob('*.md'))):,} more pages"
            plan.time(user, "builds", size, builds.folder_cases(user, folder))
            builds.ensure_added(user, folder)
        else:
            size = "the CLI's docs"
            plan.time(user, "builds", size, builds.first_sync_cases(user))
        hooks = plan.time(user, "hooks", size, hook_cases(user))
        if "answers" in plan.groups and not copies:
            report.print_table(f"Answers: {size}", answer_rows(user))
        heavy = not copies or bool(plan.pattern)  # at the larger sizes, only when asked for
        plan.time(user, "commands", size, commands.command_cases(user, heavy))
        plan.time(user, "api", size, commands.api_cases(user, heavy))
    return size, hooks


def _run_site(plan: Plan) -> None:
    pages = sorted(corpus.real_pages().items())[:SITE_PAGES]
    with _installed() as user, Site() as site:
        url = site.publish({name.removesuffix(".md"): text for name, text in pages})
        plan.time(user, "site", f"{len(pages):,} pages on loopback", builds.site_cases(user, url))


@contextmanager
def _installed() -> Iterator[User]:
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder).resolve(), cli_package())
        try:
            user.trust(user.project)
            user.gemdocs("install")
            yield user
        finally:
            wait_for_background(user.home)


if __name__ == "__main__":
    main()
