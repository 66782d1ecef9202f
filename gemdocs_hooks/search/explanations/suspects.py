"""Which library an error came from, and by which call the project reached it."""

import os

from gemdocs_hooks.code.failures.failure import Frame
from gemdocs_hooks.code.failures.sighting import Call
from gemdocs_hooks.core.symbols import Symbol, SymbolTable
from gemdocs_hooks.search.explanations import holders
from gemdocs_hooks.search.explanations.explanation import records_of
from gemdocs_hooks.search.explanations.scene import Scene

MOST_FRAMES_TRIED = 6
_NAME_ENDINGS = ("Error", "Exception", "Warning", "Deprecation")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord


def where_it_ended(scene: Scene) -> "list[SourceRecord]":
    """The last library in the traceback that has docs, or else the one that the error names."""
    failure = scene.failure
    for frame in reversed(failure.library_frames):
        if records := scene.records_for(frame.package):
            return records
    for name in _names_of_origin(scene):
        if records := scene.records_for(name):
            return records
    if not failure.library_frames:
        return _owner_of_class(scene)
    return _dependent_on(scene, failure.library_frames) or _only_import(scene)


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
    if not failure.site or failure.address:
        for ending in _NAME_ENDINGS:
            names.append(failure.kind.partition(ending)[0].lower())
    if failure.message.startswith("["):
        names.append(failure.message[1:].partition("]")[0].lower())
    host = failure.address.partition("://")[2].partition("/")[0]
    for step in host.split(".")[:-1]:
        names += [step, step.removesuffix("js")]
    return list(filter(None, [*names, failure.code.lower()]))


def _dependent_on(scene: Scene, frames: list[Frame]) -> "list[SourceRecord]":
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


def call_in_frames(scene: Scene) -> Call | None:
    """The first public function that the traceback enters, where the project's code is no help."""
    for frame in scene.failure.library_frames[:MOST_FRAMES_TRIED]:
        table = scene.table_for(frame.package)
        symbol = _declared_at(table, frame) if table else None
        if table and symbol:
            call = Call(table, symbol)
            holder = table.get(symbol.name.rpartition(".")[0])
            call.receiver = holder if holder and holder.kind == "class" else None
            return call
    return None


def _declared_at(table: SymbolTable, frame: Frame) -> Symbol | None:
    name = frame.function.rpartition(".")[2]
    for symbol in table.namesakes(name):
        if symbol.kind in ("function", "method", "class") and _is_at(symbol, frame):
            return symbol
    return None


def _is_at(symbol: Symbol, frame: Frame) -> bool:
    """By its file or, as JavaScript is declared in other files than it runs from, by its class."""
    path = frame.path.replace("\\", "/")
    if path.endswith((".py", ".pyx", ".go", ".rs")):
        return path.endswith(symbol.file) and symbol.name.endswith(frame.function)
    if symbol.kind == "method":
        return "." in frame.function and symbol.name.lower().endswith(f".{frame.function}".lower())
    return frame.function.rpartition(".")[0] in ("", "Module", "Object")
