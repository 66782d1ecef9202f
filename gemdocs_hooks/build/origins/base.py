"""What a kind of source is given, and what it hands back."""

import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple, Protocol

from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.store.shelf import Page, digest_of
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.safety import visible, without_passwords

MB = 1024 * 1024
MAX_PAGE_BYTES = 5 * MB
MAX_SOURCE_BYTES = 256 * MB
MAX_PAGES = 20_000
MAX_LABEL = 1000
NARROW = "Name a smaller part of it, or set `include` or `exclude` for the source."

Progress = Callable[[int, int], None]

_DATED = re.compile(
    r"---\n(?:(?!---\n).*\n){0,50}?(?:date|published|pubDate): *['\"]?(\d{4}-\d\d-\d\d)"
)


class Skipped(NamedTuple):
    page: str
    cause: str

    def __str__(self) -> str:
        return f"{self.page}: {self.cause}"


@dataclass(frozen=True)
class Visit:
    """One look at a source."""

    source: Source
    known: Mapping[str, Page]  # stored pages whose files are in order
    stored: Mapping[str, Page]  # those, and the ones to fetch again
    validator: str
    learnt: Mapping[str, str]
    fresh_since: float  # a page fetched after this needs no second request
    cwd: Path | None
    progress: Progress
    public_only: bool = False  # no private address may be contacted, the source's own included

    def wants(self, *names: str) -> bool:
        """Whether the filters keep a page that goes by these names. A folder's name matches too."""

        def matches(globs: list[str]) -> bool:
            return any(
                fnmatchcase(name, form)
                for glob in globs
                for bare in {glob, glob.removeprefix("**/").removeprefix("./").strip("/")}
                for form in (bare, f"{bare}/*")
                for name in names
            )

        include = self.source.include
        return (not include or matches(include)) and not matches(self.source.exclude)


@dataclass
class Survey:
    """What a source holds now. Making one writes nothing to the shelf."""

    pages: dict[str, Page] = field(default_factory=dict)
    texts: dict[str, bytes] = field(default_factory=dict)  # by digest; only what had to be read
    version: str = ""
    pinned: bool = False
    validator: str = ""
    learnt: dict[str, str] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str = ""  # the survey is too incomplete to remove a page on its word
    warning: str = ""  # a few pages failed, and deserve another try soon
    retry_after: float = 0.0
    size: int = 0

    def read(self, page: Page, text: str) -> Page:
        """Hold a page's Markdown for storing, and complete its record."""
        text = text.replace("\r\n", "\n")
        data = text.encode(errors="replace")
        digest = digest_of(data)
        if digest not in self.texts:
            self.texts[digest] = data
            self.size += len(data)
            check_size(self.size)
        return replace(
            page,
            title=label(page.title),
            summary=label(page.summary),
            digest=digest,
            fetched=time.time(),
            published=dated[1] if (dated := _DATED.match(text)) else label(page.published),
        )

    def skip(self, page: str, cause: str) -> None:
        self.skipped.append(Skipped(label(page), label(cause)))


class SourceKind(Protocol):
    def survey(self, visit: Visit) -> Survey:
        """Look at the source. Raises GemdocsError if nothing can be learnt."""


class PrivateAddressError(GemdocsError):
    """A source that may contact only public addresses is at a private one."""


class HostBusyError(GemdocsError):
    """A host has asked us to stay away for `seconds`."""

    def __init__(self, host: str, seconds: float) -> None:
        super().__init__(
            f"{host} asks for a pause of {seconds / 60:.1f} minutes (Retry-After).",
            "Try again after that.",
        )
        self.seconds = seconds


def label(text: str) -> str:
    """Other people's text as one short line that is safe to print."""
    return " ".join(without_passwords(visible(text[: 4 * MAX_LABEL])).split())[:MAX_LABEL]


def shown(address: object) -> str:
    """A location or URL for a message, without its query, which may hold a token."""
    return label(str(address).partition("?")[0])


def too_large(limit: int) -> str:
    return f"larger than the limit of {limit // MB} MB"


def check_size(size: int) -> None:
    if size > MAX_SOURCE_BYTES:
        raise GemdocsError(f"The source is {too_large(MAX_SOURCE_BYTES)}.", NARROW)


def check_count(pages: int) -> None:
    if pages > MAX_PAGES:
        raise GemdocsError(f"The source has more than the limit of {MAX_PAGES:,} pages.", NARROW)
