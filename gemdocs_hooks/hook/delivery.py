"""Turns remarks and extracts into a reply, so that none reaches a conversation twice."""

import time

from gemdocs_hooks.core import journal
from gemdocs_hooks.core.shortening import cut_for_notice
from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.conversation import fingerprint
from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.search.need import Need

REMARKS_OPENING = "[gemdocs] Compared with the installed packages:"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.search.extracts import Extract


def deliver(situation: Situation, need: Need, chosen: "list[Extract]") -> wire.Reply:
    event = situation.event
    remarks, extracts = _unsent(situation, need, chosen) if chosen or need.remarks else ({}, [])
    text = context_text(remarks, extracts)
    if event.name == "BeforeTool":
        return wire.context(event, text, "") if text else {}
    _count(event, extracts, text)
    if not text:
        return {}
    shows_notice = situation.index.settings["notices"]
    return wire.context(event, text, _announcement(remarks, extracts) if shows_notice else "")


def context_text(remarks: dict[str, str], extracts: "list[Extract]") -> str:
    parts = ["\n".join([REMARKS_OPENING, *remarks.values()])] if remarks else []
    if extracts:
        from gemdocs_hooks.search.extracts import render

        parts.append(render(extracts))
    return "\n\n".join(parts)


def _unsent(
    situation: Situation, need: Need, chosen: "list[Extract]"
) -> "tuple[dict[str, str], list[Extract]]":
    conversation = situation.conversation
    remarks = {fingerprint(key): remark for key, remark in need.remarks.items()}
    extracts = {fingerprint(extract.identity): extract for extract in chosen}
    keys = _worth_sending([*remarks], [*extracts], conversation.sent(), is_ranked=not need.names)
    # The host drops what is added before a tool runs, so that does not count as sent.
    if keys and situation.event.name != "BeforeTool":
        keys -= conversation.claim_extracts(sorted(keys))
    fresh_remarks = {key: remark for key, remark in remarks.items() if key in keys}
    return fresh_remarks, [extract for key, extract in extracts.items() if key in keys]


def _worth_sending(
    remarks: list[str], extracts: list[str], sent: set[str], is_ranked: bool
) -> set[str]:
    """Of ranked extracts, the rest are not worth sending once the best has been."""
    if is_ranked and sent.intersection(extracts[:1]):
        extracts = []
    return {*remarks, *extracts} - sent


def _announcement(remarks: dict[str, str], extracts: "list[Extract]") -> str:
    if not remarks:
        from gemdocs_hooks.search.extracts import announcement

        return announcement(extracts)
    first = next(iter(remarks.values())).removeprefix("- ").partition("\n")[0]
    return cut_for_notice(f"Told the model: {first}", len(remarks) - 1)


def _count(event: wire.Event, fresh: "list[Extract]", text: str) -> None:
    """A line for `gemdocs stats`: the time, the event, milliseconds, each source's characters."""
    sizes: dict[str, int] = {}
    for extract in fresh:
        sizes[extract.source.name] = sizes.get(extract.source.name, 0) + len(extract.markdown)
    if text and not sizes:
        sizes["code-check"] = len(text)
    scale = len(text) / (sum(sizes.values()) or 1)
    added = " ".join([f"{name}={round(size * scale)}" for name, size in sizes.items()])
    line = f"{time.time():.0f}\t{event.name}\t{time.process_time() * 1000:.1f}\t{added}"
    journal.record(journal.USAGE, line)
