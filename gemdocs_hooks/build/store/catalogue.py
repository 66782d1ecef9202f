"""What a shelf records. When it is read, a wrong field costs only itself."""

import math
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import read_bytes

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FORMAT = 1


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


Record = TypeVar("Record", Page, Status)


def read_catalogue(file: Path) -> tuple[Status, list[Page], str]:
    """All that is sound in it, and the first thing that is not."""
    try:
        stored = json_bytes.loads(read_bytes(file))
    except ValueError:
        return Status(), [], "it is not JSON"
    if not isinstance(stored, dict):
        return Status(), [], "it is not a JSON object"
    faults = _check_format(stored.get("format"), file.parent)
    status = _salvage(Status, stored.get("status"), "status", faults) or Status()
    if not math.isfinite(status.tried + status.retry_after):
        faults.append("`status` has a time that is no number")
        status = Status()
    pages = _pages(stored.get("pages"), faults)
    return status, pages, faults[0] if faults else ""


def _check_format(number: object, folder: Path) -> list[str]:
    if not isinstance(number, int):
        return ["`format` is not a number"]
    if number > FORMAT:
        raise GemdocsError(
            f"A later gemdocs stored the pages in {folder}, in format {number}.",
            "Upgrade gemdocs, or give this copy a GEMDOCS_HOME of its own.",
        )
    return []


def _pages(rows: object, faults: list[str]) -> list[Page]:
    if not isinstance(rows, list):
        faults.append("`pages` is not a list")
        return []
    pages = []
    for number, row in enumerate(rows):
        page = _salvage(Page, row, f"pages[{number}]", faults)
        if page and page.digest.isalnum() and math.isfinite(page.fetched):
            pages.append(page)
        else:
            faults.append(f"`pages[{number}]` names no stored page")
    return pages


def _salvage(kind: type[Record], row: Any, place: str, faults: list[str]) -> Record | None:
    """The record, with its defaults for the fields that are wrong."""
    if not isinstance(row, dict):
        faults.append(f"`{place}` is not a JSON object")
        return None
    from pydantic import ValidationError

    try:
        record: Record = _adapters()[kind].validate_python(row)
        return record
    except ValidationError as error:
        wrong = [fault["loc"][0] for fault in error.errors()]
    faults.append(f"`{place}.{wrong[0]}` is missing or of the wrong type")
    sound = {name: value for name, value in row.items() if name not in wrong}
    return _salvage(kind, sound, place, faults) if sound != row else None


@cache
def _adapters() -> "dict[type, TypeAdapter[Any]]":
    from pydantic import TypeAdapter  # the processes that only work on pages need not load it

    return {Page: TypeAdapter(Page), Status: TypeAdapter(Status)}
