"""The homes that are timed: what each has indexed, beside the CLI's docs."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import yaml

from bench import corpus
from tests.support.background import wait_for_background
from tests.support.packages import TOOLS, cli_package
from tests.support.stacks import installed_stack
from tests.support.user import User, write_files

# How many sources have how many pages.
SOURCE_SIZES = {100: 2, 40: 10, 9: 60, 1: 1000}
DEPENDENCIES = 100


@contextmanager
def installed_user() -> Iterator[User]:
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder).resolve(), cli_package())
        try:
            user.trust(user.project)
            user.gemdocs("install")
            yield user
        finally:
            wait_for_background(user.home)


def add_many_sources(user: User) -> None:
    """They are a team's own docs, which count in every project, and all are on one subject."""
    pages = cycle(sorted(corpus.real_pages().items()))
    sizes = [size for count, size in SOURCE_SIZES.items() for _ in range(count)]
    folders = {}
    for number, size in enumerate(sizes):
        folder = user.home / "many" / str(number)
        folders[f"team{number}"] = write_files(folder, dict(islice(pages, size)))
    add_sources(user, folders)


def add_sources(user: User, locations: dict[str, Path | str]) -> None:
    """In one sync, which is quicker than an `add` for each."""
    file = user.state / "settings.yaml"
    settings = yaml.safe_load(file.read_text()) if file.exists() else None
    sources = (settings or {}).get("sources", {})
    sources |= {name: {"location": str(location)} for name, location in locations.items()}
    file.write_text(json.dumps({"sources": sources}))
    user.gemdocs("sync")


def enter_stack(user: User, name: str) -> None:
    """Gives the user a copy of a stack for a project, with nothing indexed yet."""
    copy_project(installed_stack(name), user.project)


def enter_large_project(user: User) -> None:
    """Both web stacks, with further installed npm packages declared until there are enough."""
    enter_stack(user, "python-web")
    copy_project(installed_stack("node-web") / "node_modules", user.project / "node_modules")
    manifest = json.loads((TOOLS / "stacks" / "node-web" / "package.json").read_text())
    write_files(user.project, {"package.json": json.dumps(manifest)})
    user.gemdocs("sync")
    declared = manifest["dependencies"] | manifest.get("devDependencies", {})
    installed = sorted({file.parent.name for file in user.project.glob("node_modules/*/*.md")})
    missing = DEPENDENCIES - len(user.json("sources")) + 1
    further = [name for name in installed if name not in declared][:missing]
    manifest["dependencies"] |= dict.fromkeys(further, "*")
    write_files(user.project, {"package.json": json.dumps(manifest)})
    user.gemdocs("sync")


def copy_project(folder: Path, to: Path) -> None:
    is_one_disk = folder.stat().st_dev == to.parent.stat().st_dev
    copy_file = os.link if is_one_disk else shutil.copy2
    shutil.copytree(folder, to, symlinks=True, copy_function=copy_file, dirs_exist_ok=True)
