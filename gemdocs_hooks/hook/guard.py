"""BeforeTool: denies, once, a write that adds a provable mistake to the CLI's configuration."""

import os
import sys

from gemdocs_hooks.core.owned import kind_of
from gemdocs_hooks.hook import wire

MISTAKES_SHOWN = 8
PASSAGE_BUDGET = 1600

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.check.mistake import Mistake


def answer(event: wire.Event) -> wire.Reply:
    if event.tool not in ("write_file", "replace") or not event.file or not kind_of(event.file):
        return {}
    from gemdocs_hooks.core.safety import visible
    from gemdocs_hooks.hook.conversation import Conversation

    conversation = Conversation(event)
    mistakes = _added_mistakes(event, conversation.cli)
    keys = [f"{os.path.realpath(event.file)} {mistake.identity}" for mistake in mistakes]
    unseen = conversation.claim_denials(keys)
    if not (new := [m for m, key in zip(mistakes, keys, strict=True) if key in unseen]):
        return {}
    name = os.path.basename(event.file)
    lines = [f"gemdocs checked this write against the installed Gemini CLI. In {name}:"]
    lines += [f"- Line {m.line}: {m.cause} Fix: {m.fix}" for m in new[:MISTAKES_SHOWN]]
    lines += [f"- And {len(new) - MISTAKES_SHOWN} more."] * (len(new) > MISTAKES_SHOWN)
    lines.append("This is denied only once: if it is meant, the same write passes when sent again.")
    reason = "\n".join([*lines, _passage(event, conversation.cli, new[0].topic)]).strip()
    message = f"Stopped a write to {name}, line {new[0].line}: {new[0].cause}"
    return wire.denial(visible(reason), " ".join(visible(message).split())[:200])


def _added_mistakes(event: wire.Event, identity: str) -> "list[Mistake]":
    from gemdocs_hooks.core import environment, manifest

    cli = manifest.known_cli(manifest.load(), identity)
    libraries = environment.read_record(environment.RECORD).get("libraries")
    if not cli or not cli["schema"] or not libraries:
        return []
    sys.path += libraries  # a hook starts without site-packages, which is faster
    from gemdocs_hooks.check.rules import load_rules
    from gemdocs_hooks.check.writes import added_mistakes

    rules = load_rules(manifest.index_file(cli["schema"]))
    return added_mistakes(event.tool, event.arguments, event.file, rules)


def _passage(event: wire.Event, cli: str, topic: str) -> str:
    from gemdocs_hooks.core.errors import DamagedIndexError
    from gemdocs_hooks.core.manifest import mark_damaged
    from gemdocs_hooks.search import extracts
    from gemdocs_hooks.search.index import Index
    from gemdocs_hooks.search.lookup import look_up

    try:
        hits = look_up(Index(event.cwd, cli), topic, [], [], only_those_pages=False)
        chosen = extracts.choose(hits[:2], PASSAGE_BUDGET)
    except DamagedIndexError:
        mark_damaged()
        return ""  # the mistake is proven without it
    # The host escapes context, but not a denial.
    return "\n" + extracts.render(chosen).replace("</", "&lt;/") if chosen else ""
