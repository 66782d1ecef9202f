"""Chooses which prompts are put to which docs, and in what setting."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from zlib import crc32

from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.hook.wire import Event
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.retrieval import read_query
from training import corpus, data
from training.composing import Composer
from training.data import Case
from training.word_examples import NOT_THE_CLI

FOLDS = 5
# The chance that a prompt about nothing, or about the CLI, is put to any one guide or stack.
SHARE_PER_GUIDE, SHARE_PER_STACK = 0.009, 0.05
LOGS_PER_GUIDE, LOGS_PER_STACK = 0.035, 0.16
BRIEFS_PER_GUIDE, BRIEFS_PER_STACK = 8, 80
CHORES_PER_LIBRARY = 16
PASTED_PER_GUIDE, PASTED_PER_STACK = 16, 50
CLI_BURIED, CLI_AMONG_WORK, BURIED_PER_LIBRARY = 300, 500, 3
_GROUPS = [*data.LIBRARIES, *data.STACKS]


@dataclass(frozen=True)
class Trial:
    """One prompt, as a hook would meet it."""

    case: Case
    index: Index
    need: Need
    setting: str
    """The guide or the stack that it is put to, or the CLI's source."""
    fold: int


def fold_of(case: Case) -> int:
    """A library's prompts stay together, as do a person's, or their own words would vote."""
    if case.group in _GROUPS:
        return _GROUPS.index(case.group) % FOLDS
    return crc32((case.owner or case.prompt).encode()) % FOLDS


def query_of(index: Index, prompt: str) -> Query:
    need = Need(prompt)
    need.sources = [CLI_SOURCE]
    return read_query(index, need)


def cli_trials(index: Index, cases: list[Case]) -> Iterator[Trial]:
    yield from (_trial(case, index, CLI_SOURCE, CLI_SOURCE) for case in cases)
    chance = random.Random(0)
    composer = Composer(cases, chance)
    questions = _questions_naming("gemini", CLI_SOURCE, cases)
    plain = [case for case in cases if case.group in ("asks/plain", "asks/sentences")]
    longer = [(case, composer.buried(case)) for case in chance.sample(questions, CLI_BURIED)]
    for case in chance.sample(plain, CLI_AMONG_WORK):
        longer += [(case, composed) for composed in composer.among_work(case)]
    for case, composed in longer:
        yield replace(_trial(composed, index, CLI_SOURCE, CLI_SOURCE), fold=fold_of(case))


def _questions_naming(name: str, source: str, cases: list[Case]) -> list[Case]:
    questions = [case for case in cases if case.source == source and case.prompt.endswith("?")]
    return [case for case in questions if name in case.prompt.lower()]


def guide_trials(index: Index, cases: list[Case]) -> Iterator[Trial]:
    """Another library's question may well be this one's too, so those are left out."""
    chance = random.Random(0)
    general = list(filter(_is_general, cases))
    composer = Composer(cases, chance)
    edits = [case for case in cases if case.files and not case.source]
    for record in index.records()[1:]:
        name = record["name"].removesuffix(corpus.FEW_PAGES_SUFFIX)
        own = [case for case in cases if case.group == name]
        others = chance.sample(general, int(len(general) * SHARE_PER_GUIDE))
        others += composer.mentions(name) + composer.long_briefs([name], BRIEFS_PER_GUIDE)
        others += map(composer.pasted, chance.sample(edits, PASTED_PER_GUIDE))
        if name != record["name"]:
            own = _within(own, index.open(record))
        else:
            others += _logged(cases, [name], LOGS_PER_GUIDE, chance)
        yield from (_trial(case, index, record["name"], name) for case in own + others)
        for case in _questions_naming(name, name, own)[:BURIED_PER_LIBRARY]:
            buried = _trial(composer.buried(case), index, record["name"], name)
            yield replace(buried, fold=fold_of(case))
        for chore, fold in _chores(name, chance):
            yield replace(_trial(chore, index, record["name"], name), fold=fold)


def _chores(name: str, chance: random.Random) -> Iterator[tuple[Case, int]]:
    """Each keeps its fold whatever library it names, or its own words would vote against it."""
    for chore in chance.sample(data.chores(), CHORES_PER_LIBRARY):
        yield data.naming(chore, chance.choice([name, name, name.title()])), fold_of(chore)


def _within(cases: list[Case], few_pages: Segments) -> list[Case]:
    pages = {page["path"] for page in few_pages.pages()}
    kept = [case for case in cases if not case.source or pages.intersection(case.pages)]
    return [replace(case, kind="a few pages") for case in kept]


def stack_trials(name: str, index: Index, cases: list[Case]) -> Iterator[Trial]:
    """Half of the ordinary prompts follow a read, as most do in real work."""
    chance = random.Random(name)
    own = [case for case in cases if case.group == name]
    general = list(filter(_may_come_in_a_stack, cases))
    files = [case.files for case in own if case.files]
    others = chance.sample(general, int(len(general) * SHARE_PER_STACK))
    libraries = sorted({case.source for case in own} - {""})
    others += _logged(cases, libraries, LOGS_PER_STACK, chance)
    others[::2] = [replace(case, read=chance.choice(files)) for case in others[::2]]
    composer = Composer(cases, chance)
    others += composer.long_briefs(libraries, BRIEFS_PER_STACK)
    situation = Situation(Event({}), index)
    for case in own + others:
        yield Trial(case, index, _need_with_files(case, situation), name, fold_of(case))
    for case in chance.sample([case for case in own if case.files], PASTED_PER_STACK):
        pasted = composer.pasted(case)
        yield Trial(pasted, index, Need(pasted.prompt), name, fold_of(case))
    for library in libraries:
        for case in _questions_naming(library, library, own)[:1]:
            buried = composer.buried(case)
            yield Trial(buried, index, Need(buried.prompt), name, fold_of(case))
        for chore, fold in _chores(library, chance):
            yield Trial(chore, index, Need(chore.prompt), name, fold)


def _logged(cases: list[Case], names: list[str], share: float, chance: random.Random) -> list[Case]:
    """A fair sample, and then all others that hold a library's name or want its docs."""
    named = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b", re.I)
    found = []
    for case in cases:
        if case.group != data.LOGS or case.source == data.ANY_LIBRARY:
            continue
        if chance.random() < share:
            found.append(case)
        elif case.source in names or named.search(case.prompt):
            found.append(replace(case, kind="picked for its library"))
    return found


def _need_with_files(case: Case, situation: Situation) -> Need:
    need = Need(case.prompt)
    for path, text in case.attached:
        need.attached += situation.libraries_imported(path, text)
    for path, text in case.read:
        need.in_play += situation.libraries_imported(path, text)
    return need


def _may_come_in_a_stack(case: Case) -> bool:
    return _is_general(case) and case.group not in NOT_THE_CLI


def _is_general(case: Case) -> bool:
    return case.group not in (*_GROUPS, data.LOGS) and case.source != data.ANY_LIBRARY


def _trial(case: Case, index: Index, source: str, setting: str) -> Trial:
    need = Need(case.prompt)
    need.sources = [source]
    return Trial(case, index, need, setting, fold_of(case))
