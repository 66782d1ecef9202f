"""Explains a name that the installed version lacks or deprecates, as after a write."""

from gemdocs_hooks.code.failures.sighting import LibraryCall, Sighting
from gemdocs_hooks.code.likeness import MissingName
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.core.symbols import Symbol
from gemdocs_hooks.search.code_check import remark
from gemdocs_hooks.search.explanations.explanation import Diagnosis, records_of
from gemdocs_hooks.search.explanations.inquiry import Inquiry
from gemdocs_hooks.search.explanations.scene import Scene

LONGEST_VALUE = 60
ROOM_BESIDE_A_MOVE = 1100


def explain(scene: Scene, misuses: list[Misuse], sighting: Sighting) -> Diagnosis:
    """The run has cost the model a turn, so it gets more to choose from than after a write."""
    first = misuses[0]
    found = Diagnosis(f"about a name that {first.table.package} lacks or deprecates")
    is_open = scene.wants_leads and any(map(_is_open, misuses))
    for misuse in misuses:
        said = misuse.cause if is_open else remark(misuse).partition(": ")[2]
        place = f"{scene.place}:{misuse.line}: " if scene.place and misuse.line else ""
        found.remarks[misuse.key] = f"- {place}{said}"
    if is_open and all(map(_has_moved, misuses)):
        found.most_for_leads = ROOM_BESIDE_A_MOVE
    if is_open:
        _add_leads(found, scene, misuses, sighting)
    return found


def _add_leads(found: Diagnosis, scene: Scene, misuses: list[Misuse], sighting: Sighting) -> None:
    from gemdocs_hooks.search.explanations.searching import search

    search(found, _inquiry(scene, misuses, sighting), records_of(scene, misuses[0].table))


def _is_open(misuse: Misuse) -> bool:
    """The name of a keyword or an export does not yet say how to use it."""
    is_settled = misuse.is_fix_known and misuse.instead
    is_bare = _is_keyword(misuse) or misuse.name.endswith(".default")
    return not is_settled or is_bare or _has_moved(misuse)


def _has_moved(misuse: Misuse) -> bool:
    """Or so it seems: the namesake elsewhere may be another thing."""
    same = [symbol for symbol in misuse.instead if misuse.name.endswith(f".{symbol.last_name}")]
    return misuse.is_fix_known and bool(same)


def _is_keyword(misuse: Misuse) -> bool:
    return misuse.name.endswith("=)")


def _inquiry(scene: Scene, misuses: list[Misuse], sighting: Sighting) -> Inquiry:
    misuse = misuses[0]
    inquiry = Inquiry(scene, sighting)
    inquiry.missing = misuse.last_name
    inquiry.advised = [symbol for each in misuses for symbol in each.instead]
    inquiry.call = _call_lacking_keyword(misuses, sighting.call)
    if not inquiry.call:
        inquiry.holder = sighting.holder or _holder(misuse)
    own_words = "" if scene.failure.complaint else inquiry.words.replace(".", " ")
    inquiry.words = f"{_words_of_use(scene, misuse, inquiry.missing)} {own_words}"
    return inquiry


def _call_lacking_keyword(misuses: list[Misuse], seen: LibraryCall | None) -> LibraryCall | None:
    """The last is the one to which the others have passed the keyword on."""
    for misuse in reversed(misuses):
        if _is_keyword(misuse) and misuse.instead and misuse.table is misuses[0].table:
            call = LibraryCall(misuse.table, misuse.instead[0])
            call.options = seen.options if seen and seen.table is misuse.table else {}
            return call
    return None


def _words_of_use(scene: Scene, misuse: Misuse, name: str) -> str:
    """The name, its synonyms and what a module was to give, or the string that a keyword got."""
    if name == "default":  # then a guide's example shows how to import it
        return f"import from {misuse.table.package} usage"
    words = [name, *MissingName(name).words_and_synonyms()]
    words += scene.statement.partition(f"{misuse.name} import ")[2].split()
    value = scene.text.partition(f"{name}=")[2][:LONGEST_VALUE]
    if value.startswith(("'", '"')):
        words.append(value[1:].partition(value[0])[0])
    return " ".join(words)


def _holder(misuse: Misuse) -> Symbol | None:
    table = misuse.table
    holder = table.resolve(misuse.name.rpartition(".")[0])
    if not holder:
        return table.get(misuse.name.rpartition("/")[0])
    return holder if holder.members or holder.bases else table.get(holder.value_type) or holder
