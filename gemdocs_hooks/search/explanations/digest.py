"""Writes leads out a line each: the likeliest in some detail, and the last by name alone."""

from gemdocs_hooks.code.signatures import declarations_of
from gemdocs_hooks.core.shortening import received_size, short_line
from gemdocs_hooks.search.explanations.leads import SAME_START, Lead
from gemdocs_hooks.search.explanations.wording import names_in

# For each of the first lines, and then for the rest: the longest declaration, opening and quote.
_LENGTHS = [(170, 280, 170), (130, 170, 150), (100, 130, 130), (100, 130, 130), (70, 100, 0)]
MOST_ROOM_UNUSED = 250
SHARE_OF_NAMES = 0.26
MOST_LINES = 14
SHORTEST_LINE = 70
MOST_DETAILS_READ = 4000
LEAST_FIT = 3.0
_FRAMING = ("gemdocs", "hookcontext", "untrustedcontext")
_ABBREVIATIONS = ("e.g.", "i.e.", "etc.", "vs.")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Fit = Callable[[str], float]
    """How well a text fits the error."""


def digest(leads: list[Lead], fit: "Fit", room: int, said: str) -> list[str]:
    """`said` is what the model is told besides. Where leads are few, each gets more room."""
    lines = _digest(leads, fit, room, said, 1)
    if room - sum(map(_size, lines)) > MOST_ROOM_UNUSED:
        return _digest(leads, fit, room, said, 2)
    return lines


def _digest(leads: list[Lead], fit: "Fit", room: int, said: str, stretch: int) -> list[str]:
    lines: list[str] = []
    others = []
    left = round(room * (1 - SHARE_OF_NAMES / stretch))
    for place, lead in enumerate(leads):
        line = ""
        if left >= SHORTEST_LINE and place < MOST_LINES:
            lengths = [stretch * size for size in _LENGTHS[min(len(lines), len(_LENGTHS) - 1)]]
            line = _line(lead, fit, lengths, " ".join(lines))
        if line and _size(line) <= left and not _imitates_framing(line):
            lines.append(line)
            left -= _size(line)
        else:
            others.append(lead)
    return lines + _names(others, [said, *lines], room - sum(map(_size, lines)))


def _imitates_framing(line: str) -> bool:
    """Some of it is straight from a library's file, and all is joined up anew."""
    letters = "".join(filter(str.isalpha, line)).lower()
    return any(word in letters for word in _FRAMING)


def _size(line: str) -> int:
    """With its indent, and as the host escapes it."""
    return received_size(line) + 3


def _line(lead: Lead, fit: "Fit", lengths: list[int], said: str) -> str:
    """Empty if it has nothing to add to what is said."""
    longest_declaration, longest_opening, longest_quote = lengths
    if lead.kind in ("guide", "passage"):
        quote = _quote(lead, said, fit, longest_opening + longest_declaration)
        return f"{_short_name(lead)}: {quote}" if quote else ""
    opening = _opening(lead.opening, longest_opening)
    if not opening and (lead.declaration or lead.last_name) in said:
        return ""
    quote = _quote(lead, f"{said} {opening}", fit, longest_quote) if longest_quote else ""
    return " ".join(filter(None, [_head(lead, longest_declaration), opening, quote])).removesuffix(
        ":"
    )


def _head(lead: Lead, size: int) -> str:
    """Its name and its declaration."""
    if lead.kind == "parameter" and lead.symbol:
        has_type_in_doc = lead.opening.startswith("(")
        declaration = lead.name if has_type_in_doc else short_line(lead.declaration, size)
        return f"{lead.symbol.last_name}({declaration}):"
    if not lead.declaration:
        return f"{_short_name(lead)}:"
    declaration = _declaration(lead, size)
    if lead.is_symbol and declaration.startswith(lead.last_name):
        return f"`{_short_name(lead)}{declaration.removeprefix(lead.last_name)}`"
    return f"{_short_name(lead)}: `{declaration}`"


def _declaration(lead: Lead, size: int) -> str:
    """The names of all parameters say more than the types of the first two."""
    first = lead.declaration.partition("\n")[0]
    names = declarations_of(lead.symbol) if lead.symbol and len(first) > size else {}
    if len(names) > 2 and ": " in first:
        listed = [f"*, {name}" if f"*, {name}:" in first else name for name in names]
        return short_line(f"{first.partition('(')[0]}({', '.join(listed)})", size)
    return short_line(lead.declaration, size)


def _short_name(lead: Lead) -> str:
    """A class's member needs no import path."""
    steps = lead.name.split(".")
    is_in_class = lead.symbol and len(steps) > 2 and not steps[-2].islower()
    return ".".join(steps[-2:]) if is_in_class else lead.name


def _opening(text: str, size: int) -> str:
    """As many whole sentences as fit."""
    first, *others = sentences_of(text[: 3 * size]) or [""]
    for sentence in others:
        if len(first) + len(sentence) >= size:
            break
        first += f" {sentence}"
    return short_line(first, size)


def _quote(lead: Lead, said: str, fit: "Fit", size: int) -> str:
    """From the sentence that fits best. The remedy often follows the cause."""
    sentences = sentences_of(lead.details[:MOST_DETAILS_READ])
    unsaid = [sentence for sentence in sentences if sentence[:SAME_START] not in said]
    best = max(unsaid, key=fit, default="")
    if not best or (lead.opening and fit(best) < LEAST_FIT):
        return ""
    quote = short_line(" ".join(unsaid[unsaid.index(best) :]), size)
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
            if word[-1] == "." and not word.endswith(_ABBREVIATIONS):
                found.append(" ".join(words[start:end]))
                start = end
        found.append(" ".join(words[start:]))
    return list(filter(None, found))


def _without_addresses(text: str) -> str:
    first, *links = text.split("](")
    return "]".join([first, *[link.partition(")")[2] for link in links]])


def _holder(lead: Lead) -> str:
    if lead.kind == "parameter" and lead.symbol:
        return f"{lead.symbol.last_name}()"
    return _short_name(lead).rpartition(".")[0] if lead.is_symbol else ""


def _shown_names(texts: list[str]) -> set[str]:
    """As code. In "to convert it", no reader would find that there is a method `convert`."""
    code = [part for text in texts for part in text.split("`")[1::2]]
    heads = [text.partition(" ")[0] for text in texts]
    return set(names_in(" ".join([*code, *heads])))


def _names(leads: list[Lead], said: list[str], room: int) -> list[str]:
    """One line or none. A holder's stand together, as in `kiln.Kiln: fire, cool; fire(): cone`."""
    known = _shown_names(said)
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
