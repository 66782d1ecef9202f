"""Reads an llms.txt, a full text or a sitemap into a listing, whichever form its content has."""

import re
from collections import Counter
from collections.abc import Sized
from dataclasses import replace

import httpx

from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.site import addresses, fulltext, linklist, sitemap
from gemdocs_hooks.build.origins.site.listing import Listed, Listing
from gemdocs_hooks.build.origins.site.reply import GONE, FetchError, HttpReply

MAX_MANIFEST_BYTES = 64 * base.MB
MAX_MANIFESTS = 500
MAX_DEPTH = 3
MIN_PROSE = 200  # a shorter text with no heading is an error message
LONG_PREFACE = 1000
MAX_README_PARTS = 3

_NESTED = re.compile(r"/(?:llms[\w-]*|_llms-txt/[^/]+)\.txt$")


async def add(listing: Listing, reply: HttpReply, depth: int = 0) -> None:
    """Take in a manifest and those that it names. Raises FetchError if it is none."""
    listing.seen.add(reply.url)
    manifest = _ListingFile(listing, reply)
    if depth and manifest.is_notice:
        raise FetchError(reply.url, "it is a text, where a list of pages was due")
    listing.invites = listing.invites or not (depth or manifest.is_sitemap)
    listing.read[reply.url] = reply.headers
    _enter_all(listing, reply, manifest.entries)
    if not sitemap.is_xml(reply.text):
        _check_ending(listing, reply)
    for url in manifest.nested:
        await follow(listing, url, depth + 1)


async def follow(listing: Listing, url: httpx.URL, depth: int = 1) -> None:
    """Take in one more manifest. Its failure is noted, and not raised."""
    if url in listing.seen:
        return
    if len(listing.seen) >= MAX_MANIFESTS:
        raise FetchError(url, f"the source has more than the limit of {MAX_MANIFESTS} lists")
    listing.seen.add(url)
    if depth > MAX_DEPTH:
        listing.found.skip(str(url), f"lists are nested past the limit of {MAX_DEPTH}")
        return
    try:
        reply = await listing.fetcher.get(url, MAX_MANIFEST_BYTES, listing.objection)
        await add(listing, reply, depth)
    except FetchError as error:
        listing.found.skip(str(url), error.reason)
        # Its pages are unlisted now, which does not show that they are gone.
        if error.status not in GONE and _was_read(listing, url):
            listing.found.error = str(error)
            listing.read[url] = httpx.Headers()
        elif error.passing:
            listing.found.warning = str(error)


def slug_of(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:100] or "index"


def _was_read(listing: Listing, url: httpx.URL) -> bool:
    return str(url) in listing.visit.learnt.get("lists", "").split()


def _enter_all(listing: Listing, reply: HttpReply, entries: list[Listed]) -> None:
    count = len(listing.entries)
    for entry in entries:
        listing.enter(entry)
    if len(listing.entries) > sitemap.MAX_ENTRIES:
        base.check_count(len(listing.entries))
    if len(listing.entries) > count:
        last = next(reversed(listing.entries.values()))
        is_held = last.text is not None
        listing.last_entries.append((reply if is_held else replace(reply, body=b""), last))


def _check_ending(listing: Listing, reply: HttpReply) -> None:
    """XML shows where it ends. Text does so only if it happens to be cut within a link."""
    is_broken = linklist.ends_within_link(reply.text)
    listing.may_be_cut = listing.may_be_cut or is_broken or not reply.has_length
    if is_broken and not reply.has_length:
        listing.found.error = str(FetchError(reply.url, "it is cut short", passing=True))


class _ListingFile:
    """The pages that one file names or holds, and the other lists that it names."""

    def __init__(self, listing: Listing, reply: HttpReply) -> None:
        self._listing = listing
        self._site = listing.site
        self._reply = reply
        self.entries: list[Listed] = []
        self.nested: list[httpx.URL] = []
        try:
            found = sitemap.read(reply.text, may_be_plain=not _NESTED.search(reply.url.path))
        except ValueError as error:
            raise FetchError(reply.url, str(error)) from None
        self.is_sitemap = found is not None
        if found:
            self._read_sitemap(found)
        elif reply.is_html:
            raise FetchError(reply.url, "it is an HTML page, where a list of pages was due")
        elif reply.is_binary or reply.is_data:
            raise FetchError(reply.url, "it is neither Markdown nor a sitemap")
        else:
            self._read_markdown(reply.text)

    @property
    def is_notice(self) -> bool:
        """Whether it is words that lead nowhere, and that are not stored as a page."""
        if self.is_sitemap or self.nested or len(self.entries) > 1:
            return False
        stored = self._listing.visit.stored
        if any(entry.addressed or entry.path in stored for entry in self.entries):
            return False
        is_short = len(self._reply.text) <= LONG_PREFACE
        is_odd = is_short or _was_read(self._listing, self._reply.asked)
        return is_odd and not linklist.parse(self._reply.text).mostly_links

    def _link(self, target: str) -> httpx.URL | None:
        url = addresses.resolve_link(self._reply.url, target)
        return self._site.adopt(url) if url and self._site.holds(url) else None

    def _in_scope(self, url: httpx.URL) -> bool:
        return not self._listing.confined or self._site.is_below(url)

    def _read_sitemap(self, found: sitemap.Sitemap) -> None:
        for target, date in found.pages:
            url = self._link(target)
            if url and addresses.is_page(url) and self._site.is_below(url):
                self.entries.append(Listed(url, published=date, invited=False))
            else:
                self._listing.foreign_links += 1
        for target, _ in found.sitemaps:
            url = self._link(target)
            if url:
                self.nested.append(url)
            else:
                self._listing.foreign_links += 1

    def _read_markdown(self, text: str) -> None:
        parts = fulltext.split_addressed(text, lambda target: bool(self._link(target)))
        if len(parts) > 1:
            self._read_parts(parts)
            return
        found = linklist.parse(text)
        if parts and not found.mostly_links:
            self._read_parts(parts)
        elif found.mostly_links and found.prose <= LONG_PREFACE:
            pages, nested = self._sort(found.links, listed=True)
            self._read_link_list(pages, nested, [])
        else:
            self._read_prose(found, fulltext.split_unaddressed(text))

    def _read_prose(self, found: linklist.LinkList, parts: list[fulltext.Part]) -> None:
        """A full text without addresses, a README, or a list with much to say."""
        pages, nested = self._sort(found.links, listed=True)
        has_few_links = len(pages) < max(len(parts), found.prose / LONG_PREFACE)
        if len(parts) > MAX_README_PARTS and has_few_links and not found.mostly_links:
            self._read_parts(parts)  # its links lead to the pages that it already holds
            return
        if found.prose < MIN_PROSE and not _has_name(parts):
            parts = []
        if self._read_link_list(pages, nested, parts):
            inline, _ = self._sort(found.links, listed=False)
            self.entries += [entry for entry in inline if addresses.is_twin(entry.url)]

    def _read_link_list(
        self, pages: list[Listed], nested: list[httpx.URL], parts: list[fulltext.Part]
    ) -> bool:
        """False if it only names sets of pages."""
        self.nested = [url for url in nested if url.path.endswith("/llms.txt")]
        if len(pages) < len(nested) and not self.nested:
            # Sets overlap, and the full one has it all.
            full = [url for url in nested if url.path.endswith("/llms-full.txt")]
            self.nested = full[:1] or nested
            return False
        self._read_parts(parts)
        self.entries += pages
        return True

    def _sort(
        self, links: list[linklist.ListedLink], listed: bool
    ) -> tuple[list[Listed], list[httpx.URL]]:
        """The links to this site's pages, and those to its other lists."""
        links = [link for link in links if link.listed == listed]
        self._check_count(links)
        pages = []
        nested = []
        for link in links:
            url = self._link(link.target)
            if url and self._is_list(url):
                if url != self._reply.url and self._site.is_below(url):
                    nested.append(url)
            elif url and self._is_page(url):
                pages.append(Listed(url, title=link.title, summary=link.summary))
            else:
                self._count_foreign(link)
        return pages, nested

    def _is_list(self, url: httpx.URL) -> bool:
        return url == self._reply.url or bool(_NESTED.search(url.path))

    def _is_page(self, url: httpx.URL) -> bool:
        return addresses.is_page(url) and self._in_scope(url)

    def _count_foreign(self, link: linklist.ListedLink) -> None:
        if link.listed:
            self._listing.foreign_links += 1

    def _read_parts(self, parts: list[fulltext.Part]) -> None:
        self._check_count(parts)
        repeats: Counter[str] = Counter()
        # Where a heading is a link, `hooks.md` stands for the repository's `hooks/index.md`.
        folders = {part.url.rpartition("/")[0] for part in parts if part.linked}
        for part in parts:
            entry = Listed(self._reply.url, "", part.title, part.group, text=part.text)
            path_by_title = self._path_by_title(part, repeats)
            url = addresses.resolve_link(self._reply.url, part.url) if part.url else None
            if url is None:
                entry.path = path_by_title
                entry.addressed = False
            elif self._in_scope(url):
                entry.url = self._site.adopt(url)
                is_folder = part.url.removesuffix(".md") in folders
                entry.path = self._path_by_address(entry.url, is_folder, path_by_title)
            else:
                self._listing.foreign_links += 1
                continue
            self.entries.append(entry)

    def _path_by_title(self, part: fulltext.Part, repeats: Counter[str]) -> str:
        name = re.sub(r"^\W*(docs/)?|\.mdx?$", "", part.path) or slug_of(part.title)
        folder = addresses.folder_of(self._reply.url)
        if folder != self._site.base:
            name = f"{self._site.names(folder)[0]}/{name}".removeprefix("index/")
        repeats[name] += 1
        return base.label(name if repeats[name] == 1 else f"{name}~{repeats[name]}")

    def _path_by_address(self, url: httpx.URL, is_folder: bool, path_by_title: str) -> str:
        # A page that was stored before its address was known keeps its id.
        stored = self._listing.visit.stored.get(path_by_title)
        if stored and stored.url in (base.shown(self._reply.url), addresses.human(url)):
            return path_by_title
        path = self._site.names(url)[0]
        return f"{path}/index" if is_folder and path != "index" else path

    def _check_count(self, entries: Sized) -> None:
        if len(entries) > sitemap.MAX_ENTRIES:
            raise FetchError(self._reply.url, sitemap.TOO_MANY)


def _has_name(parts: list[fulltext.Part]) -> bool:
    return any(part.title or part.path for part in parts)
