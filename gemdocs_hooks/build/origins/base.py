"""What an origin is given, and what it hands back."""

import re
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from gemdocs_hooks.build.origins import globs
from gemdocs_hooks.build.store.shelf import Page, digest_of, name_of_shelf
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.safety import visible, without_passwords

if TYPE_CHECKING:  # the processes that convert pages need not import pydantic
    from gemdocs_hooks.build.config.settings import Source

MB = 1024 * 1024
MAX_PAGE_BYTES = 5 * MB
MAX_SOURCE_BYTES = 256 * MB
MAX_PAGES = 20_000
MAX_LABEL = 1000
NARROW = "Name a smaller part of it, or set `include` or `exclude` for the source."

PageProgress = Callable[[int, int], None]
"""Is told the pages done, and the pages in all."""

_DATED = re.compile(
    r"---\n(?:(?!---\n).*\n){0,50}?(?:date|published|pubDate): *['\"]?(\d{4}-\d\d-\d\d)"
)


@dataclass(frozen=True)
class Planned:
    """A source as it stands on this machine. Its origin fills this in."""

    name: str
    source: "Source"
    """Its paths are absolute, and its version is the installed one where it follows that."""
    project: str = ""
    cli: str = ""
    package: str = ""
    """The package that the location names, if it names one."""
    installed_version: str = ""
    """Set for docs that are read from an installed package, which change only when it does."""
    watched: dict[str, str] = field(default_factory=dict)
    """The stamp of each file whose change means that the source must be planned again."""
    fallback: "Planned | None" = None
    follows: str = ""
    """Its location as written, if that follows a project's version. All versions share a shelf."""
    is_local: bool = False
    """Its files are at hand, so every refresh compares them, offline too."""
    local_paths: tuple[str, ...] = ()
    """Every path on this machine that reading it touches, with links resolved."""
    addresses: dict[str, str] = field(default_factory=dict)
    """Each address that its location, or a project's own configuration, leads to, with its host."""

    @property
    def shelf_name(self) -> str:
        return name_of_shelf(self.project, self.name, self.follows or self.source.location)

    @property
    def shelf(self) -> Path:
        return Path(paths.state("pages", self.shelf_name))

    @property
    def is_watched(self) -> bool:
        """A folder of the user's may change at any time."""
        return self.is_local and not self.installed_version

    @property
    def source_to_read(self) -> "Source":
        """An installed package is read by its name, since its origin knows more than the folder."""
        if self.follows and self.is_local:
            return self.located_at(self.follows).source
        return self.source

    def page_ids(self, paths: Iterable[str]) -> list[str]:
        return [f"{self.name}/{path}" for path in paths]

    def located_at(self, location: str) -> "Planned":
        return replace(self, source=self.source.model_copy(update={"location": location}))


@dataclass(frozen=True)
class Visit:
    """One look at a source."""

    source: "Source"
    known: Mapping[str, Page]  # stored pages whose files are in order
    stored: Mapping[str, Page]  # those, and the ones to fetch again
    validator: str
    learnt: Mapping[str, str]
    fresh_since: float  # a page fetched after this needs no second request
    cwd: Path | None  # the root of the trusted project whose source this is
    progress: PageProgress
    public_only: bool = False  # no private address may be contacted, the source's own included
    force: bool = False  # the user has asked to take the source at its word
    kept: Collection[str] = ()  # the paths of a source that was added whole, which keeps them

    def wants(self, *names: str) -> bool:
        """Whether the filters keep a page that goes by these names. A folder's name matches too."""
        if self.source.include and not globs.matches(self.source.include, names):
            return False
        return not globs.matches(self.source.exclude, names)


@dataclass
class Survey:
    """What a source holds now. Making one writes nothing to the shelf."""

    pages: dict[str, Page] = field(default_factory=dict)
    texts: dict[str, bytes] = field(default_factory=dict)  # by digest; only what had to be read
    version: str = ""
    pinned: bool = False
    validator: str = ""
    learnt: dict[str, str] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)  # each as "page: cause"
    notes: list[str] = field(default_factory=list)
    error: str = ""  # the survey is too incomplete to remove a page on its word
    warning: str = ""  # a few pages failed, and deserve another try soon
    retry_after: float = 0.0
    is_private: bool = False  # the error is a PrivateAddressError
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
        dated = _DATED.match(text)
        return replace(
            page,
            title=label(page.title),
            summary=label(page.summary),
            digest=digest,
            fetched=time.time(),
            published=dated[1] if dated else label(page.published),
        )

    def unchanged(self, visit: Visit, version: str) -> "Survey":
        """Make this the survey of a source whose validator still holds."""
        self.pages = dict(visit.known)
        self.learnt = dict(visit.learnt)
        self.validator = visit.validator
        self.version = version
        return self

    def learn_package(self, name: str, version: str) -> None:
        """The public package that these are the docs of, and the release if that is known."""
        if name:
            self.learnt["package"] = name
        if name and version:
            self.learnt["package_version"] = version

    def skip(self, page: str, cause: str) -> None:
        self.skipped.append(f"{label(page)}: {label(cause)}")


class Origin(Protocol):
    def as_recorded(self, location: str, project: str) -> str:
        """A typed location as a settings file holds it. Raises GemdocsError if it may not."""

    def plan(self, planned: Planned) -> Planned:
        """Fill in what the location means here, with no network. Raises if it is misspelt."""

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
