"""Counts terms and pairs in people's own prompts. Only the counts are kept, never a prompt.

    python -m training.logged_words LOGS.jsonl

Each line of the file has a `prompt` that is not about Gemini CLI, and the `owner` of its log.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.query import Query, gate_features
from gemdocs_hooks.search.retrieval import read_query
from training import corpus, data

COUNTS = data.HERE / "logged-words.tsv"
FEWEST_OWNERS = 3
"""What fewer people wrote may be private, and says little of anyone else."""


def main(logs: Path) -> None:
    index = corpus.guides_index()
    counts = Counter[str]()
    owners = defaultdict(set)
    for row in data.read_rows(logs):
        for feature in gate_features(query_of(index, row["prompt"]).all_terms):
            counts[feature] += 1
            owners[feature].add(row["owner"])
    shared = [feature for feature in sorted(counts) if len(owners[feature]) >= FEWEST_OWNERS]
    lines = [str(counts.total()), *(f"{feature}\t{counts[feature]}" for feature in shared)]
    COUNTS.write_text("\n".join(lines) + "\n", encoding="utf-8")


def query_of(index: Index, prompt: str) -> Query:
    need = Need(prompt)
    need.sources = [CLI_SOURCE]
    return read_query(index, need)


def read_counts() -> tuple[dict[str, int], int]:
    """In how many prompts each stands, and the sum of that over all, the rare ones too."""
    total, *lines = COUNTS.read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    return {feature: int(count) for feature, count in rows}, int(total)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
