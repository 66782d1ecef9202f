"""What a format is given, and what it hands back."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.core.symbols import Symbol


class Repository(Protocol):
    """The package, repository or added folder that holds a page. Paths start at its root."""

    def names(self) -> Collection[str]:
        """The files that a page may include: no hidden or git-ignored one, and no link out."""

    def read(self, path: str) -> bytes | None:
        """None unless the path is one of `names`."""


@dataclass(frozen=True)
class Original:
    """A page as it was published."""

    data: bytes
    path: str = ""
    """Its place in `repository`."""
    repository: Repository | None = None
    url: str = ""
    """Where a site served it. Its links are relative to that."""
    charset: str | None = None
    """What the server said, if anything."""


class Converted(NamedTuple):
    title: str
    published: str
    markdown: str


class PageFormat(Protocol):
    def convert(self, original: Original) -> Converted:
        """Raises ValueError, naming the cause, if the page cannot be read."""


@dataclass(frozen=True)
class SymbolRequest:
    """A request for one installed package's symbols."""

    package: Package
    neighbour: Callable[[Package, str], Package | None]
    """The installed package that gives an import name, as the first package would find it."""
    skip: Callable[[str, str], None]
    """Is told each file that could not be read, and why."""


class CodeFormat(Protocol):
    def read_symbols(self, request: SymbolRequest) -> Iterable[Symbol]:
        """All that the package offers, also what it takes from a neighbour. No code is run."""
