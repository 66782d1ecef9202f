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


@dataclass(frozen=True)
class DriftReport:
    """Page ids, except that `orphans` are files. `errors` names sources that could not be asked."""

    gone: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    altered: list[str] = field(default_factory=list)
    orphans: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def has_drift(self) -> bool:
        return any((self.gone, self.changed, self.new, self.missing, self.altered, self.orphans))
