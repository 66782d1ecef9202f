"""Writes Markdown for the HTML tags and components in a page of Markdown."""

import html
import re
from typing import NamedTuple

from gemdocs_hooks.build.pages import notation
from gemdocs_hooks.build.pages.code_blocks import fenced
from gemdocs_hooks.build.pages.components import Tag, component_text
from gemdocs_hooks.build.pages.limits import MOST_ELEMENTS, Growth
from gemdocs_hooks.build.pages.prose import Prose
from gemdocs_hooks.build.pages.tables import Cell, cell_of, laid_out, pipe_table
from gemdocs_hooks.core.safety import visible

# Control characters are gone from the page by now, so these can mean nothing else.
ANCHOR_MARK = re.compile("\x02([^\x02\x03\n]*)\x03")
_MARKS = {"code": "`", "del": "~~", "s": "~~", "strike": "~~"}
_INLINE_TAGS = {"a", "abbr", "b", "em", "font", "i", "ins", "kbd", "mark", "samp", "small", "span"}
_INLINE_TAGS |= {"strong", "sub", "sup", "tt", "u", "var", *_MARKS}
_MEDIA_TAGS = {"col", "iframe", "img", "input", "link", "meta", "source", "track", "video"}
_TABLE_PARTS = {"thead", "tbody", "tfoot", "tr", "td", "th"}
_HEADING = re.compile("h[1-6]")
_TAG_IN_CODE = re.compile(r"</?(?:a|b|code|em|i|ins|kbd|mark|pre|samp|span|strong|var)\b[^<>]*+>")


class TagWriter:
    def __init__(self, prose: Prose, closed_tags: set[str], growth: Growth) -> None:
        self._prose = prose
        self._closed_tags = closed_tags
        self._growth = growth
        self._table: _OpenTable | None = None
        self._off_the_line: dict[str, tuple[int, bool]] = {}
        """For an open `sup` or `sub`: its first part, and whether it follows a word."""

    def is_markup(self, tag: Tag) -> bool:
        """As against a placeholder such as `<name>`, or a type's parameter as in `Array<Item>`."""
        if tag.is_closing or tag.name in ("br", "hr"):
            return True
        if tag.name[0].islower():
            return self._is_element(tag)
        if tag.is_empty or tag.has_values:
            return True
        return tag.name in self._closed_tags and not self._character_before(tag).isalnum()

    def replace(self, tag: Tag) -> tuple[str, int]:
        """What takes the place of the tag, and where the page goes on."""
        if tag.name in _INLINE_TAGS:
            return self._inline(tag), tag.end
        if tag.name == "table" or (self._table and tag.name in _TABLE_PARTS):
            return self._table_part(tag), tag.end
        if tag.name == "img":
            description = html.unescape(tag.values.get("alt") or tag.values.get("title", ""))
            shown = self.picture(description, tag.values.get("src", ""), tag.start)
            return shown or self._gap(tag), tag.end
        if tag.name[0].isupper():
            return self._component(tag)
        return self._block(tag)

    def picture(self, description: str, address: str, at: int) -> str:
        line = self._prose.line_before(at)
        if self._is_in_cell(line):
            return description or notation.picture_name(address)
        if not line.strip():
            return notation.caption(description)
        is_in_sentence = re.search(r"[^\W\d][,:]? $", line[-3:]) and not line.startswith("#")
        return description if is_in_sentence else ""

    def _is_element(self, tag: Tag) -> bool:
        if tag.name in self._closed_tags or (self._table and tag.name in _TABLE_PARTS):
            return True
        return tag.has_values and (tag.name in _INLINE_TAGS or tag.name in _MEDIA_TAGS)

    def _is_in_cell(self, line: str) -> bool:
        return self._table is not None or line.lstrip("> ").startswith("|") or " | " in line

    def _character_before(self, tag: Tag) -> str:
        return self._prose.text[tag.start - 1 : tag.start]

    def _gap(self, tag: Tag) -> str:
        """A space, if the words on both sides of the tag would run together."""
        is_before_space = self._prose.text[tag.end : tag.end + 1].isspace()
        return "" if is_before_space or not self._prose.line_before(tag.start).strip() else " "

    def _inline(self, tag: Tag) -> str:
        if tag.name == "a":
            return _anchor_mark(tag)
        if tag.name not in ("sup", "sub"):
            return _MARKS.get(tag.name, "")
        if not tag.is_closing:
            follows_word = bool(self._prose.last_character().strip())
            self._off_the_line[tag.name] = (len(self._prose.parts), follows_word)
        elif tag.name in self._off_the_line:
            first_part, follows_word = self._off_the_line.pop(tag.name)
            text = self._prose.take_back(first_part)
            if self._prose.text.endswith("</a>", 0, tag.start):
                return notation.footnote_mark(text)
            return notation.off_the_line(tag.name, text, follows_word)
        return ""

    def _component(self, tag: Tag) -> tuple[str, int]:
        if text := component_text(tag):
            opens_item = text[0] == "-" and not tag.is_empty
            return text + " ", self._prose.past_space(tag.end) if opens_item else tag.end
        if tag.is_empty and self._prose.line_before(tag.start).strip():
            return f"<{tag.name} />", tag.end  # part of a sentence, or a table's tick
        return self._gap(tag), tag.end

    def _block(self, tag: Tag) -> tuple[str, int]:
        line = self._prose.line_before(tag.start).strip()
        if self._table or line.startswith("|"):
            return "`" if tag.name == "pre" and not self._wraps_code(tag) else " ", tag.end
        if tag.is_closing:
            return "\n" if _HEADING.fullmatch(tag.name) else self._gap(tag), tag.end
        return self._opening_of_block(tag, line)

    def _wraps_code(self, pre: Tag) -> bool:
        if pre.is_closing:
            return self._prose.text.endswith("</code>", 0, pre.start)
        return self._prose.text.startswith("<code", pre.end)

    def _opening_of_block(self, tag: Tag, line: str) -> tuple[str, int]:
        new_line = "\n" if line else ""
        if tag.name == "li":
            return "\n- ", self._prose.past_space(tag.end)
        if _HEADING.fullmatch(tag.name):
            marker = "#" * int(tag.name[1])
            return f"{new_line}{marker} {_anchor_mark(tag)}", self._prose.past_space(tag.end)
        opens_block = not line or line.endswith(">")
        is_verbatim = opens_block and tag.name in ("pre", "script", "style")
        if is_verbatim and (end := self._prose.after(f"</{tag.name}>", tag.end)):
            code = self._prose.text[tag.end : end]
            return new_line + _fenced_html(code) if tag.name == "pre" else "", end
        return self._gap(tag), tag.end

    def _table_part(self, tag: Tag) -> str:
        """Notes where a table's rows and cells start, and at its end rewrites all that it holds."""
        part = len(self._prose.parts)
        if self._table is None:
            if not tag.is_closing and self._prose.after("</table>", tag.end):
                self._table = _OpenTable(part)
            return ""
        self._table.note(tag, part)
        if self._table.depth:
            return " "
        table = self._table
        self._table = None
        try:
            markdown = table.markdown(self._prose.parts, self._growth)
        except ValueError:
            return ""  # the page is stored already, so its words must do without their columns
        self._prose.take_back(table.first_part)
        return markdown


class _CellStart(NamedTuple):
    part: int
    cell: Cell
    row: list[Cell]


class _OpenTable:
    def __init__(self, first_part: int) -> None:
        self.first_part = first_part
        self.depth = 1
        self._rows_and_cells = 0
        self._groups: list[list[list[Cell]]] = [[[]]]
        self._starts: list[_CellStart] = []

    def note(self, tag: Tag, part: int) -> None:
        if tag.name == "table":
            self.depth += -1 if tag.is_closing else 1
            return
        if tag.is_closing or self.depth > 1:
            return
        self._rows_and_cells += 1
        if self._rows_and_cells > MOST_ELEMENTS:
            return
        if tag.name == "tr":
            self._groups[-1].append([])
        elif tag.name in ("td", "th"):
            attributes = {name.lower(): value for name, value in tag.values.items()}
            cell = cell_of("", tag.name == "th", attributes)
            self._starts.append(_CellStart(part, cell, self._groups[-1][-1]))
        else:
            self._groups.append([[]])

    def markdown(self, parts: list[str], growth: Growth) -> str:
        if self._rows_and_cells > MOST_ELEMENTS:
            raise ValueError("the table has too many cells")
        ends = [*(start.part for start in self._starts), len(parts)]
        caption = _one_line(parts[self.first_part : ends[0]])
        for start, end in zip(self._starts, ends[1:], strict=True):
            start.row.append(start.cell._replace(text=_one_line(parts[start.part : end])))
        return f"\n{caption}\n\n{pipe_table(laid_out(self._groups, growth))}\n\n"


def _one_line(parts: list[str]) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", " ".join("".join(parts).split()))


def _anchor_mark(tag: Tag) -> str:
    anchor = tag.values.get("id") or tag.values.get("name")
    return f"\x02{anchor}\x03" if anchor else ""


def _fenced_html(preformatted: str) -> str:
    code = re.sub(r"<br ?/?>\n?", "\n", _TAG_IN_CODE.sub("", preformatted))
    code = re.sub(r"<(su[pb])>([^<>]*+)</\1>", _off_the_line_in_code, code)
    lines = visible(html.unescape(code)).strip("\n").split("\n")
    return "\n".join([*fenced(lines), ""])


def _off_the_line_in_code(element: re.Match[str]) -> str:
    return notation.off_the_line(element[1], element[2], follows_word=True)
