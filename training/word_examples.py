"""Which prompts each word model learns from, and how much each counts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache

from gemdocs_hooks.build.indexing.naming import spoken_names
from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.search.query import Query, gate_features, unnamed
from training import data

FEWEST_OWNERS = 3
"""What fewer people wrote in their logs may be private, and says little of anyone else."""
# Each of these was written to mirror a phrasing, so they are harder than people's prompts.
CONTRAST, CONTRAST_WEIGHT = "silence/contrast", 0.6
CASE_WEIGHT, SENTENCE_WEIGHT, TELLING_WEIGHT = 2.0, 0.4, 3.0
LOGS_WEIGHT = 3.0
NEEDING_WEIGHTS = {"task": 2.0, "coding": 2.0, "ask": 0.2}
STAND_IN = "zqxlib"
"""A library's name that no prompt has, and no typo is repaired to."""
# These files say only that a prompt is not about Gemini CLI. Many ask about some other tool.
NOT_THE_CLI = (
    CONTRAST, "silence/coding", "silence/general", "silence/languages", "silence/lookalike",
    "silence/terse",
)  # fmt: skip
# In these, a prompt that names a library often does ask about it.
NOT_OF_LIBRARIES = (*NOT_THE_CLI, "silence/everyday", "silence/pasted")


@dataclass(frozen=True)
class Example:
    case: data.Case
    terms: list[str]
    weight: float
    is_whole: bool = True


def examples_of(case: data.Case, query: Query) -> list[Example]:
    """The gate also votes on single sentences, and none in a silent prompt is about the CLI."""
    if not query.all_terms:
        return []
    examples = [Example(case, query.all_terms, _weight(case))]
    if len(query.sentences) > 1 and case.source != CLI_SOURCE:
        examples += [Example(case, terms, SENTENCE_WEIGHT, False) for terms, _ in query.sentences]
    return examples


def _weight(case: data.Case) -> float:
    if case.group == CONTRAST:
        return CONTRAST_WEIGHT
    if case.group == data.LOGS:
        return LOGS_WEIGHT
    return CASE_WEIGHT if "." in case.group else 1.0


def for_asking(examples: list[Example]) -> list[Example]:
    return [_unnamed(e) for e in examples if e.is_whole and _shows_asking(e.case)]


def for_needing(examples: list[Example]) -> list[Example]:
    changes = map(_unnamed, filter(_is_about_code, examples))
    return [replace(e, weight=NEEDING_WEIGHTS.get(e.case.kind, 1.0)) for e in changes]


def _is_about_code(example: Example) -> bool:
    case = example.case
    is_in_a_project = case.group in (*data.STACKS, data.CHORES, data.EDITS)
    is_beside_a_guide = case.group in data.PACKAGES and case.kind in ("task", "coding")
    return example.is_whole and (is_in_a_project or is_beside_a_guide)


def _shows_asking(case: data.Case) -> bool:
    """Whether its label says if some library's docs are wanted."""
    is_silent_on_that = case.source == CLI_SOURCE or case.group in NOT_OF_LIBRARIES
    # A logged prompt that wants docs mostly shows it by a pasted error, and not by its words.
    is_unclear = case.group == data.LOGS and bool(case.source)
    return not (is_silent_on_that or is_unclear) and case.kind != "lookalike"


def _unnamed(example: Example) -> Example:
    case = example.case
    is_telling = case.group in data.STACKS or case.group == data.CHORES
    weight = TELLING_WEIGHT if is_telling else example.weight
    return replace(example, terms=unnamed(example.terms, _name_terms(example)), weight=weight)


def _name_terms(example: Example) -> set[str]:
    """Those of the library that it is put to, if it names that."""
    case = example.case
    library = case.group if case.group in data.LIBRARIES else case.source
    names = _spoken_names(STAND_IN if case.group == data.EDITS else library or STAND_IN)
    if not any(set(name) <= set(example.terms) for name in names):
        return set()
    return {term for name in names for term in name}


@cache
def _spoken_names(library: str) -> list[list[str]]:
    return [] if library == data.ANY_LIBRARY else spoken_names([library])


def repeated_features(examples: list[Example]) -> set[str]:
    written = Counter[str]()
    owners = defaultdict(set)
    for example in filter(lambda example: example.is_whole, examples):
        for feature in gate_features(example.terms):
            if example.case.owner:
                owners[feature].add(example.case.owner)
            else:
                written[feature] += 1
    repeated = {feature for feature, count in written.items() if count > 1}
    return repeated | {feature for feature in owners if len(owners[feature]) >= FEWEST_OWNERS}
