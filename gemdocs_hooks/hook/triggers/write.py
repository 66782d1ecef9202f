"""A write that adds a name which the installed version of a library lacks or deprecates."""

from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.search.need import Need

MOST_REMARKS = 6
GUIDE_CHARACTERS = 900
ROOM_FOR_REMARKS = 2600
ROOM_WITH_LEADS = 1700

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.misuse import Misuse


def need(situation: Situation) -> Need | None:
    event = situation.event
    text = event.written_file
    libraries = situation.libraries_imported(event.file, text)
    if not libraries:
        situation.reasons.append("The file imports no library that has docs here.")
        return None
    situation.conversation.put_in_play(libraries)
    situation.reasons.append(f"The file imports {', '.join(libraries)}.")
    from gemdocs_hooks.search.code_check import check_source

    added = _added(check_source(situation.index, event.file, text), text, event.old_file)
    if not added:
        situation.reasons.append("The write adds no name that these provably lack or deprecate.")
        return None
    return _as_need(situation, added[:MOST_REMARKS])


def _added(misuses: "list[Misuse]", text: str, old_text: str) -> "list[Misuse]":
    """The first use of each name on a line that the file did not have."""
    old_lines = set(map(str.strip, old_text.split("\n"))) if misuses else set()
    lines = text.split("\n")
    first: dict[str, Misuse] = {}
    for misuse in misuses:
        if lines[min(misuse.line, len(lines)) - 1].strip() not in old_lines:
            first.setdefault(misuse.name, misuse)
    return list(first.values())


def _as_need(situation: Situation, misuses: "list[Misuse]") -> Need:
    """The docs are searched for the first name whose successor the package does not show."""
    unsettled = next((misuse for misuse in misuses if not misuse.is_fix_known), None)
    if not unsettled:
        return _with_remarks(misuses)
    from gemdocs_hooks.search.explanations.written import diagnose

    event = situation.event
    diagnosis = diagnose(situation.index, event.file, event.written_file, unsettled)
    if diagnosis.leads:
        unsettled.instead = []  # they are among the leads
    found = _with_remarks(misuses)
    diagnosis.remarks = dict(found.remarks)
    room = min(ROOM_WITH_LEADS, situation.index.settings["budget"])
    room -= sum(map(len, found.remarks.values()))
    for digest in diagnosis.digest(room).values():
        found.remarks[unsettled.key] += f"\n{digest}"
    found.passages = diagnosis.passages
    found.most_characters = GUIDE_CHARACTERS
    return found


def _with_remarks(misuses: "list[Misuse]") -> Need:
    from gemdocs_hooks.search.code_check import LONGEST_REMARK, remark

    found = Need("", is_certain=True)
    room = ROOM_FOR_REMARKS
    shown: set[str] = set()
    for number, misuse in enumerate(misuses):
        misuse.instead = [symbol for symbol in misuse.instead if symbol.name not in shown]
        shown.update(symbol.name for symbol in misuse.instead)
        share = room // (len(misuses) - number)
        text = remark(misuse, min(share, LONGEST_REMARK))
        found.remarks[misuse.key] = text
        room -= len(text)
    return found
