"""The stored pages of one source: a catalogue, and Markdown files named by their content."""

import hashlib
import math
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.formats.kinds import CONVERSION
from gemdocs_hooks.core import files
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.paths import command

FORMAT = 1
CATALOGUE = "catalogue.json"
FIRST_BACK_OFF = 300
MAX_WAIT = 24 * 3600
# The shelf's own keys in `Status.learnt`. The others are its origin's.
_CONVERSION = "conversion"
_PRIVATE = "refused_as_private"


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def name_of_shelf(project: str, name: str, location: str) -> str:
    """The folder below `pages` that holds a source."""
    return f"{shelf_group(project)}/{name}-{_key(location)}"


def shelf_group(project: str) -> str:
    """The folder below `pages` for a project's sources, or for the user's."""
    return f"project-{_key(project)}" if project else "user"


def _key(text: str) -> str:
    return digest_of(ascii(text).encode())[:8]


@dataclass(frozen=True)
class Page:
    """A stored page and where it came from."""

    path: str
    url: str = ""  # the address to cite
    title: str = ""
    summary: str = ""
    digest: str = ""
    origin: str = ""  # the address that was read, which may be a Markdown twin of `url`
    etag: str = ""  # for a file, whatever changes when the file does
    last_modified: str = ""
    converted: bool = False  # from HTML
    fetched: float = 0.0
    published: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def file_name(self) -> str:
        return f"{self.digest}.md"


@dataclass(frozen=True)
class Status:
    """What the last refreshes left for the next one. Times are epoch seconds."""

    location: str = ""  # a digest, since a URL may hold a password
    filters: str = ""
    version: str = ""
    pinned: bool = False
    validator: str = ""  # stands for the whole source: while it holds, no page has changed
    learnt: dict[str, str] = field(default_factory=dict)
    doubted: str = ""  # a field of format 1 that nothing reads
    tried: float = 0.0
    error: str = ""
    failures: int = 0
    retry_after: float = 0.0  # seconds from `tried`, as the host asked


class Shelf:
    """One source's folder. Reading needs no lock; whoever writes must hold one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pages: dict[str, Page] = {}
        self.status = Status()
        try:
            self._load(files.read_bytes(folder / CATALOGUE))
        except FileNotFoundError:
            pass
        except (OSError, ValueError, TypeError, KeyError):
            self.status = Status(
                error=f"{folder / CATALOGUE} cannot be read. Run {command('sync')} to replace it."
            )

    def _load(self, data: bytes) -> None:
        stored = json_bytes.loads(data)
        if stored["format"] > FORMAT:
            raise GemdocsError(
                f"A later gemdocs stored the pages in {self.folder}, in format {stored['format']}.",
                "Upgrade gemdocs, or give this copy a GEMDOCS_HOME of its own.",
            )
        pages = [Page(**row | {"aliases": tuple(row["aliases"])}) for row in stored["pages"]]
        if not all(str.isalnum(page.digest) for page in pages):
            raise ValueError("a digest is no file name")
        self.status = Status(**stored["status"])
        self.pages = {page.path: page for page in pages}

    @property
    def version(self) -> str:
        return self.status.version

    @property
    def error(self) -> str:
        return self.status.error

    @property
    def learnt(self) -> dict[str, str]:
        """What the origin has learnt of the source."""
        learnt = self.status.learnt
        return {key: learnt[key] for key in learnt if key not in (_CONVERSION, _PRIVATE)}

    @property
    def is_private(self) -> bool:
        """Whether the last refresh was refused because the source is at a private address."""
        return _PRIVATE in self.status.learnt

    @property
    def has_older_conversion(self) -> bool:
        return self.status.learnt.get(_CONVERSION) != str(CONVERSION)

    def expire_older_conversion(self) -> None:
        """Keep such pages, but forget all that would spare them a new reading. Writes nothing."""
        if not self.has_older_conversion:
            return
        self.pages = {
            path: replace(page, etag="", last_modified="") for path, page in self.pages.items()
        }
        learnt = self.status.learnt | {_CONVERSION: str(CONVERSION)}
        self.status = replace(self.status, validator="", learnt=learnt)

    def stale_at(self, ttl_hours: float) -> float:
        """When a refresh is next due. After a failure, that is when the back-off ends."""
        status = self.status
        if status.pinned and not status.error:
            return 0.0 if self.has_older_conversion else math.inf
        if not 0 < status.tried <= time.time():
            return 0.0
        if not status.error:
            return status.tried + ttl_hours * 3600
        back_off = FIRST_BACK_OFF << min(max(status.failures - 1, 0), 10)
        return status.tried + min(max(back_off, status.retry_after), MAX_WAIT)

    def pause(self) -> float:
        """The seconds left of a pause that the host asked for."""
        waited = time.time() - self.status.tried
        return max(min(self.status.retry_after, MAX_WAIT) - waited, 0) if waited >= 0 else 0

    def file(self, page: Page) -> Path:
        return self.folder / page.file_name

    def is_intact(self, page: Page) -> bool:
        return self._read(page) is not None

    def _read(self, page: Page) -> bytes | None:
        try:
            data = files.read_bytes(self.file(page))
        except OSError:
            return None
        return data if digest_of(data) == page.digest else None

    def file_names(self) -> set[str]:
        return set(os.listdir(self.folder)) if self.folder.is_dir() else set()

    def orphans(self) -> list[str]:
        """Names of drafts, and of Markdown files that no page refers to."""
        unused = self.file_names() - {page.file_name for page in self.pages.values()}
        return sorted(name for name in unused if name.endswith((".md", files.DRAFT_SUFFIX)))

    def store(
        self,
        pages: Mapping[str, Page],
        texts: Mapping[str, bytes],
        status: Status,
        is_private: bool = False,
    ) -> None:
        """Replace the catalogue. `texts` holds, by digest, the pages that may not be stored yet."""
        pages = dict(sorted(pages.items()))
        for page in pages.values():
            if page.digest in texts and not self.is_intact(page):
                files.publish(self.file(page), texts[page.digest], durable=False)
        learnt = status.learnt | {_CONVERSION: self.status.learnt.get(_CONVERSION, "")}
        if is_private:
            learnt[_PRIVATE] = "yes"
        status = replace(status, learnt=learnt)
        # Written last, so that an interruption leaves the old catalogue with all its files.
        catalogue = {"format": FORMAT, "status": status, "pages": list(pages.values())}
        files.publish(self.folder / CATALOGUE, json_bytes.dumps(catalogue))
        self.pages = pages
        self.status = status

    def sweep(self) -> None:
        for name in self.orphans():
            # With its catalogue lost, these files are all that is left of a source.
            if self.pages or name.endswith(files.DRAFT_SUFFIX):
                files.remove(self.folder / name)
