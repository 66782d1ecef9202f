"""The files that a package's entry points reach, in it and in its neighbours, each read once."""

import posixpath
from collections import deque

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.typescript.commonjs import read_commonjs
from gemdocs_hooks.build.formats.typescript.packages import JAVASCRIPT, PackageFiles
from gemdocs_hooks.build.formats.typescript.scopes import (
    Declaration,
    DeclarationScope,
    Entity,
    read_scope,
)
from gemdocs_hooks.build.formats.typescript.syntax import ParsedFile, first_error_line
from gemdocs_hooks.code.typescript.exports import NODE_TYPES, split_import_path

# For one package with its neighbours. These keep the memory that it takes under 400 MB.
MOST_NODES = 1_600_000
MOST_BYTES = 26_000_000
MOST_SCRIPT_BYTES = 2_000_000
_TOO_MUCH = "the package has more declarations than can be read"


class Program:
    def __init__(self, request: SymbolRequest) -> None:
        self._request = request
        self.home = PackageFiles(request.package, request.skip)
        self.ambient: dict[str, Entity] = {}
        """The modules that `declare module` makes."""
        self.globals = Entity("globals", is_global=True)
        self.augmentations: list[tuple[str, DeclarationScope]] = []
        """The blocks that add to a module of this path, or with "" to the globals."""
        self._packages = {request.package.root: self.home}
        self._neighbours: dict[tuple[PackageFiles, str], PackageFiles | None] = {}
        self._modules: dict[tuple[PackageFiles, str], Entity | None] = {}
        self._imports: dict[tuple[PackageFiles, str, str], Entity | None] = {}
        self._unfollowed: deque[DeclarationScope] = deque()
        self._is_following = False
        self._nodes = 0
        self._bytes = 0

    def neighbour(self, of: PackageFiles, name: str) -> PackageFiles | None:
        if (of, name) not in self._neighbours:
            package = self._request.neighbour(of.package, name)
            self._neighbours[of, name] = self._files_of(package) if package else None
        return self._neighbours[of, name]

    def types_package(self, of: PackageFiles, name: str) -> PackageFiles | None:
        return self.neighbour(of, "@types/" + name.removeprefix("@").replace("/", "__"))

    def module(self, package: PackageFiles, name: str) -> Entity | None:
        """The module in a file. None if the file cannot be read."""
        if (package, name) not in self._modules:
            self._modules[package, name] = self._read(package, name) if name else None
            self._follow_references()
        return self._modules[package, name]

    def imported(self, file: ParsedFile, path: str) -> Entity | None:
        """The module that a file gets by importing a path."""
        is_relative = path.startswith(".")
        key = (file.package, posixpath.dirname(file.name) if is_relative else "", path)
        if key not in self._imports:
            find = self._relative if is_relative else self._from_package
            self._imports[key] = find(file, path)
        return self._imports[key]

    def _relative(self, file: ParsedFile, path: str) -> Entity | None:
        package = file.package
        path = posixpath.join(posixpath.dirname(file.name), path)
        find = package.script_file if file.is_javascript else package.typed_file
        return self.module(package, find(path))

    def _from_package(self, file: ParsedFile, path: str) -> Entity | None:
        if path in self.ambient:
            return self.ambient[path]
        if path.startswith("#"):
            return self.module(file.package, file.package.private_import(path))
        module = self._builtin(file.package, path) or self._entry(file, path)
        return self.ambient.get(path, module)

    def _builtin(self, importer: PackageFiles, path: str) -> Entity | None:
        """Node's declarations are large, so only the file that is named for the module is read."""
        node = importer
        if importer.package.name != NODE_TYPES:
            node = self.neighbour(importer, NODE_TYPES) or importer
        if node.package.name == NODE_TYPES:
            self.module(node, node.typed_file(path.removeprefix("node:")))
        return self.ambient.get(path)

    def _entry(self, file: ParsedFile, path: str) -> Entity | None:
        name, subpath = split_import_path(path)
        package: PackageFiles | None = file.package
        if name != file.package.package.name:
            package = self.neighbour(file.package, name)
        if package and package.declarations(subpath):
            return self.module(package, package.declarations(subpath)[0])
        types = self.types_package(file.package, name)
        if types and types.declarations(subpath):
            return self.module(types, types.declarations(subpath)[0])
        if package and file.is_javascript:
            return self.module(package, package.script(subpath))
        return None

    def _files_of(self, package: Package) -> PackageFiles:
        def skip(name: str, cause: str) -> None:
            self._request.skip(f"{package.name}:{name}", cause)

        if package.root not in self._packages:
            self._packages[package.root] = PackageFiles(package, skip)
        return self._packages[package.root]

    def _read(self, package: PackageFiles, name: str) -> Entity | None:
        file = self._parse(package, name)
        if file is None:
            return None
        module = Entity(name)
        scope = DeclarationScope(file, owner=module)
        module.bodies.append(scope)
        try:
            read_scope(scope, file.root)
            if file.is_javascript:
                read_commonjs(scope)
        except RecursionError:
            package.files.refuse(name, "it is nested too deeply")
            return None
        self._register(scope)
        self._unfollowed.append(scope)
        return module

    def _parse(self, package: PackageFiles, name: str) -> ParsedFile | None:
        if self._bytes > MOST_BYTES:
            package.files.refuse(name, _TOO_MUCH)
            return None
        data = package.files.read(name)
        if data is None:
            return None
        if name.endswith(JAVASCRIPT) and len(data) > MOST_SCRIPT_BYTES:
            package.files.refuse(name, f"it is larger than {MOST_SCRIPT_BYTES // 1_000_000} MB")
            return None
        file = ParsedFile(package, name, data)
        self._bytes += len(data)
        if self._nodes + file.root.descendant_count > MOST_NODES:
            package.files.refuse(name, _TOO_MUCH)
            return None
        self._nodes += file.root.descendant_count
        if file.root.has_error:
            line = first_error_line(file.root)
            package.files.refuse(name, f"line {line} does not parse, so some names may be left out")
        return file

    def _register(self, scope: DeclarationScope) -> None:
        is_script = not (scope.is_module or scope.file.is_javascript)
        if is_script:
            scope.is_open = True
            self._add_globals(scope)
        for path, declaration, block in scope.blocks:
            if not path:
                self._add_globals(block)
            if not is_script:
                self.augmentations.append((path, block))
            elif path:
                self._add_ambient(path, declaration, block)

    def _add_globals(self, block: DeclarationScope) -> None:
        add_body(self.globals, block)
        entities = list(block.declared.values())
        for entity in entities:
            entity.is_global = True
            for body in entity.bodies:
                if body.file is block.file:
                    entities += body.declared.values()

    def _add_ambient(self, path: str, declaration: Declaration, block: DeclarationScope) -> None:
        module = self.ambient.setdefault(path, Entity(path))
        module.declarations.append(declaration)
        add_body(module, block)

    def _follow_references(self) -> None:
        """Read the files that add to the globals or to other modules, however long the chain."""
        if self._is_following:
            return
        self._is_following = True
        while self._unfollowed:
            scope = self._unfollowed.popleft()
            if not scope.file.is_javascript:
                self._follow(scope)
        self._is_following = False

    def _follow(self, scope: DeclarationScope) -> None:
        for kind, path in scope.file.references():
            if kind == "path":
                self.imported(scope.file, "./" + path)
            elif path != "node":
                self.imported(scope.file, path)
        for path in scope.side_effects:
            self.imported(scope.file, path)


def add_body(owner: Entity, block: DeclarationScope) -> None:
    """Give a module one more block. What it declares again merges with what was there."""
    block.owner = owner
    owner.bodies.append(block)
    merge_blocks(owner, block)


def merge_blocks(owner: Entity, block: DeclarationScope) -> None:
    for name, entity in block.declared.items():
        first = next(
            body.declared[name] for body in [*owner.bodies, block] if name in body.declared
        )
        if first is not entity:
            merge(first, entity, block)


def merge(first: Entity, later: Entity, block: DeclarationScope) -> None:
    """Make `later`, which the block declares, a part of `first`."""
    first.declarations += later.declarations
    for body in later.bodies:
        add_body(first, body)
    block.declared[later.name] = first
    if block.exported.get(later.name) is later:
        block.exported[later.name] = first
