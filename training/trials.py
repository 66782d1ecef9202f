"""Chooses which prompts are put to which docs, and in what setting."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from zlib import crc32

from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.hook.wire import Event
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from training import corpus, data
from training.composing import Composer
from training.data import Case
from training.words import NOT_THE_CLI

FOLDS = 5
# The chance that a prompt about nothing, or about the CLI, is put to any one guide or stack.
SHARE_PER_GUIDE, SHARE_PER_STACK = 0.018, 0.1
BRIEFS_PER_GUIDE, BRIEFS_PER_STACK = 8, 80
CHORES_PER_LIBRARY = 16
PASTED_PER_GUIDE, PASTED_PER_STACK = 16, 50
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
    """A library's prompts stay together, or its own words would vote for it."""
    if case.group in _GROUPS:
        return _GROUPS.index(case.group) % FOLDS
    return crc32(case.prompt.encode()) % FOLDS


def cli_trials(index: Index, cases: list[Case]) -> list[Trial]:
    return [_trial(case, index, CLI_SOURCE, CLI_SOURCE) for case in cases]


def guide_trials(index: Index, cases: list[Case]) -> Iterator[Trial]:
    """Another library's question may well be this one's too, so those are left out."""
    chance = random.Random(0)
    general = list(filter(_is_general, cases))
    composer = Composer(cases, chance)
    edits = [case for case in cases if _has_a_file(case) and not case.source]
    for record in index.records()[1:]:
        name = record["name"].removesuffix(corpus.FEW_PAGES_SUFFIX)
        own = [case for case in cases if case.group == name]
        others = chance.sample(general, int(len(general) * SHARE_PER_GUIDE))
        others += composer.mentions(name) + composer.long_briefs([name], BRIEFS_PER_GUIDE)
        others += map(composer.pasted, chance.sample(edits, PASTED_PER_GUIDE))
        if name != record["name"]:
            own = _within(own, index.open(record))
        yield from (_trial(case, index, record["name"], name) for case in own + others)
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
    files = list(filter(None, [case.attached + case.read for case in own]))
    others = chance.sample(general, int(len(general) * SHARE_PER_STACK))
    others[::2] = [replace(case, read=chance.choice(files)) for case in others[::2]]
    libraries = sorted({case.source for case in own} - {""})
    composer = Composer(cases, chance)
    others += composer.long_briefs(libraries, BRIEFS_PER_STACK)
    situation = Situation(Event({}), index)
    for case in own + others:
        yield Trial(case, index, _need_with_files(case, situation), name, fold_of(case))
    for case in chance.sample(list(filter(_has_a_file, own)), PASTED_PER_STACK):
        pasted = composer.pasted(case)
        yield Trial(pasted, index, Need(pasted.prompt), name, fold_of(case))
    for library in libraries:
        for chore, fold in _chores(library, chance):
            yield Trial(chore, index, Need(chore.prompt), name, fold)


def _has_a_file(case: Case) -> bool:
    return bool(case.attached or case.read)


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
    return case.group not in _GROUPS and case.source != data.ANY_LIBRARY


def _trial(case: Case, index: Index, source: str, setting: str) -> Trial:
    need = Need(case.prompt)
    need.sources = [source]
    return Trial(case, index, need, setting, fold_of(case))
