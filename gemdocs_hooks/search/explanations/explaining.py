"""Decides what a failure is about, and has that explained."""

from gemdocs_hooks.code.failures.blame import is_raising
from gemdocs_hooks.code.failures.failure import (
    DEPRECATED,
    NO_KEYWORD,
    WRONG_CALL,
    Failure,
    StackFrame,
)
from gemdocs_hooks.code.failures.sighting import INSPECTORS, LibraryCall, Sighting
from gemdocs_hooks.code.failures.wordings import is_plain_name
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.search.explanations import suspects
from gemdocs_hooks.search.explanations.explanation import Diagnosis, records_of
from gemdocs_hooks.search.explanations.scene import Scene

_FOR_DEVELOPERS = ("DeprecationWarning", "PendingDeprecationWarning")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.failures.sighting import Inspector


def explain(scene: Scene) -> Diagnosis:
    if scene.failure.is_plain:
        from gemdocs_hooks.search.explanations import authors

        if not authors.trace(scene):
            return Diagnosis("in the words of no library that the script imports")
    sighting = _sighting(scene)
    if misuses := _misuses(scene, sighting):
        from gemdocs_hooks.search.explanations import stale

        return stale.explain(scene, misuses, sighting)
    if not scene.wants_leads:
        return Diagnosis("left out, as another error is explained")
    return _explain_other_error(scene, sighting)


def _explain_other_error(scene: Scene, sighting: Sighting) -> Diagnosis:
    reason = "" if _is_about_options(scene.failure, sighting) else _why_not_raised(scene)
    if (reason or not sighting.call) and (misused := _misused(scene, sighting)):
        sighting.call = misused
        sighting.is_result_misused = True
    elif reason and scene.failure.kind == "ImportError":
        return _explain_unindexed(scene, reason)
    elif reason:
        return Diagnosis(reason)
    return _explain_raised(scene, sighting)


def _is_about_options(failure: Failure, sighting: Sighting) -> bool:
    """Their type may be computed in a way that only the compiler can follow."""
    complaint = failure.complaint
    if not (sighting.call and complaint and complaint.kind == NO_KEYWORD):
        return False
    return any(map(complaint.holder.count, ("Options", "Config")))


def _misused(scene: Scene, sighting: Sighting) -> LibraryCall | None:
    """The function whose result, or the class whose object, the project's own code stumbled on."""
    if scene.failure.library_frames or is_raising(scene.line_of_site):
        return None
    from gemdocs_hooks.search.explanations.origins import origin

    return origin(scene, sighting) or suspects.type_in_message(scene)


def _explain_raised(scene: Scene, sighting: Sighting) -> Diagnosis:
    sighting.call = _call(scene, sighting)
    call = sighting.call
    if records := records_of(scene, call.table) if call else suspects.where_it_ended(scene):
        from gemdocs_hooks.search.explanations import raised

        return raised.explain(scene, records, sighting)
    if scene.failure.is_placed and not scene.failure.library_frames:
        return Diagnosis("in the project's own code")
    return _explain_unindexed(scene, "from no library that has docs here")


def _explain_unindexed(scene: Scene, otherwise: str) -> Diagnosis:
    """The project may use what one of its dependencies has brought along."""
    from gemdocs_hooks.search.explanations import unindexed

    found = Diagnosis(otherwise)
    for lead in unindexed.leads(scene):
        found.reason = f"from {lead.name}, which is in no direct dependency"
        found.add_leads(lead.name.partition(".")[0], [lead], len)
    return found


def _misuses(scene: Scene, sighting: Sighting) -> list[Misuse]:
    """By the project's code or, where that shows none, by the message alone."""
    misuses = [misuse for misuse in sighting.misuses if _can_be_repeated(misuse.name)]
    complaint = scene.failure.complaint
    if not complaint or (misuses and not _passes_keyword_on(misuses[0])):
        return misuses
    from gemdocs_hooks.search.explanations import complaints

    misuse = complaints.misuse_from(scene, complaint)
    if not misuse or (misuses and _passes_keyword_on(misuse)):
        return misuses or complaints.only_declared(scene, sighting.call)
    return [*misuses, misuse]


def _passes_keyword_on(misuse: Misuse) -> bool:
    """Then the function that the message names has the list of those that are taken."""
    is_keyword = misuse.name.endswith("=)") and bool(misuse.instead)
    return is_keyword and not misuse.is_fix_known and misuse.instead[0].parameters is None


def _can_be_repeated(name: str) -> bool:
    """An import path in the project's file may be any text."""
    return is_plain_name(name.replace("(", "").replace(")", "").replace("=", "").replace("~", ""))


def _sighting(scene: Scene) -> Sighting:
    failure = scene.failure
    module = INSPECTORS.get(failure.language)
    if not (module and failure.site and scene.path and any(map(scene.table_for, scene.imports))):
        return Sighting()
    if failure.language == "typescript":
        from gemdocs_hooks.core.libraries import use_libraries

        use_libraries()
    site = StackFrame(scene.path, failure.site.line)
    site.column = failure.site.column
    site.code = failure.site.code or scene.line_of_site.strip()
    site.is_underlined = failure.site.is_underlined
    inspector: Inspector = __import__(f"gemdocs_hooks.code.failures.{module}", fromlist=["inspect"])
    return inspector.inspect(failure, site, scene.text, scene.table_for)


def _why_not_raised(scene: Scene) -> str:
    """Why no library has raised it, or refused the call. Else ""."""
    failure = scene.failure
    complaint = failure.complaint
    if complaint and complaint.kind not in (WRONG_CALL, DEPRECATED):
        # A name that the library's own code misses shows that it was given the wrong thing.
        may_be_forwarded = (
            failure.language == "python" and f".{complaint.name}" in scene.line_of_site
        )
        is_librarys = failure.site and failure.library_frames and not may_be_forwarded
        return "" if is_librarys else "about no name that a library here lacks"
    if failure.library_frames:
        return "a matter between libraries" if _is_for_developers(failure) else ""
    if complaint:
        return ""
    if failure.is_from_compiler:
        return "about no type of a library here"
    ends_in_runtime = failure.is_placed and failure.site is not failure.frames[-1]
    is_raised_here = ends_in_runtime or is_raising(scene.line_of_site)
    return "raised by the project's own code" if is_raised_here else ""


def _is_for_developers(failure: Failure) -> bool:
    """A library's own class of deprecation counts if a script of the project's set it off."""
    if failure.site:
        return failure.kind in _FOR_DEVELOPERS
    return failure.kind.endswith(_FOR_DEVELOPERS)


def _call(scene: Scene, sighting: Sighting) -> LibraryCall | None:
    failure = scene.failure
    if sighting.call:
        return sighting.call
    complaint = failure.complaint
    if complaint and complaint.kind == WRONG_CALL and not failure.library_frames:
        from gemdocs_hooks.search.explanations import complaints

        return complaints.holder_of(scene, complaint)
    name = sighting.called_name
    if not failure.library_frames:
        return suspects.compiled_method(scene, name)
    found = suspects.call_in_frames(scene) if failure.site else None
    return found or suspects.call_by_name(scene, name)
