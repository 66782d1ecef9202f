"""A page's id and its human address, from any of the URLs that it goes by."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

import httpx

_TWIN = re.compile(r"\.(?:md\.txt|mdx?|markdown)$", re.IGNORECASE)
_HTML = re.compile(r"\.html?$", re.IGNORECASE)
_NOT_A_PAGE = re.compile(
    r"\.(?:json|ya?ml|xml|toml|csv|pdf|zip|gz|tgz|png|jpe?g|gif|svg|webp|ico|mp4|css|ipynb)$"
    r"|/404(?:\.html|\.md|/)?$",
    re.IGNORECASE,
)
_FILE = re.compile(r"\.(?:txt|xml|gz|mdx?)$", re.IGNORECASE)
_DOWNLOAD = re.compile(
    r"\.(?:txt|rst|py|m?js|sh|exe|msi|dmg|deb|rpm|jar|whl|tar|bz2|xz|7z|epub|docx?|xlsx?|pptx?"
    r"|inv|map|woff2?|ttf|mp3|webm|avif|rss|atom|sig|asc)$",
    re.IGNORECASE,
)
TWIN_FORMS = (".md", "/index.md", ".md.txt", ".html.md", "/index.html.md")


@dataclass(frozen=True)
class Site:
    base: httpx.URL  # the folder that ids start from
    hosts: frozenset[bytes]

    def holds(self, url: httpx.URL) -> bool:
        return site_name(url) in self.hosts

    def is_below(self, url: httpx.URL) -> bool:
        return self.holds(url) and f"{_stem(url)}/".startswith(path_of(self.base))

    def is_home(self, url: httpx.URL) -> bool:
        """Whether it is the site's base, or a folder above that."""
        return is_under(self.base, url)

    def page_linked_as(self, page: httpx.URL, target: str) -> httpx.URL | None:
        """The page below the base that a link leads to. Its query only picks a view of it."""
        url = resolve_link(page, target)
        if not url or not self.is_below(url) or not is_page(url) or _DOWNLOAD.search(url.path):
            return None
        return with_path(self.base, path_of(url))

    def adopt(self, url: httpx.URL) -> httpx.URL:
        """Sites served over https often still write their own links with http."""
        upgrade = url.scheme == "http" and self.base.scheme == "https"
        return url.copy_with(scheme="https") if upgrade else url

    def names(self, url: httpx.URL) -> tuple[str, ...]:
        """The page's id, then the other names by which a filter may know it."""
        whole = _stem(url)
        below = f"{whole}/".removeprefix(path_of(self.base))
        # Ids are then the same as those of a package's `docs` folder.
        path = below.lstrip("/").removeprefix("docs/").strip("/") or "index"
        plain = unquote(path)
        # Decoding must not make two addresses one, or spell a way out of a folder.
        is_clean = plain.isprintable() and "\ufffd" not in plain
        if is_clean and not re.search(r"(?i)%(2f|2e|5c|3f|25)", path):
            path = plain
        query = f"?{url.query.decode()}" if url.query else ""
        return path + query, below.strip("/"), url.path, url.path.lstrip("/")


def resolve_link(base: httpx.URL, link: str) -> httpx.URL | None:
    """The http(s) address that a link means, with no fragment or login."""
    try:
        url = base.join(link.strip().partition("#")[0])
        has_place = bool(url.host) and (url.port or 0) in range(65536)
        if url.scheme not in ("http", "https") or not has_place:
            return None
        return url.copy_with(userinfo=b"") if url.userinfo else url
    except (httpx.InvalidURL, ValueError):
        return None


def site_name(url: httpx.URL) -> bytes:
    return url.netloc.removeprefix(b"www.")


def path_of(url: httpx.URL) -> str:
    """The path as it is sent, with its escapes."""
    return url.raw_path.decode().partition("?")[0]


def folder_of(url: httpx.URL) -> httpx.URL:
    return with_path(url, path_of(url).rpartition("/")[0] + "/")


def as_folder(url: httpx.URL) -> httpx.URL:
    """`/docs`, `/docs/` and `/docs/index.html` all mean `/docs/`."""
    if path_of(url).endswith(("/", ".html", ".htm")):
        return folder_of(url)
    return with_path(url, f"{path_of(url)}/")


def is_under(url: httpx.URL, outer: httpx.URL) -> bool:
    """Whether its path is the other's, or goes on from that."""
    return f"{_stem(url)}/".startswith(f"{_stem(outer)}/")


def is_elsewhere(url: httpx.URL, asked: httpx.URL) -> bool:
    """Whether a request ended at another page. A query that was only added does not make one."""
    return _stem(url) != _stem(asked) or (bool(asked.query) and url.query != asked.query)


def leads_back(url: httpx.URL, asked: httpx.URL) -> bool:
    """Whether a request ended at an address that holds its own, as `/login?next=/page` does."""
    if _stem(url) == _stem(asked):
        return False
    return any(unquote(value).endswith(asked.path) for _, value in url.params.multi_items())


def last_segment(url: httpx.URL, escaped: bool = False) -> str:
    """`firing` for `/guide/firing.html`, and "" for the home page."""
    name = _stem(url).rpartition("/")[2]
    return name if escaped else unquote(name)


def names_file(url: httpx.URL) -> bool:
    return bool(_FILE.search(url.path))


def with_path(url: httpx.URL, path: str, query: bytes = b"") -> httpx.URL:
    return url.copy_with(raw_path=path.encode() + (b"?" + query if query else b""))


def address_key(url: httpx.URL) -> str:
    """The same for a page and its Markdown twin, and for no other page of the site."""
    return f"{_stem(url)}?{url.query.decode()}"


def is_twin(url: httpx.URL) -> bool:
    return bool(_TWIN.search(url.path))


def is_page(url: httpx.URL) -> bool:
    return not _NOT_A_PAGE.search(url.path)


def human(url: httpx.URL) -> str:
    if not is_twin(url):
        return str(url)
    path = re.sub(r"(?<=/)index$", "", _TWIN.sub("", path_of(url)))
    return str(with_path(url, path, url.query))


def twin(url: httpx.URL, form: str) -> httpx.URL:
    path = path_of(url)
    if form.endswith(".html.md") and _HTML.search(path):
        path += ".md"
    elif form.endswith(".html.md") and path.endswith("/"):
        path += "index.html.md"
    elif _stem(url):
        path = _stem(url) + form
    else:
        path = "/index" + form.removeprefix("/index")
    return with_path(url, path, url.query)


def _stem(url: httpx.URL) -> str:
    return _HTML.sub("", _TWIN.sub("", path_of(url))).removesuffix("/index").rstrip("/")
