"""Runs every training prompt through the real search, with words fitted on the other prompts."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from zlib import crc32

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search import extracts, gate
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import rank
from training import data
from training.data import Case
from training.words import Words

FOLDS = 5
# The chance that a prompt about nothing, or about the CLI, is put to any one library.
SHARE_PER_LIBRARY = 0.035
MENTIONS_PER_FOLD = 4
IN_PASSING = (
    "this is a {name} project. {prompt}",
    "we use {name} here, but leave that alone. {prompt}",
    "{prompt}, then run the {name} tests",
    "{prompt}. after that commit the {name} bump",
    "in src/{name}-setup.js: {prompt}",
)


@dataclass(frozen=True)
class Row:
    """One prompt put to one source."""

    case: Case
    library: str
    """Empty for the CLI's docs."""
    of_words: dict[str, float]
    of_search: dict[str, float]
    is_wanted: bool
    is_answered: bool
    size: int


def fold_of(case: Case) -> int:
    return crc32(case.prompt.encode()) % FOLDS


def rows(index: Index, cases: list[Case], words: list[Words]) -> Iterator[Row]:
    chance = random.Random(0)
    for fold in range(FOLDS):
        words[fold].install(index.lexicon)
        held = [case for case in cases if fold_of(case) == fold]
        for source in index.sources:
            name = source.name.removesuffix(data.FEW_PAGES_SUFFIX)
            for case in (
                _for_library(source, name, held, chance) if name in data.LIBRARIES else held
            ):
                query = Query(case.prompt, index.lexicon, [index.sources[0], source])
                if query.all_terms and (hits := rank(query, source)):
                    is_wanted = case.source == name
                    text = extracts.render(extracts.choose(hits, 4000)) if is_wanted else ""
                    yield Row(
                        case,
                        name if name in data.LIBRARIES else "",
                        gate.word_signals(query, source),
                        gate.search_signals(query, source, hits),
                        is_wanted,
                        case.is_answered_by(text),
                        len(text),
                    )


def _for_library(
    source: Segments, name: str, cases: list[Case], chance: random.Random
) -> list[Case]:
    """Another library's question may well be this one's too, so those are left out."""
    pages = {page["path"] for page in source.pages()}
    own = [case for case in cases if case.group == name]
    if source.name != name:
        own = [replace(c, group="a few pages") for c in own if not c.source or pages & {*c.pages}]
    general = [case for case in cases if case.group not in data.LIBRARIES]
    coding = [case for case in general if case.group == "silence/coding" and len(case.prompt) < 99]
    mentions = [
        Case(chance.choice(IN_PASSING).format(name=name, prompt=case.prompt), "named in passing")
        for case in chance.sample(coding, MENTIONS_PER_FOLD)
    ]
    return own + mentions + chance.sample(general, int(len(general) * SHARE_PER_LIBRARY))
