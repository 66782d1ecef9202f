"""Explains an error that a library raised, unless the project is more likely at fault."""

from gemdocs_hooks.code.failures.failure import Failure
from gemdocs_hooks.code.failures.sighting import LibraryCall, Sighting
from gemdocs_hooks.code.signatures import declarations_of
from gemdocs_hooks.search.explanations import parameters, passages
from gemdocs_hooks.search.explanations.explanation import Diagnosis, opened
from gemdocs_hooks.search.explanations.library import Library
from gemdocs_hooks.search.explanations.matcher import Matcher
from gemdocs_hooks.search.explanations.remedies import Remedies
from gemdocs_hooks.search.explanations.scene import Scene

MOST_WORDS = 40
_FROM_THE_RUNTIME = ("DeprecationWarning", "RuntimeWarning", "SyntaxWarning", "EncodingWarning")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord


def explain(scene: Scene, records: "list[SourceRecord]", sighting: Sighting) -> Diagnosis:
    """`records` are the library's installed package, if there is one, and its guides."""
    failure = scene.failure
    call = sighting.call
    if failure.kind.endswith("ValidationError") and not _names_a_parameter(failure, call):
        return Diagnosis("about data that failed validation")
    found = Diagnosis(f"from {records[0]['name']}")
    for source in opened(scene, records):
        matcher = Matcher(scene.index, source, _words(failure))
        table = scene.index.symbols(source.record)
        if not table:
            found.passages += passages.on_failure(scene, matcher)
            continue
        library = Library(source, table, call.symbol.name if call else "")
        remedies = Remedies(scene, library, matcher, sighting)
        if call and _may_be_the_projects(scene, remedies):
            return Diagnosis(f"in a line that calls {source.name}")
        found.add_leads(source.label, remedies.leads(), matcher.fit)
    if call:
        found.reason += f", in a call of {call.symbol.name}"
    if found.is_empty:
        found.reason += ", whose docs have nothing on it"
    return found


def _names_a_parameter(failure: Failure, call: LibraryCall | None) -> bool:
    """Then the call, and not the data, may be what is to change."""
    names = [*list(declarations_of(call.symbol))[1:], *call.options] if call else []
    said = parameters.names_in(failure.message.partition("\n")[0].lower())
    return not set(names).isdisjoint(said)


def _may_be_the_projects(scene: Scene, remedies: Remedies) -> bool:
    """A warning may be from any call in its line, and a generic function takes anyone's types."""
    failure = scene.failure
    is_about_types = failure.is_from_compiler and " type '" in failure.message.lower()
    if failure.library_frames or not (failure.is_warning or is_about_types):
        return False
    if remedies.is_library_spoken_of():
        return False
    if is_about_types or failure.kind in _FROM_THE_RUNTIME:
        return True
    from gemdocs_hooks.search.explanations import authors

    return authors.is_projects(scene)


def _words(failure: Failure) -> str:
    """As one sentence. An address adds its last step, which is most often the error's code."""
    last_step = failure.address.rstrip("/").replace("#", "/").rpartition("/")[2]
    words = [word.rstrip(".?!") for word in failure.message.split() if "/" not in word]
    code = "" if failure.is_from_compiler else failure.code
    return " ".join([*words[:MOST_WORDS], *parameters.words_of_class(failure), last_step, code])
