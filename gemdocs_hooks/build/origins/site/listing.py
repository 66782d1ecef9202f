"""The pages that one manifest names or holds, whichever form its content has."""

import re
from dataclasses import dataclass, field

import httpx

from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.base import Survey, Visit
from gemdocs_hooks.build.origins.site import addresses, fulltext, linklist, sitemap
from gemdocs_hooks.build.origins.site.addresses import Site
from gemdocs_hooks.build.origins.site.fetch import GONE, Fetcher, FetchError, Reply, resolve_link

MAX_MANIFEST_BYTES = 64 * base.MB
MAX_MANIFESTS = 500
MAX_DEPTH = 3
MIN_PROSE = 200  # a shorter text with no heading is an error message
LONG_PREFACE = 1000
MAX_README_PARTS = 3

_NESTED = re.compile(r"/(?:llms[\w-]*|_llms-txt/[^/]+)\.txt$")


@dataclass
class Listed:
    """A page to be. One with `text` came inside the manifest."""

    url: httpx.URL
    path: str
    title: str = ""
    summary: str = ""
    published: str = ""
    text: str | None = None
    addressed: bool = True  # False if `url` is only the manifest's
    crawled: bool = False  # from a sitemap, so robots.txt applies


@dataclass
class Listing:
    visit: Visit
    fetcher: Fetcher
    site: Site
    start: httpx.URL  # where the first manifest was asked for
    confined: bool  # links too, and not only a sitemap's pages, must lie below the base
    entries: dict[str, Listed] = field(default_factory=dict)  # by key
    read: dict[httpx.URL, httpx.Headers] = field(default_factory=dict)
    seen: set[httpx.URL] = field(default_factory=set)
    report: Survey = field(default_factory=Survey)
    left_out: int = 0

    @property
    def addressed(self) -> bool:
        return any(entry.addressed for entry in self.entries.values())

    async def add(self, reply: Reply, depth: int = 0) -> None:
        """Take in a manifest and those that it names. Raises FetchError if it is none."""
        self.seen.add(reply.url)
        if sitemap.is_sitemap(reply.text):
            nested = self._add_sitemap(reply)
        elif reply.is_html:
            raise FetchError(reply.url, "it is an HTML page, where a list of pages was due")
        elif "\0" in reply.text or re.match(r'\s*+(?:\{\s*+"|\[\s*+[{"]|<\?xml)', reply.text):
            raise FetchError(reply.url, "it is neither Markdown nor a sitemap")
        else:
            nested = self._add_markdown(reply)
        self.read[reply.url] = reply.headers
        for url in nested:
            if url not in self.seen:
                await self._follow(url, depth + 1)

    async def _follow(self, url: httpx.URL, depth: int) -> None:
        if len(self.seen) >= MAX_MANIFESTS:
            raise FetchError(url, f"the source has more than the limit of {MAX_MANIFESTS} lists")
        self.seen.add(url)
        if depth > MAX_DEPTH:
            self.report.skip(str(url), f"lists are nested past the limit of {MAX_DEPTH}")
            return
        try:
            await self.add(await self.fetcher.get(url, MAX_MANIFEST_BYTES, self.site.holds), depth)
        except FetchError as error:
            self.report.skip(str(url), error.reason)
            # Its pages are unlisted now, which does not show that they are gone.
            if error.status not in GONE and str(url) in self.visit.learnt.get("lists", "").split():
                self.report.error = str(error)
                self.read[url] = httpx.Headers()
            elif error.passing:
                self.report.warning = str(error)

    def _link(self, manifest: httpx.URL, target: str) -> httpx.URL | None:
        url = resolve_link(manifest, target)
        return self.site.adopt(url) if url and self.site.holds(url) else None

    def _add_sitemap(self, reply: Reply) -> list[httpx.URL]:
        try:
            found = sitemap.parse(reply.text)
        except ValueError as error:
            raise FetchError(reply.url, str(error)) from None
        for target, date in found.pages:
            url = self._link(reply.url, target)
            if url and addresses.is_page(url) and self.site.is_below(url):
                self._enter(Listed(url, "", published=date, crawled=True))
            else:
                self.left_out += 1
        nested = [self._link(reply.url, target) for target, _ in found.sitemaps]
        self.left_out += nested.count(None)
        return list(filter(None, nested))

    def _add_markdown(self, reply: Reply) -> list[httpx.URL]:
        parts = fulltext.split_addressed(reply.text, lambda url: bool(self._link(reply.url, url)))
        if len(parts) > 1:
            self._add_parts(reply, parts)
            return []
        found = linklist.parse(reply.text)
        if parts and not found.mostly_links:
            self._add_parts(reply, parts)
            return []
        pages, nested = self._sort(reply.url, [link for link in found.links if link.listed])
        has_prose = not found.mostly_links or found.prose > LONG_PREFACE
        parts = fulltext.split_unaddressed(reply.text) if has_prose else []
        few_links = len(pages) < max(len(parts), found.prose / LONG_PREFACE)
        if len(parts) > MAX_README_PARTS and few_links and not found.mostly_links:
            self._add_parts(reply, parts)
            return []  # full text: its links lead to the pages that it already holds
        lists = [url for url in nested if url.path.endswith("/llms.txt")]
        if len(pages) < len(nested) and not lists:
            # Sets overlap, and the full one has it all.
            return [url for url in nested if url.path.endswith("/llms-full.txt")][:1] or nested
        if found.prose >= MIN_PROSE or any(part.title or part.path for part in parts):
            self._add_parts(reply, parts)
        if has_prose:
            inline, _ = self._sort(reply.url, [link for link in found.links if not link.listed])
            pages += [entry for entry in inline if addresses.is_twin(entry.url)]
        for entry in pages:
            self._enter(entry)
        return lists

    def _sort(
        self, manifest: httpx.URL, links: list[linklist.Link]
    ) -> tuple[list[Listed], list[httpx.URL]]:
        """The links to this site's pages, and those to its other lists."""
        _check_entries(manifest, len(links))
        pages, nested = [], []
        for link in links:
            url = self._link(manifest, link.target)
            if url == manifest:
                continue
            if url and _NESTED.search(url.path):
                nested += [url] if self.site.is_below(url) else []
            elif url and addresses.is_page(url) and self._in_scope(url):
                pages.append(Listed(url, "", link.title, link.summary))
            else:
                self.left_out += link.listed
        return pages, nested

    def _in_scope(self, url: httpx.URL) -> bool:
        return not self.confined or self.site.is_below(url)

    def _add_parts(self, reply: Reply, parts: list[fulltext.Part]) -> None:
        _check_entries(reply.url, len(parts))
        repeats: dict[str, int] = {}
        # Where a heading is a link, `hooks.md` stands for the repository's `hooks/index.md`.
        folders = {part.url.rpartition("/")[0] for part in parts if part.linked}
        for part in parts:
            entry = Listed(reply.url, "", part.title, part.group, text=part.text)
            if part.url and (url := resolve_link(reply.url, part.url)):
                entry.url = self.site.adopt(url)
                if not self._in_scope(url):
                    self.left_out += 1
                    continue
                if part.url.removesuffix(".md") in folders:
                    path = self.site.names(url)[0]
                    entry.path = path if path == "index" else f"{path}/index"
            else:
                name = re.sub(r"^\W*(docs/)?|\.mdx?$", "", part.path) or _slug(part.title)
                if (folder := addresses.folder_of(reply.url)) != self.site.base:
                    name = f"{self.site.names(folder)[0]}/{name}".removeprefix("index/")
                repeats[name] = repeats.get(name, 0) + 1
                entry.path = base.label(name if repeats[name] == 1 else f"{name}~{repeats[name]}")
                entry.addressed = False
            self._enter(entry)

    def _enter(self, entry: Listed) -> None:
        names = self.site.names(entry.url) if entry.addressed else ()
        entry.path = entry.path or names[0]
        if not self.visit.wants(entry.path, *names):
            return
        key = addresses.key_of(entry.url) if entry.addressed else f"{entry.url}#{entry.path}"
        first = self.entries.setdefault(key, entry)
        if first is not entry and first.text is not None and entry.text not in (None, first.text):
            # Some producers give each section of a page the page's own marker.
            self.entries[f"{key}#{len(self.entries)}"] = entry
        base.check_count(len(self.entries))


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:100] or "index"


def _check_entries(manifest: httpx.URL, count: int) -> None:
    if count > sitemap.MAX_ENTRIES:
        raise FetchError(manifest, sitemap.TOO_MANY)
