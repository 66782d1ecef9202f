"""Reads a crate's files, from its root and through each `mod`, into modules and items."""

import os
import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from tree_sitter import Node

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.ecosystems.cargo_manifests import library_of
from gemdocs_hooks.build.ecosystems.cargo_sources import manifest_in
from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.doc_comments import node_text
from gemdocs_hooks.build.formats.rust import syntax
from gemdocs_hooks.build.formats.rust.attributes import Attributes, strings_in
from gemdocs_hooks.build.formats.rust.declarations import Declarer
from gemdocs_hooks.build.formats.rust.items import TYPE, Crate, RustModule, RustPath, Use
from gemdocs_hooks.build.formats.rust.macros import Macros
from gemdocs_hooks.build.formats.source_files import SourceFiles

MAX_BYTES_READ = 100_000_000
MAX_DEPTH = 40
MAX_MACRO_BYTES = 2_000_000
_COST_OF_A_PARSE = 1000


class Budget:
    """How much more code may be parsed for one package, its neighbours included."""

    def __init__(self) -> None:
        self._left = MAX_BYTES_READ

    def allows(self, code: bytes) -> bool:
        self._left -= len(code) + _COST_OF_A_PARSE
        return self._left >= 0


@dataclass(frozen=True)
class _ModuleSpot:
    module: RustModule
    file: str
    folder: str
    """Where the files of the modules that are declared here lie."""
    is_inline: bool = False
    files_above: tuple[str, ...] = ()
    depth: int = 0
    macro_bytes: int = 0
    """The size of the macro calls around it, each of which is parsed again."""


class CrateReader:
    def __init__(self, package: Package, request: SymbolRequest, budget: Budget) -> None:
        self._files = SourceFiles(package, request.skip)
        self._crate = Crate(package)
        self._budget = budget
        self._macros = Macros()
        self._prefix = ""
        """From the root of the package that was asked for."""
        if package is not request.package:
            self._prefix = os.path.relpath(package.root, request.package.root).replace(os.sep, "/")

    def read(self) -> Crate | None:
        """None if it is only a program."""
        package = self._crate.package
        name, path = library_of(manifest_in(package.root), package.name)
        if not self._files.has(path):
            return None
        root = RustModule(name, "module", f"use {name};", Attributes(), "", True, crate=self._crate)
        self._crate.root = root
        self._read_file(_ModuleSpot(root, path, posixpath.dirname(path)))
        return self._crate

    def _read_file(self, place: _ModuleSpot) -> None:
        module = place.module
        module.file = module.file or posixpath.join(self._prefix, place.file)
        code = None if place.file in place.files_above else self._files.read(place.file)
        root = self._parse(code, place)
        if root is None:
            return
        if root.type == "ERROR" or any(child.type == "ERROR" for child in root.children):
            self._files.refuse(place.file, "some of it could not be parsed as Rust")
        inside = replace(place, files_above=(*place.files_above, place.file))
        self._read_block(root, inside, module.attributes)

    def _parse(self, code: bytes | None, place: _ModuleSpot) -> Node | None:
        excess = self._excess(code, place) if code else ""
        if excess:
            self._files.refuse(place.file, excess)
        if code is None or excess:
            place.module.is_complete = False
            return None
        root = syntax.parse(code)
        place.module.is_complete &= not root.has_error
        return root

    def _excess(self, code: bytes, place: _ModuleSpot) -> str:
        if place.depth > MAX_DEPTH:
            return f"its modules and macros nest more than {MAX_DEPTH} deep"
        if place.macro_bytes > MAX_MACRO_BYTES:
            return f"it has a macro call larger than {MAX_MACRO_BYTES // 1_000_000} MB"
        if not self._budget.allows(code):
            return f"its crate has more than {MAX_BYTES_READ // 1_000_000} MB of code"
        return ""

    def _read_block(self, block: Node, place: _ModuleSpot, inner: Attributes) -> None:
        module = place.module
        file = posixpath.join(self._prefix, place.file)
        members = partial(self._items, place, Attributes())
        declarer = Declarer(module, file, self._included_text(place), members)
        for node, attributes in self._items(place, inner, block, Attributes()):
            module.is_complete &= not attributes.may_make_items
            if node.type == "mod_item":
                self._read_module(node, attributes, place)
            elif node.type in ("use_declaration", "extern_crate_declaration"):
                _add_uses(module, node, attributes)
            else:
                declarer.declare(node, attributes)

    def _items(
        self, place: _ModuleSpot, inner: Attributes, block: Node, given: Attributes
    ) -> Iterator[tuple[Node, Attributes]]:
        """A block's items, with those inside `extern` blocks and calls of macros."""
        read_file = self._included_text(place)
        for node, attributes in syntax.attributed(block, given, inner, read_file):
            if node.type == "expression_statement":
                node = node.children[0]
            if node.type == "macro_definition":
                self._macros.learn(node, read_file)
            if node.type == "macro_invocation":
                yield from self._inside_macro(node, attributes, place)
            elif node.type == "foreign_mod_item" and place.depth <= MAX_DEPTH:
                yield from self._items(_deeper(place), Attributes(), node.children[-1], given)
            else:
                yield node, attributes

    def _inside_macro(
        self, call: Node, given: Attributes, place: _ModuleSpot
    ) -> Iterator[tuple[Node, Attributes]]:
        if syntax.field(call, "macro") == "include":
            self._read_file(replace(_deeper(place), file=_included_path(node_text(call), place)))
            return
        expansion = self._macros.expansion(call, given)
        place.module.is_complete &= expansion.is_exact
        for code in expansion.blocks:
            inside = replace(_deeper(place), macro_bytes=place.macro_bytes + len(code))
            if root := self._parse(code, inside):
                yield from self._items(inside, Attributes(), root, expansion.attributes)

    def _read_module(self, node: Node, attributes: Attributes, place: _ModuleSpot) -> None:
        name = syntax.name_of(node)
        is_public = syntax.is_public(node)
        module = RustModule(name, "module", "", attributes, "", is_public, crate=self._crate)
        module.signature = f"pub mod {name}"
        module.parent = place.module
        inside = replace(_deeper(place), module=module)
        body = node.child_by_field_name("body")
        if body is None:
            self._read_file(self._file_of(inside, attributes.path))
        elif excess := self._excess(b"", inside):
            self._files.refuse(place.file, excess)
            module.is_complete = False
        else:
            module.file = posixpath.join(self._prefix, place.file)
            folder = posixpath.join(place.folder, attributes.path or name)
            self._read_block(body, replace(inside, folder=folder, is_inline=True), attributes)
        if not attributes.is_for_tests:
            place.module.declare(module, TYPE)

    def _file_of(self, place: _ModuleSpot, written_path: str) -> _ModuleSpot:
        """Where a `mod name;` is, by the rules of the Rust Reference."""
        start = place.folder if place.is_inline else posixpath.dirname(place.file)
        file = posixpath.normpath(posixpath.join(start, written_path))
        folder = posixpath.dirname(file)
        if not written_path or not self._files.has(file):
            folder = posixpath.normpath(posixpath.join(place.folder, place.module.name))
            file = f"{folder}.rs" if self._files.has(f"{folder}.rs") else f"{folder}/mod.rs"
        return replace(place, file=file, folder=folder, is_inline=False)

    def _included_text(self, place: _ModuleSpot) -> Callable[[str], str]:
        def read(call: str) -> str:
            data = self._files.read(_included_path(call, place)) or b""
            return data.decode(errors="replace") if self._budget.allows(data) else ""

        return read


def _deeper(place: _ModuleSpot) -> _ModuleSpot:
    return replace(place, depth=place.depth + 1)


def _included_path(call: str, place: _ModuleSpot) -> str:
    """The file that an `include!` or `include_str!` names."""
    written = "".join(strings_in(call))
    if written.startswith("CARGO_MANIFEST_DIR/"):
        return posixpath.normpath(written.partition("/")[2])
    return posixpath.normpath(posixpath.join(posixpath.dirname(place.file), written))


def _add_uses(module: RustModule, node: Node, attributes: Attributes) -> None:
    is_public = syntax.is_public(node)
    if node.type == "extern_crate_declaration":
        name = syntax.name_of(node)
        path: RustPath = ("crate",) if name == "self" else ("", name)
        used = [(syntax.field(node, "alias") or name, path)]
    else:
        used = list(syntax.used(node.child_by_field_name("argument")))
    for name, path in used:
        use = Use(path, is_public, attributes)
        if name == "*":
            module.globs.append(use)
        elif name != "_":
            module.uses.setdefault(name, []).append(use)
