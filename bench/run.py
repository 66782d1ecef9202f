"""Measures gemdocs beside a bare interpreter, a bare parse and two peers, in throw-away homes."""

import os
import platform
import re
from collections import defaultdict

import click

from bench import answers, builds, commands, corpus, homes, report, stacks, type_checkers
from bench.hooks import dependency_cases, hook_cases
from bench.index_size import index_size_rows
from bench.measure import Case, measure
from tests.support.packages import ROOT
from tests.support.site import Site
from tests.support.user import User

HOMES = {
    "cli": "The CLI's docs",
    "1k": "With 1,013 pages",
    "10k": "With 10,130 pages",
    "many": "With 150 sources",
    "stack": "With 100 dependencies",
}
COPIES = {"1k": 1, "10k": 10}
GROUPS = (
    *("builds", "hooks", "commands", "api", "site", "checkers"),
    *("answers", "guides", "stacks", "silence"),
)
SECONDS_EACH = {"builds": 6, "hooks": 2, "commands": 0.5, "api": 0.4, "site": 6, "checkers": 6}
TITLES = {"hooks": "Hooks", "commands": "Commands", "api": "API"}
SITE_PAGES = 1000
PAGE = ROOT / "docs" / "benchmarks.md"


class Run:
    def __init__(self, groups: tuple[str, ...], pattern: str, rounds: int) -> None:
        self.groups = groups
        self.pattern = pattern
        self.rounds = rounds
        self.figures = report.Figures()
        self.timed: dict[str, dict[str, list[Case]]] = defaultdict(dict)
        """By group, and then by home."""

    def time_home(self, home: str) -> None:
        with homes.installed_user() as user:
            self._furnish(user, home)
            # These cost a whole build each, so in the larger homes they run only when asked for.
            heavy = home == "cli" or bool(self.pattern)
            further = dependency_cases(user) if home == "stack" else []
            for group, cases in {
                "hooks": hook_cases(user, further),
                "commands": commands.command_cases(user, heavy),
                "api": commands.api_cases(user, heavy),
            }.items():
                if timed := self._time(user, group, cases):
                    self.timed[group][HOMES[home]] = timed

    def time_apart(self) -> None:
        """The groups that need none of the homes."""
        if "site" in self.groups:
            self._time_site()
        if "checkers" in self.groups:
            self._time_type_checkers()

    def _time_site(self) -> None:
        pages = sorted(corpus.real_pages().items())[:SITE_PAGES]
        with homes.installed_user() as user, Site() as site:
            url = site.publish({name.removesuffix(".md"): text for name, text in pages})
            self._time_build(user, builds.site_cases(user, url), "site")

    def _time_type_checkers(self) -> None:
        pairs = []
        for stack in type_checkers.CHECKERS:
            with homes.installed_user() as user:
                homes.enter_stack(user, stack)
                user.gemdocs("sync")
                pairs.append(self._time(user, "checkers", type_checkers.cases(user, stack)))
        self.figures.add("Type checkers", type_checkers.rows(pairs))

    def _furnish(self, user: User, home: str) -> None:
        if home == "cli":
            self._time_build(user, builds.first_sync_cases(user))
        elif home == "many":
            homes.add_many_sources(user)
        elif home == "stack":
            self._time_stack_build()
            homes.enter_large_project(user)
        else:
            folder = corpus.write_pages(user.home / "pages", COPIES[home])
            self._time_build(user, builds.folder_cases(user, folder))
            builds.ensure_added(user, folder)

    def _time_stack_build(self) -> None:
        if "builds" in self.groups:
            with homes.installed_user() as user:
                homes.enter_stack(user, "python-web")
                self._time_build(user, builds.stack_cases(user))
            self.figures.add("Index size", index_size_rows())

    def _time_build(self, user: User, cases: list[Case], group: str = "builds") -> None:
        if timed := self._time(user, group, cases):
            self.figures.add("Builds", report.timing_rows(timed))

    def _time(self, user: User, group: str, cases: list[Case]) -> list[Case]:
        if group not in self.groups:
            return []
        wanted = [case for case in cases if re.search(self.pattern, case.name)]
        for case in reversed(cases):  # a baseline comes before the cases that need it
            if any(other.baseline is case for other in wanted):
                wanted.append(case)
        chosen = [case for case in cases if case in wanted]
        measure(user, chosen, self.rounds, SECONDS_EACH[group])
        return chosen

    def score(self) -> None:
        for group, title, rows in [
            ("answers", "Gemini CLI", answers.cli_rows),
            ("guides", "Guides", answers.guide_rows),
            ("silence", "Silence", answers.silence_rows),
        ]:
            if group in self.groups:
                self.figures.add(title, rows())
        if "stacks" in self.groups:
            for title, table in stacks.stack_tables().items():
                self.figures.add(title, table)


@click.command(help=__doc__)
@click.option("--home", "chosen", multiple=True, type=click.Choice(HOMES), help="Default: all.")
@click.option("--group", "groups", multiple=True, type=click.Choice(GROUPS), help="Default: all.")
@click.option("--case", "pattern", default="", help="Only cases whose name holds this pattern.")
@click.option("--rounds", default=31, type=click.IntRange(1), help="The most runs of a case.")
@click.option("--write", is_flag=True, help=f"Put the figures in {PAGE.relative_to(ROOT)}.")
def main(chosen, groups, pattern, rounds, write) -> None:
    run = Run(groups or GROUPS, pattern, rounds)
    print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores\n")
    if {"builds", *TITLES}.intersection(run.groups):
        for home in dict.fromkeys(chosen or HOMES):
            run.time_home(home)
    for group, by_home in run.timed.items():
        run.figures.add(TITLES[group], report.ratio_rows(by_home))
    run.time_apart()
    run.score()
    if write:
        run.figures.write_into(PAGE)
    if write and "hooks" in run.timed:
        report.draw_chart(run.timed["hooks"], PAGE.with_suffix(".svg"))


if __name__ == "__main__":
    main()
