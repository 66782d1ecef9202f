"""What shows, apart from a match of words, that a prompt is about a source."""

from math import log

from gemdocs_hooks.search.lexicon import Lexicon
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.query import Query, unnamed
from gemdocs_hooks.search.terms import IDENTIFIER
from gemdocs_hooks.search.wanted import Wanted

UNMISTAKABLE = 0.7
SHORTEST_OWN_NAME = 7
LONG_PROMPT, MOST_TIMES_AS_LONG = 400, 8.0
SELDOM_MENTIONED = 0.005
MOST_WORDS_READ = 200
_ENDS_OF_AN_ERROR = ("Error", "Exception", "Warning")
# "react" is also a verb, but seldom in a prompt. "next" and "requests" mostly are plain words.
_TECHNOLOGY_THAT_IS_A_WORD, _PLAIN_WORD = 0.8, 0.6
_JARGON = 0.1
_SELDOM_TYPED = 0.97
"""Rarer than this, a word stands in at most one of training's ordinary prompts."""
_AFTER_A_NAME = ("sdk", "librari", "lib", "crate")
_PLACES_OF_A_NAME = {"in", "with", "using", "does", "can"}
_BEFORE_A_NAME = _PLACES_OF_A_NAME | {"for", "of", "from", "under", "my", "our", "is", "a", "use"}


def evidence(need: Need, wanted: Wanted) -> dict[str, float]:
    query, source = wanted.query, wanted.source
    others = {*need.attached, *need.in_play} - {source.name}
    named = naming(query, source.record["names"])
    name_terms = wanted.name_terms if named and not source.has_phrasings else ()
    return {
        "asking": query.vote(unnamed(query.asked_terms, name_terms), "asking"),
        "all_asking": query.vote(unnamed(query.all_terms, name_terms), "asking"),
        "named": named,
        "name_in_place": bool(named) and _stands_as_a_name(query, source.record["names"]),
        "named_in_ask": bool(named) and not wanted.name_terms.isdisjoint(query.asked_terms),
        **_own_names(wanted),
        "is_attached": source.name in need.attached,
        "is_in_play": source.name in need.in_play,
        "others_in_play": log(1 + len(others)),
        "long_prompt": log(min(max(len(need.text) / LONG_PROMPT, 1.0), MOST_TIMES_AS_LONG)),
    }


def library_evidence(wanted: Wanted, signals: dict[str, float]) -> dict[str, float]:
    """What only a library's gate weighs, and so is not worked out before a search.

    `needing` is high for "make the line dashed", and low for "move the colours into a constant".
    The others show that "retry a step in GitHub Actions" is not about any library that can retry.
    """
    query = wanted.query
    name_terms = wanted.name_terms if signals["named"] else ()
    return {
        "needing": query.vote(unnamed(query.all_terms, name_terms), "needing"),
        "foreign_technology": _has_a_foreign_one(wanted, wanted.other_technologies()),
        "foreign_name": _has_a_foreign_one(wanted, _proper_names(query) - wanted.name_terms),
    }


def _has_a_foreign_one(wanted: Wanted, terms: set[str]) -> bool:
    seldom = SELDOM_MENTIONED * wanted.source.passage_count
    return any(wanted.source.frequency(term) <= seldom for term in terms)


def _proper_names(query: Query) -> set[str]:
    """The terms of the words with a capital that the start of a sentence does not explain."""
    names = set()
    words = query.text.split()[:MOST_WORDS_READ]
    for before, written in zip([".", *words], words, strict=False):
        word = written.strip("(),.:;?!\"'")
        is_capitalised = word.isalpha() and word[0].isupper() and not word.isupper()
        if is_capitalised and not word.endswith(_ENDS_OF_AN_ERROR):
            term = query.lexicon.stem(word.lower())
            is_plain = word.istitle() and query.lexicon.word(term).is_english
            if not (is_plain and before[-1] in ".?!:"):
                names.add(term)
    return names


def _own_names(wanted: Wanted) -> dict[str, float]:
    """Of the names that the source defines, and the prompt uses."""
    query, source = wanted.query, wanted.source
    own_names = list(filter(wanted.is_own_name, query.weights))
    long_names = [term for term in own_names if may_name_a_source(term, query.lexicon)]
    identifiers = [term for term in long_names if term[0] == IDENTIFIER]
    return {
        "own_name": max(map(source.prominence, long_names), default=0.0),
        "own_identifier": max(map(source.prominence, identifiers), default=0.0),
        "own_path": any(_is_own_path(term, wanted) for term in query.weights if "." in term),
        "own_names": log(1 + len(own_names)),
        "own_name_rarity": max([query.lexicon.word(t).rarity for t in long_names], default=0.0),
    }


def may_name_a_source(term: str, lexicon: Lexicon) -> bool:
    """A word with a vector is one that many docs use, as "template" is, and so no one's own."""
    if len(term) < SHORTEST_OWN_NAME or lexicon.word(term).vector:
        return False
    spoken = lexicon.word(lexicon.stem(term.lstrip(IDENTIFIER)))
    # JavaScript and GitHub look like identifiers, but people also type them as plain words.
    return not spoken.is_technology and spoken.rarity > _SELDOM_TYPED


def _is_own_path(term: str, wanted: Wanted) -> bool:
    """Whether it leads to a package's symbol, as `Image.crop` does, or `np.where` in examples."""
    source = wanted.source
    *_, holder, last = term.removeprefix(IDENTIFIER).split(".")
    if not source.record["symbols"] or not source.has_term(IDENTIFIER + last):
        return False
    is_held = holder in source.record["import_names"] or source.has_term(IDENTIFIER + holder)
    return is_held or source.has_term(term)


def is_named(signals: dict[str, float]) -> bool:
    """Unmistakably: by the source's name, or by a prominent identifier of its own."""
    return max(signals["named"], signals["own_name"]) >= UNMISTAKABLE


def naming(query: Query, names: list[list[str]]) -> float:
    """How surely the prompt holds one of these names, from 0 to 1."""
    words = [term for term in query.all_terms if term[0] != IDENTIFIER]
    said = " ".join(["", *words, ""])
    found = [name for name in names if f" {' '.join(name)} " in said]
    found += [name for name in names if _is_said_in_two(name, words)]
    return max([_certainty(query, name) for name in found], default=0.0)


def _is_said_in_two(name: list[str], words: list[str]) -> bool:
    """As "papa parse" for papaparse."""
    is_long = len(name) == 1 and len(name[0]) >= SHORTEST_OWN_NAME
    return is_long and name[0] in map(str.__add__, words, words[1:])


def _stands_as_a_name(query: Query, names: list[list[str]]) -> bool:
    """Even a plain word may be a name where it opens the prompt, or follows "with" or "in"."""
    words = [word.strip("`.,:?!") for word in query.text.lower().split()]
    following = zip(["in", *words], words, strict=False)
    placed = [word for before, word in following if before in _PLACES_OF_A_NAME]
    return any([query.lexicon.stem(word)] in names for word in placed if word.isalpha())


def _certainty(query: Query, name: list[str]) -> float:
    word = query.lexicon.word(name[0])
    if len(name) > 1 or _is_called_a_library(query, name[0]):
        return 1.0
    if len(name[0]) <= 2:
        return 1.0 if _opens_a_path(query, name[0]) else _PLAIN_WORD * word.rarity
    if not word.is_english:
        return 1.0 if word.is_technology else min(word.rarity + _JARGON, 1.0)
    if _is_written_as_a_name(query, name[0]):
        return 1.0
    return _TECHNOLOGY_THAT_IS_A_WORD if word.is_technology else _PLAIN_WORD * word.rarity


def _opens_a_path(query: Query, term: str) -> bool:
    """As `pd` does in `pd.read_csv`."""
    return any(said.startswith(f"{IDENTIFIER}{term}.") for said in query.all_terms)


def _is_called_a_library(query: Query, term: str) -> bool:
    """As in "the requests library" or "python requests"."""
    said = [f"{term} {kind}" for kind in _AFTER_A_NAME] + [f"python {term}"]
    return any(pair in query.pairs for pair in said)


def _is_written_as_a_name(query: Query, term: str) -> bool:
    """With a capital inside a sentence, or as the start of a path, as in `next/image`."""
    words = query.text.split()
    for before, word in zip(words, words[1:], strict=False):  # noqa: RUF007
        if before.lower() in _BEFORE_A_NAME and word.istitle() and word.lower().startswith(term):
            return len(word.rstrip(".,?!:")) <= len(term) + 1
    starts = (f"{IDENTIFIER}{term}/", f"{IDENTIFIER}{term}.config")
    return any(said.startswith(starts) for said in query.all_terms)
