"""What the hooks would do with a prompt, a write or a run, and why."""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gemdocs_hooks.api.access import open_index
from gemdocs_hooks.api.searching import Result, result_of

if TYPE_CHECKING:
    from gemdocs_hooks.search.verdict import Verdict

PASSAGES_SHOWN = 5


@dataclass(frozen=True)
class SourceVerdict:
    """What the gate made of one source, and that source's best passages."""

    source: str
    fires: bool
    confidence: float
    signals: dict[str, float]
    passages: list[Result]


@dataclass(frozen=True)
class Explanation:
    """How an event is read, the `reasons`, and the `context` that a new conversation would get."""

    terms: dict[str, float]
    repairs: dict[str, str]
    threshold: float
    verdicts: list[SourceVerdict]
    context: str
    reasons: list[str] = field(default_factory=list)


def why(prompt: str) -> Explanation:
    """What the prompt hook would do with a prompt, and why. `@path` attaches that file."""
    return _explain({"hook_event_name": "BeforeAgent", "prompt": prompt + _attachments(prompt)})


def why_write(path: str | os.PathLike[str]) -> Explanation:
    """What the model would be told if it wrote this file as it is now."""
    from gemdocs_hooks.api.code_checks import read_source

    arguments = {"file_path": os.path.abspath(path), "content": read_source(path)}
    return _explain(_tool_event("write_file", arguments, ""))


def why_run(output: str, command: str = "", exit_code: int = 1) -> Explanation:
    """What the model would be told after a command that printed this."""
    status = f"\nExit Code: {exit_code}" if exit_code else ""
    result = f"Output: {output}{status}"
    return _explain(_tool_event("run_shell_command", {"command": command}, result))


def _tool_event(tool: str, arguments: dict[str, str], result: str) -> dict[str, object]:
    return {
        "hook_event_name": "AfterTool",
        "tool_name": tool,
        "tool_input": arguments,
        "tool_response": {"llmContent": result},
    }


def _attachments(prompt: str) -> str:
    """As the host appends them."""
    from gemdocs_hooks.api.code_checks import read_source
    from gemdocs_hooks.hook.wire import ATTACHED_FILE, REFERENCED_FILES

    names = [word[1:].rstrip(".,:;?") for word in prompt.split() if word.startswith("@")]
    bodies = [f"{ATTACHED_FILE}{n}:\n{read_source(n)}\n" for n in names if os.path.isfile(n)]
    return f"\n{REFERENCED_FILES}\n{''.join(bodies)}" if bodies else ""


def _explain(payload: dict[str, object]) -> Explanation:
    from gemdocs_hooks.hook.delivery import context_text
    from gemdocs_hooks.hook.situation import Situation
    from gemdocs_hooks.hook.triggers.kinds import need_of
    from gemdocs_hooks.hook.wire import Event
    from gemdocs_hooks.search.retrieval import retrieve

    with open_index() as index:
        threshold = index.settings["threshold"]
        situation = Situation(Event(payload), index)
        need = need_of(situation)
        if not need:
            return Explanation({}, {}, threshold, [], "", situation.reasons)
        found = retrieve(index, need, is_thorough=True)
        repairs = dict(found.query.reader.repairs)
        for verdict in found.verdicts:
            repairs |= verdict.wanted.query.reader.repairs
        reasons = [_reason(verdict, found.verdicts[0], threshold) for verdict in found.verdicts]
        return Explanation(
            terms={term: round(weight, 2) for term, weight in found.query.weights.items()},
            repairs=repairs,
            threshold=threshold,
            verdicts=list(map(_source_verdict, found.verdicts)),
            context=context_text(need.remarks, found.extracts),
            reasons=situation.reasons + list(filter(None, reasons)),
        )


def _reason(verdict: "Verdict", surest: "Verdict", threshold: float) -> str:
    name = verdict.source.name
    if not verdict.belongs:
        return f"This project does not use {name}, and the prompt does not name it."
    if verdict.confidence >= threshold and surest.shuts_out(verdict):
        return f"The prompt names {surest.source.name}, so {name} stays silent."
    return ""


def _source_verdict(verdict: "Verdict") -> SourceVerdict:
    from gemdocs_hooks.search.extracts import Extract

    return SourceVerdict(
        source=verdict.source.name,
        fires=verdict.fires,
        confidence=round(verdict.confidence, 3),
        signals={name: round(float(value), 2) for name, value in verdict.signals.items()},
        passages=[result_of(Extract(hit), hit.chance) for hit in verdict.hits[:PASSAGES_SHOWN]],
    )
