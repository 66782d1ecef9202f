"""What the host's record of a conversation tells of the extracts that the model still has.

It is a file of JSON lines that only grows. Older hosts rewrite one JSON document instead.
"""

import os

from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.files import decode
from gemdocs_hooks.hook.wire import Event
from gemdocs_hooks.search.extracts import MARK

# Quotes inside a message are escaped, so no message can hold one of the signs that have quotes.
_HISTORY_CUTS = (b'"removeIds":', b'"$rewindTo":')
_SUBAGENT_RESULT = b'"isSubagentProgress":'
_PATCH = b'"$patch"'
_TOOL_RESULT = b'"content":[{"functionResponse":'
_MASK = b"<tool_output_masked>"
_HEADER = b'"projectHash":'
_LONGEST_HEADER = 512
_LONGEST_CALL = 1 << 20


class News:
    """What the host has recorded since the transcript had the size `start`."""

    def __init__(self, event: Event, start: int) -> None:
        self.is_history_cut = size_of(event) < start
        """After compression or a rewind, anything may be gone."""
        self.are_tool_results_gone = False
        """They were masked to save room, or only a subagent saw them."""
        self.lacks_our_context = False
        """Another hook refused the prompt or the result, and the host dropped our part too."""
        self._can_tell_subagents = os.path.isdir(_subagents_folder(event))
        with open(event.transcript, "rb") as file:
            self.lacks_our_context = _HEADER in file.read(_LONGEST_HEADER)
            file.seek(start)
            for line in file:
                self._read(line)

    def _read(self, line: bytes) -> None:
        if any(cut in line for cut in _HISTORY_CUTS):
            self.is_history_cut = True
        if _MASK in line or (_PATCH in line and _TOOL_RESULT in line):
            self.are_tool_results_gone = True
        if _SUBAGENT_RESULT in line and not self._can_tell_subagents:
            self.are_tool_results_gone = True
        if MARK.encode() in line:
            self.lacks_our_context = False


def size_of(event: Event) -> int:
    return os.path.getsize(event.transcript) if os.path.isfile(event.transcript) else 0


def calling_subagents(event: Event) -> list[str]:
    """The transcripts of the subagents that wait for this tool. None does if the main agent calls.

    The event does not say who calls. But each subagent records a call before it runs.
    """
    folder = _subagents_folder(event)
    if not event.tool or not size_of(event) or not os.path.isdir(folder):
        return []
    parent_written = os.stat(event.transcript).st_mtime_ns
    callers = []
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        # The parent records nothing while a subagent of its own is at work.
        is_at_work = os.path.isfile(path) and os.stat(path).st_mtime_ns > parent_written
        if is_at_work and event.tool in _awaited_tools(path):
            callers.append(name)
    return callers


def _subagents_folder(event: Event) -> str:
    return os.path.join(os.path.dirname(event.transcript), os.path.basename(event.session))


def _awaited_tools(transcript: str) -> list[str]:
    with open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - _LONGEST_CALL))
        last_line = file.read().rstrip().rpartition(b"\n")[2]
    try:
        calls = fastjson.loads(decode(last_line))["toolCalls"]
        return [call["name"] for call in calls if "result" not in call]
    except (ValueError, LookupError, TypeError):
        return []
