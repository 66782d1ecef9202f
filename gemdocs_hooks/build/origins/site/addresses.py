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
TWIN_FORMS = (".md", "/index.md", ".md.txt")


@dataclass(frozen=True)
class Site:
    base: httpx.URL  # the folder that ids start from
    hosts: frozenset[bytes]

    def holds(self, url: httpx.URL) -> bool:
        return host_of(url) in self.hosts

    def is_below(self, url: httpx.URL) -> bool:
        return self.holds(url) and f"{_stem(url)}/".startswith(path_of(self.base))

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
        if plain.isprintable() and not re.search(r"(?i)%(2f|2e|5c|3f|25)", path):
            path = path if "\ufffd" in plain else plain
        query = f"?{url.query.decode()}" if url.query else ""
        return path + query, below.strip("/"), url.path, url.path.lstrip("/")


def host_of(url: httpx.URL) -> bytes:
    return url.netloc.removeprefix(b"www.")


def path_of(url: httpx.URL) -> str:
    """The path as it is sent, with its escapes."""
    return url.raw_path.decode().partition("?")[0]


def folder_of(url: httpx.URL) -> httpx.URL:
    return with_path(url, path_of(url).rpartition("/")[0] + "/")


def with_path(url: httpx.URL, path: str, query: bytes = b"") -> httpx.URL:
    return url.copy_with(raw_path=path.encode() + (b"?" + query if query else b""))


def key_of(url: httpx.URL) -> str:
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
    stem = _stem(url)
    return with_path(
        url, stem + form if stem else "/index" + form.removeprefix("/index"), url.query
    )


def _stem(url: httpx.URL) -> str:
    return _HTML.sub("", _TWIN.sub("", path_of(url))).removesuffix("/index").rstrip("/")
