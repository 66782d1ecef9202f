"""Tells a page's own text from the menus, footers and search boxes that its site puts around it."""

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.elements import Element

_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "menu", "menubar"})
_CLASSES = frozenset({"md-source-file", "md-content__button", "theme-doc-toc-mobile"})
_WORDS = frozenset(
    {"nav", "navbar", "navigation", "navheader", "navfooter", "topnav", "subnav", "sidenav"}
    | {"menu", "menubar", "mainmenu", "sidebar", "sphinxsidebar", "toolbar", "titlearea", "toc"}
    | {"breadcrumb", "breadcrumbs", "pagination", "pager", "search", "searchbox", "footer"}
    | {"cookie", "consent", "feedback", "skip"}
)
_CONTAINERS = ("div", "ul", "ol", "table", "form", "section", "address", "header", "aside")
_BODY_CLASSES = frozenset({"sl-markdown-content", "vp-doc"})
_LETTERS_OF_A_SENTENCE = 40


def main_part(document: Element) -> Element:
    """What the page marks as its main content, or else all of it."""
    marked = [*document.iter("main"), *document.iterfind(".//*[@role='main']")]
    # The first few are enough, and to measure each of thousands, nested, would be slow.
    shown = [element for element in marked[:20] if element.get("hidden") is None]
    main = max(shown, key=_size, default=document)
    return main if _size(main) else document


def remove_from(main: Element) -> None:
    size = _size(main)
    has_landmark = main.getparent() is not None
    for element in elements.walk(main):
        is_suspect = element.tag in _CONTAINERS and _is_suspect(element, has_landmark)
        if _is_landmark(element) or (is_suspect and not _is_content(element, main, size)):
            elements.blank_out(element)
    _remove_links_above_title(main)


def own_part(main: Element) -> Element:
    """The block within `main` that has the text, if what is around that is only trimming."""
    bodies = [block for block in main.iter("div") if elements.classes(block) & _BODY_CLASSES]
    if len(bodies) == 1:
        return bodies[0]
    articles = [
        found for found in main.iter("article") if not elements.has_ancestor(found, "article")
    ]
    if len(articles) != 1:
        return main
    title = elements.first(main, "h1")
    has_title = title is not None and title is elements.first(articles[0], "h1")
    least_share = 0.6 if has_title else 0.95
    return articles[0] if _size(articles[0]) >= least_share * _size(main) else main


def _size(element: Element) -> int:
    return len(elements.words_in(element))


def _is_landmark(element: Element) -> bool:
    if element.tag == "footer":
        return not elements.has_ancestor(element, "blockquote", "figure")
    if element.tag == "nav" or element.get("role") in _ROLES:
        return True
    return bool(elements.classes(element) & _CLASSES)


def _is_suspect(element: Element, has_landmark: bool) -> bool:
    """Whether its name suggests chrome. That is no proof: docs about menus use such names."""
    if elements.class_words(element) & _WORDS:
        return True
    if has_landmark or elements.has_ancestor(element, "article"):
        return False
    if element.tag in ("header", "aside"):
        return elements.holds(element, "a") and not elements.holds(element, "h1")
    is_section = element.tag == "section" or "section" in elements.classes(element)
    return not is_section and bool(elements.name_parts(element.get("id", "")) & _WORDS)


def _is_content(element: Element, main: Element, size_of_main: int) -> bool:
    if elements.holds(element, "pre", "article") or elements.names_columns(element):
        return True
    names = elements.name_parts(f"{element.get('class')} {element.get('id')}")
    if "footer" in names or _is_mostly_links(element):
        return _wraps_page(element, size_of_main)
    sizes = map(_size, element.iter("p", "dt", "dd", "li", "td"))
    if any(size >= _LETTERS_OF_A_SENTENCE for size in sizes):
        return True
    title = elements.first(element, "h1")
    if title is not None:
        return title is elements.first(main, "h1")
    return _wraps_page(element, size_of_main)


def _wraps_page(element: Element, size_of_main: int) -> bool:
    """As a block does that is named `has-sidebar`."""
    return elements.holds(element, *elements.HEADINGS) and _size(element) > 0.8 * size_of_main


def _is_mostly_links(element: Element) -> bool:
    linked = sum(_size(link) for link in element.iter("a") if link.get("href"))
    return linked > 0.5 * _size(element)


def _remove_links_above_title(main: Element) -> None:
    title = elements.first(main, "h1")
    if title is None:
        return
    for holder in [title, *title.iterancestors()]:
        if holder is main:
            break
        for above in holder.itersiblings(*_CONTAINERS, "a", preceding=True):
            if _is_menu(above):
                elements.blank_out(above)


def _is_menu(element: Element) -> bool:
    """A link or two above the title may name the package that the page is about."""
    if elements.holds(element, "pre", *elements.HEADINGS) or not _is_mostly_links(element):
        return False
    addresses = [link.get("href", "") for link in element.iter("a")]
    return len(addresses) > 2 or any(address.startswith("#") for address in addresses)
