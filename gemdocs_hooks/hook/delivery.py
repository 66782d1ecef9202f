"""Turns chosen extracts into a reply, so that none reaches a conversation twice."""

import time

from gemdocs_hooks.core import journal
from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.conversation import Conversation, fingerprint
from gemdocs_hooks.search import extracts
from gemdocs_hooks.search.extracts import Extract


def deliver(
    event: wire.Event,
    conversation: Conversation,
    chosen: list[Extract],
    *,
    notices: bool,
    is_ranked: bool = True,
) -> wire.Reply:
    """Of ranked extracts, the rest are not worth sending once the best has been."""
    by_key = {fingerprint(extract.identity): extract for extract in chosen}
    sent = conversation.sent() if chosen else set()
    keys = [key for key in by_key if key not in sent]
    if keys and is_ranked and keys[0] != next(iter(by_key)):
        keys = []
    if event.name == "BeforeTool":  # the host drops this context, so it does not count as sent
        return wire.context(event, extracts.render([by_key[k] for k in keys]), "") if keys else {}
    taken = conversation.claim_extracts(keys) if keys else set()
    fresh = [by_key[key] for key in keys if key not in taken]
    text = extracts.render(fresh) if fresh else ""
    _count(event, fresh, text)
    return wire.context(event, text, extracts.notice(fresh) if notices else "") if fresh else {}


def _count(event: wire.Event, fresh: list[Extract], text: str) -> None:
    """A line for `gemdocs stats`: the time, the event, milliseconds, each source's characters."""
    sizes: dict[str, int] = {}
    for extract in fresh:
        sizes[extract.source.name] = sizes.get(extract.source.name, 0) + len(extract.text)
    scale = extracts.received_size(text) / (sum(sizes.values()) or 1)
    added = " ".join([f"{name}={round(size * scale)}" for name, size in sizes.items()])
    line = f"{time.time():.0f}\t{event.name}\t{time.process_time() * 1000:.1f}\t{added}"
    journal.record(journal.USAGE, line)
