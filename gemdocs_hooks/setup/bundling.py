"""Writes the file of bytecode that `core/bundle.py` reads."""

import marshal
from contextlib import closing, suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path

from gemdocs_hooks.core.bundle import PLACE, UNREADABLE, Bundle, Contents
from gemdocs_hooks.core.files import publish, stamp

_LOADED_BY_HOOKS = ("hook", "check", "search", "code", "core")


def renew_bundle(package: Path) -> None:
    """A copy that cannot be written to does without, and its hooks are a little slower."""
    sources = [file for name in _LOADED_BY_HOOKS for file in sorted((package / name).rglob("*.py"))]
    stamps = {str(file.relative_to(package)): stamp(file) for file in sources}
    if stamps != _bundled_stamps(package):
        with suppress(OSError):
            publish(package / PLACE, _encoded(package, stamps), mode=0o644)


def _bundled_stamps(package: Path) -> dict[str, str]:
    try:
        with closing(Bundle(str(package))) as bundle:
            return {relative: known for relative, known, _, _ in bundle.contents.values()}
    except UNREADABLE:
        return {}


def _encoded(package: Path, stamps: dict[str, str]) -> list[bytes]:
    contents: Contents = {}
    codes = bytearray()
    for relative, source_stamp in stamps.items():
        steps = Path(package.name, relative).with_suffix("").parts
        name = ".".join(steps).removesuffix(".__init__")
        code = marshal.dumps(SourceFileLoader(name, str(package / relative)).get_code(name))
        contents[name] = (relative, source_stamp, len(codes), len(code))
        codes += code
    listed = marshal.dumps(contents)
    return [len(listed).to_bytes(4, "little"), listed, bytes(codes)]
