"""The stored pages of one source: a catalogue, and Markdown files named by their content."""

import hashlib
import math
import os
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.formats.kinds import CONVERSION
from gemdocs_hooks.build.store.catalogue import FORMAT, Page, Status, read_catalogue
from gemdocs_hooks.core import files
from gemdocs_hooks.core.paths import command

__all__ = ["CATALOGUE", "Page", "Shelf", "Status", "digest_of", "name_of_shelf", "shelf_group"]

CATALOGUE = "catalogue.json"
FIRST_BACK_OFF = 300
MAX_WAIT = 24 * 3600
WATCHED = "watched"
"""The key in `Status.learnt` under which an origin lists the paths of `Shelf.watched`."""
# The shelf's own keys in `Status.learnt`. The others are its origin's.
_CONVERSION = "conversion"
_PRIVATE = "refused_as_private"
_SELECTED = "selected"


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


class Shelf:
    """One source's folder. Reading needs no lock; whoever writes must hold one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pages: dict[str, Page] = {}
        self.status = Status()
        self.damage = ""
        """What is wrong with the catalogue. All that is sound in it is used."""
        try:
            self.status, pages, self.damage = read_catalogue(folder / CATALOGUE)
            self.pages = {page.path: page for page in pages}
        except FileNotFoundError:
            pass
        except OSError as error:
            self.damage = f"the system says: {error.strerror}"
        if self.damage:
            problem = f"{folder / CATALOGUE} cannot be read in full, since {self.damage}."
            remedy = f"Its pages are kept until {command('sync')} can replace it."
            self.status = replace(self.status, error=f"{problem} {remedy}", tried=0.0, validator="")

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
        own = (_CONVERSION, _PRIVATE, _SELECTED)
        return {key: learnt[key] for key in learnt if key not in own}

    @property
    def watched(self) -> dict[str, str]:
        """The stamp of each file outside the source's folder that its pages include."""
        paths = self.status.learnt.get(WATCHED, "").splitlines()
        return {path: files.stamp(path) for path in paths}

    @property
    def is_private(self) -> bool:
        """Whether the last refresh was refused because the source is at a private address."""
        return _PRIVATE in self.status.learnt

    @property
    def was_added_whole(self) -> bool:
        """Whether it was filled with no choice of language, version or guide. It stays so."""
        return bool(self.pages) and not self.status.learnt.get(_SELECTED)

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
        learnt[_SELECTED] = "" if self.was_added_whole else "yes"
        if is_private:
            learnt[_PRIVATE] = "yes"
        status = replace(status, learnt=learnt)
        # Written last, so that an interruption leaves the old catalogue with all its files.
        catalogue = {"format": FORMAT, "status": status, "pages": list(pages.values())}
        files.publish(self.folder / CATALOGUE, json_bytes.dumps(catalogue))
        self.pages = pages
        self.status = status
        self.damage = ""

    def sweep(self) -> None:
        for name in self.orphans():
            # With its catalogue lost or damaged, these files may be all that is left of a page.
            if (self.pages and not self.damage) or name.endswith(files.DRAFT_SUFFIX):
                files.remove(self.folder / name)
