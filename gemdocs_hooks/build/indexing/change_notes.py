"""What a package's changelog and guides say has become of a name, picked out ahead of need."""

import re
from collections.abc import Iterable, Iterator

from gemdocs_hooks.build.indexing.framing import as_quoted
from gemdocs_hooks.core.symbols import CHANGES, Symbol

LONGEST_NOTE = 300
MOST_NOTES = 2
MOST_NAMES_IN_NOTE = 12
_GIVES_SUCCESSOR = re.compile(
    r"(?i)renam|replac|instead|in favou?r|is now|are now|moved|supersed|→|` ?[-=]> ?`"
)
_TELLS_OF_LOSS = re.compile(r"(?i)remov|deprecat|\bdrop|no longer|breaking")
_ABOUT_UPGRADING = re.compile(r"(?i)migrat|upgrad|breaking|deprecat|remov")
# A fenced block, a heading, a table's row, or a paragraph or list item up to the next of any.
_BLOCK = re.compile(
    r"^[ \t]*(`{3,}).*?^[ \t]*\1|^[#|][^\n]*"
    r"|^[^\n]+(?:\n(?![ \t]*(?:[-*+] |\d+\. |```|[#|]|$))[^\n]+)*",
    re.M | re.S,
)
_REFERENCE = re.compile(r"\(?\[(?:#\d+|`?[0-9a-f]{7,}`?|@[\w-]+)\]\([^()\s]*\)\)?")
_LINK = re.compile(r"\[([^][]*)\]\([^()\s]*\)")
_OPENING = re.compile(r"^(?:[-*+] +|[0-9a-f]{7,}: )+")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) +(?=[A-Z`])")
_CODE = re.compile(r"`([^`]{3,80})`|\b([a-z]+(?:[A-Z_]\w+)|(?:[A-Z][a-z]+){2,})\b")
_NAME = re.compile(r"[A-Za-z_]\w{2,}")


def change_notes(guides: Iterable[str]) -> list[Symbol]:
    """A hidden symbol for each name. Notes that name a successor go first, and then the newest."""
    by_name: dict[str, list[str]] = {}
    for guide in guides:
        for note in _notes_in(guide):
            for name in _names_in(note):
                by_name.setdefault(name, []).append(note)
    symbols = []
    for name, notes in by_name.items():
        best = sorted(dict.fromkeys(notes), key=lambda note: not _GIVES_SUCCESSOR.search(note))
        symbol = Symbol(CHANGES + name, "variable")
        symbol.summary = as_quoted("\n".join(best[:MOST_NOTES]))
        symbol.is_public = False
        symbols.append(symbol)
    return symbols


def _notes_in(guide: str) -> Iterator[str]:
    heading = ""
    for found in _BLOCK.finditer(guide):
        block = found[0]
        if block.startswith("#"):
            heading = block
        elif block.startswith("|") and _ABOUT_UPGRADING.search(heading):
            yield " ".join(block.split())[:LONGEST_NOTE]
        elif not found[1] and _tells_of_change(block):
            yield from _telling_sentences(_plain(block))


def _tells_of_change(text: str) -> bool:
    return bool(_TELLS_OF_LOSS.search(text) or _GIVES_SUCCESSOR.search(text))


def _plain(block: str) -> str:
    text = _LINK.sub(r"\1", _REFERENCE.sub("", block))
    return _OPENING.sub("", " ".join(text.split()))


def _telling_sentences(text: str) -> Iterator[str]:
    """The advice often stands in the sentence after the one that tells of the loss."""
    sentences = [text] if len(text) <= LONGEST_NOTE else _SENTENCE_BREAK.split(text)
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=True):
        if _tells_of_change(sentence):
            both = f"{sentence} {following}".strip()
            yield both if len(both) <= LONGEST_NOTE else sentence[:LONGEST_NOTE]


def _names_in(note: str) -> list[str]:
    code = " ".join(quoted or spelt for quoted, spelt in _CODE.findall(note))
    return list(dict.fromkeys(_NAME.findall(code)))[:MOST_NAMES_IN_NOTE]
