"""Chooses the passages that are worth their room, and writes them out as quoted reference."""

from gemdocs_hooks.search.rank import Hit, identity_of

MARK = "[gemdocs]"
OPENING = f"{MARK} Quoted reference from the documentation of "
CLOSING = f"{MARK} End of reference."
# A passage goes only if its chance of being the answer is at least this for each character.
LEAST_CHANCE_PER_CHARACTER = 1 / 60_000
ATTENTION_COST = 150
MOST_EXTRACTS = 10
LONGEST_NOTICE = 100
LONGEST_TRAIL = 4


class Extract:
    def __init__(self, hit: Hit) -> None:
        self.source, self.id = hit.source, hit.passage
        self.page_number = hit.page
        self.trail, self.anchor, self.lead, self.text = hit.source.passage(hit.passage)
        self.identity = identity_of(self.trail[-1], self.text)
        self.page = hit.source.page(self.page_number)

    @property
    def citation(self) -> str:
        return self.page["citation"] + (f"#{self.anchor}" if self.anchor else "")

    @property
    def subject(self) -> str:
        """The name that a list item or a row defines, or else the heading."""
        for line in self.text.split("\n", 3)[:3]:  # a label or a table's header may come first
            before, _, rest = line.partition("`")
            if rest and (before.strip(" *") == "-" or before.startswith("|")):
                return rest.partition("`")[0]
        return self.trail[-1]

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
        if any(extract.identity == other.identity for other in chosen):
            continue
        new_size = received_size(render([*chosen, extract]))
        if new_size <= budget and (not chosen or new_size - size <= worth):
            chosen, size = [*chosen, extract], new_size
    return chosen


def render(extracts: list[Extract]) -> str:
    """The best page and section first. Within a section, neighbours join up in their order."""
    pages: dict[tuple[str, int], dict[str, list[Extract]]] = {}
    for extract in extracts:
        sections = pages.setdefault((extract.source.name, extract.page_number), {})
        sections.setdefault(extract.anchor, []).append(extract)
    lines = []
    for sections in pages.values():
        for place, group in enumerate(sections.values()):
            first = group[0]
            heading = " › ".join(first.trail[:1] + first.trail[1:][-LONGEST_TRAIL:])
            if not place:
                lines.append(f"\nSource: {first.source.label}, {first.citation}")
            lines.append(f"## {heading}" + f" (#{first.anchor})" * bool(place and first.anchor))
            lines += _joined(sorted(group, key=lambda extract: extract.id))
    labels = ", ".join(dict.fromkeys(extract.source.label for extract in extracts))
    quoted = "\n".join(lines).replace(MARK, "(gemdocs)")
    return f"{OPENING}{labels}.\n{quoted}\n\n{CLOSING}"


def _joined(section: list[Extract]) -> list[str]:
    lines = [section[0].markdown]
    for last, extract in zip(section, section[1:], strict=False):  # noqa: RUF007
        if extract.lead and (extract.lead == last.lead or extract.lead in last.text):
            lines.append(extract.text)
        else:
            lines.append(("[…]\n" if extract.id > last.id + 1 else "\n") + extract.markdown)
    return lines


def notice(extracts: list[Extract]) -> str:
    """The one line that the user sees."""
    best = extracts[0]
    place = " › ".join(dict.fromkeys([best.trail[0], best.subject])).replace("`", "")
    named = f"Added {best.source.label} docs: {place}"
    more = f" and {len(extracts) - 1} more" if len(extracts) > 1 else ""
    return (named if len(named) < LONGEST_NOTICE else named[:LONGEST_NOTICE] + "…") + more
