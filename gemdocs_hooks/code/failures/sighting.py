"""What the project's code shows at the place where a run failed."""

from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.core.symbols import Symbol, SymbolTable

INSPECTORS = {"python": "python_site", "typescript": "typescript_site"}
"""By language. For the others, the compiler's message says enough."""
MOST_CALLS = 12

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from gemdocs_hooks.code.failures.failure import Failure, StackFrame
    from gemdocs_hooks.code.misuse import TableFinder

    class Inspector(Protocol):
        def inspect(
            self, failure: Failure, site: StackFrame, code: str, table_for: TableFinder
        ) -> "Sighting":
            """`code` is the file at `site`, whose path is absolute."""


class LibraryCall:
    """A library's function or class that the project called."""

    def __init__(self, table: SymbolTable, symbol: Symbol) -> None:
        self.table = table
        self.symbol = symbol
        self.receiver: Symbol | None = None
        """The class of the object that it was called on."""
        self.options: dict[str, str] = {}
        """For each name that an object among its arguments may have, that name's symbol."""
        self.faulty_option = ""
        """The one that a compiler points at."""


class Sighting:
    def __init__(self) -> None:
        self.misuses: list[Misuse] = []
        """Only those that the failure is about. The run has proven them."""
        self.holder: Symbol | None = None
        """What lacks the name, where it is made of several types and so has no name itself."""
        self.call: LibraryCall | None = None
        self.is_result_misused = False
        """Then the call went well, or is an object's class, and the trouble came after it."""
        self.called_name = ""
        """As the code spells it, which is known even where the function is not."""
        self.calls: list[LibraryCall] = []
        """The file's calls of libraries around the failure, the nearest first."""
