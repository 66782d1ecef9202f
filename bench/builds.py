"""Building the index, beside the least that any build must do."""

import shutil
import sys
import tomllib
from importlib.metadata import distributions
from pathlib import Path

from bench.commands import GEMDOCS
from bench.homes import copy_project
from bench.measure import Case
from tests.support.user import User

BARE_PARSE = [sys.executable, "-I", Path(__file__).with_name("bare_parse.py")]


def first_sync_cases(user: User) -> list[Case]:
    newcomer = User(user.home / "newcomer", user.cli)

    def forget() -> None:
        for folder in (newcomer.state, newcomer.fixed):
            shutil.rmtree(folder, ignore_errors=True)

    parse = Case(
        "bare parse of the CLI's docs", [*BARE_PARSE, "folder", user.cli / "bundle" / "docs"]
    )
    return [parse, Case("first `sync`", [*GEMDOCS, "sync"], parse, newcomer.env, before=forget)]


def folder_cases(user: User, folder: Path) -> list[Case]:
    """They leave the folder added."""
    page = min(folder.rglob("*.md"))

    def change() -> None:
        ensure_added(user, folder)
        with page.open("a") as file:
            file.write("\nOne more sentence.\n")

    count = len(list(folder.rglob("*.md")))
    parse = Case(f"bare parse of {count:,} pages", [*BARE_PARSE, "folder", folder])
    add = _add(f"`add` {count:,} pages", user, "more", folder, parse)
    sync = Case("`sync` after one change", [*GEMDOCS, "sync"], add, expected="1 changed")
    sync.before = change
    return [parse, add, sync]


def stack_cases(user: User) -> list[Case]:
    """Of a Python project. A second project on the same versions finds the packages read."""
    sync = [*GEMDOCS, "sync"]
    derived, without_packages = user.state / "derived", user.home / "derived"
    shutil.copytree(derived, without_packages, symlinks=True)
    twin = user.home / "twin"
    copy_project(user.project, twin)
    user.trust(user.project, twin)

    def forget() -> None:
        shutil.rmtree(derived)
        shutil.copytree(without_packages, derived, symlinks=True)

    def sync_the_first_alone() -> None:
        if second.seconds:
            forget()
            user.gemdocs("sync")

    listing = user.home / "python-files"
    listing.write_text("\n".join(map(str, _python_files(user.project))))
    parse = Case("`ast.parse` of a stack's non-test files", [*BARE_PARSE, "python", listing])
    first = Case("the stack's first `sync`", sync, parse, before=forget)
    again = Case("its `sync` with no change", sync, first)
    second = Case("`sync` of a second project like it", sync, first, cwd=twin, most_runs=2)
    second.before = sync_the_first_alone
    return [parse, first, again, second]


def _python_files(project: Path) -> list[Path]:
    pins = tomllib.loads((project / "pyproject.toml").read_text())["project"]["dependencies"]
    path = list(map(str, project.glob(".venv/lib/*/site-packages")))
    packages = [next(distributions(name=pin.partition("==")[0], path=path)) for pin in pins]
    files = [file for package in packages for file in package.files if file.suffix == ".py"]
    return [file.locate() for file in files if "tests" not in file.parts]


def site_cases(user: User, url: str) -> list[Case]:
    fetch = Case("bare fetch and parse", [*BARE_PARSE, "site", url])
    return [fetch, _add("`add` a site", user, "site", url, fetch)]


def ensure_added(user: User, folder: Path) -> None:
    if not _has_source(user, "more"):
        user.gemdocs("add", "more", folder)


def _add(title: str, user: User, name: str, location: str | Path, baseline: Case) -> Case:
    def remove() -> None:
        if _has_source(user, name):
            user.gemdocs("remove", name)

    return Case(title, [*GEMDOCS, "add", name, location], baseline, before=remove)


def _has_source(user: User, name: str) -> bool:
    return any(source["name"] == name for source in user.json("sources"))
