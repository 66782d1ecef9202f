"""The training data, and the docs that it refers to."""

import html
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from gemdocs_hooks.build.phrasings import read_phrasings
from gemdocs_hooks.build.sync import Sync
from gemdocs_hooks.build.workspace import Workspace
from tests.support.packages import ROOT, TOOLS, cli_package

HERE = ROOT / "training"
MODEL = ROOT / "index" / "model"
LIBRARIES: dict[str, str] = json.loads((HERE / "libraries" / "packages.json").read_text())


@dataclass(frozen=True)
class Case:
    prompt: str
    group: str
    """The file that it is from."""
    kind: str = ""
    source: str = ""
    """The source whose docs it wants, if any."""
    evidence: tuple[str, ...] = ()

    def is_answered_by(self, text: str) -> bool:
        plain = normalise(text)
        return any(evidence in plain for evidence in self.evidence)


def normalise(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", " ", html.unescape(text).lower()).strip()


def read_cases(file: Path, source: str) -> list[Case]:
    cases = []
    for row in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        evidence = tuple(normalise(text) for gold in row["gold"] for text in gold["evidence"])
        cases.append(Case(row["prompt"], file.stem, row["kind"], source * bool(evidence), evidence))
    return cases


def cli_cases() -> list[Case]:
    """All but the test split, which nothing here may read."""
    files = sorted(f for f in (HERE / "cases").glob("*.jsonl") if ".test." not in f.name)
    return [case for file in files for case in read_cases(file, "gemini-cli")]


def library_cases() -> list[Case]:
    return [c for name in LIBRARIES for c in read_cases(HERE / "libraries" / f"{name}.jsonl", name)]


def silence() -> list[Case]:
    return [
        Case(line.replace("\\n", "\n"), file.stem, file.stem)
        for file in sorted((HERE / "silence").glob("*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
        if line.strip()
    ]


def phrasings() -> list[Case]:
    files = sorted([*(ROOT / "index" / "phrasings").glob("*.tsv"), *(HERE / "asks").glob("*.tsv")])
    pages = read_phrasings(files).values()
    texts = [text for anchors in pages for texts in anchors.values() for text in texts]
    return [Case(text, "phrasings", source="gemini-cli") for text in texts]


def fetch_docs() -> Sync:
    """Store the CLI's and the libraries' pages in a state folder of their own."""
    home = TOOLS / "training-home"
    home.mkdir(parents=True, exist_ok=True)
    os.environ |= {"GEMDOCS_HOME": str(home), "GEMINI_CLI_HOME": str(home)}
    sources = {name: {"location": location} for name, location in LIBRARIES.items()}
    settings = {"cli_path": str(cli_package()), "sources": sources}
    (home / "settings.yaml").write_text(json.dumps(settings))
    sync = Sync(Workspace(str(home)), rebuild=True)
    sync.refresh(remote=False)
    sync.refresh(remote=True)
    return sync
