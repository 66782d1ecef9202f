"""Which library an error came from, and by which call the project reached it."""

import os

from gemdocs_hooks.code.failures.failure import StackFrame
from gemdocs_hooks.code.failures.named_types import types_in
from gemdocs_hooks.code.failures.sighting import LibraryCall
from gemdocs_hooks.core.symbols import Symbol, SymbolTable
from gemdocs_hooks.search.explanations import holders
from gemdocs_hooks.search.explanations.explanation import records_of
from gemdocs_hooks.search.explanations.scene import Scene

MOST_FRAMES_TRIED = 6
_REFUSALS = ("ValueError", "TypeError")
_PYTHONS_OWN = (str, bytes, list, dict, set, int, float)
_NAME_ENDINGS = ("Error", "Exception", "Warning", "Deprecation")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord


def where_it_ended(scene: Scene) -> "list[SourceRecord]":
    """The last library in the traceback that has docs, or else the one that the error names."""
    failure = scene.failure
    for frame in reversed(_frames_in_reach(scene)):
        if records := scene.records_for(frame.package):
            return records
    for name in _names_of_origin(scene):
        if records := scene.records_for(name):
            return records
    if not failure.library_frames:
        return _owner_of_class(scene) or _author(scene)
    return _dependent_on(scene, failure.library_frames) or _only_import(scene)


def _frames_in_reach(scene: Scene) -> list[StackFrame]:
    """In the libraries that the file imports, if it has any there: the rest only work for them."""
    imported = set(filter(None, map(scene.table_for, scene.imports)))
    frames = scene.failure.library_frames
    return [frame for frame in frames if scene.table_for(frame.package) in imported] or frames


def _author(scene: Scene) -> "list[SourceRecord]":
    """A warning has no traceback, and nor has an error that the program caught and printed."""
    failure = scene.failure
    if failure.complaint or not (failure.is_warning or not failure.is_placed):
        return []
    from gemdocs_hooks.search.explanations import authors

    return scene.records_for(failure.frames[-1].package) if authors.trace(scene) else []


def _only_import(scene: Scene) -> "list[SourceRecord]":
    """It ended in a package with no docs here, which the file's one library must have called."""
    imported = {
        records[0]["name"]: records for records in map(scene.records_for, scene.imports) if records
    }
    return imported.popitem()[1] if len(imported) == 1 else []


def _owner_of_class(scene: Scene) -> "list[SourceRecord]":
    """A warning is placed in the caller's file, but may be of a class that a library defines."""
    failure = scene.failure
    owners = holders.by_last_name(scene, failure.kind) if failure.is_warning else []
    return records_of(scene, owners[0].table) if len(owners) == 1 else []


def _names_of_origin(scene: Scene) -> list[str]:
    """As in `kiln.errors.Cold`, `KilnError`, `[kiln] too cold` and `https://kiln.dev/cold`."""
    failure = scene.failure
    names = [failure.kind] if "." in failure.kind else []
    if not failure.is_placed or failure.address:
        for ending in _NAME_ENDINGS:
            names.append(failure.kind.partition(ending)[0].lower())
    if failure.message.startswith("["):
        names.append(failure.message[1:].partition("]")[0].lower())
    host = failure.address.partition("://")[2].partition("/")[0]
    for step in host.split(".")[:-1]:
        names += [step, step.removesuffix("js")]
    return list(filter(None, [*names, failure.code.lower()]))


def _dependent_on(scene: Scene, frames: list[StackFrame]) -> "list[SourceRecord]":
    """An npm package often leaves the work to smaller ones, which have no docs here."""
    if scene.failure.language != "typescript":
        return []
    from gemdocs_hooks.code.typescript import disk
    from gemdocs_hooks.code.typescript.exports import split_import_path

    packages = {split_import_path(frame.package)[0] for frame in frames}
    for record in scene.installed():
        manifest = disk.read_config(os.path.join(record["location"], "package.json"))
        if packages.intersection(disk.section(manifest, "dependencies")):
            return scene.records_for(record["import_names"][0])
    return []


def type_in_message(scene: Scene) -> LibraryCall | None:
    """As in "'Kiln' object is not callable": the code asks of a library's type what it lacks."""
    for name in types_in(scene.failure):
        for found in [holders.by_path(scene, name), *holders.by_last_name(scene, name)]:
            if found and found.symbol.kind in ("class", "type"):
                return found
    return None


def compiled_method(scene: Scene, name: str) -> LibraryCall | None:
    """It leaves no frame, and the file may not show what it was called on."""
    if scene.failure.kind not in _REFUSALS or f".{name}(" not in scene.line_of_site:
        return None
    if any(hasattr(kind, name) for kind in _PYTHONS_OWN):
        return None
    return next(iter(holders.methods_named(scene, name)), None)


def call_by_name(scene: Scene, name: str) -> LibraryCall | None:
    """In the library that the traceback enters, for a callee of which only the name is known."""
    table = scene.table_for(scene.failure.library_frames[0].package)
    namesakes = [symbol for symbol in table.namesakes(name) if symbol.signature] if table else []
    namesakes.sort(key=lambda symbol: not symbol.summary)
    return LibraryCall(table, namesakes[0]) if table and namesakes else None


def call_in_frames(scene: Scene) -> LibraryCall | None:
    """The first public function that the traceback enters, where the project's code is no help."""
    for frame in _frames_in_reach(scene)[:MOST_FRAMES_TRIED]:
        table = scene.table_for(frame.package)
        symbol = _declared_at(table, frame) if table else None
        if table and symbol:
            call = LibraryCall(table, symbol)
            holder = table.get(symbol.name.rpartition(".")[0])
            call.receiver = holder if holder and holder.kind == "class" else None
            return call
    return None


def entered(scene: Scene, table: SymbolTable) -> list[Symbol]:
    """The library's public functions at the two ends of the traceback."""
    frames = scene.failure.library_frames
    frames = frames[:MOST_FRAMES_TRIED] + frames[MOST_FRAMES_TRIED:][-MOST_FRAMES_TRIED:]
    return list(filter(None, [_declared_at(table, frame) for frame in frames]))


def _declared_at(table: SymbolTable, frame: StackFrame) -> Symbol | None:
    name = frame.function.rpartition(".")[2]
    for symbol in table.namesakes(name):
        if symbol.kind in ("function", "method", "class", "property") and _is_at(symbol, frame):
            return symbol
    return None


def _is_at(symbol: Symbol, frame: StackFrame) -> bool:
    """By its file or, as JavaScript is declared in other files than it runs from, by its class."""
    path = frame.path.replace("\\", "/")
    if path.endswith((".py", ".pyx", ".go", ".rs")):
        return path.endswith(symbol.file) and symbol.name.endswith(frame.function)
    if symbol.kind == "method":
        return "." in frame.function and symbol.name.lower().endswith(f".{frame.function}".lower())
    return frame.function.rpartition(".")[0] in ("", "Module", "Object")
