"""Whether to believe a site that no longer lists pages that are stored."""

from posixpath import basename

import httpx

from gemdocs_hooks.build.origins.base import shown
from gemdocs_hooks.build.origins.site.download import Download
from gemdocs_hooks.build.origins.site.outcome import IF_IT_LASTS
from gemdocs_hooks.build.store.shelf import Page, digest_of
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.paths import command

MAX_COMPARED = 10


class Losses:
    def __init__(self, download: Download) -> None:
        self._download = download
        self._listing = download.listing
        self._visit = download.visit
        self._found = download.listing.found
        self._expected = list(filter(self._is_expected, self._visit.stored.values()))
        present = set(self._found.pages)
        for page in self._found.pages.values():
            present.update(page.aliases)
        self._lost = [page for page in self._expected if page.path not in present]
        self._unlisted = [page for page in self._lost if page.path not in download.entries]
        self._are_gone: bool | None = None

    async def check(self) -> str:
        """Raises GemdocsError if the listing is not the site's, or not all of it.

        Gives a digest of the listing if it needs to be confirmed by the next refresh.
        """
        if not self._lost:
            return ""
        if self._has_lost_its_end() and not await self._site_confirms():
            raise self._refusal("seems cut short")
        if await self._is_unrelated():
            raise self._refusal("has nothing in common with what it was")
        return await self._doubt()

    def _is_expected(self, page: Page) -> bool:
        """A page that the filters or robots.txt now rule out is no loss."""
        if page.path in self._listing.passed_over:
            return False
        return self._visit.wants(page.path, *self._listing.site.names(httpx.URL(page.url)))

    def _has_lost_its_end(self) -> bool:
        if not self._listing.may_be_cut or not self._unlisted:
            return False
        ends = self._visit.learnt.get("ends")
        return ends is None or any(page.path in ends.split("\n") for page in self._unlisted)

    @property
    def _has_halved(self) -> bool:
        return len(self._found.pages) * 2 < len(self._expected)

    async def _site_confirms(self) -> bool:
        """Whether the unlisted pages answer 404. Those of a full text cannot be asked."""
        if self._are_gone is None:
            urls = [httpx.URL(page.origin) for page in self._unlisted]
            can_ask = bool(urls and self._download.entries)
            self._are_gone = can_ask and await self._download.reader.are_gone(urls)
        return self._are_gone

    async def _is_unrelated(self) -> bool:
        """As when a notice, or another part of the site, has taken the listing's place."""
        base = str(self._listing.site.base)
        has_moved = self._visit.learnt.get("folder", base) != base
        has_shrunk = len(self._found.pages) < len(self._expected)
        if not self._unlisted or not (has_shrunk or has_moved):
            return False
        heirs = self._heirs()
        if heirs - {"index"}:  # any notice may link to the home page
            return False
        if self._has_halved and not heirs:
            return True
        return not await self._site_confirms()

    def _heirs(self) -> set[str]:
        """The paths of the pages that go on from a stored one."""
        digests = {page.digest for page in self._lost}
        titles = {(basename(page.path), page.title) for page in self._expected}
        heirs = set()
        for path, page in self._found.pages.items():
            if page.digest in digests or page.aliases or (basename(path), page.title) in titles:
                heirs.add(path)
        for arrival in list(self._download.arrivals.values())[:MAX_COMPARED]:
            if arrival.resembles_stored or self._resembles_a_lost_page(arrival.text):
                heirs.add(arrival.page.path)
        return heirs

    def _resembles_a_lost_page(self, text: str) -> bool:
        sketches = filter(None, map(self._download.sketch_of, self._lost[:MAX_COMPARED]))
        return any(sketch.resembles(text) for sketch in sketches)

    async def _doubt(self) -> str:
        """A site that has lost half its pages must say so twice, in one way or another."""
        if not self._has_halved or self._visit.force:
            return ""
        if len(self._unlisted) == len(self._lost) and await self._site_confirms():
            return ""
        digest = digest_of("\n".join(sorted(self._found.pages)).encode())
        if digest == self._visit.learnt.get("doubted"):
            return ""
        self._found.error = (
            f"{shown(self._visit.source.location)} has {len(self._found.pages)} pages where it had "
            f"{len(self._expected)}, so none was removed. If that is right, run "
            f"{command('sync --force')} or wait for the next refresh."
        )
        return digest

    def _refusal(self, why: str) -> GemdocsError:
        cause = (
            f"{shown(self._listing.manifest)} {why}: it lacks {len(self._unlisted)} stored pages."
        )
        return GemdocsError(cause, IF_IT_LASTS)
