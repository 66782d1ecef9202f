"""Docs and steps that the tests of the library share."""

import json
import os
import sys
from pathlib import Path

from gemdocs_hooks import api
from gemdocs_hooks.search.index import Index
from tests.support.background import wait_for_background
from tests.support.packages import ROOT
from tests.support.user import write_files

KILN = {
    "firing": (
        "# Firing\n\nLoad the shelves evenly.\n\n## Cone six\n\nHold at 1222 degrees.\n\n"
        "### Cooling\n\nKeep the lid shut overnight.\n\n## Bisque\n\nStop at cone four.\n"
    ),
    "glazing": "# Glazing\n\nDip the pot in celadon for three seconds, before firing.\n",
    "safety/gloves": "# Gloves\n\nWear aramid gauntlets to unload.\n",
    "setup/install": "# Install\n\nBolt the thermocouple to the wall.\n",
}
KILN_IDS = [f"kiln/{name}" for name in KILN]
# With no -B, a limit on file sizes would leave half-written bytecode for every later run.
COMMAND = [sys.executable, "-I", "-B", str(ROOT / "gemdocs_hooks" / "__main__.py")]


def ids(source="kiln"):
    return [page.id for page in api.list_documents(source)]


def injected(user, prompt, cwd=None, session="", **env):
    """What the prompt hook adds with the gate open. With no session it starts no refresh."""
    fields = {"cwd": str(cwd or user.project), "session_id": session}
    return user.ask(prompt, env | {"GEMDOCS_THRESHOLD": "0"}, **fields)


def segments_of(name):
    with Index(os.getcwd()) as index:
        return index.named(name)[0]["segments"]


def next_start(user, cwd=None, **env):
    """Run SessionStart, and wait for the refresh that it may detach."""
    user.hook("gemdocs-refresh", "SessionStart", {"cwd": str(cwd or user.project)}, **env)
    wait_for_background(user.home)


def contents(folder: Path):
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def shelf(user, name="kiln") -> Path:
    [folder] = user.state.glob(f"pages/*/{name}-*")
    return folder


def stored_file(user, text) -> Path:
    [file] = [f for f in user.state.glob("pages/*/*/*.md") if text in f.read_text()]
    return file


def install_npm(user, **packages):
    for name, files in packages.items():
        manifest = json.dumps({"name": name, "version": "3.0.0"})
        write_files(user.project / "node_modules" / name, files | {"package.json": manifest})
    declared = {"dependencies": dict.fromkeys(packages, "3.0.0")}
    write_files(user.project, {"package.json": json.dumps(declared)})
    user.gemdocs("sync")
