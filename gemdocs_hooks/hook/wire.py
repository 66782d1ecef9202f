"""The host's wire format: the event that it sends, and the replies that it understands."""

import os

from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import decode

LARGEST_EVENT = 32_000_000
TOOL_RESULT_LIMIT = 64 * 1024
REFERENCED_FILES = "--- Content from referenced files ---"
ATTACHED_FILE = "Content from @"
MOST_ATTACHED_FILES = 20
READ_OF_START = 8_000
READ_OF_END = 40_000
_OTHERS_CONTEXT = ("<hook_context>", "</hook_context>")
_ENDINGS = ("\nExit Code: ", "\nSignal: ", "\nProcess Group PGID: ", "\n</untrusted_context>")
_LONGEST_ENDING = 200
_BLOCK_BYTES = 1 << 16
"""For a much larger block, the allocator would ask the system for new pages at each read."""
_BYTES_KEPT_AT_END = 1 << 16

Reply = dict[str, object]


class Event:
    """A payload. A field of the wrong type reads as empty."""

    def __init__(self, payload: object) -> None:
        if not isinstance(payload, dict):
            raise GemdocsError("The event is not a JSON object.", "See hooks/samples/.")
        self.name = text_at(payload, "hook_event_name")
        self.session = text_at(payload, "session_id")
        self.transcript = text_at(payload, "transcript_path")
        self.timestamp = text_at(payload, "timestamp")
        self.cwd = text_at(payload, "cwd") or os.getcwd()
        typed, _, self._attached = text_at(payload, "prompt").partition(REFERENCED_FILES)
        self.prompt = _without_others_context(typed)
        self.tool = text_at(payload, "tool_name")
        self.arguments = _object_at(payload, "tool_input")
        self._response = _object_at(payload, "tool_response")
        self._file: str | None = None
        if not isinstance(payload.get("prompt", ""), str):
            raise GemdocsError("The event's prompt is not text.", "See hooks/samples/.")

    @property
    def file(self) -> str:
        """The absolute path of the file that a tool call means, or "" if it names none."""
        if self._file is None:
            self._file = self._find_file()
        return self._file

    def _find_file(self) -> str:
        from gemdocs_hooks.hook import tool_paths

        written = text_at(self.arguments, "file_path")
        if not written:
            return ""
        path = tool_paths.resolve(written, self.cwd)
        replaced = text_at(self.arguments, "old_string") if self.tool == "replace" else ""
        if not replaced or os.path.isabs(written) or os.path.exists(path):
            return path
        edited = text_at(_object_at(self._response, "returnDisplay"), "filePath")
        return edited or tool_paths.search(written, self.cwd, replaced) or path

    def attached_files(self) -> list[tuple[str, str]]:
        """The path and text of each `@file` of the prompt."""
        bodies = self._attached.split(ATTACHED_FILE, MOST_ATTACHED_FILES)[1:]
        return [body.partition(":\n")[::2] for body in bodies]

    @property
    def written_file(self) -> str:
        """The whole file after a write."""
        shown = _object_at(self._response, "returnDisplay")
        return text_at(shown, "newContent") or text_at(self.arguments, "content")

    @property
    def old_file(self) -> str:
        return text_at(_object_at(self._response, "returnDisplay"), "originalContent")

    @property
    def new_text(self) -> str:
        """What a file tool writes or, once it has run, what it read."""
        written = text_at(self.arguments, "content") or text_at(self.arguments, "new_string")
        return written or self.tool_output

    @property
    def old_text(self) -> str:
        return text_at(self.arguments, "old_string") or self.old_file

    @property
    def tool_output(self) -> str:
        return text_at(self._response, "llmContent")

    @property
    def tool_failed(self) -> bool:
        """After a tool error the host drops our context. A command's exit code is no such error."""
        return bool(self._response.get("error"))

    @property
    def command(self) -> str:
        return text_at(self.arguments, "command")

    @property
    def has_command_failed(self) -> bool:
        """The host ends a command's result with its exit code, unless that is 0, or its signal."""
        ending = self.tool_output[-_LONGEST_ENDING:]
        return "\nExit Code: " in ending or "\nSignal: " in ending

    @property
    def command_output(self) -> str:
        """What a shell command printed, without the host's framing. Of much, the two ends."""
        output = both_ends(self.tool_output).partition("Output: ")[2]
        for ending in _ENDINGS:
            at = output.find(ending, max(len(output) - _LONGEST_ENDING, 0))
            output = output[:at] if at >= 0 else output
        return output

    @property
    def failed_output(self) -> str:
        return self.command_output if self.has_command_failed else ""


def both_ends(text: str) -> str:
    """A compiler's first error is at the start of its output, and a traceback at the end."""
    if len(text) <= READ_OF_START + READ_OF_END:
        return text
    return f"{text[:READ_OF_START]}\n\n{text[-READ_OF_END:]}"


def _without_others_context(prompt: str) -> str:
    """The host puts another hook's SessionStart context before the prompt."""
    if prompt.startswith(_OTHERS_CONTEXT[0]):
        return prompt.partition(_OTHERS_CONTEXT[1])[2]
    return prompt


def text_at(fields: dict[str, object], name: str) -> str:
    value = fields.get(name)
    return value if isinstance(value, str) else ""


def _object_at(fields: dict[str, object], name: str) -> dict[str, object]:
    value = fields.get(name)
    return value if isinstance(value, dict) else {}


class _LongOutput:
    """Drops the middle of a command's output as it arrives: only its ends are ever read."""

    def __init__(self) -> None:
        self._before_a_key = b""
        """As this event spells it, if it is a command's result. Inside a string, a quote would
        have a backslash before it."""
        self._last_key = 0

    def shorten(self, data: bytearray, new_bytes: int) -> None:
        if len(data) == new_bytes > READ_OF_START:
            self._before_a_key = _separator_of_run(data[:READ_OF_START])
        if not self._before_a_key:
            return
        new_start = max(len(data) - new_bytes - len(self._before_a_key), 0)
        if data.find(b'"', new_start) >= 0:  # one byte is found many times faster than two
            self._last_key = max(self._last_key, data.rfind(self._before_a_key, new_start))
        # No escape and no character has a space in it, so a cut at one splits neither.
        first = data.find(b" ", self._last_key + 2 * READ_OF_START)
        last = data.rfind(b" ", first, max(len(data) - _BYTES_KEPT_AT_END, 0))
        if 0 <= first < last:
            del data[first:last]


def _separator_of_run(start: bytearray) -> bytes:
    for space in (b"", b" "):
        is_run = b'"tool_name":%b"run_shell_command"' % space in start
        if is_run and b',%b"tool_response":' % space in start:
            return b',%b"' % space
    return b""


def read_event() -> Event:
    """Read stdin until a whole object has arrived, which may be before it is closed."""
    data = bytearray()
    parsed_in_vain = 0
    output = _LongOutput()
    while block := os.read(0, _BLOCK_BYTES):
        if len(data) <= LARGEST_EVENT:
            data += block
            output.shorten(data, len(block))
        # Each block of a long prompt may end in a brace, and parsing after all would be quadratic.
        if parsed_in_vain + len(data) <= LARGEST_EVENT and block.rstrip().endswith(b"}"):
            try:
                return Event(fastjson.loads(decode(data)))
            except ValueError:
                parsed_in_vain += len(data)
    if len(data) > LARGEST_EVENT:
        raise GemdocsError(f"The event is over the limit of {LARGEST_EVENT:,} bytes.", "Skipped.")
    try:
        return Event(fastjson.loads(decode(data)))
    except ValueError:
        raise GemdocsError("The event is not valid JSON.", "See hooks/samples/.") from None


def context(event: Event, text: str, message: str) -> Reply:
    output = {"hookEventName": event.name, "additionalContext": text}
    return {"hookSpecificOutput": output, **notice(message)}


def denial(reason: str, message: str) -> Reply:
    return {"decision": "deny", "reason": reason, **notice(message)}


def notice(message: str) -> Reply:
    return {"systemMessage": message} if message else {}


def with_notice(reply: Reply, other: Reply) -> Reply:
    """The reply, with the other's notice after its own."""
    messages = [text_at(reply, "systemMessage"), text_at(other, "systemMessage")]
    return reply | notice("\n".join(messages).strip())


def encode(reply: Reply) -> bytes:
    return fastjson.dumps(reply).encode("ascii") + b"\n"
