"""What is taken from a gate's logit, for the things that training's prompts show too seldom."""

from math import log

from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.wanted import Wanted

LONG_PROMPT, PER_LENGTH, MOST_FOR_LENGTH = 900, 3.0, 5.0
MOST_FOR_CROWDING = 2.5
CLEAR_DEFINITION, PER_DEFINITION = 0.5, 2.0
ANY_PRODUCT, FOREIGN_PRODUCT = 0.5, 1.5
SELDOM_MENTIONED = 0.005
MOST_WORDS_READ = 200
USUAL_LOGGEDNESS, PER_LOGGEDNESS = -0.5, 2.0
LENIENCE_FOR_TASKS = 1.5
UNUSED, UNUSED_AND_UNNAMED, UNUSED_AND_UNASKED = 2.0, 3.0, 6.0


def of_length(prompt: str, query: Query, signals: dict[str, float]) -> float:
    """A long brief matches any library's docs. It must put a question, best to this source."""
    doubt = min(PER_LENGTH * log(max(len(prompt) / LONG_PROMPT, 1.0)), MOST_FOR_LENGTH)
    if not doubt or not query.puts_a_question:
        return doubt
    return 0.0 if signals["named_in_ask"] else doubt / 3


def of_crowding(peers: int, defining_chance: float) -> float:
    """Words alone share their odds with a source's peers. A name that it defines is its own."""
    return min(log(peers), MOST_FOR_CROWDING) * (1 - defining_chance)


def against_a_definition(signals: dict[str, float]) -> float:
    """Less than none, for a question whose best passages document a symbol that it names."""
    is_clear = signals["is_symbol"] and signals["defining_chance"] > CLEAR_DEFINITION
    return -PER_DEFINITION * signals["defining_chance"] * is_clear * signals["is_question"]


def of_other_products(wanted: Wanted) -> float:
    """How to retry a step in GitHub Actions matches the docs of any library that can retry."""
    source = wanted.source
    known = wanted.other_technologies()
    named = known | (_proper_names(wanted.query) - wanted.name_terms)
    seldom = SELDOM_MENTIONED * source.passage_count
    is_foreign = any(source.frequency(term) <= seldom for term in named)
    return ANY_PRODUCT * bool(known) + FOREIGN_PRODUCT * is_foreign


def _proper_names(query: Query) -> set[str]:
    """The terms of the words with a capital that the start of a sentence does not explain."""
    names = set()
    words = query.text.split()[:MOST_WORDS_READ]
    for before, written in zip([".", *words], words, strict=False):
        word = written.strip("(),.:;?!\"'")
        if word.isalpha() and word[0].isupper() and not word.isupper():
            term = query.lexicon.stem(word.lower())
            is_plain = word.istitle() and query.lexicon.word(term).is_english
            if not (is_plain and before[-1] in ".?!:"):
                names.add(term)
    return names


def of_everyday_talk(query: Query) -> float:
    """People steer an agent in words that the gates seldom met, and that match by chance."""
    return PER_LOGGEDNESS * max(query.vote(query.all_terms, "logged") - USUAL_LOGGEDNESS, 0.0)


def of_steering(query: Query) -> float:
    """The same for a library. Real tasks that want its docs sound so too, so it takes more."""
    return 0.0 if query.puts_a_question else max(of_everyday_talk(query) - LENIENCE_FOR_TASKS, 0.0)


def of_unused_library(query: Query, signals: dict[str, float], has_its_name: bool) -> float:
    """Its docs define many names that other code has too, such as `DATABASE_URL`."""
    if has_its_name:
        return UNUSED
    if query.puts_a_question or signals["has_error"]:
        return UNUSED_AND_UNNAMED
    return UNUSED_AND_UNASKED + of_everyday_talk(query)
