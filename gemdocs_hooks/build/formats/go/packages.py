"""The packages of a Go module and of its neighbours, each read when it is first needed."""

import os
import posixpath
import re
from dataclasses import dataclass, field

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.go.declarations import GoDeclaration, GoFile
from gemdocs_hooks.build.formats.source_files import SourceFiles

MAX_BYTES_READ = 200_000_000
_NEVER_BUILT = re.compile(rb"^//(?:go:build| \+build) (?:ignore|tools|generate)\s*$", re.M)
_CONSTRAINT = re.compile(rb"^//go:build .*", re.M)
_OTHER_PLATFORM = re.compile(
    r"_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|netbsd|openbsd|plan9|solaris|wasip1"
    r"|windows|zos|386|arm|arm64|loong64|mips\w*|ppc\w*|riscv64|s390x|sparc64|wasm)(?:_\w+)?\.go$"
)
_HEADER_BYTES = 4000


@dataclass
class GoPackage:
    import_path: str
    name: str = ""
    comment: str = ""
    file: str = ""
    declarations: dict[str, GoDeclaration] = field(default_factory=dict)
    is_complete: bool = True


class _Module:
    def __init__(self, package: Package, request: SymbolRequest) -> None:
        self.path = package.name
        self.files = SourceFiles(package, request.skip)
        self.prefix = ""
        """From the root of the module that was asked for."""
        if package is not request.package:
            self.prefix = os.path.relpath(package.root, request.package.root).replace(os.sep, "/")
        self.folders: dict[str, list[str]] = {}
        for name in self.files.names((".go",), self._enters):
            folder, _, last = name.rpartition("/")
            if not last.startswith(("_", ".")) and not last.endswith("_test.go"):
                self.folders.setdefault(f"{self.path}/{folder}".rstrip("/"), []).append(name)

    def _enters(self, folder: str) -> bool:
        """As the go command does. A folder with a `go.mod` is another module."""
        last = folder.rpartition("/")[2]
        is_passed_over = last.startswith(("_", ".")) or last in ("testdata", "vendor")
        return not is_passed_over and not self.files.has(f"{folder}/go.mod")


class Packages:
    def __init__(self, request: SymbolRequest) -> None:
        self._request = request
        self._own = _Module(request.package, request)
        self._neighbours: dict[str, _Module] = {}
        self._read: dict[str, GoPackage | None] = {}
        self._bytes_left = MAX_BYTES_READ

    def public_paths(self) -> list[str]:
        return sorted(filter(self.is_public, self._own.folders))

    def is_own(self, import_path: str) -> bool:
        return import_path in self._own.folders

    def is_public(self, import_path: str) -> bool:
        inside = import_path.removeprefix(self._own.path)
        return self.is_own(import_path) and "internal" not in inside.split("/")

    def get(self, import_path: str) -> GoPackage | None:
        """None for a program, the standard library, and what is not installed."""
        if import_path not in self._read:
            module = self._own if self.is_own(import_path) else self._neighbour(import_path)
            self._read[import_path] = self._package(module, import_path) if module else None
        return self._read[import_path]

    def forget(self, import_path: str) -> None:
        """A generated SDK has more than should be in memory at once."""
        del self._read[import_path]

    def _neighbour(self, import_path: str) -> _Module | None:
        found = self._request.neighbour(self._request.package, import_path)
        if found and found.name not in self._neighbours:
            self._neighbours[found.name] = _Module(found, self._request)
        return self._neighbours[found.name] if found else None

    def _package(self, module: _Module, import_path: str) -> GoPackage | None:
        package = GoPackage(import_path)
        files = self._files(module, package)
        for file in files:
            _add_comment(package, file)
            for declaration in file.declarations:
                package.declarations.setdefault(declaration.name, declaration)
        for file in files:
            for receiver, method in file.methods:
                if owner := package.declarations.get(receiver):
                    owner.members.setdefault(method.name, method)
        return package if files else None

    def _files(self, module: _Module, package: GoPackage) -> list[GoFile]:
        """Those for every platform and for Linux first: a name's first declaration is kept."""
        ranked = []
        for name in module.folders.get(package.import_path, []):
            code = self._code(module, name)
            if code is None:
                package.is_complete = False
            elif not _NEVER_BUILT.search(code, 0, _HEADER_BYTES):
                file = GoFile(posixpath.join(module.prefix, name), package.import_path, code)
                if file.has_errors or not file.package:
                    package.is_complete = False
                    module.files.refuse(name, "some of it could not be parsed as Go")
                if file.package not in ("", "main", "documentation"):
                    ranked.append((_rank(name, code), file))
        return [file for _, file in sorted(ranked, key=lambda pair: pair[0])]

    def _code(self, module: _Module, name: str) -> bytes | None:
        if self._bytes_left <= 0:
            cause = f"its module has more than {MAX_BYTES_READ // 1_000_000} MB of code"
            module.files.refuse(name, cause)
            return None
        code = module.files.read(name)
        self._bytes_left -= len(code or b"")
        return code


def _rank(name: str, code: bytes) -> tuple[bool, bool]:
    constraint = _CONSTRAINT.search(code, 0, _HEADER_BYTES)
    is_usual = not constraint or bool(re.search(rb"[ (](?:!|linux|unix|go1)", constraint[0]))
    return bool(_OTHER_PLATFORM.search(name)), not is_usual


def _add_comment(package: GoPackage, file: GoFile) -> None:
    """The comment that starts as a package's should is better than one that is only longer."""

    def merit(comment: str) -> tuple[bool, int]:
        return f"Package {file.package}" in comment, len(comment)

    is_notice = file.comment.startswith(("Copyright", "Code generated", "SPDX", "Licensed"))
    comment = "" if is_notice else file.comment
    if not package.name or merit(comment) > merit(package.comment):
        package.name = file.package
        package.comment = comment
        package.file = file.path
