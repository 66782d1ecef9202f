"""Shares the budget among ranked hits. A package's less likely symbols get one line each.

A name and its summary are often all that the model needs, and `get` prints the rest.
"""

from gemdocs_hooks.core.shortening import received_size, shortened
from gemdocs_hooks.search.extracts import (
    ATTENTION_COST,
    MENTIONS_TITLE,
    Extract,
    choose_extracts,
    render,
)
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.rank import Hit

MOST_MENTIONS = 14
LEAST_CHANCE = 0.003
LONGEST_SUMMARY = 64
USUAL_LINE = 90
PASSAGE_SHARE = 0.4
"""What a symbol's passage is worth beyond its line."""


def extracts_and_mentions(
    index: Index, hits: list[Hit], budget: int, thrift: float
) -> list[Extract]:
    """`hits` has the best first."""
    symbols = [hit for hit in hits if hit.card.is_symbol and hit.chance >= LEAST_CHANCE * thrift]
    kept_free = min(len(symbols) * USUAL_LINE, budget // 3)
    chosen = _passages(index, hits, budget - kept_free, thrift)
    if not chosen or not symbols:
        return chosen
    room = budget - received_size(render(chosen)) - len(f"\n\n{MENTIONS_TITLE}")
    return chosen + _mentions(symbols, chosen, room)


def _passages(index: Index, hits: list[Hit], budget: int, thrift: float) -> list[Extract]:
    """Two short runners-up get the room before a long one that is a little likelier."""
    runners_up = sorted(map(_as_passage, hits[1:]), key=_chance_per_character, reverse=True)
    return choose_extracts(index, hits, budget, thrift, turns=hits[:1] + runners_up)


def _chance_per_character(hit: Hit) -> float:
    return hit.chance / (8 * hit.card.size + ATTENTION_COST)


def _as_passage(hit: Hit) -> Hit:
    if not hit.card.is_symbol:
        return hit
    return Hit(hit.source, hit.id, hit.card, hit.chance * PASSAGE_SHARE)


def _mentions(hits: list[Hit], chosen: list[Extract], room: int) -> list[Extract]:
    """One stands for its namesakes, as for a method that several classes have."""
    said = {_last_name(extract) for extract in chosen if extract.is_symbol}
    labels = {extract.source.label for extract in chosen}
    mentions: list[Extract] = []
    for hit in hits:
        if hit.card.is_minor or hit.source.label not in labels:
            continue
        mention = _mention(hit)
        if _last_name(mention) in said:
            continue
        room -= received_size(mention.text) + 1
        if room < 0 or len(mentions) == MOST_MENTIONS:
            break
        said.add(_last_name(mention))
        mentions.append(mention)
    return mentions


def _last_name(extract: Extract) -> str:
    """Of its parameter, or else of its symbol, as written: `query` is not `queries`."""
    return extract.card.heading if extract.card.defines else extract.page_id.rpartition(".")[2]


def _mention(hit: Hit) -> Extract:
    """Of a parameter if the passage is about one, and else of the symbol."""
    is_parameter = hit.card.defines
    id = hit.id if is_parameter else hit.id - hit.card.place
    mention = Extract(Hit(hit.source, id, hit.card))
    summary = _opening(_without_type(mention.text[2:]) if is_parameter else mention.text)
    separator = ", " if is_parameter else ": "
    mention.text = f"- `{mention.page_id}`{separator}{summary}".removesuffix(separator)
    mention.lead = ""
    mention.is_mention = True
    return mention


def _without_type(parameter: str) -> str:
    """In "`rows` (int, optional): How many", the type would leave no room for the meaning."""
    name, _, rest = parameter.partition(" ")
    _, is_typed, meaning = rest.partition("): ")
    return f"{name}: {meaning}" if is_typed and rest.startswith("(") else parameter


def _opening(text: str) -> str:
    """The start of the first sentence."""
    paragraph = text[: 4 * LONGEST_SUMMARY].partition("\n\n")[0].partition("```")[0]
    sentence = " ".join(paragraph.split()).partition(". ")[0].removesuffix(".")
    return shortened(sentence, LONGEST_SUMMARY, "…")
