"""The pages that a site is known to have, however that was found out."""

from collections import Counter
from dataclasses import dataclass, field

import httpx

from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.base import Survey, Visit
from gemdocs_hooks.build.origins.site import addresses
from gemdocs_hooks.build.origins.site.addresses import Site
from gemdocs_hooks.build.origins.site.fetch import Fetcher
from gemdocs_hooks.build.origins.site.reply import HttpReply
from gemdocs_hooks.build.origins.site.robots import FORBIDDEN, Robots
from gemdocs_hooks.build.store.shelf import digest_of
from gemdocs_hooks.core.errors import GemdocsError


@dataclass
class Listed:
    """A page to be. One with `text` came inside the manifest."""

    url: httpx.URL
    path: str = ""
    title: str = ""
    summary: str = ""
    published: str = ""
    text: str | None = None
    addressed: bool = True  # False if `url` is only the manifest's
    invited: bool = True  # a list of links invites its reader; otherwise robots.txt applies


@dataclass
class Listing:
    visit: Visit
    fetcher: Fetcher
    robots: Robots
    site: Site
    start: httpx.URL  # where the first manifest, or the first page of a crawl, was asked for
    confined: bool = False  # links too, and not only a sitemap's pages, must lie below the base
    is_crawl: bool = False
    home: httpx.URL | None = None  # a crawl starts there, and at the entries
    is_stand_in: bool = False  # the manifest of the last time is gone
    invites: bool = False
    """Its first manifest is a list of links or a full text, and not a sitemap."""
    entries: dict[str, Listed] = field(default_factory=dict)  # by key
    read: dict[httpx.URL, httpx.Headers] = field(default_factory=dict)  # the manifests
    seen: set[httpx.URL] = field(default_factory=set)
    other_sitemaps: list[httpx.URL] = field(default_factory=list)
    last_entries: list[tuple[HttpReply, Listed]] = field(default_factory=list)
    """Each manifest that names pages, without its body unless it holds them, and its last one."""
    may_be_cut: bool = False
    found: Survey = field(default_factory=Survey)
    foreign_links: int = 0
    broken_links: list[str] = field(default_factory=list)  # that a crawl met
    filtered: int = 0
    left_out: Counter[str] = field(default_factory=Counter)  # by reason
    passed_over: set[str] = field(default_factory=set)
    """Paths of pages that the site still has, but that are not to be read."""

    @property
    def addressed(self) -> bool:
        return any(entry.addressed for entry in self.entries.values())

    @property
    def size(self) -> int:
        """How many pages it has before the filters."""
        return len(self.entries) + self.filtered

    @property
    def is_thin_sitemap(self) -> bool:
        return not self.invites and self.size == len(self.entries) == 1

    @property
    def manifest(self) -> httpx.URL:
        """The address at which the first manifest was found."""
        return next(iter(self.read), self.start)

    def enter(self, entry: Listed) -> None:
        entry.path = entry.path or self.site.names(entry.url)[0]
        if not self.is_wanted(entry):
            self.filtered += 1
            self.pass_over(entry)
            return
        key = addresses.address_key(entry.url) if entry.addressed else f"{entry.url}#{entry.path}"
        first = self.entries.setdefault(key, entry)
        if first is not entry and first.text is not None and entry.text not in (None, first.text):
            # Some producers give each section of a page the page's own marker.
            self.entries[f"{key}#{len(self.entries)}"] = entry

    def is_wanted(self, entry: Listed) -> bool:
        names = self.site.names(entry.url) if entry.addressed else ()
        return self.visit.wants(entry.path, *names)

    def error_for_no_page(self) -> GemdocsError:
        cause = f"{base.shown(self.manifest)} gives no page."
        if self.foreign_links:
            cause += (
                f" All its {self.foreign_links} links are outside {self.site.base} or not pages."
            )
        if self.found.skipped:
            cause += f" {self.found.skipped[0]}."
        return GemdocsError(cause, "Check the address, and the source's `include` and `exclude`.")

    def pass_over(self, entry: Listed) -> None:
        if entry.path in self.visit.stored:
            self.passed_over.add(entry.path)

    async def permitted(self, entries: list[Listed]) -> list[Listed]:
        allowed = []
        for entry in entries:
            if entry.invited or await self.robots.allows(entry.url):
                allowed.append(entry)
            else:
                self.found.skip(entry.path, FORBIDDEN)
                self.pass_over(entry)
        return allowed

    async def objection(self, target: httpx.URL) -> str:
        if self.site.holds(target):
            return ""
        return f"it redirects to another host, {target.netloc.decode()}"

    def is_newcomer(self, entry: Listed) -> bool:
        """Whether its path is not yet the id of the page at its address."""
        page = self.visit.stored.get(entry.path)
        return not page or addresses.address_key(httpx.URL(page.url)) != addresses.address_key(
            entry.url
        )

    def make_distinct(self, entries: list[Listed]) -> None:
        """Where two pages would share an id, the one that already has it keeps it."""
        base.check_count(len(entries))
        taken: set[str] = set()
        for entry in sorted(entries, key=self.is_newcomer):
            if entry.path in taken:
                entry.path = with_tail(entry)
            if entry.path in taken:
                entry.path += f"-{len(taken)}"
            taken.add(entry.path)


def with_tail(entry: Listed) -> str:
    return f"{entry.path}~{digest_of(addresses.address_key(entry.url).encode())[:6]}"
