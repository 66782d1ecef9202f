"""Matches text against templates such as "module '{holder}' has no attribute '{name}'".

A hook has no time to import `re`.
"""

from gemdocs_hooks.code.failures.failure import Complaint, StackFrame

LONGEST_NAME = 200
_AS_LETTERS = str.maketrans("_$.-/@:", "aaaaaaa")
_BEFORE_A_NAME = str.maketrans(".=([{,", "      ")


def fields_in(text: str, template: str) -> dict[str, str] | None:
    """Each field runs up to the words that follow it, or else to the end of the line."""
    opening, *pieces = template.split("{")
    start = text.find(opening)
    if start < 0:
        return None
    rest = text[start + len(opening) :]
    fields = {}
    for piece in pieces:
        name, _, closing = piece.partition("}")
        if closing not in rest:
            return None
        fields[name], _, rest = rest.partition(closing or "\n")
    return fields


def complaint_in(message: str, wordings: dict[str, str]) -> Complaint | None:
    """By the first template that fits. `wordings` gives each one's kind of complaint."""
    for template, kind in wordings.items():
        if fields := fields_in(message, template):
            return Complaint(kind, fields.get("holder", ""), fields.get("name", ""))
    return None


def is_plain_name(text: str) -> bool:
    """Whether it is a name or a path, which cannot pass for anything else where we repeat it."""
    return len(text) <= LONGEST_NAME and text.translate(_AS_LETTERS).isalnum()


def frame_at(place: str) -> StackFrame | None:
    """For `path:line` or `path:line:column`."""
    path, _, last = place.rpartition(":")
    if not path or not is_number(last):
        return None
    shorter, _, line = path.rpartition(":")
    if not shorter or not is_number(line):
        return StackFrame(path, int(last))
    frame = StackFrame(shorter, int(line))
    frame.column = int(last)
    return frame


def is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10


def last_called(code: str) -> str:
    """`b` for `x = a.b(c(1))`, and for the first line of that call."""
    code = code.partition("  #")[0]
    depth = 0 if code.endswith(")") else code.count("(") - code.count(")")
    if not depth and not code.endswith(")"):
        return ""
    for at in range(len(code) - 1, -1, -1):
        if code[at] == ")":
            depth += 1
        elif code[at] == "(":
            depth -= 1
            if not depth:
                return "".join(code[:at].translate(_BEFORE_A_NAME).split()[-1:])
    return ""
