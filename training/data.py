"""The training data, and the docs that it refers to."""

import html
import json
import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from gemdocs_hooks.build.indexing.phrasings import read_phrasings
from gemdocs_hooks.build.sync import Sync
from gemdocs_hooks.build.workspace import Workspace
from gemdocs_hooks.core.manifest import CLI_SOURCE
from tests.support.packages import ROOT, TOOLS, cli_package

HERE = ROOT / "training"
MODEL = ROOT / "index" / "model"
PACKAGES: dict[str, str] = json.loads((HERE / "libraries" / "packages.json").read_text())
SMALL = {file.stem: str(file.with_suffix("")) for file in sorted(HERE.glob("small/*.jsonl"))}
LIBRARIES = PACKAGES | SMALL
# Each package is also added as a source of a few pages.
FEW_PAGES, FEW_PAGES_SUFFIX = 4, ".1"


@dataclass(frozen=True)
class Case:
    prompt: str
    group: str
    """The file that it is from."""
    kind: str = ""
    source: str = ""
    """The source whose docs it wants, if any."""
    evidence: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()

    def is_answered_by(self, text: str) -> bool:
        plain = normalise(text)
        return any(evidence in plain for evidence in self.evidence)


def normalise(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", " ", html.unescape(text).lower()).strip()


def read_cases(file: Path, source: str) -> list[Case]:
    cases = []
    for row in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        evidence = tuple(normalise(text) for gold in row["gold"] for text in gold["evidence"])
        pages = tuple(gold["page"].rpartition(".")[0] for gold in row["gold"])
        wanted = source if evidence else ""
        cases.append(Case(row["prompt"], file.stem, row["kind"], wanted, evidence, pages))
    return cases


def cli_cases() -> list[Case]:
    """All but the test split, which no training may read."""
    files = sorted(f for f in (HERE / "cases").glob("*.jsonl") if ".test." not in f.name)
    return [case for file in files for case in read_cases(file, CLI_SOURCE)]


def library_cases() -> list[Case]:
    files = sorted([*HERE.glob("libraries/*.jsonl"), *HERE.glob("small/*.jsonl")])
    return [case for file in files for case in read_cases(file, file.stem)]


def silence() -> list[Case]:
    return _read_prompts("silence", "")


def asks() -> list[Case]:
    """Prompts that want the CLI's docs. They name no passage, so only the gate learns from them."""
    return _read_prompts("asks", CLI_SOURCE)


def _read_prompts(folder: str, source: str) -> list[Case]:
    return [
        Case(line.replace("\\n", "\n"), f"{folder}/{file.stem}", folder, source)
        for file in sorted((HERE / folder).glob("*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
        if line.strip()
    ]


def phrasings() -> list[Case]:
    pages = read_phrasings(sorted((ROOT / "index" / "phrasings").glob("*.tsv"))).values()
    texts = [text for anchors in pages for texts in anchors.values() for text in texts]
    return [Case(text, "phrasings", source=CLI_SOURCE) for text in texts]


def fetch_docs() -> Sync:
    """Store the CLI's and the libraries' pages in a state folder of their own."""
    home = TOOLS / "training-home"
    home.mkdir(parents=True, exist_ok=True)
    os.environ |= {"GEMDOCS_HOME": str(home), "GEMINI_CLI_HOME": str(home)}
    sources: dict[str, object] = {name: {"location": folder} for name, folder in SMALL.items()}
    cases = library_cases()
    for name, location in PACKAGES.items():
        cited = Counter(page for case in cases if case.source == name for page in case.pages)
        if few := [page for page, _ in cited.most_common(1 + FEW_PAGES)[1:]]:
            sources[name + FEW_PAGES_SUFFIX] = {"location": location, "include": few}
        sources[name] = {"location": location}
    settings = {"cli_path": str(cli_package()), "sources": sources}
    (home / "settings.yaml").write_text(json.dumps(settings))
    sync = Sync(Workspace(str(home)), rebuild=True)
    sync.refresh(remote=False)
    sync.refresh(remote=True)
    return sync
