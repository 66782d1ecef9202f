"""A write that adds a name which the installed version of a library lacks or deprecates."""

from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.search.need import Need

MOST_REMARKS = 6
GUIDE_CHARACTERS = 900
ROOM_FOR_REMARKS = 2600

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
    unsettled = [misuse for misuse in told if not misuse.is_fix_known]
    if unsettled and _has_a_guide(situation, libraries):
        from gemdocs_hooks.search.explanations.written import guide_passages

        found.passages = guide_passages(situation.index, event.file, text, unsettled[0])
        found.most_characters = GUIDE_CHARACTERS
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


def _has_a_guide(situation: Situation, libraries: list[str]) -> bool:
    records = [record for name in libraries for record in situation.index.named(name)]
    return any(record["standing"] != "installed" for record in records)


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
