"""The installed modules that a file imports."""

from gemdocs_hooks.code.typescript.nodes import ancestors, field, first_part, parts, text
from gemdocs_hooks.code.typescript.shapes import UNKNOWN, Shape, joined
from gemdocs_hooks.code.typescript.types import TypedPackage, member_shape
from gemdocs_hooks.core.symbols import SymbolTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from gemdocs_hooks.code.misuse import TableFinder

_ENDINGS = ("", ".js", ".mjs", ".cjs", "/index.js", "/index")


class Dependency(TypedPackage):
    def __init__(self, table: SymbolTable, import_path: str) -> None:
        super().__init__(table.get)
        self.table = table
        self.import_path = import_path
        """The first path by which the file imports it."""


class ImportedModule:
    def __init__(self, dependency: Dependency, path: str) -> None:
        self.dependency = dependency
        self.path = path
        spellings = (path.removesuffix(ending) for ending in _ENDINGS)
        self.symbol = next(filter(None, map(dependency.symbol, spellings)), None)
        """None if nothing is known of the path."""
        self.assigned = ""
        self.shape = UNKNOWN
        if self.symbol:
            self.assigned = self.symbol.facts.get("assigned", "")
            self.shape = dependency.value(self.assigned or self.symbol.name)

    def default(self) -> Shape:
        """With no default export, `import a from` gives the whole module."""
        if self.shape.faces_with("default") and not self.assigned:
            return member_shape(self.shape, "default")
        return self.shape

    def required(self) -> Shape:
        """`require` may give what the declarations for `import` call the default export."""
        default = self.default()
        return self.shape if default is self.shape else joined([self.shape, default])


class Imports:
    def __init__(self, table_for: "TableFinder") -> None:
        self.table_for = table_for
        self._dependencies: dict[tuple[str, str], Dependency] = {}
        self._modules: dict[str, ImportedModule | None] = {}

    def module(self, path: str) -> ImportedModule | None:
        if path not in self._modules:
            self._modules[path] = self._find(path)
        return self._modules[path]

    def module_of(self, node: "Node") -> ImportedModule | None:
        """The module that the import or export around a node names."""
        for around in (node, *ancestors(node)):
            source = field(around, "source")
            if source:
                return self.module(text(source))
        return None

    def module_named(self, name: str) -> ImportedModule | None:
        """The imported module that a symbol is."""
        for module in filter(None, self._modules.values()):
            if module.symbol and name in (module.symbol.name, module.assigned):
                return module
        return None

    def _find(self, path: str) -> ImportedModule | None:
        table = None if path.startswith((".", "/")) or not path else self.table_for(path)
        if table is None:
            return None
        key = (table.package, table.version)
        if key not in self._dependencies:
            self._dependencies[key] = Dependency(table, path)
        return ImportedModule(self._dependencies[key], path)


def loaded_path(call: "Node") -> str:
    """The path in `require("path")` or `import("path")`, or else ""."""
    callee = field(call, "function")
    if callee is None or callee.type == "member_expression":
        return ""
    arguments = field(call, "arguments")
    if text(callee) not in ("require", "import") or not parts(arguments):
        return ""
    path = first_part(arguments)
    return text(path) if path and path.type == "string" else ""
