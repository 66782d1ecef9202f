"""Chooses the passages that are worth their room, and writes them out as quoted reference."""

from gemdocs_hooks.core import paths
from gemdocs_hooks.core.shortening import cut_for_notice, received_size
from gemdocs_hooks.search.index import Index

MARK = "[gemdocs]"
OPENING = f"{MARK} Quoted reference from the documentation of "
CLOSING = f"{MARK} End of reference."
MENTIONS_TITLE = "More that matches, each with its ID:"
ATTENTION_COST = 150
SHORTEST_EXTRACT = 60
SELF_CONTAINED = 150
MOST_EXTRACTS = 10
LONGEST_TRAIL = 3

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord
    from gemdocs_hooks.search.rank import Hit


class Extract:
    """A passage with all that it takes to cite it. `caveat` says if it may not fit the install."""

    def __init__(self, hit: "Hit", caveat: str = "") -> None:
        self.source = hit.source
        self.id = hit.id
        self.page_number = hit.card.page
        self.card = hit.card
        self.caveat = caveat
        stored = hit.source.passage(hit.id)
        self.trail = stored["trail"]
        self.anchor = stored["anchor"]
        self.lead = stored["lead"]
        self.text = stored["text"]
        self.is_mention = False
        """Whether its text is one line that names a symbol."""
        self.is_symbol = bool(hit.card.is_symbol)
        if self.is_symbol:
            self.page_id = self.trail[-1]
            self.url = stored["file"]
        else:
            page = hit.source.page(self.page_number)
            self.page_id = f"{hit.source.name}/{page['path']}"
            self.url = page["citation"]

    @property
    def identity(self) -> str:
        """Equal for a repeated passage. A short one, as "Off by default.", needs its heading."""
        return self.text if len(self.text) > SELF_CONTAINED else f"{self.trail[-1]}\n{self.text}"

    @property
    def citation(self) -> str:
        """A package's page is cited by its place in the package, not by its file here."""
        record = self.source.record
        folder, known_as = record["cited_as"]
        origin = known_as + self.url[len(folder) :] if self.url.startswith(folder) else self.url
        return f"{origin}#{self.anchor}" if self.anchor else origin

    @property
    def subject(self) -> str:
        """The name that a list item or a row defines, or else the heading."""
        for line in self.text.split("\n", 3)[:3]:  # a label or a table's header may come first
            if self.is_symbol and self.card.defines and line[2:4] == "**":
                return line.split("**")[1]
            before, _, rest = line.partition("`")
            if rest and (before.strip(" *") == "-" or before.startswith("|")):
                return rest.partition("`")[0]
        return self.trail[-1]

    @property
    def markdown(self) -> str:
        return f"{self.lead}\n{self.text}" if self.lead else self.text


def choose_extracts(
    index: Index, hits: "list[Hit]", budget: int, thrift: float, turns: "list[Hit] | None" = None
) -> list[Extract]:
    """A passage goes if its chance of being the answer is worth its length.

    So a clear answer travels alone. Where none stands out, the first is the only one worth sending.
    The passages get room in the order of `turns`, and are shown in that of `hits`.
    """
    chosen: list[Extract] = []
    cards = [hit.card for hit in hits]
    size = 0
    for hit in turns or hits:
        worth = worth_in_characters(index, hit, thrift) - ATTENTION_COST
        room = min(budget - size, worth) if chosen else budget
        if len(chosen) == MOST_EXTRACTS:
            break
        if chosen and max(8 * hit.card.size, SHORTEST_EXTRACT) > room:
            continue
        extract = Extract(hit, caveat(index, hit.source.record))
        with_it = sorted([*chosen, extract], key=lambda one: cards.index(one.card))
        new_size = received_size(render(with_it))
        if new_size - size <= room and extract.identity not in [e.identity for e in chosen]:
            chosen = with_it
            size = new_size
    return chosen


def worth_in_characters(index: Index, hit: "Hit", thrift: float) -> float:
    """How many characters a passage's chance pays for."""
    answer_worth = index.lexicon.models.constant(f"{hit.source.record['model']} answer's worth")
    return hit.chance * answer_worth / max(thrift, 0.01)


def caveat(index: Index, record: "SourceRecord") -> str:
    """A site or a repository's head often describes another version than the installed one."""
    if record["standing"] not in ("library", "dependency"):
        return ""
    installed = _installed_versions(index, record)
    if record["release"] in installed or (record["release"] and not installed):
        return ""
    described = f"version {record['release']}" if record["release"] else "an unknown version"
    here = f", and {installed[0]} is installed" if installed else ""
    return f"These docs describe {described}{here}."


def _installed_versions(index: Index, record: "SourceRecord") -> list[str]:
    twins = [twin for package in record["packages"] for twin in index.named(package)]
    return [twin["version"] for twin in twins if twin["standing"] == "installed"]


def render(extracts: list[Extract]) -> str:
    """The best page and section first. Within a section, neighbours join up in their order."""
    pages: dict[str, list[Extract]] = {}
    mentions = []
    for extract in extracts:
        if extract.is_mention:
            mentions.append(extract.text)
        else:
            pages.setdefault(f"{extract.source.label} {extract.page_id}", []).append(extract)
    lines = [line for page in pages.values() for line in _page_lines(page)]
    if mentions:
        lines += ["", MENTIONS_TITLE, *mentions]
    quoted = "\n".join(lines)
    labels = ", ".join(dict.fromkeys([extract.source.label for extract in extracts]))
    more = f"{paths.command('get ID')} prints more."
    return f"{OPENING}{labels}. {more}\n{quoted}\n\n{CLOSING}"


def _page_lines(extracts: list[Extract]) -> list[str]:
    best = extracts[0]
    lines = [f"\nSource: {best.source.label}, {best.citation} (ID {best.page_id})"]
    if best.caveat:
        lines.append(best.caveat)
    sections: dict[str, list[Extract]] = {}
    for extract in extracts:
        sections.setdefault(extract.anchor, []).append(extract)
    above: list[str] = []
    for section in sections.values():
        first = section[0]
        if not first.is_symbol:  # its ID says it already
            lines.append(_heading(first.trail, above))
        above = first.trail
        lines += _joined(sorted(section, key=lambda extract: extract.id))
    return lines


def _heading(trail: list[str], above: list[str]) -> str:
    """It leaves out the steps that the heading above it has."""
    steps = trail[:1] + trail[1:][-LONGEST_TRAIL:]
    new_steps = [step for step in steps[:-1] if step not in above]
    return "## " + " › ".join([*new_steps, steps[-1]])


def _joined(section: list[Extract]) -> list[str]:
    lines = [section[0].markdown]
    for last, extract in zip(section, section[1:], strict=False):  # noqa: RUF007
        if extract.lead and (extract.lead == last.lead or extract.lead in last.text):
            lines.append(extract.text)
        else:
            gap = "[…]\n" if extract.id > last.id + 1 else "\n"
            lines.append(gap + extract.markdown)
    return lines


def announcement(extracts: list[Extract]) -> str:
    """The one line that the user sees."""
    best = extracts[0]
    place = " › ".join(dict.fromkeys([best.trail[0], best.subject])).replace("`", "")
    others = [extract for extract in extracts[1:] if not extract.is_mention]
    return cut_for_notice(f"Added {best.source.label} docs: {place}", len(others))
