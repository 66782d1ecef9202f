"""What a whole source is about: its own names, its subject, and the terms that lead to it."""

import re
from heapq import nlargest
from math import log2

from gemdocs_hooks.build.indexing.share import Share
from gemdocs_hooks.build.indexing.vocabulary import Vocabulary
from gemdocs_hooks.search.evidence import UNMISTAKABLE, may_name_a_source
from gemdocs_hooks.search.gate import affinity
from gemdocs_hooks.search.routing import NAMING_WEIGHT
from gemdocs_hooks.search.terms import IDENTIFIER

MOST_TELLING_TERMS = 8000
WEIGHT_PER_AFFINITY = 16
SUBJECT_SHARE = 0.02
_FILE_NAME = re.compile(r"[./]|^`-")


def own_names(share: Share, words: Vocabulary) -> dict[str, float]:
    """The identifiers and coined words that the source defines, each with its prominence."""
    found = dict(share.prominence)
    for term in share.headed:
        uses = len(share.postings.get(term, ()))
        # A heading may well name `package.json` or `--help`, which belong to everyone.
        prominence = 0.3 if _FILE_NAME.search(term) else min(0.4 + 0.1 * log2(1 + uses), 1.0)
        found[term] = max(found.get(term, 0.0), prominence)
    return {term: found[term] for term in sorted(found) if _is_coined(term, words)}


def _is_coined(term: str, words: Vocabulary) -> bool:
    return term[0] == IDENTIFIER or (term.isalpha() and not words.lexicon.word(term).is_english)


def telling_terms(share: Share, names: dict[str, float], words: Vocabulary) -> dict[str, int]:
    """For the directory: the terms that are likelier here than in ordinary talk, with weights."""

    def urgency(term: str) -> float:
        uses = len(share.postings[term])
        return uses * (1 if term[0] == IDENTIFIER else 3) + 20 * names.get(term, 0.0)

    single = [term for term in share.postings if " " not in term and not term.isdigit()]
    weights = {}
    for term in nlargest(MOST_TELLING_TERMS, single, key=urgency):
        rarity = words.lexicon.word(term).rarity if term[0] != IDENTIFIER else 1.0
        found = affinity(len(share.postings[term]), share.passages, rarity)
        weights[term] = max(1, min(round(WEIGHT_PER_AFFINITY * found), NAMING_WEIGHT - 1))
        if names.get(term, 0.0) >= UNMISTAKABLE and may_name_a_source(term, words.lexicon):
            weights[term] += NAMING_WEIGHT
    return weights


def subject_terms(share: Share, words: Vocabulary) -> list[str]:
    """The terms with which its front page begins, and that the rest goes on using."""
    _, opening = min(share.openings, default=(0, ""))
    terms = [term for term in words.terms(opening) if term.isalpha()]
    often = max(2, SUBJECT_SHARE * share.passages)
    subject = {term for term in terms if len(share.postings.get(term, ())) >= often}
    # People say "CLI" for the "command line interface" that docs spell out.
    for three in zip(terms, terms[1:], terms[2:], strict=False):
        initials = "".join(term[0] for term in three)
        if subject.issuperset(three[:1]) and initials in share.postings:
            subject.add(initials)
    return sorted(subject)
