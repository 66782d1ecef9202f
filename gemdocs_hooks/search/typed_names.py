"""The words that a prompt writes as code, and so means as a symbol's name."""

from gemdocs_hooks.search.terms import IDENTIFIER, LONGEST_TERM, chunks

MOST_NAMES = 12
_BETWEEN_STEPS = str.maketrans("./:@", "    ")


def term_of_name(name: str) -> str:
    """Every passage of a symbol has this term, even if its name is a plain word such as `merge`."""
    return IDENTIFIER + name.lower()[-LONGEST_TERM:]


def typed_names(text: str) -> list[str]:
    """`df.merge()` gives "df" and "merge"."""
    words = text.split()
    following = zip([".", *words], words, strict=False)
    code = [word for before, word in following if _is_code(word, before)]
    steps = " ".join(chunks(" ".join(code))).translate(_BETWEEN_STEPS).split()
    return list(dict.fromkeys(steps))[:MOST_NAMES]


def _is_code(word: str, before: str) -> bool:
    if word[0] in "`@.<" or "(" in word[1:]:
        return True
    bare = word.strip(".,:;?!()\"'")
    if bare.istitle() and bare.isalpha():  # a class, unless it opens a sentence
        return len(bare) > 1 and before[-1] not in ".?!:"
    return "." in bare or "_" in bare or not (bare.islower() or bare.isupper())
