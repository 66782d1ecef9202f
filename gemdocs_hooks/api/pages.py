"""Pages and symbols by id, pages by tag or category, and their text."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gemdocs_hooks.api.access import all_sources, open_index
from gemdocs_hooks.api.messages import unknown
from gemdocs_hooks.core.journal import timestamp
from gemdocs_hooks.core.page_names import address_slug

if TYPE_CHECKING:
    from gemdocs_hooks.core.records import PageRecord, SourceRecord
    from gemdocs_hooks.core.segments import Segments
    from gemdocs_hooks.core.symbols import Symbol, SymbolTable
    from gemdocs_hooks.search.index import Index

    Sections = list[tuple[list[str], str, int, int]]


@dataclass(frozen=True)
class Document:
    """A page or a symbol. `url` is its address or file, and `score` is set by a search."""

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
    """The page with this id, alias, address, or address as a slug; or the symbol of this name."""
    with open_index() as index:
        return _read(index, id)[0]


def get_document_content(id: str) -> Content:
    """A whole page, or a symbol's signature and doc."""
    with open_index() as index:
        page, text, _ = _read(index, id)
    return Content(page, "", page.url, text, 0.0)


def get_document_section(id: str, heading: str) -> Content:
    """The section with this heading or anchor, with all its subsections."""
    with open_index() as index:
        page, text, sections = _read(index, id)
    found = _find_section(sections, heading)
    if found is None:
        headings = dict.fromkeys(section[0][-1] for section in sections)
        raise unknown(f"section of {page.id} named", heading, headings, f"get {page.id}")
    trail, anchor, level, start = sections[found]
    end = next((line for _, _, depth, line in sections[found + 1 :] if depth <= level), None)
    markdown = "\n".join(text.split("\n")[start:end]).strip() + "\n"
    citation = f"{page.url}#{anchor}" if anchor else page.url
    share_saved = max(0, 1 - len(markdown) / (len(text) or 1))
    return Content(page, trail[-1], citation, markdown, round(share_saved, 3))


def _find_section(sections: "Sections", heading: str) -> int | None:
    """The first section is the page itself, and is meant only if no other has the name."""
    wanted = heading.strip().lstrip("#").strip()
    for at, (_, anchor, _, _) in enumerate(sections):
        if at and anchor == wanted:
            return at
    headings = [_plain(section[0][-1]) for section in sections]
    name = _plain(wanted)
    named = [at for at, text in enumerate(headings) if text == name]
    if not named:  # `Client.fetch` for `kiln.Client.fetch`
        named = [at for at, text in enumerate(headings) if text.endswith(f".{name}")]
    return min(named, key=lambda at: (not at, at), default=None)


def _read(index: "Index", id: str) -> "tuple[Document, str, Sections]":
    from gemdocs_hooks.search.symbol_docs import whole_doc

    if not look_for_page(index, id) and (found := _symbol_named(index, id)):
        source, table, symbol = found
        page = symbol_document(source, symbol.name, symbol.file)
        return page, whole_doc(source, table, symbol), [([symbol.name], "", 0, 0)]
    source, number = find_page(index, id)
    return page_document(source, source.page(number)), *source.body(number)


def _symbol_named(index: "Index", typed: str) -> "tuple[Segments, SymbolTable, Symbol] | None":
    from gemdocs_hooks.search.symbol_docs import find_symbol

    # A macro's name keeps its `!` only where something else has that name too.
    found = find_symbol(index, typed) or find_symbol(index, typed.strip().removesuffix("!"))
    if not found:
        return None
    source, table, symbol = found
    is_short_name = symbol.kind == "module" and not symbol.is_public and not symbol.members
    return source, table, table.lineage(symbol)[-1] if is_short_name else symbol


def list_documents(source: str = "", tag: str = "", category: str = "") -> list[Document]:
    """Every page that passes the filters given."""
    with open_index() as index:
        sources = sources_named(index, source)
        return [
            page_document(s, page) for s in sources for page in pages_filed_under(s, tag, category)
        ]


def get_docs_by_tag(tag: str) -> list[Document]:
    """The pages with this tag, derived or your own."""
    return list_documents(tag=tag)


def get_docs_by_category(category: str) -> list[Document]:
    """The pages in this category, which is the first folder of a page's path."""
    return list_documents(category=category)


def sources_named(index: "Index", name: str) -> "list[Segments]":
    """All sources, for no name."""
    if not name:
        return all_sources(index)
    records = records_named(index, name)
    if not records:
        raise unknown("source", name, [record["name"] for record in index.records()], "sources")
    return list(filter(None, map(index.open, records)))


def records_named(index: "Index", name: str) -> "list[SourceRecord]":
    """A package also goes by its own spelling, and by the name that code imports: PyJWT by jwt."""
    if records := index.named(name.lower()) or index.named(name.lower().replace("_", "-")):
        return records
    records = index.records()
    owners = {record["name"] for record in records if name in record["import_names"]}
    if not owners:
        owners = {r["name"] for r in records if name in map(_last_step, r["import_names"])}
    return index.named(owners.pop()) if len(owners) == 1 else []


def _last_step(import_name: str) -> str:
    """`chi` for `github.com/go-chi/chi/v5`, and `yaml` for `gopkg.in/yaml.v3`."""
    return re.sub(r"[./]v\d+$", "", import_name).rpartition("/")[2]


def pages_filed_under(source: "Segments", tag: str, category: str) -> "list[PageRecord]":
    return [
        page
        for page in source.pages()
        if category.lower() in ("", page["category"]) and (not tag or tag.lower() in page["tags"])
    ]


def find_page(index: "Index", id: str) -> "tuple[Segments, int]":
    from gemdocs_hooks.search.symbol_docs import names_near

    if found := look_for_page(index, id):
        return found
    if index.damage:
        raise index.damage[0]
    if symbols := names_near(index, id):
        raise unknown("symbol", id.strip(), symbols, "search")
    ids = [page_id(source, page) for source in all_sources(index) for page in source.pages()]
    raise unknown("page", id.strip(), ids, "list")


def look_for_page(index: "Index", id: str) -> "tuple[Segments, int] | None":
    id = id.strip()
    name, _, path = id.partition("/")
    sources = all_sources(index)
    own = [source for source in sources if source.name == name.lower()]
    bare = path.partition("#")[0].strip("/").removesuffix(".md").removesuffix(".mdx")
    tries = [(source, key) for key in (path, bare, f"{bare}/index") for source in own]
    for key in (id, id.partition("#")[0], address_slug(id)):
        tries += [(source, key) for source in sources]
    for source, key in tries:
        if (number := source.page_number(key)) is not None:
            return source, number
    return None


def page_id(source: "Segments", page: "PageRecord") -> str:
    return f"{source.name}/{page['path']}"


def page_document(source: "Segments", page: "PageRecord", score: float | None = None) -> Document:
    return Document(
        id=page_id(source, page),
        title=page["title"],
        source=source.name,
        version=source.record["version"],
        url=page["citation"],
        category=page["category"],
        tags=page["tags"],
        keywords=page["keywords"],
        content_hash=page["digest"],
        fetched=timestamp(page["fetched"]),
        published=page["published"],
        score=score,
    )


def symbol_document(
    source: "Segments", name: str, file: str, score: float | None = None
) -> Document:
    version = source.record["version"]
    return Document(name, name, source.name, version, file, "symbols", [], [], "", "", "", score)


def _plain(heading: str) -> str:
    return " ".join(heading.replace("`", "").casefold().split())
