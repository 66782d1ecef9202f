"""The labelled prompts, and which of them are held out."""

import html
import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

from gemdocs_hooks.build.indexing.naming import source_name_of
from gemdocs_hooks.build.indexing.phrasings import read_phrasings
from gemdocs_hooks.core.manifest import CLI_SOURCE
from tests.support.packages import ROOT
from training import public_logs

HERE = ROOT / "training"
MODEL = ROOT / "index" / "model"
PACKAGES: dict[str, str] = json.loads((HERE / "libraries" / "packages.json").read_text())
SMALL = {file.stem: str(file.with_suffix("")) for file in sorted(HERE.glob("small/*.jsonl"))}
LIBRARIES = PACKAGES | SMALL
STACKS = [file.parent.name for file in sorted(HERE.glob("stacks/*/cases.dev.jsonl"))]
ANY_LIBRARY = "any library"
WANTING = ("task", "ask")
CHORES, EDITS, LOGS = "chores", "edits", "public logs"


@dataclass(frozen=True)
class Case:
    prompt: str
    group: str
    """The file or the stack that it is from."""
    kind: str = ""
    source: str = ""
    """The source whose docs it wants, if any."""
    evidence: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    attached: tuple[tuple[str, str], ...] = ()
    """Each file's path and text."""
    read: tuple[tuple[str, str], ...] = ()
    owner: str = ""
    """Of the public log that it is from."""

    @property
    def files(self) -> tuple[tuple[str, str], ...]:
        return self.attached + self.read

    def is_answered_by(self, text: str) -> bool:
        if self.group in STACKS:
            return any(holds_fix(text, fix) for fix in self.evidence)
        plain = normalise(text)
        return any(evidence in plain for evidence in self.evidence)


def normalise(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", " ", html.unescape(text).lower()).strip()


def holds_fix(text: str, fix: str) -> bool:
    """As whole words, in this letter case, whatever stands between them."""
    words = re.findall(r"\w+", fix)
    if words[0] not in text:
        return False
    return bool(re.search(r"(?<!\w)" + r"\W+".join(words) + r"(?!\w)", html.unescape(text)))


def read_rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def read_cases(file: Path, source: str) -> list[Case]:
    cases = []
    for row in read_rows(file):
        evidence = tuple(normalise(text) for gold in row["gold"] for text in gold["evidence"])
        pages = tuple(gold["page"].rpartition(".")[0] for gold in row["gold"])
        wanted = source if evidence else ""
        cases.append(Case(row["prompt"], file.stem, row["kind"], wanted, evidence, pages))
    return cases


def read_stack_prompts(file: Path) -> list[Case]:
    """The cases that end in a prompt, with the files that were read or attached."""
    cases = []
    for row in read_rows(file):
        prompt = row["steps"][-1].get("prompt")
        if prompt is None:
            continue
        files = row.get("files", {})
        read = tuple((step["read"], files[step["read"]]) for step in row["steps"] if "read" in step)
        attached = tuple((name, text) for name, text in files.items() if f"@{name}" in prompt)
        source = source_name_of(row["package"]) if row["fix"] else ""
        fixes = tuple(row["fix"])
        cases.append(Case(prompt, file.parent.name, row["kind"], source, fixes, (), attached, read))
    return cases


def held_out_files() -> list[Path]:
    """No training may read these."""
    return sorted([*HERE.rglob("*.test.jsonl"), *HERE.glob("libraries/held-out/*.jsonl")])


def cli_cases() -> list[Case]:
    files = sorted(set(HERE.glob("cases/*.jsonl")) - set(held_out_files()))
    return [case for file in files for case in read_cases(file, CLI_SOURCE)]


def library_cases() -> list[Case]:
    files = sorted([*HERE.glob("libraries/*.jsonl"), *HERE.glob("small/*.jsonl")])
    return [case for file in files for case in read_cases(file, file.stem)]


def stack_cases() -> list[Case]:
    files = [HERE / "stacks" / name / "cases.dev.jsonl" for name in STACKS]
    return [case for file in files for case in read_stack_prompts(file)]


def project_prompts() -> list[Case]:
    """These say whether a library's docs are wanted, but not which passage."""
    found = []
    for file in sorted((HERE / "projects").glob("*.tsv")):
        lines = file.read_text(encoding="utf-8").splitlines()
        rows = [line.replace("\\n", "\n").split("\t") for line in lines]
        found += (
            _in_a_stack(file.stem, rows) if file.stem in STACKS else _of_a_guide(file.stem, rows)
        )
    return found


def _of_a_guide(name: str, rows: list[list[str]]) -> list[Case]:
    return [Case(text, name, kind, name if kind in WANTING else "") for kind, text in rows]


def _in_a_stack(name: str, rows: list[list[str]]) -> list[Case]:
    """Each follows the read of a file that imports its package, if a labelled case has one."""
    labelled = read_stack_prompts(HERE / "stacks" / name / "cases.dev.jsonl")
    cases = []
    for kind, package, text in rows:
        source = source_name_of(package)
        files = [case.files for case in labelled if case.source == source and case.files]
        read = files[crc32(text.encode()) % len(files)] if files else ()
        cases.append(Case(text, name, kind, source if kind in WANTING else "", read=read))
    return cases


def logged(use: str) -> list[Case]:
    """Those about the agent itself are left out: they were put to other agents than Gemini CLI."""
    return [
        Case(text, LOGS, LOGS, _source_of_label(label), owner=owner)
        for text, owner, label in public_logs.logged_prompts(use)
        if label not in ("agent", "program")
    ]


def _source_of_label(label: str) -> str:
    if label == "unknown":
        return ANY_LIBRARY
    return source_name_of(label) if label else ""


def silence() -> list[Case]:
    rows = read_rows(HERE / "silence" / "everyday.dev.jsonl")
    labelled = [Case(row["prompt"], "silence/everyday.dev", "silence") for row in rows]
    return _read_prompts("silence", "") + labelled


def asks() -> list[Case]:
    """Prompts that want docs and name no passage, so that only the gates learn from them."""
    return _read_prompts("asks", CLI_SOURCE) + _read_prompts("asks/libraries", ANY_LIBRARY)


def _read_prompts(folder: str, source: str) -> list[Case]:
    return [
        Case(line.replace("\\n", "\n"), f"{folder}/{file.stem}", folder, source)
        for file in sorted((HERE / folder).glob("*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
        if line.strip()
    ]


def chores() -> list[Case]:
    """Work on a library that needs none of its docs. Each has `{name}` for the library's name."""
    lines = (HERE / "chores.txt").read_text(encoding="utf-8").splitlines()
    return [Case(line, CHORES) for line in lines]


def edits() -> list[Case]:
    """Prompts about code that uses a library, which do or do not need its docs. Some name it."""
    return [
        Case(line, EDITS, source=ANY_LIBRARY if file.stem.endswith("with-docs") else "")
        for file in sorted((HERE / "edits").glob("*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
    ]


def naming(chore: Case, name: str) -> Case:
    return replace(chore, prompt=chore.prompt.replace("{name}", name))


def phrasings() -> list[Case]:
    pages = read_phrasings(sorted((ROOT / "index" / "phrasings").glob("*.tsv"))).values()
    texts = [text for anchors in pages for texts in anchors.values() for text in texts]
    return [Case(text, "phrasings", source=CLI_SOURCE) for text in texts]


def written_cases() -> list[Case]:
    labelled = cli_cases() + library_cases() + stack_cases()
    return labelled + project_prompts() + silence() + asks()


def prompts_in(file: Path) -> list[str]:
    steps = [step for row in read_rows(file) for step in row.get("steps", [row])]
    return [step["prompt"] for step in steps if "prompt" in step]


def plain_prompt(prompt: str) -> str:
    """Equal for prompts that differ only in letter case, spaces and punctuation."""
    return " ".join(re.findall(r"\w+", prompt.lower())) or prompt
