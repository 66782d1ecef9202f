"""Which files of a folder, package or repository are pages. Names are relative, with `/`."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.kinds import page_format
from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.base import Survey, Visit
from gemdocs_hooks.build.store.shelf import Page
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.safety import visible

MARKDOWN = (".md", ".mdx", ".markdown")
HTML = (".html", ".htm")
DOCS_NAMES = {"docs", "doc", ".docs", "documentation", "guide", "guides", "manual", "book"}
MAX_DOCS_DEPTH = 3
MIN_DOCS_PAGES = 3


class File(NamedTuple):
    size: int
    stamp: str  # changes when the content does; "" if unknown
    read: Callable[[], bytes]
    url: str = ""


def is_page(name: str) -> bool:
    return name.lower().endswith(MARKDOWN + HTML)


def is_passed_over(part: str) -> bool:
    """Whether a file or folder of this name holds no docs of the source's own."""
    return part in ("node_modules", "site-packages") or (part[:1] == "." and part != ".docs")


def choose(names: Iterable[str]) -> dict[str, str]:
    """Each page's file by its path. The HTML copy of a Markdown page is left out."""
    chosen: dict[str, str] = {}
    written = set()
    for name in sorted(sorted(names), key=lambda name: name.lower().endswith(HTML)):
        path = name.rpartition(".")[0]
        # A built copy mirrors the tree of its original: output/commands/ls, content/commands/ls.
        tail = tuple(path.removesuffix("/index").split("/")[-2:])
        if name.lower().endswith(MARKDOWN):
            written.add(tail)
        elif tail in written:
            continue
        while path in chosen:
            path += name[name.rindex(".") :]
        chosen[path] = name
    return chosen


def docs_folders(names: Iterable[str]) -> Counter[str]:
    """The outermost folders that are named like docs, each with its number of pages."""
    counts: Counter[str] = Counter()
    for name in choose(names).values():
        parts = name.split("/")[:-1][:MAX_DOCS_DEPTH]
        depth = next((n for n, part in enumerate(parts, 1) if part.lower() in DOCS_NAMES), 0)
        if depth:
            counts["/".join(parts[:depth])] += 1
    return counts


def find_docs(names: Collection[str]) -> str:
    """Where a package's docs are: a folder, "." if they are spread out, its README, or ""."""
    counts = docs_folders(names)
    for folder, pages in counts.most_common(1):
        return folder if pages >= max(MIN_DOCS_PAGES, 0.9 * counts.total()) else "."
    return min((name for name in names if name.lower().rpartition(".")[0] == "readme"), default="")


def below(files: Mapping[str, File], root: str) -> dict[str, File]:
    """The pages under a folder of an archive, by their names from there; or the one file named."""
    if root in files:
        return {root.rpartition("/")[2]: files[root]}
    prefix = "" if root == "." else f"{root}/"
    inside = {name[len(prefix) :]: file for name, file in files.items() if name.startswith(prefix)}
    return {
        name: file for name, file in inside.items() if not any(map(is_passed_over, name.split("/")))
    }


def collect(visit: Visit, files: Mapping[str, File], found: Survey, where: str) -> Survey:
    """Add the files' pages to a survey, reading only those that have changed."""
    if not files:
        raise GemdocsError(
            f"{base.label(where)} has no file that ends in {', '.join(MARKDOWN + HTML)}.",
            "Check the location and its subfolder.",
        )
    chosen = choose(files)
    if copies := len(files) - len(chosen):
        found.notes.append(f"Left out {copies} HTML copies of Markdown pages.")
    if visit.source.include or visit.source.exclude:
        chosen = {path: name for path, name in chosen.items() if visit.wants(path, name)}
    base.check_count(len(chosen))
    for done, (path, name) in enumerate(chosen.items(), 1):
        file, known = files[name], visit.known.get(path)
        if known and file.stamp and (known.etag, known.url) == (file.stamp, file.url):
            found.pages[path] = known
            continue
        try:
            found.pages[path] = _read(path, name, file, found)
        except ValueError as error:
            found.skip(name, str(error))
        except OSError as error:
            found.skip(name, error.strerror or str(error))
            if path in visit.stored:
                found.pages[path] = visit.stored[path]
        visit.progress(done, len(chosen))
    return found


def _read(path: str, name: str, file: File, found: Survey) -> Page:
    if visible(name + file.url).replace("\n", "") != name + file.url:
        raise ValueError("its name holds control characters or is not UTF-8")
    if file.size > base.MAX_PAGE_BYTES:
        raise ValueError(base.too_large(base.MAX_PAGE_BYTES))
    data = file.read()
    if b"\0" in data:
        raise ValueError("not UTF-8 text: it is binary, or saved as UTF-16")
    title, published, text = page_format(name[name.rindex(".") :]).convert(Original(data))
    converted = not name.lower().endswith(MARKDOWN)
    page = Page(path, file.url, title, etag=file.stamp, converted=converted, published=published)
    return found.read(page, text)
