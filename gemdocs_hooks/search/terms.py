"""The one tokeniser: text to terms, for pages, phrasings and prompts alike.

A word gives its stem. An identifier gives itself, marked with a backtick, and then its parts.
"""

IDENTIFIER = "`"
LONGEST_TERM = 64
_JOINERS = "._-/@$:"
_SEPARATORS = bytes(c for c in range(128) if not chr(c).isalnum() and chr(c) not in _JOINERS)
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_SUFFIXES = (
    ("ization", "iz"), ("isation", "iz"), ("ification", "ify"), ("ation", "at"), ("ically", "ic"),
    ("ssion", "ss"), ("ction", "ct"), ("ution", "ut"), ("etion", "et"),
    ("ied", "y"), ("ing", ""), ("eed", "eed"), ("ed", ""), ("ply", "ply"), ("ly", ""),
)  # fmt: skip
_ENDINGS = tuple(suffix for suffix, _ in _SUFFIXES)
_IRREGULAR = {
    "u": "you", "ur": "your", "wat": "what", "wht": "what", "pls": "pleas", "plz": "pleas",
    "ids": "id", "uis": "ui", "menus": "menu", "cpus": "cpu", "gpus": "gpu", "indices": "index",
}  # fmt: skip
# Stemming would merge these with words that mean something else.
_UNSTEMMED = {"setting", "string", "embed", "nothing", "this", "does", "status", "alias", "news"}


def chunks(text: str) -> list[str]:
    """Words and identifiers as written, without the punctuation around them."""
    return text.encode("utf-8", "replace").translate(_TO_SPACES, b"'").decode().split()


def terms(text: str) -> list[str]:
    return [term for chunk in chunks(text) for term in chunk_terms(chunk)]


def chunk_terms(chunk: str) -> list[str]:
    if not chunk.isascii():
        return [term for run in script_runs(chunk) for term in _run_terms(run)]
    if chunk.isalpha() and (chunk[1:].islower() or chunk.isupper()):
        return [stem(chunk.lower()[:LONGEST_TERM])]
    chunk = chunk.rstrip(_JOINERS).lstrip("_$:")[: 4 * LONGEST_TERM]
    pieces = _split(chunk, "./:@")
    words = [word for piece in pieces for word in _words(piece)]
    found = [stem(word[:LONGEST_TERM]) for word in words]
    if not words or chunk.lower() == words[0] or not any(map(str.isalpha, chunk)):
        return found
    if len(words) == 2 and chunk.lower() == "-".join(words):
        return found  # ordinary hyphenation, as in "read-only"
    names = [chunk, *(piece for piece in pieces if len(pieces) > 1 and len(_words(piece)) > 1)]
    return [IDENTIFIER + name.lower()[-LONGEST_TERM:] for name in names] + found


def pairs(terms: list[str]) -> list[str]:
    return [f"{first} {second}" for first, second in zip(terms, terms[1:], strict=False)]  # noqa: RUF007


def shortenings(word: str) -> list[str]:
    """The word less one letter. Two words one slip apart share one of these, or are one."""
    return [word[:at] + word[at + 1 :] for at in range(len(word))]


def stem(word: str) -> str:
    """A light English stemmer. A library's would take longer to import than a hook may run."""
    if len(word) < 4 or word in _UNSTEMMED or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    if word.endswith(("ies", "ie")):
        word = word[: word.rindex("ie")] + "y"
    elif word[-1] == "s" and word[-2] not in "su":
        word = word[:-1]
    if word.endswith(_ENDINGS) and word not in _UNSTEMMED:
        suffix, replacement = next(pair for pair in _SUFFIXES if word.endswith(pair[0]))
        base = word[: -len(suffix)] + replacement
        if len(base) >= (3 if suffix[-1] in "dg" else 4) and any(v in base for v in "aeiouy"):
            doubled = not replacement and len(base) > 3 and base[-1] == base[-2]
            word = base[:-1] if doubled and base[-1] not in "lsfz" else base
        elif base == "us":
            return "use"
    if len(word) > 6 and word.endswith(("urat", "irat", "ormat", "entat", "llat")):
        word = word[:-2]
    if len(word) > 6 and word.endswith(("ell", "oll")):
        return word[:-1]
    return word[:-1] if len(word) > 3 and word[-1] == "e" else word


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


def _run_terms(run: str) -> list[str]:
    if run.isascii():
        return chunk_terms(run)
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
        before, after = " " + piece, piece[1:] + " "
        piece = "".join(
            " " + c
            if c.isupper() and (b.islower() or (b.isupper() and a.islower() and a != "s"))
            else c
            for b, c, a in zip(before, piece, after, strict=False)
        )
    return _split(piece.lower(), "_-$")
