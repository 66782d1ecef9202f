"""A failure in its project: the files that it names, and the libraries that it may concern."""

import os

from gemdocs_hooks.code.failures.failure import Failure, StackFrame
from gemdocs_hooks.code.failures.wordings import is_plain_name
from gemdocs_hooks.code.imports import LARGEST_SOURCE, import_paths, separator_of
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.files import read_text
from gemdocs_hooks.core.scopes import STACK
from gemdocs_hooks.core.symbols import SymbolTable
from gemdocs_hooks.search.code_check import installed_for
from gemdocs_hooks.search.explanations.wording import names_in
from gemdocs_hooks.search.index import Index

LARGEST_LIBRARY_FILE = 3_000_000
MOST_LINES_OF_A_STATEMENT = 25
LONGEST_LINE = 1000
_SAMPLE_FILES = {"python": "a.py", "typescript": "a.ts", "go": "a.go", "rust": "a.rs"}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord


class Scene:
    """Relative paths start in one of `folders`. `given_code` came with the command or prompt."""

    def __init__(self, index: Index, failure: Failure, folders: list[str], given_code: str) -> None:
        self.index = index
        self.failure = failure
        self.wants_leads = True
        """Not after another failure of the run has some, for there is room for only one's."""
        self._folders = folders
        self._records: dict[str, list[SourceRecord]] = {}
        self._library_lines: dict[str, list[str]] = {}
        stacks = [scope.key.removeprefix(STACK) for scope in index.scopes if scope.is_stack]
        self.project = stacks[0] if stacks else ""
        site = failure.site
        self.path = self._file_of(site, [self.project], LARGEST_SOURCE) if site else ""
        """The file of the failure's site, or "" if it may not be read."""
        self.text = _text_of(self.path) or given_code
        self.imports, _ = import_paths(_SAMPLE_FILES[failure.language], self.text)
        self.lines = self.text.split("\n") if self.path else []
        self.statement = _statement_at(self.lines, site.line) if site else ""
        """The code of the failure's site, up to where its brackets close."""

    @property
    def place(self) -> str:
        """The file as a remark may name it, or ""."""
        name = os.path.relpath(self.path, self.project).replace(os.sep, "/") if self.path else ""
        return name if is_plain_name(name) else ""

    @property
    def imported_names(self) -> list[str]:
        """All the words of JavaScript's imports of one line."""
        return names_in(" ".join([line for line in self.lines if line.startswith("import ")]))

    @property
    def line_of_site(self) -> str:
        line = self.failure.site.line if self.failure.site and self.path else 0
        return "".join(self.lines[line - 1 : line])

    def records_for(self, import_path: str) -> "list[SourceRecord]":
        """The installed package that code imports so, and the guides to it that were added."""
        if import_path not in self._records:
            kept = self._records.setdefault(import_path, [])
            for record in self._all(import_path):
                if record not in kept and not self.index.is_muted(record["name"]):
                    kept.append(record)
        return self._records[import_path]

    def _all(self, import_path: str) -> "list[SourceRecord]":
        separator = separator_of(self.failure.language)
        found = self.index.imported(import_path, separator)
        installed = self._installed_among(found)
        for package in installed["packages"] if installed else ():
            found += self.index.imported(package, separator)
        guides = [record for record in found if record["standing"] != "installed"]
        return [installed, *guides] if installed else guides

    def table_for(self, import_path: str) -> SymbolTable | None:
        records = self.records_for(import_path)
        return self.index.symbols(records[0]) if records else None

    def installed(self) -> "list[SourceRecord]":
        """Every dependency in the failure's language."""
        records = [r for r in self.index.records() if r["language"] == self.failure.language]
        return [record for record in records if not self.index.is_muted(record["name"])]

    def library_lines(self, frame: StackFrame) -> list[str]:
        if frame.path not in self._library_lines:
            homes = [record["location"] for record in self.records_for(frame.package)[:1]]
            homes = [os.path.realpath(home) for home in homes if self.table_for(frame.package)]
            path = self._file_of(frame, [self.project, *homes], LARGEST_LIBRARY_FILE)
            self._library_lines[frame.path] = _text_of(path).split("\n")
        return self._library_lines[frame.path]

    def _installed_among(self, records: "list[SourceRecord]") -> "SourceRecord | None":
        in_language = [record for record in records if record["language"] == self.failure.language]
        return installed_for(self.path or os.path.realpath(self._folders[0]), in_language)

    def _file_of(self, frame: StackFrame, roots: list[str], largest: int) -> str:
        """Output may name any path, so only a regular file inside one of `roots` is read."""
        if not self.project or "\0" in frame.path:
            return ""
        for folder in [*self._folders, self.project]:
            path = os.path.realpath(os.path.join(folder, frame.path))
            if any(paths.is_within(path, root) for root in roots) and os.path.isfile(path):
                return path if os.path.getsize(path) <= largest else ""
        return ""


def _statement_at(lines: list[str], first: int) -> str:
    statement = ""
    for line in lines[first - 1 : first + MOST_LINES_OF_A_STATEMENT] if first else ():
        statement += f"{line[:LONGEST_LINE]}\n"
        if statement.count("(") <= statement.count(")"):
            break
    return statement


def _text_of(path: str) -> str:
    try:
        return read_text(path) if path else ""
    except OSError:
        return ""
