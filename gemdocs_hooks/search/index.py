"""One whole generation of the index, as it is seen from a folder. Files open when needed."""

import os

from gemdocs_hooks.core import manifest as manifests
from gemdocs_hooks.core import scopes
from gemdocs_hooks.core.errors import DamagedIndexError
from gemdocs_hooks.core.scopes import ScopeTables
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.lexicon import Lexicon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord
    from gemdocs_hooks.core.symbols import SymbolTable


class Index:
    def __init__(self, cwd: str, cli: str = "") -> None:
        self.cwd = cwd
        self.manifest = manifests.load()
        self.folder = self.manifest["folder"]
        self.settings = manifests.current_settings(self.manifest)
        self.lexicon = Lexicon(os.path.join(self.folder, self.manifest["lexicon"]))
        self.scopes = self._scopes()
        self.damage: list[DamagedIndexError] = []
        self._cli_docs = manifests.cli_docs(self.manifest, cli)
        self._segments: dict[str, Segments] = {}
        self._symbols: dict[str, SymbolTable] = {}

    def _scopes(self) -> list[ScopeTables]:
        built = self.manifest["scopes"]
        # With nothing to find in any project, a hook need not look where it is.
        if not any(
            scope["roster"] or scope["notices"] or scope["missing"] for scope in built.values()
        ):
            return []
        in_force = scopes.keys_in_force(self.manifest, self.cwd, self.settings["dependencies"])
        return [ScopeTables(self.folder, key, built[key]) for key in in_force if key in built]

    @property
    def notices(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for scope in self.scopes:
            found |= self.manifest["scopes"][scope.key]["notices"]
        return {name: text for name, text in found.items() if not self.is_muted(name)}

    @property
    def missing(self) -> dict[str, str]:
        """The dependencies that have no docs, each with the cause."""
        stacks = [self.manifest["scopes"][scope.key] for scope in self.scopes if scope.is_stack]
        return stacks[0]["missing"] if stacks else {}

    def records(self) -> "list[SourceRecord]":
        """Every source that counts here: the CLI's docs, the user's, a project's, its packages."""
        added = {self._cli_docs["name"]: self._cli_docs} if self._cli_docs else {}
        installed = []
        for scope in reversed(self.scopes):
            if scope.is_stack:
                installed = scope.records()
            else:
                added |= {record["name"]: record for record in scope.records()}
        return [*added.values(), *installed]

    def named(self, name: str) -> "list[SourceRecord]":
        """The added source of this name, then the installed packages of that name."""
        added, installed = [], []
        for scope in self.scopes:
            found = [scope.record(number) for number in scope.named(name)]
            if scope.is_stack:
                installed = found
            else:
                added += found
        if self._cli_docs and name == self._cli_docs["name"]:
            added.append(self._cli_docs)
        return added[:1] + installed

    def imported(self, import_path: str, separator: str) -> "list[SourceRecord]":
        """The sources of the library that code imports by this path, by its longest known start."""
        while import_path:
            found = [s.record(n) for s in self.scopes for n in s.imported_as(import_path)]
            if found:
                return found
            import_path = import_path.rpartition(separator)[0]
        return []

    def is_muted(self, name: str) -> bool:
        return name in self.settings["muted"]

    def muted_pages(self, source: Segments) -> set[int]:
        muted = set()
        for id in self.settings["muted"]:
            name, _, path = id.partition("/")
            number = source.page_number(path) if name == source.name else None
            if number is not None:
                muted.add(source.ranked_as(source.page(number)))
        return muted

    def open(self, record: "SourceRecord") -> Segments | None:
        """None if the source has no passages, or has been set aside as damaged."""
        damaged = [os.path.basename(error.path) for error in self.damage]
        if not record["segments"] or any(file in damaged for file in record["segments"]):
            return None
        key = f"{record['name']} {record['segments']}"
        if key not in self._segments:
            self._segments[key] = Segments(self.folder, record)
        return self._segments[key]

    def symbols(self, record: "SourceRecord") -> "SymbolTable | None":
        from gemdocs_hooks.core.symbols import SymbolTable

        file = record["symbols"]
        if file and file not in self._symbols:
            self._symbols[file] = SymbolTable(os.path.join(self.folder, file))
        return self._symbols.get(file)

    def set_aside(self, error: DamagedIndexError) -> None:
        """Go on without a damaged file, which then costs only its sources. Raises if we cannot."""
        known = [self.lexicon.table.path, *(earlier.path for earlier in self.damage)]
        if error.path in known:
            raise error
        self.damage.append(error)
        self.scopes = [scope for scope in self.scopes if not scope.has_file(error.path)]

    def is_outdated(self) -> bool:
        """Whether a sync has published since, and so may have swept the files named here."""
        return manifests.load()["written"] != self.manifest["written"]

    def __enter__(self) -> "Index":
        return self

    def __exit__(self, *_: object) -> None:
        self.lexicon.table.close()
        for scope in self.scopes:
            scope.close()
        for source in self._segments.values():
            source.close()
        for table in self._symbols.values():
            table.close()
