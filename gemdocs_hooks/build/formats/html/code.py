"""Reduces each block of code to a `pre` with its text and language, without line numbers."""

import re
import textwrap

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.elements import Element
from gemdocs_hooks.build.pages.notation import off_the_line

LANGUAGE = "data-language"
_GUTTER_CLASS = re.compile(r"line-?n(?:o|um)|ln-num|gutter|blob-num|(?<![\w-])lnt?(?![\w-])", re.I)
_UNSELECTABLE = re.compile(r"user-select\s*:\s*none")
_NUMBERS = re.compile(r"[\d\s.:|]*+")
_LINE_CLASSES = frozenset({"line", "ec-line", "token-line", "code-line"})
_LANGUAGE_CLASS = re.compile(r"(?:language|highlight|\blang)-(?:source-)?([\w+#-]{1,30})")
_NO_LANGUAGE = ("default", "none")


def prepare_numbered(main: Element) -> None:
    for table in list(main.iter("table")):
        _prepare_table(table)
    for element in list(main.iter("span", "a", "div", "td", "pre")):
        if element.keys() and _is_gutter(element):
            elements.blank_out(element)


def flatten(body: Element) -> None:
    for element in elements.walk(body):
        if element.tag == "pre" and elements.holds(element, "pre"):
            element.tag = "div"
        elif element.tag == "pre":
            _set_code(element, text_of_code(element))
        elif element.tag == "span" and _is_language_badge(element):
            elements.blank_out(element)
        elif element.tag in ("div", "code") and _is_code_without_pre(element):
            code = text_of_code(element, keeps_spaces=_has_lines(element))
            _set_code(element, textwrap.dedent(code))


def text_of_code(element: Element, keeps_spaces: bool = True) -> str:
    """Unless it `keeps_spaces`, only `br` and no-break spaces give it shape, as outside a `pre`."""
    code = _CodeText(keeps_spaces)
    code.add_content(element)
    text = "".join(code.parts)
    if not keeps_spaces:
        text = re.sub(r" *\n *", "\n", re.sub(" +", " ", text)).strip(" ")
    return re.sub(r"\A\s*\n", "", text.replace("\xa0", " ").rstrip())


def _set_code(element: Element, code: str) -> None:
    language = _language(element)
    elements.replace(element, "pre", code)
    element.set(LANGUAGE, language)


def _prepare_table(table: Element) -> None:
    """Line numbers are in a first column: all in one row, or each in the row of its line."""
    first_cell = elements.first(table, "td")
    if first_cell is None or elements.holds(table, "th", "table"):
        return
    if not elements.holds(table, "pre"):
        if _is_gutter(first_cell):
            table.tag = "pre"
    elif len(table.findall(".//td")) == 2 and elements.holds(first_cell, "pre"):
        numbers = elements.words_in(first_cell).split()
        if numbers == [str(number + 1) for number in range(len(numbers))]:
            elements.blank_out(first_cell)


def _is_gutter(element: Element) -> bool:
    is_named = _GUTTER_CLASS.search(element.get("class", "")) or "data-nosnippet" in element.attrib
    if not (is_named or _UNSELECTABLE.search(element.get("style", ""))):
        return False
    # The same names are given to code that has line numbers.
    if elements.holds(element, "code") and element.tag != "td":
        return False
    if not _NUMBERS.fullmatch(elements.words_in(element)):
        return False
    return element.tag != "td" or not _is_in_table_of_data(element)


def _is_in_table_of_data(cell: Element) -> bool:
    table = next(cell.iterancestors("table"), None)
    return table is not None and elements.names_columns(table)


def _is_language_badge(span: Element) -> bool:
    following = span.getnext()
    return following is not None and following.tag == "pre" and "lang" in elements.classes(span)


def _is_code_without_pre(element: Element) -> bool:
    if element.tag == "div":
        return _has_lines(element) and not elements.holds(element, "pre")
    is_alone = not (elements.text_before(element).strip() or (element.tail or "").strip())
    return is_alone and element.find("br") is not None and not elements.holds(element, "p", "pre")


def _has_lines(element: Element) -> bool:
    if re.search(r"white-space\s*:\s*pre\s*(?:;|$)", element.get("style", "")):
        return True
    return "fragment" in elements.classes(element) and bool(
        elements.with_class(element, "line", "div")
    )


def _language(block: Element) -> str:
    nearby = [block, *block.findall("code")[:1]]
    for holder in block.iterancestors():
        if len(nearby) > 3:
            break
        nearby.append(holder)
    for element in nearby:
        given = element.get(LANGUAGE) or element.get("data-lang", "")
        if found := _LANGUAGE_CLASS.search(f"language-{given} {element.get('class')}"):
            return "" if found[1] in _NO_LANGUAGE else found[1]
    return ""


class _CodeText:
    def __init__(self, keeps_spaces: bool) -> None:
        self.parts: list[str] = []
        self._keeps_spaces = keeps_spaces
        self._line_has_ended = False
        """An element that is one line has closed, and no line break has followed yet."""
        self._line_start = 0
        """The part at which the latest line's own text starts, after any mark of a change."""

    def add_content(self, element: Element) -> None:
        is_layout = element.find("tr") is not None or element.tag in elements.TABLE_PARTS
        if not is_layout:
            self._add_source(element.text)
        for child in element:
            self._add_element(child)
            if not is_layout:
                self._add_source(child.tail)

    def _add_element(self, element: Element) -> None:
        tag = elements.tag_of(element)
        if tag == "br":
            self._add("\n")
        elif tag in ("sup", "sub"):
            self._add(off_the_line(tag, elements.words_in(element), follows_word=True))
        elif tag in ("del", "s", "strike"):
            self._add(re.sub(r"\S(?:.*\S)?", r"~~\g<0>~~", text_of_code(element)))
        elif _is_line(element):
            self._add_line(element)
        else:
            self.add_content(element)

    def _add_line(self, line: Element) -> None:
        is_mid_line = len(self.parts) > self._line_start and not self.parts[-1].endswith("\n")
        if self._line_has_ended or (is_mid_line and line.tag != "span"):
            self._add("\n")
        self._add(_change_mark(line))
        start = self._line_start = len(self.parts)
        self.add_content(line)
        if self.parts[start:] == ["\n", "\n"]:
            self.parts.pop()  # an empty line, propped open by a line break of its own
        self._line_has_ended = len(self.parts) == start or not self.parts[-1].endswith("\n")

    def _add_source(self, text: str | None) -> None:
        if text and not self._keeps_spaces:
            text = re.sub(r"[ \t\n]+", " ", text)
        self._add(text or "")

    def _add(self, text: str) -> None:
        if not text:
            return
        if self._line_has_ended and not text.startswith("\n"):
            self.parts.append("\n")
        self._line_has_ended = False
        self.parts.append(text)


def _is_line(element: Element) -> bool:
    if element.tag in ("div", "p", "tr", "li") or elements.classes(element) & _LINE_CLASSES:
        return True
    # One `pre` may hold an example in two languages, with a switch between them.
    return element.tag == "code" and "language-" in element.get("class", "")


def _change_mark(line: Element) -> str:
    """What a style sheet draws before a line that an example removes or adds."""
    classes = elements.classes(line)
    if "del" in classes or {"diff", "remove"} <= classes:
        return "- "
    if "ins" in classes or {"diff", "add"} <= classes:
        return "+ "
    return ""
