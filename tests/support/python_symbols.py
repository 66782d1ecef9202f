"""The symbols of a Python package, read as a sync reads them."""

from pathlib import Path

from gemdocs_hooks.build.ecosystems import python
from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.python.reader import read_symbols
from gemdocs_hooks.build.indexing.table_writer import write_table
from gemdocs_hooks.core.symbols import SymbolTable, table_entries
from tests.support.python_site import install, make_environment, write_files


class Library:
    """`kiln` 2.0, installed in a new project with the given files, beside any neighbours."""

    def __init__(self, project: Path, files: dict[str, str], **neighbours: dict[str, str]) -> None:
        self.project = project
        write_files(project, {"requirements.txt": "kiln", ".git/HEAD": ""})
        site = make_environment(project / ".venv")
        install(site, "kiln", files, "2.0")
        for name, theirs in neighbours.items():
            install(site, name, theirs)
        (package,) = python.stack(project).packages
        self.import_names = package.import_names
        self.skipped: dict[str, str] = {}
        found = read_symbols(SymbolRequest(package, python.neighbour, self.skipped.__setitem__))
        self.symbols = {symbol.name: symbol for symbol in found}
        write_table(str(project / "table"), [table_entries("kiln", "2.0", found)])
        self.table = SymbolTable(str(project / "table"))

    def public(self) -> set[str]:
        return {name for name, symbol in self.symbols.items() if symbol.is_public}

    def is_closed(self, name: str) -> bool:
        return self.table.is_closed(self.table.resolve(name))

    def table_for(self, path: str) -> SymbolTable | None:
        is_ours = any(f"{path}.".startswith(f"{name}.") for name in self.import_names)
        return self.table if is_ours else None
