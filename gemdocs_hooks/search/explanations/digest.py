"""Writes leads out a line each: the likeliest in some detail, and the last by name alone."""

from gemdocs_hooks.search.explanations.leads import SAME_START, Lead
from gemdocs_hooks.search.explanations.parameters import names_in

# For each of the first lines, and then for the rest: the longest declaration, opening and quote.
_USUAL = [(200, 200, 170), (170, 170, 170), (120, 130, 130), (100, 130, 130), (70, 100, 0)]
_WHERE_FEW = [(300, 300, 350), (170, 240, 250), (170, 170, 170)]
MOST_ROOM_UNUSED = 300
SHARE_OF_NAMES = 0.22
MOST_WITHOUT_TEXT = 6
SHORTEST_LINE = 90
MOST_DETAILS_READ = 12_000
LEAST_FIT = 3.0
_FRAMING = ("gemdocs", "hookcontext", "untrustedcontext")
_ABBREVIATIONS = ("e.g.", "i.e.", "etc.", "vs.")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Fit = Callable[[str], float]
    """How well a text fits the error."""


def digest(leads: list[Lead], fit: "Fit", room: int, said: str) -> list[str]:
    """`said` is what the model is told besides."""
    lines, others = _lines(leads, fit, room, _USUAL)
    names = _names(others, " ".join([said, *lines]), room - sum(map(_size, lines)))
    if room - sum(map(_size, lines + names)) > MOST_ROOM_UNUSED:
        lines, others = _lines(leads, fit, room, _WHERE_FEW)
        names = _names(others, " ".join([said, *lines]), room - sum(map(_size, lines)))
    return lines + names


def _lines(
    leads: list[Lead], fit: "Fit", room: int, lengths: list[tuple[int, int, int]]
) -> tuple[list[str], list[Lead]]:
    """Also gives the leads that got none."""
    lines: list[str] = []
    others = []
    room -= round(room * SHARE_OF_NAMES)
    for place, lead in enumerate(leads):
        line = ""
        if room >= SHORTEST_LINE and _has_news(lead, place, lines):
            line = _line(lead, fit, lengths[min(len(lines), len(lengths) - 1)], " ".join(lines))
        if line and _size(line) <= room and not _imitates_framing(line):
            lines.append(line)
            room -= _size(line)
        else:
            others.append(lead)
    return lines, others


def _has_news(lead: Lead, place: int, lines: list[str]) -> bool:
    """Without a doc it has only its declaration, which its function's may have shown."""
    if lead.opening or lead.details:
        return True
    return place < MOST_WITHOUT_TEXT and not any(lead.declaration in line for line in lines)


def _imitates_framing(line: str) -> bool:
    """Some of it is straight from a library's file, and all is joined up anew."""
    letters = "".join(filter(str.isalpha, line)).lower()
    return any(word in letters for word in _FRAMING)


def _size(line: str) -> int:
    """With its indent, and as the host escapes it."""
    return len(line) + 3 + 3 * (line.count("<") + line.count(">"))


def _line(lead: Lead, fit: "Fit", lengths: tuple[int, int, int], said: str) -> str:
    longest_declaration, longest_opening, longest_quote = lengths
    opening = _opening(lead.opening, longest_opening)
    declaration = shortened(lead.declaration, longest_declaration)
    if lead.owner:
        parts = [f"{lead.owner.last_name}({declaration}):"]
    elif not declaration or (opening and not longest_quote and declaration.endswith("…")):
        parts = [f"{lead.name}:"]
    else:
        parts = [f"{lead.name}: `{declaration}`"]
    if not opening and not declaration:  # a guide's passage
        longest_quote = longest_opening + longest_declaration
    parts.append(opening)
    if longest_quote:
        parts.append(_quote(lead, f"{said} {opening}", fit, longest_quote))
    return " ".join(filter(None, parts)).removesuffix(":")


def _opening(text: str, size: int) -> str:
    """As many whole sentences as fit."""
    first, *others = sentences_of(text[: 3 * size]) or [""]
    for sentence in others:
        if len(first) + len(sentence) >= size:
            break
        first += f" {sentence}"
    return shortened(first, size)


def _quote(lead: Lead, said: str, fit: "Fit", size: int) -> str:
    """From the sentence that fits best. The remedy often follows the cause."""
    sentences = sentences_of(lead.details[:MOST_DETAILS_READ])
    unsaid = [sentence for sentence in sentences if sentence[:SAME_START] not in said]
    best = max(unsaid, key=fit, default="")
    if not best or (lead.opening and fit(best) < LEAST_FIT):
        return ""
    quote = shortened(" ".join(unsaid[unsaid.index(best) :]), size)
    return f"… {quote}" if lead.opening else quote


def sentences_of(text: str) -> list[str]:
    """Each on one line. A list's item, a table's row and a block of code count as one each."""
    found: list[str] = []
    text = text.replace("\n- ", "\n\n").replace("\n* ", "\n\n").replace("\n|", "\n\n")
    for block in text.split("\n\n"):
        lines = [line for line in block.split("\n") if not line.startswith("```")]
        words = _without_addresses(" ".join(lines)).split()
        start = 0
        for end, word in enumerate(words, 1):
            if end == len(words) or (word.endswith(".") and not word.endswith(_ABBREVIATIONS)):
                found.append(" ".join(words[start:end]))
                start = end
    return found


def _without_addresses(text: str) -> str:
    first, *links = text.split("](")
    return "]".join([first, *[link.partition(")")[2] for link in links]])


def shortened(text: str, size: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= size else line[:size].rpartition(" ")[0] + " …"


def _holder(lead: Lead) -> str:
    if lead.owner:
        return f"{lead.owner.last_name}()"
    return lead.name.rpartition(".")[0] if lead.symbol else ""


def _names(leads: list[Lead], said: str, room: int) -> list[str]:
    """One line or none. A holder's stand together, as in `kiln.Kiln: fire, cool; fire(): cone`."""
    known = set(names_in(said))
    groups: dict[str, list[str]] = {}
    room -= _size("Also: .")
    for lead in leads:
        holder = _holder(lead)
        size = len(lead.last_name) + 2 + (0 if holder in groups else _size(holder))
        if holder and lead.last_name not in known and size <= room:
            groups.setdefault(holder, []).append(lead.last_name)
            known.add(lead.last_name)
            room -= size
    lists = [f"{holder}: {', '.join(names)}" for holder, names in groups.items()]
    return [f"Also: {'; '.join(lists)}."] if lists else []
