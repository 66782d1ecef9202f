"""Who wrote a message that comes with no traceback: the project, or a library that it imports."""

import os

from gemdocs_hooks.code.failures.failure import StackFrame
from gemdocs_hooks.code.failures.plain import phrases_of
from gemdocs_hooks.code.typescript import disk
from gemdocs_hooks.search.explanations.holders import may_be_in_project
from gemdocs_hooks.search.explanations.scene import Scene

MOST_BYTES = 16_000_000
MOST_FILES = 1500
_PROGRAMS = (".py", ".js", ".mjs", ".cjs")
_MINIFIED = (".min.js", ".min.mjs", ".min.cjs")
_PASSED_OVER = {"node_modules", "__pycache__", "test", "tests", "examples", "locale", "locales"}
_COMMENTS = (b"#", b"//", b"/*", b"*")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def is_projects(scene: Scene) -> bool:
    """Also if it has no words to go by."""
    phrases = [phrase.encode() for phrase in phrases_of(scene.failure.message)]
    return not phrases or may_be_in_project(scene, lambda data: any(map(data.count, phrases)))


def trace(scene: Scene) -> bool:
    """Gives the failure the frame that printed it, if a library did."""
    frame = _place_in_library(scene)
    scene.failure.frames += [frame] if frame else []
    return frame is not None


def _place_in_library(scene: Scene) -> StackFrame | None:
    """The line of an imported library's code that has the message's words."""
    phrases = [phrase.encode() for phrase in phrases_of(scene.failure.message)]
    if any(map(scene.text.encode("utf-8", "replace").count, phrases)):  # the usual case, and quick
        return None
    size = 0
    for count, (package, path) in enumerate(_imported_files(scene)):
        data = disk.contents(path)
        if line := _line_with(data, phrases):
            return None if is_projects(scene) else StackFrame(path, line, package)
        size += len(data)
        if size > MOST_BYTES or count > MOST_FILES:
            break
    return None


def _line_with(data: bytes, phrases: list[bytes]) -> int:
    """Its number, or 0."""
    for phrase in phrases:
        at = data.find(phrase)
        while at >= 0:
            start = data.rfind(b"\n", 0, at) + 1
            if not data[start:at].lstrip().startswith(_COMMENTS):
                return data.count(b"\n", 0, at) + 1
            at = data.find(phrase, data.find(b"\n", at) % len(data))
    return 0


def _imported_files(scene: Scene) -> "Iterator[tuple[str, str]]":
    """Each with the path by which the project imports its package."""
    packages = {}
    for package in scene.imports:
        if scene.table_for(package):
            location = scene.records_for(package)[0]["location"]
            is_shared = scene.failure.language == "python"
            packages[os.path.join(location, package.partition(".")[0] if is_shared else "")] = (
                package
            )
    for top, package in packages.items():
        for folder, folders, names in os.walk(top):
            folders[:] = sorted(set(folders) - _PASSED_OVER)
            for name in sorted(names):
                if name.endswith(_PROGRAMS) and not name.endswith(_MINIFIED):
                    yield package, os.path.join(folder, name)
