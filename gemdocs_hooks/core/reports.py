"""What a sync tells its caller."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[str, int, int], None]
"""Is told a source's name, the pages done, and the pages in all."""


@dataclass(frozen=True)
class SourceChanges:
    """What a sync did to one source, by page id. With an `error`, no page was removed."""

    name: str
    version: str = ""
    pages: int = 0
    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str = ""


@dataclass(frozen=True)
class SyncReport:
    """What a sync did to each source that was added. Its `notes` tell of the dependencies."""

    sources: list[SourceChanges]
    notes: list[str]
