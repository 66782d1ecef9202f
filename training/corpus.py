"""Indexes the docs that the training prompts refer to, in state folders of their own."""

import json
import os
from collections import Counter
from pathlib import Path

from gemdocs_hooks import api
from gemdocs_hooks.search.index import Index
from tests.support.packages import TOOLS, cli_package
from tests.support.stacks import installed_stack
from training import data

# Each package is also added as a source of a few pages.
FEW_PAGES, FEW_PAGES_SUFFIX = 4, ".1"


def guides_index() -> Index:
    """The CLI's docs, and every library's guide."""
    sources: dict[str, object] = {name: {"location": folder} for name, folder in data.SMALL.items()}
    cases = data.library_cases()
    for name, location in data.PACKAGES.items():
        cited = Counter(page for case in cases if case.source == name for page in case.pages)
        if few := [page for page, _ in cited.most_common(1 + FEW_PAGES)[1:]]:
            sources[name + FEW_PAGES_SUFFIX] = {"location": location, "include": few}
        sources[name] = {"location": location}
    home = TOOLS / "training-home"
    return _synced(home, home, {"sources": sources, "dependencies": False})


def stack_index(name: str) -> Index:
    """The CLI's docs, and the stack's installed packages."""
    return _synced(TOOLS / "training-stacks", installed_stack(name), {})


def _synced(home: Path, folder: Path, settings: dict[str, object]) -> Index:
    home.mkdir(parents=True, exist_ok=True)
    os.environ |= {"GEMDOCS_HOME": str(home), "GEMINI_CLI_HOME": str(home)}
    os.environ["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    os.environ.pop("VIRTUAL_ENV", None)
    (home / "settings.yaml").write_text(json.dumps(settings | {"cli_path": str(cli_package())}))
    started_in = os.getcwd()
    os.chdir(folder)
    try:
        api.sync()
    finally:
        os.chdir(started_in)
    return Index(str(folder))
