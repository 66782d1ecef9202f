"""Decides what a failure is about, and has that explained."""

from gemdocs_hooks.code.failures.blame import is_raising
from gemdocs_hooks.code.failures.failure import DEPRECATED, WRONG_CALL, Frame
from gemdocs_hooks.code.failures.sighting import INSPECTORS, Call, Sighting
from gemdocs_hooks.code.failures.wordings import is_plain_name
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.search.explanations import complaints, suspects
from gemdocs_hooks.search.explanations.explanation import Explanation, records_of
from gemdocs_hooks.search.explanations.scene import Scene

_IN_PROJECT = "in the project's own code"
_FOR_DEVELOPERS = ("DeprecationWarning", "PendingDeprecationWarning")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.failures.sighting import Inspector


def explain(scene: Scene) -> Explanation:
    sighting = _sighting(scene)
    if misuses := _misuses(scene, sighting):
        from gemdocs_hooks.search.explanations import stale

        return stale.explain(scene, misuses)
    if reason := _why_not_raised(scene):
        return Explanation(reason)
    call = _call(scene, sighting)
    records = records_of(scene, call.table) if call else suspects.where_it_ended(scene)
    if not records:
        is_in_project = scene.failure.site and not scene.failure.library_frames
        return Explanation(_IN_PROJECT if is_in_project else "from no library that has docs here")
    from gemdocs_hooks.search.explanations import raised

    return raised.explain(scene, records, call)


def _misuses(scene: Scene, sighting: Sighting) -> list[Misuse]:
    """By the project's code or, where that shows none, by the message alone."""
    misuses = [misuse for misuse in sighting.misuses if _can_be_repeated(misuse.name)]
    complaint = scene.failure.complaint
    if not complaint or (misuses and not _passes_keyword_on(misuses[0])):
        return misuses
    misuse = complaints.misuse_from(scene, complaint)
    if not misuse or (misuses and _passes_keyword_on(misuse)):
        return misuses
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
    site = Frame(scene.path, failure.site.line)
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
        is_librarys = (
            failure.site
            and failure.library_frames
            and f".{complaint.name}" not in scene.line_of_site
        )
        return "" if is_librarys else "about no name that a library here lacks"
    if failure.library_frames:
        return "a matter between libraries" if failure.kind in _FOR_DEVELOPERS else ""
    is_raised_here = not complaint and is_raising(scene.line_of_site)
    return "raised by the project's own code" if is_raised_here else ""


def _call(scene: Scene, sighting: Sighting) -> Call | None:
    failure = scene.failure
    if sighting.call:
        return sighting.call
    complaint = failure.complaint
    if complaint and complaint.kind == WRONG_CALL and not failure.library_frames:
        return complaints.holder_of(scene, complaint)
    return suspects.call_in_frames(scene) if failure.site else None
