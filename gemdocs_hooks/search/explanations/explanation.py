"""What is said of one failure."""

from gemdocs_hooks.core import paths
from gemdocs_hooks.search.explanations.scene import Scene

MOST_IN_KEY = 4

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord
    from gemdocs_hooks.core.symbols import SymbolTable
    from gemdocs_hooks.search.explanations.digest import Fit
    from gemdocs_hooks.search.explanations.leads import Lead
    from gemdocs_hooks.search.rank import Hit


class Diagnosis:
    def __init__(self, reason: str) -> None:
        self.reason = reason
        """Ends a sentence for `why`, which starts with the failure's class and "is"."""
        self.remarks: dict[str, str] = {}
        self.passages: list[Hit] = []
        """The most telling first."""
        self.leads: list[Lead] = []
        self.most_for_leads = 0
        """If they are worth less room than there is."""
        self.trouble = 0
        """Which of a sign's weights has put the leads in order."""
        self.fit: Fit = len
        self._release = ""

    @property
    def is_empty(self) -> bool:
        return not (self.remarks or self.passages or self.leads)

    def add_leads(self, release: str, leads: "list[Lead]", fit: "Fit") -> None:
        self.leads = leads
        self._release = release
        self.fit = fit

    def digest(self, room: int) -> dict[str, str]:
        """The leads as one remark or none. A message may differ from run to run, so they key it."""
        if not self.leads:
            return {}
        from gemdocs_hooks.search.explanations.digest import digest

        room = min(room, self.most_for_leads or room)
        more = f"{paths.command('get NAME')} prints more"
        opening = f"- Docs of {self._release} that may bear on it ({more}):"
        lines = digest(self.leads, self.fit, room - len(opening), " ".join(self.remarks.values()))
        key = " ".join([self._release, *[lead.name for lead in self.leads[:MOST_IN_KEY]]])
        return {key: "\n  ".join([opening, *lines])} if lines else {}


def records_of(scene: Scene, table: "SymbolTable") -> "list[SourceRecord]":
    """The package that a table describes, and then its guides."""
    for name in (table.package, table.package.lower()):
        if records := scene.records_for(name):
            return records
    for record in scene.installed():
        if scene.index.symbols(record) is table:
            return scene.records_for(record["import_names"][0])
    return []
