"""The one tokeniser: text to terms, for pages, phrasings and prompts alike.

A word gives its stem. An identifier gives itself, marked with a backtick, and then its parts.
An acronym stays whole.
"""

from gemdocs_hooks.search import stems

IDENTIFIER = "`"
LONGEST_TERM = 64
LONGEST_ACRONYM = 5
_JOINERS = "._-/@$:"
_SEPARATORS = bytes(c for c in range(128) if not chr(c).isalnum() and chr(c) not in _JOINERS)
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Stemmer = Callable[[str], str]


def chunks(text: str) -> list[str]:
    """Words and identifiers as written, without the punctuation around them."""
    return text.encode("utf-8", "replace").translate(_TO_SPACES, b"'").decode().split()


def terms(text: str) -> list[str]:
    return [term for chunk in chunks(text) for term in chunk_terms(chunk)]


def chunk_terms(chunk: str, stem: "Stemmer" = stems.stem) -> list[str]:
    if not chunk.isascii():
        return [term for run in script_runs(chunk) for term in _run_terms(run, stem)]
    chunk = chunk.rstrip(_JOINERS).lstrip("_$:")[: 4 * LONGEST_TERM]
    if _is_acronym(singular := chunk.removesuffix("s")):
        return [singular.lower()]
    if chunk.isalpha() and (chunk[1:].islower() or chunk.isupper()):
        return [stem(chunk.lower()[:LONGEST_TERM])]
    return _identifier_terms(chunk, stem)


def _is_acronym(word: str) -> bool:
    return word.isupper() and word.isalpha() and 1 < len(word) <= LONGEST_ACRONYM


def _identifier_terms(chunk: str, stem: "Stemmer") -> list[str]:
    pieces = _split(chunk, "./:@")
    parts = [_words(piece) for piece in pieces]
    words = [word for part in parts for word in part]
    found = [stem(word[:LONGEST_TERM]) for word in words]
    if _is_plain(chunk, words):
        return found
    names = [chunk]
    if len(pieces) > 1:
        names += [piece for piece, part in zip(pieces, parts, strict=True) if len(part) > 1]
    return [IDENTIFIER + name.lower()[-LONGEST_TERM:] for name in names] + found


def _is_plain(chunk: str, words: list[str]) -> bool:
    """One word, a number, or ordinary hyphenation as in "read-only"."""
    if not any(map(str.isalpha, chunk)):
        return True
    return len(words) <= 2 and chunk.lower() == "-".join(words)


def pairs(terms: list[str]) -> list[str]:
    return [f"{first} {second}" for first, second in zip(terms, terms[1:], strict=False)]  # noqa: RUF007


def script_runs(chunk: str) -> list[str]:
    """Split where Chinese, Japanese or Korean meets another script, and at wide punctuation."""
    kept, previous = [], False
    for character in chunk:
        if character == "’":
            continue
        is_letter = character.isalnum() or character in _JOINERS or _is_mark(character)
        if is_unspaced(character) != previous:
            kept.append(" ")
        kept.append(character if is_letter else " ")
        previous = is_unspaced(character)
    return "".join(kept).split()


def is_unspaced(character: str) -> bool:
    """Whether spaces cannot be trusted to end a word in this character's script."""
    return "\u3040" <= character <= "\ud7af" or "\u0e00" <= character <= "\u0e7f"


def _is_mark(character: str) -> bool:
    return "\u0300" <= character <= "\u036f" or "\u0900" <= character <= "\u0e7f"


def _run_terms(run: str, stem: "Stemmer") -> list[str]:
    if run.isascii():
        return chunk_terms(run, stem)
    if is_unspaced(run[0]):
        return [run[at : at + 2] for at in range(max(1, len(run) - 1))]
    return [word.lower()[:LONGEST_TERM] for word in _split(run, _JOINERS)]


def _split(text: str, separators: str) -> list[str]:
    for separator in separators:
        text = text.replace(separator, " ")
    return text.split()


def _words(piece: str) -> list[str]:
    """`maxHTTPRetries_count` gives max, http, retries and count."""
    if not (piece.islower() or piece.isupper()):
        neighbours = zip(" " + piece, piece, piece[1:] + " ", strict=False)
        piece = "".join([" " + c if c.isupper() and _opens(b, a) else c for b, c, a in neighbours])
    return _split(piece.lower(), "_-$")


def _opens(before: str, after: str) -> bool:
    """Whether a capital between these starts a word. The L of `URLs` does not."""
    return before.islower() or (before.isupper() and after.islower() and after != "s")
