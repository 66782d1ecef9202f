"""People's own prompts, from the SpecStory and aider histories that they published on GitHub.

`logs/repositories.tsv` names each repository and commit. They are cloned under `.tools/`, so none
of their text is in this repository. `logs/labels.tsv` knows a prompt only by its digest.
"""

import hashlib
import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.support.packages import ROOT, TOOLS
from training.log_formats import is_log, prompts_in_log

LISTS = ROOT / "training" / "logs"
CLONES = TOOLS / "public-logs"
HOST = "https://github.com"
FIT, MEASURE = "fit", "measure"
MOST_OF_AN_OWNER = {FIT: 120, MEASURE: 30}
MOST_LOGS = 60
_PATHS_OF_LOGS = ("*.specstory/history/*", "*.aider.*history*")


class LoggedPrompt(NamedTuple):
    text: str
    owner: str
    label: str
    """The package whose docs would help (or `unknown`), `agent` if the prompt is about the agent
    itself, `program` if no person wrote it, and otherwise empty."""


def logged_prompts(use: str) -> list[LoggedPrompt]:
    """Each owner's are used either to `FIT` or to `MEASURE`, and no prompt is in both."""
    labels = dict(_rows("labels.tsv"))
    found = []
    seen = set()
    for repository, commit, its_use in _rows("repositories.tsv"):
        texts = [text for text in read_repository(repository, commit) if digest(text) not in seen]
        texts = texts[: MOST_OF_AN_OWNER[its_use]]
        seen.update(map(digest, texts))
        if its_use == use:
            owner = repository.partition("/")[0]
            found += [LoggedPrompt(text, owner, labels.get(digest(text), "")) for text in texts]
    return found


def digest(prompt: str) -> str:
    words = " ".join(re.findall(r"\w+", prompt.lower())) or prompt
    return hashlib.sha256(words.encode()).hexdigest()[:12]


def read_repository(repository: str, commit: str) -> list[str]:
    """Its distinct prompts in the order of their digests, so that the first are a fair sample."""
    kept = CLONES / f"{commit}.json"
    if not kept.exists():
        clone = CLONES / repository
        if not clone.exists():
            clone.parent.mkdir(parents=True, exist_ok=True)
            _git(
                CLONES, "clone", "--bare", "--filter=blob:none", f"{HOST}/{repository}", repository
            )
        by_digest = {digest(text): text for text in _prompts_at(clone, commit)}
        kept.write_text(json.dumps([by_digest[key] for key in sorted(by_digest)]))
    prompts: list[str] = json.loads(kept.read_text())
    return prompts


def _prompts_at(clone: Path, commit: str) -> list[str]:
    """Many owners deleted their logs later, so each is read as it was last written."""
    changes = ["--raw", "--no-abbrev", "--no-renames", "--format=", "--diff-filter=AM"]
    history = _git(clone, "log", commit, *changes, "--", *_PATHS_OF_LOGS)
    blobs: dict[str, str] = {}
    for line in filter(None, history.split("\n")):
        change, _, path = line.partition("\t")
        blobs.setdefault(path.strip('"'), change.split()[3])
    logs = sorted(filter(is_log, blobs), key=blobs.__getitem__)[:MOST_LOGS]
    texts = [(path, _git(clone, "cat-file", "blob", blobs[path], check=False)) for path in logs]
    return [prompt for path, text in texts for prompt in prompts_in_log(path, text)]


def _git(folder: Path, *arguments: str, check: bool = True) -> str:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=check)
    return done.stdout.decode(errors="replace")


def _rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (LISTS / name).read_text(encoding="utf-8").splitlines()]
