"""What is said of one failure."""

from gemdocs_hooks.search.explanations.scene import Scene

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord
    from gemdocs_hooks.core.segments import Segments
    from gemdocs_hooks.core.symbols import SymbolTable
    from gemdocs_hooks.search.rank import Hit


class Explanation:
    def __init__(self, reason: str) -> None:
        self.reason = reason
        """Ends a sentence for `why`, which starts with the failure's class and "is"."""
        self.remarks: dict[str, str] = {}
        self.passages: list[Hit] = []
        """The most telling first."""


def records_of(scene: Scene, table: "SymbolTable") -> "list[SourceRecord]":
    """The package that a table describes, and then its guides."""
    for name in (table.package, table.package.lower()):
        if records := scene.records_for(name):
            return records
    for record in scene.installed():
        if scene.index.symbols(record) is table:
            return scene.records_for(record["import_names"][0])
    return []


def opened(scene: Scene, records: "list[SourceRecord]") -> "list[Segments]":
    return list(filter(None, map(scene.index.open, records)))
