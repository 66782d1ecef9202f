"""Writes a run of text, with its code, links and emphasis."""

import re

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.code import text_of_code
from gemdocs_hooks.build.formats.html.elements import Element
from gemdocs_hooks.build.formats.html.links import Links
from gemdocs_hooks.build.pages import notation
from gemdocs_hooks.build.pages.escapes import escaped

_CODE_TAGS = ("code", "tt", "kbd", "samp", "pre")
_SPACES = re.compile(r"\s+")
_WORDS = re.compile(r"\S(?:.*\S)?")
_LONGEST_LINK_WORDS = 250


class Inline:
    def __init__(self, links: Links, is_in_cell: bool = False) -> None:
        self._links = links
        self._is_in_cell = is_in_cell
        self._parts: list[str] = []
        """Markdown, with a line break for each `br`."""
        self._text: list[str] = []
        """What is not escaped yet. That waits for the rest, since it depends on the neighbours."""
        self._code: list[str] = []
        """Code that is not written yet. Two spans that touch would read as one."""
        self._last = " "
        """The last character that a reader has seen."""
        self._has_words = False

    def lines(self) -> list[str]:
        lines = (" ".join(line.split()) for line in self._markdown().split("\n"))
        return [line for line in lines if line]

    def add_text(self, text: str | None) -> None:
        if text:
            self._end_code()
            self._text.append(text)
            self._note(text)

    def add_content(self, element: Element) -> None:
        self.add_text(element.text)
        for child in element:
            self.add_element(child)
            self.add_text(child.tail)

    def add_element(self, element: Element) -> None:
        tag = elements.tag_of(element)
        if tag in _CODE_TAGS:
            self._add_code(element)
        elif tag == "span" and _is_drawn_struck(element):
            self._add_struck(element)
        elif write := _WRITERS.get(tag):
            write(self, element)
        elif tag in elements.BLOCKS:  # in a heading or a cell, which have one line
            self.add_text(" • " if tag == "li" else " ")
            self.add_content(element)
            self.add_text(" ")
        else:
            self.add_content(element)

    def _add_code(self, element: Element) -> None:
        code = text_of_code(element) if len(element) else element.text or ""
        is_apart = element.tag == "pre"
        if is_apart or code[:1].isspace():
            self.add_text(" ")
        if code.strip():
            self._end_text()
            self._code.append(" ".join(code.split()))
            self._note("`")
        if is_apart or _ends_with_space(element):
            self.add_text(" ")

    def _add_break(self, element: Element) -> None:
        self._add_markdown("\n")

    def _add_bold(self, element: Element) -> None:
        last = self._last
        inner = self._inner(element)
        splits_word = (last + inner[:1]).isalnum() or (
            inner[-1:] + (element.tail or " ")[0]
        ).isalnum()
        if splits_word or "*" in inner or last == "*":
            self._add_markdown(inner)
        else:
            self._add_markdown(_WORDS.sub(r"**\g<0>**", inner))

    def _add_struck(self, element: Element) -> None:
        self._add_markdown(_WORDS.sub(r"~~\g<0>~~", self._inner(element)))

    def _add_quotation(self, element: Element) -> None:
        self.add_text("“")
        self.add_content(element)
        self.add_text("”")

    def _add_off_the_line(self, element: Element) -> None:
        follows_word = not self._last.isspace()
        text = text_of_code(element)
        if _is_footnote_mark(element):
            self.add_text(notation.footnote_mark(text))
            return
        shown = notation.off_the_line(elements.tag_of(element), text, follows_word)
        if shown == text:
            self.add_content(element)
        else:
            self.add_text(shown + " " if _ends_with_space(element) else shown)

    def _add_link(self, element: Element) -> None:
        address = self._links.address(element.get("href", ""))
        if not address:
            self.add_content(element)
            return
        inner = self._inner(element)
        words = inner.strip()
        if words and len(words) <= _LONGEST_LINK_WORDS and not re.search(r"[\[\]\n]", words):
            inner = inner.replace(words, f"[{words}]({address})")
        self._add_markdown(inner)

    def _add_picture(self, element: Element) -> None:
        description = element.get("alt", "")
        is_in_sentence = self._has_words or bool((element.tail or "").strip())
        is_formula = any(name.startswith(("math", "formula")) for name in elements.classes(element))
        if (
            self._is_in_cell
            or is_formula
            or (is_in_sentence and not elements.has_ancestor(element, "h1"))
        ):
            self.add_text(description and f" {description} ")
        else:
            self.add_text(notation.caption(description))

    def _inner(self, element: Element) -> str:
        inner = Inline(self._links, self._is_in_cell)
        inner._last = self._last
        inner.add_content(element)
        return inner._markdown()

    def _markdown(self) -> str:
        self._end_text()
        self._end_code()
        return "".join(self._parts)

    def _add_markdown(self, markdown: str) -> None:
        if markdown:
            self._end_text()
            self._end_code()
            self._append(markdown)
            self._note(markdown)

    def _note(self, text: str) -> None:
        self._last = text[-1]
        self._has_words = self._has_words or not text.isspace()

    def _end_text(self) -> None:
        if self._text:
            self._append(escaped(_SPACES.sub(" ", "".join(self._text))))
            self._text = []

    def _end_code(self) -> None:
        if self._code:
            self._append(notation.code_span("".join(self._code)))
            self._code = []

    def _append(self, markdown: str) -> None:
        """Two neighbours must not add up to other markup."""
        if self._parts:
            joint = self._parts[-1][-1] + markdown[0]
            if joint == "![":
                self._parts[-1] = self._parts[-1][:-1] + "\\!"
            elif joint == "``" and not self._parts[-1].endswith("\\`"):
                self._parts.append(" ")
        self._parts.append(markdown)


def _is_drawn_struck(element: Element) -> bool:
    return "line-through" in element.get("style", "") or "line-through" in elements.classes(element)


def _is_footnote_mark(raised: Element) -> bool:
    """It is a link within the page, or all of one. As a power it would change a number."""
    holder = raised.getparent()
    links = [*raised.iter("a"), *([] if holder is None or holder.tag != "a" else [holder])]
    words = elements.words_in(raised)
    is_linked = any("#" in a.get("href", "") and elements.words_in(a) == words for a in links)
    return raised.tag == "sup" and is_linked


def _ends_with_space(element: Element) -> bool:
    while len(element) and not element[-1].tail:
        element = element[-1]
    last_text = element[-1].tail if len(element) else element.text
    return (last_text or "")[-1:].isspace()


_WRITERS = {
    "a": Inline._add_link,
    "b": Inline._add_bold,
    "br": Inline._add_break,
    "del": Inline._add_struck,
    "img": Inline._add_picture,
    "q": Inline._add_quotation,
    "s": Inline._add_struck,
    "strike": Inline._add_struck,
    "strong": Inline._add_bold,
    "sub": Inline._add_off_the_line,
    "sup": Inline._add_off_the_line,
}
