"""Finds a Python object in a repository by the name that people import."""

import ast
import re

from gemdocs_hooks.build.formats.base import Repository
from gemdocs_hooks.build.formats.docstrings.definitions import PythonObject, read_module
from gemdocs_hooks.build.formats.includes import text_or_nothing

MAX_HOPS = 40
MAX_MODULE_BYTES = 5_000_000
_SIDE_FOLDERS = re.compile(r"(?:^|/)(?:tests?|testing|docs?|examples?|benchmarks?)/")


class Codebase:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._paths = _module_paths(repository)
        self._modules: dict[str, PythonObject] = {}
        self._found: dict[tuple[PythonObject, str], PythonObject | None] = {}
        self._lineages: dict[PythonObject, list[PythonObject]] = {}
        self._hops = 0

    def has_module(self, name: str) -> bool:
        return name in self._paths

    def find(self, dotted: str) -> PythonObject | None:
        """What `from a.b import c` would give for `a.b.c`, or else the module of that name."""
        parent, _, name = dotted.rpartition(".")
        if not parent or dotted.count(".") > MAX_HOPS:
            return self.module(dotted)
        owner = self.module(parent) or self.find(parent)
        return self.member(owner, name) if owner else self.module(dotted)

    def module(self, name: str) -> PythonObject | None:
        if name not in self._paths:
            return None
        if name not in self._modules:
            path = self._paths[name]
            data = self._repository.read(path) or b""
            text = text_or_nothing(data) if len(data) <= MAX_MODULE_BYTES else ""
            self._modules[name] = read_module(name, text, "__init__." in path)
        return self._modules[name]

    def member(self, owner: PythonObject, name: str) -> PythonObject | None:
        key = (owner, name)
        if key not in self._found and self._hops < MAX_HOPS:
            self._found[key] = None  # what an import that leads back here finds
            self._hops += 1
            self._found[key] = self._look_up(owner, name)
            self._hops -= 1
        return self._found.get(key)

    def member_names(self, owner: PythonObject, with_inherited: bool) -> list[str]:
        """A module's `__all__`, or else the names that the module or class defines itself."""
        if owner.exported is not None:
            return owner.exported
        names: list[str] = []
        for holder in self.lineage(owner) if with_inherited else [owner]:
            names += [name for name, found in holder.members.items() if not isinstance(found, str)]
        return list(dict.fromkeys(names))

    def lineage(self, definition: PythonObject) -> list[PythonObject]:
        """A class, then those of its bases that the repository has. A shared base comes last."""
        if definition not in self._lineages:
            self._lineages[definition] = [definition]
            ancestors = [found for base in self._bases(definition) for found in self.lineage(base)]
            in_order = reversed(dict.fromkeys(reversed(ancestors)))
            self._lineages[definition] = [definition, *in_order][:MAX_HOPS]
        return self._lineages[definition]

    def doc_of(self, definition: PythonObject, owner: PythonObject | None, name: str) -> str:
        """Its docstring, or that of the member which it overrides."""
        if definition.doc or owner is None:
            return definition.doc
        for holder in self.lineage(owner):
            overridden = holder.members.get(name)
            if isinstance(overridden, PythonObject) and overridden.doc:
                return overridden.doc
        return ""

    def _look_up(self, owner: PythonObject, name: str) -> PythonObject | None:
        for holder in self.lineage(owner):
            if name in holder.members:
                found = holder.members[name]
                if isinstance(found, PythonObject):
                    return found
                return self.find(found) or self.module(found)
        if owner.kind != "module":
            return None
        for star in owner.stars:
            origin = self.module(star)
            if origin and (imported := self.member(origin, name)):
                return imported
        return self.module(f"{owner.module}.{name}")

    def _bases(self, definition: PythonObject) -> list[PythonObject]:
        if not isinstance(definition.node, ast.ClassDef):
            return []
        bases = []
        for node in definition.node.bases:
            name = ast.unparse(node).partition("[")[0]
            base = self.find(f"{definition.module}.{name}")
            if base and base.kind == "class":
                bases.append(base)
        return bases


def _module_paths(repository: Repository) -> dict[str, str]:
    """Each module's file. A module is named from the folder above its outermost package."""
    files = [name for name in repository.names() if name.endswith((".py", ".pyi"))]
    packages = {name.rpartition("/")[0] for name in files if "/__init__.py" in name}
    paths: dict[str, str] = {}
    for path in sorted(files, key=_preference):
        parts = path.rpartition(".")[0].removesuffix("/__init__").split("/")
        for start in range(len(parts)):
            # Without `__init__.py`, a folder may be a namespace package or only hold the code.
            paths.setdefault(".".join(parts[start:]), path)
            if "/".join(parts[: start + 1]) in packages:
                break
    return paths


def _preference(path: str) -> tuple[bool, bool, int, str]:
    depth = path.removeprefix("src/").count("/") - path.count("/__init__.py")
    return bool(_SIDE_FOLDERS.search(path)), path.endswith(".pyi"), depth, path
