"""The library call whose result the project's code took for something that it is not.

As in `a, b = kiln.fire()` where that gives three values, or in a method that a promise lacks.
"""

from gemdocs_hooks.code.failures.failure import NO_MEMBER, Complaint, Failure
from gemdocs_hooks.code.failures.sighting import LibraryCall, Sighting
from gemdocs_hooks.code.failures.wordings import last_called
from gemdocs_hooks.search.explanations import holders
from gemdocs_hooks.search.explanations.scene import Scene

MOST_LINES_BACK = 40
_OF_WHOLE_VALUES = (
    "values to unpack", "cannot unpack", "is not iterable", "context manager protocol",
    "in 'await' expression", "requires an object with __aiter__",
)  # fmt: skip
_OF_ITEMS = ("is not subscriptable", "indices must be integers")
_OF_FIXED_ATTRIBUTES = ("cannot assign to field", "read-only", "read only", "not writable")
_STANDARD_METHODS = ("then", "catch", "map", "forEach", "filter", "join", "slice", "trim", "split")
_DECLARING = ("const ", "let ", "var ")


def origin(scene: Scene, sighting: Sighting) -> LibraryCall | None:
    name = last_called(_source_of_value(scene))
    calls = [call for call in sighting.calls if call.symbol.last_name == name]
    if not calls and name in scene.imported_names:  # its type is more than we can follow
        calls = holders.by_last_name(scene, name)
    return calls[0] if calls and not _may_be_mistyped(scene.failure, calls[0]) else None


def holder_name(scene: Scene) -> str:
    """The class that the value was built from, or the name under which it is imported. Else ""."""
    source = _source_of_value(scene)
    if name := last_called(source):
        builder = source.rpartition(f"{name}(")[0].rpartition("new ")
        return name if builder[1] and "(" not in builder[2] else ""
    return source if source in scene.imported_names else ""


def _source_of_value(scene: Scene) -> str:
    """The code that ends in the misused value or, for a variable, in what it was given."""
    value = _misused_value(scene.failure, scene.line_of_site).strip()
    if value.endswith(")"):
        return value
    variable = value.replace("(", " ").rpartition(" ")[2]
    if not variable.isidentifier():
        return ""
    return _assigned_to(variable, scene) or variable


def _may_be_mistyped(failure: Failure, call: LibraryCall) -> bool:
    """A missing member shows a misunderstanding only if something else does have it."""
    complaint = failure.complaint
    if not complaint or " iterable" in failure.message or complaint.holder == "coroutine":
        return False
    is_promised = "Promise<" in call.symbol.signature.rpartition(")")[2]
    is_standard = complaint.name in (*_STANDARD_METHODS, *dir(dict), *dir(str))
    return not (is_promised or is_standard or call.table.namesakes(complaint.name))


def _misused_value(failure: Failure, line: str) -> str:
    """The code up to its end, or ""."""
    complaint = failure.complaint
    message = failure.message
    if failure.library_frames or "'NoneType'" in message:
        return ""
    if complaint and complaint.kind == NO_MEMBER:
        return _holder_in(line, failure, complaint)
    if any(map(message.count, _OF_WHOLE_VALUES)):
        return line.rstrip(": ").partition(" as ")[0]
    if any(map(message.count, _OF_FIXED_ATTRIBUTES)):
        return line.partition(" = ")[0].rpartition(".")[0]
    if failure.site and failure.site.is_underlined and any(map(message.count, _OF_ITEMS)):
        return failure.site.code.rpartition("[")[0]
    return ""


def _holder_in(line: str, failure: Failure, complaint: Complaint) -> str:
    """The compiler spells out the type of the project's own data, even if a library returns it."""
    if failure.is_from_compiler and not complaint.holder.startswith("Promise<"):
        return ""
    if " iterable" in failure.message:  # then the name is the value's own
        return "" if f".{complaint.name}" in line else complaint.name
    return line.rpartition(f".{complaint.name}")[0]


def _assigned_to(variable: str, scene: Scene) -> str:
    """The line that gave it its value, or ""."""
    last = scene.failure.site.line if scene.failure.site else 0
    for line in reversed(scene.lines[max(last - MOST_LINES_BACK, 0) : last]):
        code = line.strip().removesuffix(";")
        for keyword in _DECLARING:
            code = code.removeprefix(keyword)
        if code.startswith(f"{variable} = "):
            return code
    return ""
