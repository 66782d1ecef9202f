"""Imports a hook's modules from one file of bytecode, which `setup/bundling.py` writes.

Looking up and opening fifty files would take a fifth of a bare interpreter's start. The file has
the size of its contents list in 4 bytes, that list, and then the code of each module.
"""

import _thread
import marshal
import os
import sys

from gemdocs_hooks.core.files import stamp
from gemdocs_hooks.core.paths import PACKAGE

PLACE = os.path.join("__pycache__", f"hooks.{sys.implementation.cache_tag}.bundle")
UNREADABLE = (OSError, EOFError, ValueError, TypeError)
Contents = dict[str, tuple[str, str, int, int]]
"""For each module: its source's path in the package, that file's stamp, an offset and a size."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
else:
    ModuleSpec = type(__spec__)  # importing it would cost half of what is saved


class Bundle:
    """A finder and loader. A module whose source has changed since is left to the usual ones."""

    def __init__(self, package: str) -> None:
        self._package = package
        self._file = open(os.path.join(package, PLACE), "rb", buffering=0)  # noqa: SIM115
        list_size = int.from_bytes(self._file.read(4), "little")
        self._start = 4 + list_size
        self.contents: Contents = marshal.loads(self._file.read(list_size))
        _, _, last_offset, last_size = next(reversed(self.contents.values()))
        if os.fstat(self._file.fileno()).st_size != self._start + last_offset + last_size:
            raise EOFError
        self._reading = _thread.allocate_lock()  # the thread that keeps the deadline imports too

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.contents:
            return None
        relative, bundled_stamp, _, _ = self.contents[name]
        source = self._package + os.sep + relative
        if stamp(source) != bundled_stamp:
            return None
        spec = ModuleSpec(name, self, origin=source)  # type: ignore[arg-type]
        if relative.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """None asks for an ordinary module."""

    def exec_module(self, module: "ModuleType") -> None:
        relative, _, offset, size = self.contents[module.__name__]
        module.__file__ = self._package + os.sep + relative
        with self._reading:
            self._file.seek(self._start + offset)
            code = self._file.read(size)
        exec(marshal.loads(code), vars(module))

    def close(self) -> None:
        self._file.close()


def use_bundle() -> None:
    """Before the first sync there is none."""
    try:
        sys.meta_path.insert(0, Bundle(PACKAGE))
    except UNREADABLE:
        return
