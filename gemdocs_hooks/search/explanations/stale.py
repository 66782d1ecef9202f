"""Explains a name that the installed version lacks or deprecates, as after a write."""

from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.core.symbols import Symbol
from gemdocs_hooks.search.code_check import remark
from gemdocs_hooks.search.explanations.explanation import Diagnosis
from gemdocs_hooks.search.explanations.scene import Scene


def explain(scene: Scene, misuses: list[Misuse], holder: Symbol | None) -> Diagnosis:
    """The run has cost the model a turn, so it gets more to choose from than after a write."""
    first = misuses[0]
    found = Diagnosis(f"about a name that {first.table.package} lacks or deprecates")
    is_open = scene.wants_leads and any(map(_is_open, misuses))
    for misuse in misuses:
        said = misuse.cause if is_open else remark(misuse).partition(": ")[2]
        place = f"{scene.place}:{misuse.line}: " if scene.place and misuse.line else ""
        # With the key of a write's remark, the model does not hear the same a second time.
        found.remarks[f"{misuse.table.version} {misuse.name}"] = f"- {place}{said}"
    if is_open:
        from gemdocs_hooks.search.explanations import successors

        successors.add_to(found, scene, misuses, holder)
    return found


def _is_open(misuse: Misuse) -> bool:
    """The name of a keyword or an export does not yet say how to use it."""
    is_settled = misuse.is_fix_known and misuse.instead
    return not is_settled or is_keyword(misuse) or misuse.name.endswith(".default")


def is_keyword(misuse: Misuse) -> bool:
    return misuse.name.endswith("=)")
