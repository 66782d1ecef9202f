"""Explains an error that a library raised, unless the project is more likely at fault."""

from gemdocs_hooks.code.failures.failure import Failure
from gemdocs_hooks.code.failures.sighting import LibraryCall, Sighting
from gemdocs_hooks.code.signatures import declarations_of
from gemdocs_hooks.search.explanations import wording
from gemdocs_hooks.search.explanations.explanation import Diagnosis
from gemdocs_hooks.search.explanations.inquiry import Inquiry
from gemdocs_hooks.search.explanations.scene import Scene

TELLING_START = 30
_OF_SETTINGS = ("configuration", "option", "options")
_REFUSING = (
    "unexpected", "unknown", "invalid", "unrecogni", "supported", "removed", "no longer",
    "not exist", "not allowed", "deprecated",
)  # fmt: skip
_FROM_THE_RUNTIME = ("DeprecationWarning", "RuntimeWarning", "SyntaxWarning", "EncodingWarning")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord


def explain(scene: Scene, records: "list[SourceRecord]", sighting: Sighting) -> Diagnosis:
    """`records` are the library's installed package, if there is one, and its guides."""
    call = sighting.call
    if _is_about_data(scene, call):
        return Diagnosis("about the project's own data")
    if scene.failure.kind == "Failed" and _has_projects_words(scene):
        return Diagnosis("the test's own verdict")
    if call and _may_be_the_projects(scene, call):
        return Diagnosis(f"in a line that calls {records[0]['name']}")
    from gemdocs_hooks.search.explanations.searching import search

    found = Diagnosis(f"from {records[0]['name']}")
    inquiry = Inquiry(scene, sighting)
    inquiry.missing = _refused_keyword(scene, call) if call else ""
    search(found, inquiry, records)
    if call:
        found.reason += f", in a call of {call.symbol.name}"
    if found.is_empty:
        found.reason += ", whose docs have nothing on it"
    return found


def _refused_keyword(scene: Scene, call: LibraryCall) -> str:
    """A library that takes any keyword or option refuses one in words of its own."""
    first_line = scene.failure.message.partition("\n")[0].lower()
    if not any(map(first_line.count, _REFUSING)):
        return ""
    said = wording.names_in(first_line)
    taken = {*declarations_of(call.symbol), *call.options, *call.symbol.members}
    given = wording.keywords_in(scene.statement)
    return next((name for name in given if name.lower() in said and name not in taken), "")


def _is_about_data(scene: Scene, call: LibraryCall | None) -> bool:
    """Unless it names a parameter, or a library's model: then the call is what is to change."""
    failure = scene.failure
    first_line = failure.message.partition("\n")[0]
    said = set(wording.names_in(f"{first_line} {first_line.lower()}"))
    if failure.kind == "KeyError" and " " not in failure.message:
        members = call.symbol.members if call else {}
        return said.isdisjoint([*_names_of(call), *members, *wording.keywords_in(scene.statement)])
    if failure.kind.endswith("ValidationError"):
        return said.isdisjoint([*_names_of(call), *_OF_SETTINGS])
    return False


def _names_of(call: LibraryCall | None) -> list[str]:
    """But for its first parameter, which is the data."""
    if not call:
        return []
    names = [*list(declarations_of(call.symbol))[1:], *call.options]
    return [*names, call.symbol.last_name] if call.symbol.kind == "class" else names


def _may_be_the_projects(scene: Scene, call: LibraryCall) -> bool:
    """A warning may be from any call in its line, and a generic function takes anyone's types."""
    failure = scene.failure
    is_about_types = failure.is_from_compiler and " type '" in failure.message.lower()
    if failure.library_frames or not (failure.is_warning or is_about_types):
        return False
    if _speaks_of_library(failure, call):
        return failure.is_warning and failure.message[:TELLING_START] in scene.text
    if is_about_types or failure.kind in _FROM_THE_RUNTIME:
        return True
    return _has_projects_words(scene)


def _has_projects_words(scene: Scene) -> bool:
    from gemdocs_hooks.search.explanations import authors

    return authors.is_projects(scene)


def _speaks_of_library(failure: Failure, call: LibraryCall) -> bool:
    """Whether the message itself names the function, a parameter, or another of its names."""
    if call.faulty_option or call.symbol.last_name in wording.names_in(failure.message):
        return True
    taken = {*declarations_of(call.symbol), *call.options}.intersection(wording.said_in(failure))
    if any(wording.is_written_as_code(name, failure.message) for name in taken):
        return True
    names = [failure.kind, *wording.code_in_message(failure.message.replace("[]", ""))]
    return any(call.table.namesakes(name.rpartition(".")[2]) for name in names)
