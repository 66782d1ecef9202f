"""Chooses the passages that are worth their room, and writes them out as quoted reference."""

from gemdocs_hooks.core.segments import PAGE_SHIFT
from gemdocs_hooks.search.rank import Hit
from gemdocs_hooks.search.terms import IDENTIFIER, terms

MARK = "[gemdocs]"
OPENING = f"{MARK} Quoted reference from the documentation of "
CLOSING = f"{MARK} End of reference."
# A passage goes only if its chance of being the answer is at least this for each character.
LEAST_CHANCE_PER_CHARACTER = 1 / 60_000
ATTENTION_COST = 150
MOST_EXTRACTS = 10
LONGEST_NOTICE = 110
LONGEST_TRAIL = 4


class Extract:
    def __init__(self, hit: Hit) -> None:
        self.source, self.id = hit.source, hit.passage
        self.page_number = hit.passage >> PAGE_SHIFT
        self.trail, self.anchor, self.lead, self.text = hit.source.passage(hit.passage)
        self.page = hit.source.page(self.page_number)

    @property
    def citation(self) -> str:
        return self.page["citation"] + (f"#{self.anchor}" if self.anchor else "")

    @property
    def markdown(self) -> str:
        return f"{self.lead}\n{self.text}" if self.lead else self.text


def received_size(text: str) -> int:
    """The host turns each angle bracket into four characters."""
    return len(text) + 3 * (text.count("<") + text.count(">"))


def choose(hits: list[Hit], budget: int) -> list[Extract]:
    """Fewer when one passage is clearly the answer, more when the ranker is unsure."""
    chosen: list[Extract] = []
    size = 0
    for hit in hits:
        worth = hit.chance / LEAST_CHANCE_PER_CHARACTER - ATTENTION_COST
        if len(chosen) == MOST_EXTRACTS or (chosen and min(worth, budget - size) < 60):
            break
        extract = Extract(hit)
        if chosen and len(extract.text) > min(worth, budget - size):
            continue
        if any(extract.text == other.text for other in chosen):
            continue
        new_size = received_size(render([*chosen, extract]))
        if new_size <= budget and (not chosen or new_size - size <= worth):
            chosen, size = [*chosen, extract], new_size
    return chosen


def render(extracts: list[Extract]) -> str:
    """The best page first and, within a page, its own order, so that neighbours join up."""
    pages: dict[tuple[str, int], list[Extract]] = {}
    for extract in extracts:
        pages.setdefault((extract.source.name, extract.page_number), []).append(extract)
    lines = []
    for group in pages.values():
        first, last = group[0], None
        lines.append(f"\nSource: {first.source.label}, {first.citation}")
        for extract in sorted(group, key=lambda extract: extract.id):
            if not last or last.anchor != extract.anchor:
                lines.append(
                    "## " + " › ".join(extract.trail[:1] + extract.trail[1:][-LONGEST_TRAIL:])
                )
                lines.append(extract.markdown)
            elif extract.lead and (extract.lead == last.lead or extract.lead in last.text):
                lines.append(extract.text)
            else:
                gap = "[…]\n" if extract.id > last.id + 1 else "\n"
                lines.append(gap + extract.markdown)
            last = extract
    labels = ", ".join(dict.fromkeys(extract.source.label for extract in extracts))
    quoted = "\n".join(lines).replace(MARK, "(gemdocs)")
    return f"{OPENING}{labels}.\n{quoted}\n\n{CLOSING}"


def notice(extracts: list[Extract]) -> str:
    """The one line that the user sees."""
    titles = list(dict.fromkeys(extract.page["title"].replace("`", "") for extract in extracts))
    more = f" and {len(titles) - 2} more" if len(titles) > 2 else ""
    named = f"Added {extracts[0].source.label} docs: {', '.join(titles[:2])}"
    return (named if len(named) < LONGEST_NOTICE else named[:LONGEST_NOTICE] + "…") + more


def topic_of(extract: Extract) -> list[str]:
    """The source's name, then terms that say what the passage is about. None is the prompt's."""
    defined = extract.text.partition("`")[2].partition("`")[0] if extract.text[0] in "-|" else ""
    about = terms(f"{defined or extract.trail[-1]} {extract.trail[0]}")
    return [extract.source.name, *list(dict.fromkeys(t for t in about if t[0] != IDENTIFIER))[:8]]
