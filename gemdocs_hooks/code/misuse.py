"""What a check of source code finds. A hook loads this, so it imports no library."""

from gemdocs_hooks.core.symbols import Symbol, SymbolTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    TableFinder = Callable[[str], SymbolTable | None]
    """Gives the symbols of the installed dependency that an import path belongs to."""
    Additions = Callable[[], set[str]]
    """Gives all that the dependencies list under `AUGMENTATIONS`, imported here or not."""

    class CodeCheck(Protocol):
        def misuses(
            self, text: str, path: str, table_for: TableFinder, additions: Additions = set
        ) -> "list[Misuse]":
            """By line. `path` is absolute. A file that does not parse has none."""


class Misuse:
    """A use of a name that the installed version provably lacks, or deprecates."""

    def __init__(self, table: SymbolTable, line: int, name: str, cause: str) -> None:
        self.table = table
        self.line = line
        self.name = name
        """What was used, in full, as `httpx.Client(proxies=)`. It is the same on any line."""
        self.cause = cause
        """One sentence that names the package and its version, with the package's own advice."""
        self.instead: list[Symbol] = []
        """The replacement, the place that the name moved to, or the nearest real names."""
        self.is_fix_known = False
        """Whether the package itself shows the fix. If not, its docs are searched for one."""

    @property
    def last_name(self) -> str:
        """The member, the keyword, or the last step of the path."""
        return self.name.rstrip("=)").replace("(", ".").replace("/", ".").rpartition(".")[2]

    @property
    def key(self) -> str:
        """A conversation hears of each only once, whether after a write or after a run."""
        return f"{self.table.version} {self.name}"
