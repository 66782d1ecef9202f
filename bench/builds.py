"""Building the index, beside the least that any build must do."""

import shutil
import sys
from pathlib import Path

from bench.commands import GEMDOCS
from bench.measure import Case
from tests.support.user import User

BARE_PARSE = [sys.executable, "-I", Path(__file__).with_name("bare_parse.py")]


def first_sync_cases(user: User) -> list[Case]:
    newcomer = User(user.home / "newcomer", user.cli)

    def forget() -> None:
        for folder in (newcomer.state, newcomer.fixed):
            shutil.rmtree(folder, ignore_errors=True)

    parse = Case("bare parse", [*BARE_PARSE, user.cli / "bundle" / "docs"])
    return [parse, Case("first `sync`", [*GEMDOCS, "sync"], parse, newcomer.env, before=forget)]


def folder_cases(user: User, folder: Path) -> list[Case]:
    """They leave the folder added."""
    page = min(folder.rglob("*.md"))

    def change() -> None:
        ensure_added(user, folder)
        with page.open("a") as file:
            file.write("\nOne more sentence.\n")

    parse = Case("bare parse", [*BARE_PARSE, folder])
    add = _add("`add` a folder", user, "more", folder, parse)
    sync = Case("`sync` after one change", [*GEMDOCS, "sync"], add, expected="1 changed")
    sync.before = change
    return [parse, add, sync]


def site_cases(user: User, url: str) -> list[Case]:
    fetch = Case("bare fetch and parse", [*BARE_PARSE, url])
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
