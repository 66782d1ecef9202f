"""A write that adds a name which the installed version of a library lacks or deprecates."""

from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.search.need import Need

MOST_REMARKS = 6
GUIDE_CHARACTERS = 900
ROOM_FOR_REMARKS = 2600
ROOM_WITH_LEADS, LEAST_FOR_LEADS = 1900, 350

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
    told = added[:MOST_REMARKS]
    found = _with_remarks(told)
    if unsettled := [misuse for misuse in told if not misuse.is_fix_known]:
        _search_docs(situation, found, unsettled[0])
    return found


def _added(misuses: "list[Misuse]", text: str, old_text: str) -> "list[Misuse]":
    """The first use of each name on a line that the file did not have."""
    old_lines = set(map(str.strip, old_text.split("\n"))) if misuses else set()
    lines = text.split("\n")
    first: dict[str, Misuse] = {}
    for misuse in misuses:
        if lines[min(misuse.line, len(lines)) - 1].strip() not in old_lines:
            first.setdefault(misuse.name, misuse)
    return list(first.values())


def _search_docs(situation: Situation, found: Need, misuse: "Misuse") -> None:
    """Leads take the place of the signatures in its remark, which are among them."""
    from gemdocs_hooks.search.explanations.written import diagnose

    event = situation.event
    diagnosis = diagnose(situation.index, event.file, event.written_file, misuse)
    found.passages = diagnosis.passages
    found.most_characters = GUIDE_CHARACTERS
    cause = found.remarks[misuse.key].partition("\n")[0]
    diagnosis.remarks = found.remarks | {misuse.key: cause}
    room = min(ROOM_WITH_LEADS, situation.index.settings["budget"])
    room -= sum(map(len, diagnosis.remarks.values()))
    if room >= LEAST_FOR_LEADS:
        for digest in diagnosis.digest(room).values():
            found.remarks[misuse.key] = f"{cause}\n{digest}"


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
