"""The advice for a name that a message calls missing or deprecated, from the message alone."""

from gemdocs_hooks.code.failures.failure import (
    DEPRECATED,
    NO_EXPORT,
    NO_KEYWORD,
    NO_MEMBER,
    NO_MODULE,
    WRONG_CALL,
    Complaint,
)
from gemdocs_hooks.code.failures.sighting import LibraryCall
from gemdocs_hooks.code.failures.wordings import LONGEST_NAME, is_plain_name
from gemdocs_hooks.code.imports import separator_of
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.search.explanations import holders
from gemdocs_hooks.search.explanations.scene import Scene

LEAST_LIKENESS = 0.6
_AFTER_A_BASE = str.maketrans("<[,)", "    ")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def misuse_from(scene: Scene, complaint: Complaint) -> Misuse | None:
    """None where the symbols have the name, for then its absence has another cause."""
    advise = _ADVISERS.get(complaint.kind)
    if not advise or not is_plain_name(complaint.name):
        return None
    site = scene.failure.site
    return advise(scene, complaint, site.line if site else 0)


def only_declared(scene: Scene, call: LibraryCall | None) -> list[Misuse]:
    """Node has found no such function although the types have it, as they have a plugin's."""
    failure = scene.failure
    complaint = failure.complaint
    is_nodes = failure.language == "typescript" and not failure.is_from_compiler
    if not (call and complaint and failure.site and is_nodes) or failure.library_frames:
        return []
    symbol = call.symbol
    if (complaint.kind, complaint.name) != (NO_MEMBER, symbol.last_name):
        return []
    place = f" in {symbol.file}" if is_plain_name(symbol.file) else ""
    cause = f"{call.table.package} {call.table.version} declares `{symbol.name}`{place}, "
    cause += "but the run found no such function there. It may need another import, or a set-up."
    misuse = Misuse(call.table, failure.site.line, symbol.name, cause)
    misuse.instead = [symbol]
    return [misuse]


def holder_of(scene: Scene, complaint: Complaint) -> LibraryCall | None:
    spelt = complaint.holder or _holder_in_code(scene, complaint)
    spelt = spelt.partition("<")[0].partition("$")[0]
    spelt = spelt.removesuffix(".__init__").removesuffix(".__new__")
    if base := _base_of(scene, spelt.removeprefix("typeof ")):
        return _base_that_lacks(scene, base, complaint)
    if found := holders.by_path(scene, spelt):
        return found
    language = scene.failure.language
    if language == "go":  # which names a type with its package
        is_of_method = complaint.kind == WRONG_CALL and "." in spelt
        methods = holders.methods_named(scene, spelt.rpartition(".")[2]) if is_of_method else []
        return methods[0] if len(methods) == 1 else None
    if complaint.kind == NO_EXPORT and language != "rust":  # others name a module in full
        return None
    return _only_one(holders.by_last_name(scene, spelt), complaint.name)


def _holder_in_code(scene: Scene, complaint: Complaint) -> str:
    """Node names none."""
    if complaint.kind != NO_MEMBER or scene.failure.library_frames:
        return ""
    from gemdocs_hooks.search.explanations import origins

    return origins.holder_name(scene)


def _base_of(scene: Scene, name: str) -> str:
    """A class that the file derives from a library's lacks what that one lacks, or has a typo."""
    if "Did you mean" in scene.failure.message:
        return ""
    opening = f"class {name}(" if scene.failure.language == "python" else f"class {name} extends "
    declared = scene.text.partition(opening)[2][:LONGEST_NAME]
    return declared.translate(_AFTER_A_BASE).partition(" ")[0].rpartition(".")[2]


def _base_that_lacks(scene: Scene, base: str, complaint: Complaint) -> LibraryCall | None:
    """A Python class is open to its user's own names, so the library must know of this one."""
    name = complaint.name
    holder = _only_one(holders.by_last_name(scene, base), name)
    if not holder or scene.failure.language != "python":
        return holder
    if complaint.kind != NO_MEMBER:
        return None
    is_called = f".{name}(" in scene.text
    return holder if _tells_of(holder, name) or (is_called and _is_like(holder, name)) else None


def _is_like(holder: LibraryCall, name: str) -> bool:
    """Whether the library has the name elsewhere, or the class has one that is much like it."""
    from gemdocs_hooks.code.likeness import MissingName

    likeness = map(MissingName(name).likeness, holder.table.members(holder.symbol))
    return bool(holder.table.namesakes(name)) or max(likeness, default=0.0) >= LEAST_LIKENESS


def _only_one(namesakes: list[LibraryCall], name: str) -> LibraryCall | None:
    """Of several libraries' namesakes, the one that says it has removed the name."""
    if len(namesakes) > 1:
        namesakes = [holder for holder in namesakes if _tells_of(holder, name)]
    return namesakes[0] if namesakes else None


def _tells_of(holder: LibraryCall, name: str) -> bool:
    is_removed = holder.table.removal(holder.symbol, name) is not None
    return (
        is_removed or name in holder.symbol.removed_parameters or bool(holder.table.history(name))
    )


def _no_module(scene: Scene, complaint: Complaint, line: int) -> Misuse | None:
    return _missing_path(scene, complaint.name, [], line)


def _missing_path(scene: Scene, path: str, imported: list[str], line: int) -> Misuse | None:
    table = holders.table_of(scene, path)
    if not table or table.resolve(path):
        return None
    separator = separator_of(scene.failure.language).replace("::", ".")
    parent = path
    while parent and not table.get(parent):
        parent = parent.rpartition(separator)[0]
    from gemdocs_hooks.code import advice

    return advice.missing_module(table, line, path, table.get(parent), imported) if parent else None


def _no_export(scene: Scene, complaint: Complaint, line: int) -> Misuse | None:
    missing = _no_member(scene, complaint, line)
    if missing or scene.failure.language != "rust":
        return missing
    return _missing_path(scene, complaint.holder, [complaint.name], line)  # any step may be wrong


def _no_member(scene: Scene, complaint: Complaint, line: int) -> Misuse | None:
    holder = holder_of(scene, complaint)
    name = complaint.name
    if not holder or holder.table.member_name(holder.symbol, name) is not None:
        return None
    is_called = f".{name}(" in scene.text
    if not is_called and _may_be_data(scene, holder, name):
        return None
    from gemdocs_hooks.code import advice

    return advice.missing_member(holder.table, line, holder.symbol, name, is_called=is_called)


def _may_be_data(scene: Scene, holder: LibraryCall, name: str) -> bool:
    """An open class has the attributes that its user gives it, as a table has its columns."""
    if holder.symbol.kind == "module" or holder.table.is_closed(holder.symbol):
        return False
    if f".{name}[" in scene.text or _tells_of(holder, name) or scene.failure.is_from_compiler:
        return False
    members = holder.table.members(holder.symbol)
    is_given = any(map(scene.text.count, (f'"{name}"', f"'{name}'", f".{name} = ")))
    if is_given or scene.failure.language != "python":
        return True
    is_bag = "__getitem__" in members or all(member[0] == "_" for member in members)
    return is_bag and not ("_" in name and _is_like(holder, name))


def _no_keyword(scene: Scene, complaint: Complaint, line: int) -> Misuse | None:
    holder = holder_of(scene, complaint)
    if not holder or complaint.name in (holder.symbol.parameters or ()):
        return None
    if holder.symbol.kind == "type":  # an object of options
        return _no_member(scene, complaint, line)
    from gemdocs_hooks.code import advice

    return advice.missing_keyword(holder.table, line, holder.symbol, complaint.name)


def _deprecated(scene: Scene, complaint: Complaint, line: int) -> Misuse | None:
    found = holders.by_path(scene, f"{complaint.holder}.{complaint.name}")
    if not found or not found.symbol.deprecation:
        return None
    from gemdocs_hooks.code import advice

    return advice.deprecated(found.table, line, found.symbol)


_ADVISERS: "dict[str, Callable[[Scene, Complaint, int], Misuse | None]]" = {
    DEPRECATED: _deprecated,
    NO_EXPORT: _no_export,
    NO_KEYWORD: _no_keyword,
    NO_MEMBER: _no_member,
    NO_MODULE: _no_module,
}
