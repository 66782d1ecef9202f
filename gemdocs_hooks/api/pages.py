"""Pages by id, tag or category, and their text."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gemdocs_hooks.api.access import open_index, unknown
from gemdocs_hooks.core.journal import timestamp
from gemdocs_hooks.core.page_names import address_slug

if TYPE_CHECKING:
    from gemdocs_hooks.core.segments import PageRecord, Segments
    from gemdocs_hooks.search.index import Index


@dataclass(frozen=True)
class Document:
    """A page. `url` is its address or file, and `score` is set when a search found it."""

    id: str
    title: str
    source: str
    version: str
    url: str
    category: str
    tags: list[str]
    keywords: list[str]
    content_hash: str
    fetched: str
    published: str
    score: float | None = None


@dataclass(frozen=True)
class Content:
    """A page's Markdown or, with a `heading`, one section's, and the share of the page saved."""

    document: Document
    heading: str
    citation: str
    markdown: str
    share_saved: float


def resolve_doc_id(id: str) -> Document:
    """The page with this id, alias, address, or address as a slug."""
    with open_index() as index:
        source, number = find_page(index, id)
        return document(source, source.page(number))


def get_document_content(id: str) -> Content:
    """A whole page."""
    with open_index() as index:
        source, number = find_page(index, id)
        page = document(source, source.page(number))
        return Content(page, "", page.url, source.body(number)[0], 0.0)


def get_document_section(id: str, heading: str) -> Content:
    """The section with this heading or anchor, with all its subsections."""
    with open_index() as index:
        source, number = find_page(index, id)
        page, (text, sections) = document(source, source.page(number)), source.body(number)
    wanted = heading.strip().lstrip("#").strip()
    by_anchor = [at for at, section in enumerate(sections) if at and section[1] == wanted]
    named = [at for at, section in enumerate(sections) if _plain(section[0][-1]) == _plain(wanted)]
    if not (found := by_anchor or [at for at in named if at] or named):
        headings = dict.fromkeys(section[0][-1] for section in sections)
        raise unknown(f"section of {page.id} named", heading, headings, f"get {page.id}")
    trail, anchor, level, start = sections[found[0]]
    end = next((line for _, _, depth, line in sections[found[0] + 1 :] if depth <= level), None)
    markdown = "\n".join(text.split("\n")[start:end]).strip() + "\n"
    citation = f"{page.url}#{anchor}" if anchor else page.url
    return Content(
        page, trail[-1], citation, markdown, round(max(0, 1 - len(markdown) / (len(text) or 1)), 3)
    )


def list_documents(source: str = "", tag: str = "", category: str = "") -> list[Document]:
    """Every page that passes the filters given."""
    with open_index() as index:
        sources = sources_named(index, source)
        return [document(s, page) for s in sources for page in pages_filed_under(s, tag, category)]


def get_docs_by_tag(tag: str) -> list[Document]:
    """The pages with this tag, derived or your own."""
    return list_documents(tag=tag)


def get_docs_by_category(category: str) -> list[Document]:
    """The pages in this category, which is the first folder of a page's path."""
    return list_documents(category=category)


def sources_named(index: "Index", name: str) -> "list[Segments]":
    """All sources, for no name."""
    names = [entry["name"] for entry in index.entries]
    if name and name.lower() not in names:
        raise unknown("source", name, names, "sources")
    return [source for source in index.sources if name.lower() in ("", source.name)]


def pages_filed_under(source: "Segments", tag: str, category: str) -> "list[PageRecord]":
    return [
        page
        for page in source.pages()
        if category.lower() in ("", page["category"]) and (not tag or tag.lower() in page["tags"])
    ]


def find_page(index: "Index", id: str) -> "tuple[Segments, int]":
    if found := look_for_page(index, id):
        return found
    ids = (page_id(source, page) for source in index.sources for page in source.pages())
    raise unknown("page", id.strip(), ids, "list")


def look_for_page(index: "Index", id: str) -> "tuple[Segments, int] | None":
    id = id.strip()
    (name, _, path), address = id.partition("/"), id.partition("#")[0]
    own = [source for source in index.sources if source.name == name.lower()]
    bare = path.partition("#")[0].strip("/").removesuffix(".md").removesuffix(".mdx")
    tries = [(source, key) for key in (path, bare, f"{bare}/index") for source in own]
    tries += [(source, key) for key in (id, address, address_slug(id)) for source in index.sources]
    for source, key in tries:
        if (number := source.page_number(key)) is not None:
            return source, number
    return None


def page_id(source: "Segments", page: "PageRecord") -> str:
    return f"{source.name}/{page['path']}"


def document(source: "Segments", page: "PageRecord", score: float | None = None) -> Document:
    return Document(
        id=page_id(source, page),
        title=page["title"],
        source=source.name,
        version=source.entry["version"],
        url=page["citation"],
        category=page["category"],
        tags=page["tags"],
        keywords=page["keywords"],
        content_hash=page["digest"],
        fetched=timestamp(page["fetched"]),
        published=page["published"],
        score=score,
    )


def _plain(heading: str) -> str:
    return " ".join(heading.replace("`", "").casefold().split())
