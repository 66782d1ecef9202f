"""The words that a prompt writes as code, and so means as a symbol's name."""

from gemdocs_hooks.search.lexicon import Lexicon
from gemdocs_hooks.search.terms import chunk_terms, chunks

MOST_NAMES = 12
_BETWEEN_STEPS = str.maketrans("./:@", "    ")


def typed_names(text: str, lexicon: Lexicon) -> list[str]:
    """As terms. `df.merge()` gives those of "df" and "merge"."""
    words = text.split()
    following = zip([".", *words], words, strict=False)
    code = [word for before, word in following if _is_code(word, before)]
    steps = " ".join(chunks(" ".join(code))).translate(_BETWEEN_STEPS).split()
    names = [step for step in dict.fromkeys(steps) if step.isascii() and step[0].isalpha()]
    return [term for name in names[:MOST_NAMES] for term in chunk_terms(name, lexicon.stem)[:1]]


def _is_code(word: str, before: str) -> bool:
    if word[0] in "`@" or "(" in word[1:]:
        return True
    bare = word.strip(".,:;?!()\"'")
    if bare.istitle() and bare.isalpha():  # a class, unless it opens a sentence
        return len(bare) > 1 and before[-1] not in ".?!:"
    return "." in bare or "_" in bare or not (bare.islower() or bare.isupper())
