"""Finds modules by name, in a package and in its neighbours, and parses each when it is needed."""

import os
import sys
from io import BytesIO
from tokenize import detect_encoding

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.ecosystems.python.packages import module_of
from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.python import cython
from gemdocs_hooks.build.formats.python.definitions import BindingScope, PackageCode, PythonModule
from gemdocs_hooks.build.formats.python.scopes import read_scope
from gemdocs_hooks.build.formats.python.skeleton import PARSE_ERRORS
from gemdocs_hooks.build.formats.source_files import SourceFiles

_SUFFIXES = (".py", ".pyi", ".so", ".pyd")
# It is the standard library's, in all but where it is installed.
_STANDARD = {*sys.stdlib_module_names, "typing_extensions", "_typeshed"}


class Loader:
    def __init__(self, request: SymbolRequest) -> None:
        self._request = request
        self._opened: dict[str, PackageCode] = {}
        self._absent: set[str] = set()
        self._texts: dict[str, str | None] = {}
        self._scopes: dict[str, BindingScope | None] = {}
        self.own = self._open(request.package)

    def source(self, module: PythonModule) -> BindingScope | None:
        return self._scope(module, module.source_file)

    def stub(self, module: PythonModule) -> BindingScope | None:
        return self._scope(module, module.stub_file)

    def main_scope(self, module: PythonModule) -> BindingScope | None:
        """Its source's, or for compiled code its stub's."""
        return self._scope(module, module.source_file or module.stub_file)

    def scopes_read(self) -> list[BindingScope]:
        return list(filter(None, self._scopes.values()))

    def text(self, module: PythonModule, file: str) -> str | None:
        if file not in self._texts:
            self._texts[file] = _decoded(module.code.files, file) if file else None
        return self._texts[file]

    def neighbours_module(
        self, path: str, importer: PackageCode, may_open: bool
    ) -> PythonModule | None:
        """The innermost module on a dotted path that leads into another package."""
        if is_standard(path):
            return None
        for code in self._opened.values():
            if any(f"{path}.".startswith(f"{name}.") for name in code.package.import_names):
                return _innermost(code, path)
        parent = path.rpartition(".")[0] or path
        if not may_open or parent in self._absent:
            return None
        if package := self._request.neighbour(importer.package, path):
            return _innermost(self._open(package), path)
        self._absent.add(parent)
        return None

    def _scope(self, module: PythonModule, file: str) -> BindingScope | None:
        if file not in self._scopes:
            self._scopes[file] = self._parsed(module, file)
        return self._scopes[file]

    def _parsed(self, module: PythonModule, file: str) -> BindingScope | None:
        source = self.text(module, file)
        if source and file.endswith(".pyx"):
            folder = file.rpartition("/")[0]
            source = cython.as_python(
                source, lambda name: self.text(module, f"{folder}/{name}") or ""
            )
        try:
            return None if source is None else read_scope(module, file, source)
        except PARSE_ERRORS as error:
            module.code.files.refuse(file, f"it cannot be parsed: {error or 'it is too complex'}")
            return None

    def _open(self, package: Package) -> PackageCode:
        code = PackageCode(package, SourceFiles(package, self._request.skip))
        for file in code.files.names(_SUFFIXES):
            if name := module_of(file):
                _add_file(_module_named(code, name), file)
        for file in code.files.names((".pyx",)):
            module = code.modules.get(module_of(file.removesuffix("x")))
            if module and module.is_compiled and not module.source_file and not module.stub_file:
                module.stub_file = file
        self._opened[package.name] = code
        return code


def refuse_as_too_deep(module: PythonModule) -> None:
    """Names that lead on and on cost what was being read of their module, and not the package."""
    module.code.files.refuse(module.source_file or module.stub_file, "its names nest too deeply")


def is_standard(path: str) -> bool:
    return path.partition(".")[0] in _STANDARD


def names_on_disk(module: PythonModule) -> list[str]:
    """What can be imported from a package's folder, whoever put it there."""
    if not module.is_package:
        return []
    try:
        entries = os.listdir(module.code.package.root.joinpath(*module.name.split(".")))
    except OSError:
        return []
    importable = [name for name in entries if "." not in name or name.endswith(_SUFFIXES)]
    return sorted(name.partition(".")[0] for name in importable)


def _decoded(files: SourceFiles, file: str) -> str | None:
    data = files.read(file)
    try:
        return None if data is None else data.decode(detect_encoding(BytesIO(data).readline)[0])
    except (SyntaxError, ValueError, LookupError) as error:
        files.refuse(file, f"it cannot be decoded: {error}")
        return None


def _innermost(code: PackageCode, path: str) -> PythonModule | None:
    while path and path not in code.modules:
        path = path.rpartition(".")[0]
    return code.modules.get(path)


def _module_named(code: PackageCode, name: str) -> PythonModule:
    if name not in code.modules:
        code.modules[name] = PythonModule(name, code)
        parent_name, _, last = name.rpartition(".")
        if parent_name:
            parent = _module_named(code, parent_name)
            parent.is_package = True
            parent.children[last] = code.modules[name]
    return code.modules[name]


def _add_file(module: PythonModule, file: str) -> None:
    """Names come sorted, so a folder's `__init__.py` replaces a module of the same name."""
    if "/__init__." in file:
        module.is_package = True
    if file.endswith(".py"):
        module.source_file = file
    elif file.endswith(".pyi"):
        module.stub_file = file
    else:
        module.is_compiled = True


def are_stubs_vouched_for(module: PythonModule) -> bool:
    """Stubs that a package keeps for its own type checks are often incomplete."""
    top = module.name.partition(".")[0]
    is_marked = (module.code.package.root / top / "py.typed").is_file()
    is_meant = is_marked or module.stub_file.startswith(f"{top}-stubs/")
    return is_meant and module.stub_file.endswith(".pyi")
