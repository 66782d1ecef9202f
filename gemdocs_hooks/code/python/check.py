"""The entry to the check.

A hook has milliseconds for it, so each stage is imported only once it is reached, and `_ast` stands
in for `ast`. A file that imports no dependency is not even parsed.
"""

import _warnings
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gemdocs_hooks.code.misuse import Additions, Misuse, TableFinder

MAX_CHECKED_CHARACTERS = 1_000_000
_NO_WARNINGS = ("ignore", None, Warning, None, 0)


def misuses(
    text: str, path: str, table_for: "TableFinder", additions: "Additions" = set
) -> "list[Misuse]":
    text = text.removeprefix("\ufeff")
    if len(text) > MAX_CHECKED_CHARACTERS or not _may_import_dependency(text, table_for):
        return []
    from gemdocs_hooks.code.python.judge import Judge
    from gemdocs_hooks.code.python.statements import Statements

    judge = Judge(path, table_for)
    judge.may_be_mocked = "mock" in text.lower()
    try:
        Statements(judge, text).read_file(parsed(text))
    except (SyntaxError, RecursionError):
        return []
    if not judge.findings:
        return []
    from gemdocs_hooks.code.python.doubts import Doubts
    from gemdocs_hooks.code.python.findings import misuses_of

    doubts = Doubts(judge, text, additions)
    return misuses_of([finding for finding in judge.findings if not doubts.explain(finding)])


def parsed(text: str) -> "Any":
    import _ast

    # An escape such as "\d" would be warned of on stderr.
    filters = sys.modules.get("warnings", _warnings).filters
    filters.insert(0, _NO_WARNINGS)
    try:
        return compile(text, "<checked>", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    except (ValueError, MemoryError) as error:
        raise SyntaxError from error
    finally:
        filters.remove(_NO_WARNINGS)


def _may_import_dependency(text: str, table_for: "TableFinder") -> bool:
    for line in text.splitlines():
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
