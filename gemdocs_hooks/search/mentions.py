"""Shares the budget among ranked hits: the likeliest in full, then a line each, then bare names.

How a passage opens, or just a symbol's name, is often all that the model needs, and `get` prints
the rest.
"""

from gemdocs_hooks.core.shortening import received_size, shortened
from gemdocs_hooks.search.extracts import (
    ATTENTION_COST,
    MENTIONS_TITLE,
    Extract,
    choose_extracts,
    render,
    worth_in_characters,
)
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.rank import Hit

MOST_LINES, MOST_NAMES = 10, 40
SYMBOLS_OPENING, PAGES_OPENING = 90, 280
# The share of a passage's worth that is in its line. Most answers come early in a passage.
IN_A_SYMBOLS_LINE, IN_A_SECTIONS_START, MOST_IN_A_LINE = 0.7, 0.55, 0.7
TELLING_START = 300
LINE_COST, NAME_COST = 280, 2
LINE_WITHOUT_OPENING, USUAL_NAME = 50, 20
MOST_FOR_MENTIONS = 0.3
LONGEST_HEADING = 60
_NAMES_TITLE = "- And by name alone: "


def extracts_and_mentions(
    index: Index, hits: list[Hit], budget: int, thrift: float
) -> list[Extract]:
    """`hits` has the best first."""
    worths = {hit: worth_in_characters(index, hit, thrift) for hit in hits[1:]}
    for_lines = [hit for hit in worths if worths[hit] * _share_in_line(hit) >= LINE_COST]
    for_names = [hit for hit in worths if worths[hit] >= NAME_COST and _has_a_name(hit)]
    names_size = USUAL_NAME * min(len(for_names), MOST_NAMES)
    lines_size = sum([LINE_WITHOUT_OPENING + _opening_size(hit) for hit in for_lines[:MOST_LINES]])
    kept_free = min(lines_size + names_size, round(budget * MOST_FOR_MENTIONS))
    chosen = _passages(index, hits, budget - kept_free, thrift)
    if not chosen or not kept_free:
        return chosen
    room = budget - received_size(render(chosen)) - len(f"\n\n{MENTIONS_TITLE}")
    mentions = _Mentions(chosen, room)
    mentions.add_lines(for_lines[: 2 * MOST_LINES], min(names_size, room // 2))
    mentions.add_names(for_names)
    return chosen + mentions.extracts


def _share_in_line(hit: Hit) -> float:
    """Docs with phrasings rank so surely that a runner-up is worth its whole text, or nothing."""
    card = hit.card
    if card.is_minor or hit.source.has_phrasings:
        return 0.0
    if card.is_symbol:
        return IN_A_SYMBOLS_LINE
    share = min(TELLING_START / (8 * card.size + 1), MOST_IN_A_LINE)
    if not card.place:
        return max(share, IN_A_SECTIONS_START)
    return 0.0 if card.has_code else share  # the words before a later example say little


def _has_a_name(hit: Hit) -> bool:
    return "." in hit.card.name and not hit.card.is_minor


def _opening_size(hit: Hit) -> int:
    return SYMBOLS_OPENING if hit.card.is_symbol else PAGES_OPENING


def _passages(index: Index, hits: list[Hit], budget: int, thrift: float) -> list[Extract]:
    """Two short runners-up get the room before a long one that is a little likelier."""
    runners_up = sorted(map(_beyond_its_line, hits[1:]), key=_chance_per_character, reverse=True)
    return choose_extracts(index, hits, budget, thrift, turns=hits[:1] + runners_up)


def _chance_per_character(hit: Hit) -> float:
    return hit.chance / (8 * hit.card.size + ATTENTION_COST)


def _beyond_its_line(hit: Hit) -> Hit:
    return Hit(hit.source, hit.id, hit.card, hit.chance * (1 - _share_in_line(hit)))


class _Mentions:
    """Only sources that have a passage get any, since that cites their version."""

    def __init__(self, chosen: list[Extract], room: int) -> None:
        self.extracts: list[Extract] = []
        self._room = room
        self._labels = {extract.source.label for extract in chosen}
        self._said = {_subject(extract) for extract in chosen}

    def add_lines(self, hits: list[Hit], kept_free: int) -> None:
        for hit in filter(self._is_new, hits):
            if len(self.extracts) == MOST_LINES or self._room - kept_free < LINE_WITHOUT_OPENING:
                return
            mention = Extract(hit)
            line = _line(mention)
            if line and received_size(line) < self._room - kept_free:
                self._said.add(_subject(hit))
                self._add(mention, line)

    def add_names(self, hits: list[Hit]) -> None:
        """A holder's names stand together, as in "`Kiln`: fire, cool; `fire()`: cone"."""
        groups: dict[str, list[str]] = {}
        room = self._room - len(_NAMES_TITLE)
        named: list[Hit] = []
        for hit in filter(self._is_new, hits):
            holder, _, name = hit.card.name.rpartition(".")
            room -= received_size(f"{name}, " if holder in groups else f"`{holder}`: {name}; ")
            if room < 0 or len(named) == MOST_NAMES:
                break
            named.append(hit)
            self._said.add(_subject(hit))
            groups.setdefault(holder, []).append(name)
        lists = [f"`{holder}`: {', '.join(names)}" for holder, names in groups.items()]
        if named:
            self._add(Extract(named[0]), _NAMES_TITLE + "; ".join(lists))

    def _is_new(self, hit: Hit) -> bool:
        return hit.source.label in self._labels and _subject(hit) not in self._said

    def _add(self, mention: Extract, line: str) -> None:
        mention.text = line
        mention.lead = ""
        mention.is_mention = True
        self.extracts.append(mention)
        self._room -= received_size(line) + 1


def _subject(passage: Hit | Extract) -> str:
    """One symbol stands for its namesakes, as for a method that several classes have."""
    return passage.card.name.rpartition(".")[2] or f"{passage.source.name} {passage.id}"


def _line(extract: Extract) -> str:
    if not extract.is_symbol:
        opening = _opening(extract.text, PAGES_OPENING)
        heading = shortened(extract.trail[-1], LONGEST_HEADING, "…")
        return f"- `{extract.page_id}` › {heading}: {opening}" if opening else ""
    if extract.card.defines:
        parameter = _opening(_without_type(extract.text[2:]), SYMBOLS_OPENING)
        return f"- `{extract.page_id}`, {parameter}"
    opening = _opening(extract.text, SYMBOLS_OPENING)
    return f"- `{extract.page_id}`: {opening}" if opening else ""


def _without_type(parameter: str) -> str:
    """In "`rows` (int, optional): How many", the type would leave no room for the meaning."""
    name, _, rest = parameter.partition(" ")
    _, is_typed, meaning = rest.partition("): ")
    return f"{name}: {meaning}" if is_typed and rest.startswith("(") else parameter


def _opening(text: str, size: int) -> str:
    """The start of its prose, up to a sentence's end if one comes late enough.

    No gap is closed, since the words on its two sides might then spell our marks.
    """
    around_code = [part.strip() for part in text.split("```")[::2]]
    prose = " … ".join(filter(None, around_code)).replace("\n", " ")
    end = prose.rfind(". ", size // 3, size)
    if len(prose) > size and end > 0:
        return prose[: end + 1]
    return shortened(prose, size, "…")
