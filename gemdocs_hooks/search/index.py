"""One whole generation of the index, as it is seen from a folder."""

import os

from gemdocs_hooks.core import manifest as manifests
from gemdocs_hooks.core.errors import DamagedIndexError
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.lexicon import Lexicon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Index:
    def __init__(self, cwd: str, cli: str = "") -> None:
        self.manifest = manifests.load()
        while True:
            try:
                self._open(cwd, cli)
                return
            except DamagedIndexError:
                # A sync may have swept the old generation since we read its manifest.
                before, self.manifest = self.manifest, manifests.load()
                if before == self.manifest:
                    raise

    def _open(self, cwd: str, cli: str) -> None:
        folder = self.manifest["folder"]
        self.settings = manifests.current_settings(self.manifest)
        self.entries = manifests.active_entries(self.manifest, cwd, cli)
        self.lexicon = Lexicon(os.path.join(folder, self.manifest["lexicon"]))
        self.sources = [Segments(folder, entry, cwd) for entry in self.entries if entry["segments"]]

    @property
    def unmuted_sources(self) -> list[Segments]:
        return [source for source in self.sources if source.name not in self.settings["muted"]]

    def unmuted_pages(self, source: Segments) -> "Callable[[int], bool] | None":
        """A test for page numbers, or None when no page of the source is muted."""
        ids = [id.partition("/") for id in self.settings["muted"]]
        numbers = [source.page_number(path) for name, _, path in ids if name == source.name]
        muted = {source.ranked_as(source.page(n)) for n in numbers if n is not None}
        return (lambda number: number not in muted) if muted else None

    def __enter__(self) -> "Index":
        return self

    def __exit__(self, *_: object) -> None:
        self.lexicon.table.close()
        for source in self.sources:
            source.close()
