"""Imports gemdocs's own modules in three quarters of the usual time. A hook may need a hundred.

Python asks three finders for each module, lists its folder, and works out the path of its bytecode
twice. Here both paths follow from the name. Bytecode that is missing or stale is left to Python.
`importlib` has the same classes, but importing it would cost more than they save.
"""

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import MAGIC_NUMBER, SourceFileLoader

_BYTECODE_ENDING = f".{sys.implementation.cache_tag}.pyc"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType


class Finder:
    """For `sys.meta_path`."""

    def find_spec(
        self, name: str, folders: "Sequence[str] | None", target: object = None
    ) -> ModuleSpec | None:
        if not folders or not name.startswith("gemdocs_hooks."):
            return None
        stem = name.rpartition(".")[2]
        source = f"{folders[0]}{os.sep}{stem}.py"
        bytecode = f"{folders[0]}{os.sep}__pycache__{os.sep}{stem}{_BYTECODE_ENDING}"
        try:
            header = _header_for(os.stat(source))
            with open(bytecode, "rb", buffering=0) as file:
                stored = file.read()
        except OSError:  # a package too, which has no such file
            return None
        if not stored.startswith(header):
            return None
        spec = ModuleSpec(name, _Loader(name, source, stored[len(header) :]), origin=source)
        spec.has_location = True
        spec.cached = bytecode
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, source: str, code: bytes) -> None:
        super().__init__(name, source)
        self._code = code

    def get_code(self, fullname: str) -> "CodeType":
        code: CodeType = marshal.loads(self._code)
        return code


def _header_for(source: os.stat_result) -> bytes:
    """What bytecode starts with if it was compiled from the source as it is now (PEP 552)."""
    no_flags = bytes(4)
    changed = int(source.st_mtime) & 0xFFFFFFFF
    size = source.st_size & 0xFFFFFFFF
    return MAGIC_NUMBER + no_flags + changed.to_bytes(4, "little") + size.to_bytes(4, "little")
