"""The entry to the check. A file that imports no dependency is not even parsed."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.misuse import Misuse, TableFinder

MAX_CHECKED_CHARACTERS = 1_000_000


def misuses(text: str, path: str, table_for: "TableFinder") -> "list[Misuse]":
    if len(text) > MAX_CHECKED_CHARACTERS or not _may_import_dependency(text, table_for):
        return []
    from gemdocs_hooks.code.python.statements import check_file  # only now worth its time

    return check_file(text.removeprefix("\ufeff"), path, table_for)


def _may_import_dependency(text: str, table_for: "TableFinder") -> bool:
    for line in text.removeprefix("\ufeff").splitlines():
        if "import " in line and any(map(table_for, _paths_in(line))):
            return True
    return False


def _paths_in(line: str) -> list[str]:
    """The modules that an import on this line may name."""
    before, _, after = line.partition("import ")
    names = [part.split()[0] for part in after.replace(";", ",").split(",") if part.strip()]
    opening = before.split()
    if opening[-2:-1] == ["from"]:
        return [opening[-1], *(f"{opening[-1]}.{name.strip('()')}" for name in names)]
    return [] if opening and not opening[-1].endswith((":", ";")) else names
