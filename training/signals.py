"""Runs every training prompt through the real search, with words fitted on the other prompts."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from zlib import crc32

from gemdocs_hooks.search import extracts, gate
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import rank
from training import data
from training.data import Case
from training.words import Words

FOLDS = 5
JOINED_PROMPTS = 500
SILENCE_SHARE_PER_LIBRARY = 0.1


@dataclass(frozen=True)
class Row:
    """One prompt put to one source."""

    case: Case
    source: str
    of_words: dict[str, float]
    of_search: dict[str, float]
    is_answered: bool
    size: int

    @property
    def is_wanted(self) -> bool:
        return self.case.source == self.source


def fold_of(case: Case) -> int:
    return crc32(case.prompt.encode()) % FOLDS


def joined_prompts(fold: int, cases: list[Case]) -> list[Case]:
    """Long prompts are scarce, so short ones are joined: all ordinary, or with one that asks."""
    chance = random.Random(fold)
    ordinary = [c.prompt for c in cases if c.kind in ("coding", "general") and len(c.prompt) < 200]
    asking = [c for c in cases if c.source == "gemini-cli" and c.kind != "long"]
    joined = []
    for number in range(JOINED_PROMPTS // FOLDS * 2):
        parts = [p.rstrip("?.") + "." for p in chance.sample(ordinary, chance.randint(1, 7))]
        last = chance.choice(asking) if number % 3 == 0 else Case(chance.choice(ordinary), "")
        parts.insert(chance.choice([0, len(parts), len(parts)]), last.prompt + "\n")
        joined.append(Case(" ".join(parts), "joined", "joined", last.source, last.evidence))
    return joined


def rows(index: Index, cases: list[Case], words: list[Words]) -> Iterator[Row]:
    cli, *libraries = index.sources
    chance = random.Random(0)
    for fold in range(FOLDS):
        words[fold].install(index.lexicon)
        held = [case for case in cases if fold_of(case) == fold]
        for case in held + joined_prompts(fold, held):
            own = [s for s in libraries if s.name == case.group]
            # Another library's question may well be this one's too, so it teaches nothing.
            is_general = case.group not in data.LIBRARIES
            others = [
                s for s in libraries if is_general and chance.random() < SILENCE_SHARE_PER_LIBRARY
            ]
            for source in [cli, *own, *others]:
                query = Query(case.prompt, index.lexicon, list(dict.fromkeys([cli, source])))
                if not query.all_terms or not (hits := rank(query, source)):
                    continue
                is_wanted = case.source == source.name
                text = extracts.render(extracts.choose(hits, 4000)) if is_wanted else ""
                of_words, of_search = (
                    gate.word_signals(query, source),
                    gate.search_signals(query, source, hits),
                )
                yield Row(
                    case, source.name, of_words, of_search, case.is_answered_by(text), len(text)
                )
