"""BeforeTool: denies, once, a write that adds a provable mistake to the CLI's configuration."""

import os

from gemdocs_hooks.core.owned import config_path
from gemdocs_hooks.hook import wire

MISTAKES_SHOWN = 8
PASSAGE_BUDGET = 1600
LONGEST_NOTICE = 200

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.check.mistake import Mistake
    from gemdocs_hooks.hook.conversation import Conversation


def answer(event: wire.Event) -> wire.Reply:
    if event.tool not in ("write_file", "replace") or not event.file:
        return {}
    path = config_path(event.file, event.cwd)
    if not path:
        return {}
    from gemdocs_hooks.core.safety import visible
    from gemdocs_hooks.hook.conversation import Conversation

    conversation = Conversation(event)
    added = _added_mistakes(event, path, conversation.cli)
    mistakes = _not_yet_denied(added, conversation)
    if not mistakes:
        return {}
    first = mistakes[0]
    name = os.path.basename(event.file)
    reason = _reason(name, mistakes) + _passage(event, conversation.cli, first.topic)
    notice = visible(f"Stopped a write to {name}, line {first.line}: {first.cause}")
    return wire.denial(visible(reason).strip(), " ".join(notice.split())[:LONGEST_NOTICE])


def _added_mistakes(event: wire.Event, path: str, cli_identity: str) -> "list[Mistake]":
    from gemdocs_hooks.core import manifest
    from gemdocs_hooks.core.libraries import use_libraries

    cli = manifest.known_cli(manifest.load(), cli_identity)
    use_libraries()
    from gemdocs_hooks.check.rules import load_rules
    from gemdocs_hooks.check.writes import added_mistakes

    schema_file = manifest.index_file(cli["schema"]) if cli and cli["schema"] else None
    return added_mistakes(event.tool, event.arguments, path, load_rules(schema_file))


def _not_yet_denied(mistakes: "list[Mistake]", conversation: "Conversation") -> "list[Mistake]":
    keys = [f"{os.path.realpath(mistake.path)} {mistake.identity}" for mistake in mistakes]
    new = conversation.claim_denials(keys)
    return [mistake for mistake, key in zip(mistakes, keys, strict=True) if key in new]


def _reason(name: str, mistakes: "list[Mistake]") -> str:
    lines = [f"gemdocs checked this write against the installed Gemini CLI. In {name}:"]
    for mistake in mistakes[:MISTAKES_SHOWN]:
        lines.append(f"- Line {mistake.line}: {mistake.cause} Fix: {mistake.fix}")
    if len(mistakes) > MISTAKES_SHOWN:
        lines.append(f"- And {len(mistakes) - MISTAKES_SHOWN} more.")
    lines.append("This is denied only once: if it is meant, the same write passes when sent again.")
    return "\n".join(lines)


def _passage(event: wire.Event, cli: str, topic: str) -> str:
    from gemdocs_hooks.core.errors import DamagedIndexError
    from gemdocs_hooks.core.manifest import CLI_SOURCE, mark_damaged
    from gemdocs_hooks.search.extracts import render
    from gemdocs_hooks.search.index import Index
    from gemdocs_hooks.search.need import Need
    from gemdocs_hooks.search.retrieval import retrieve

    need = Need(topic, is_certain=True)
    need.sources = [CLI_SOURCE]
    need.most_characters = PASSAGE_BUDGET
    try:
        chosen = retrieve(Index(event.cwd, cli), need).extracts[:2]
    except DamagedIndexError:
        mark_damaged()
        return ""  # the mistake is proven without it
    # The host escapes context, but not a denial.
    return "\n\n" + render(chosen).replace("</", "&lt;/") if chosen else ""
