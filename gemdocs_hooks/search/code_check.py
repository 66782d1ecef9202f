"""Checks a source file against the symbols of the packages that are installed for it."""

import os

from gemdocs_hooks.code.imports import CHECKED_LANGUAGES, LARGEST_SOURCE, language_of, separator_of
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.shortening import received_size, short_line
from gemdocs_hooks.core.symbols import Symbol, SymbolTable
from gemdocs_hooks.search.index import Index

LONGEST_SIGNATURE = 240
LONGEST_SUMMARY = 160
LONGEST_REMARK = 1800

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.misuse import CodeCheck
    from gemdocs_hooks.core.records import SourceRecord


def check_source(index: Index, path: str, text: str) -> list[Misuse]:
    language = language_of(path)
    if language not in CHECKED_LANGUAGES or len(text) > LARGEST_SOURCE:
        return []
    real_path = os.path.realpath(path)

    def table_for(import_path: str) -> SymbolTable | None:
        records = index.imported(import_path, separator_of(language))
        record = installed_for(real_path, [r for r in records if r["language"] == language])
        return index.symbols(record) if record and not index.is_muted(record["name"]) else None

    def added_by_dependencies() -> set[str]:
        from gemdocs_hooks.search.additions import additions

        return additions(index)

    if language == "typescript":
        from gemdocs_hooks.core.libraries import use_libraries

        use_libraries()
    check: CodeCheck = __import__(f"gemdocs_hooks.code.{language}", fromlist=["misuses"])
    return check.misuses(text, path, table_for, added_by_dependencies)


def installed_for(path: str, records: "list[SourceRecord]") -> "SourceRecord | None":
    """Of several versions, the nearest sub-project's. Where that is in doubt, nothing is proven."""
    around = [record for record in records if paths.is_within(path, record["used_in"])]
    if not around:
        is_only_one = len(records) == 1 and paths.is_within(path, records[0]["project"])
        return records[0] if is_only_one else None
    nearest = max([record["used_in"] for record in around], key=len)
    found = [record for record in around if record["used_in"] == nearest]
    return found[0] if len(found) == 1 else None


def remark(misuse: Misuse, room: int = LONGEST_REMARK) -> str:
    """The cause, and as many of the fixes' signatures as there is room for."""
    text = f"- Line {misuse.line}: {short_line(misuse.cause, room)}"
    for line in map(in_brief, misuse.instead):
        longer = f"{text}\n  {line}"
        if received_size(longer) <= room:
            text = longer
    return text


def in_brief(symbol: Symbol) -> str:
    signature = short_line(symbol.signature, LONGEST_SIGNATURE)
    parts = [f"{symbol.name}:", f"`{signature}`" if signature else ""]
    return " ".join(filter(None, [*parts, short_line(symbol.summary, LONGEST_SUMMARY)]))
