"""Turns the HTML, components, escapes and reference links in prose into plain Markdown."""

import html
import re
from html.entities import html5

from gemdocs_hooks.build.pages.code_blocks import fenced
from gemdocs_hooks.build.pages.components import Tag, TagReader, component_text
from gemdocs_hooks.core.safety import visible

# Control characters are gone from the page by now, so these can mean nothing else.
ANCHOR_MARK = re.compile("\x02([^\x02\x03\n]*)\x03")
_ROW, _CELL = "\x04", "\x05"
CODE_SPAN = (
    r"(?P<ticks>`++)"
    r"(?:(?:[^`\n]++|\n(?![ \t]*+[\n|])|(?!(?P=ticks)(?!`))`++){1,40}+(?P=ticks))?"
)
_MARKUP = re.compile(
    rf"(?=[`<{{\\&!\[])(?:(?P<kept>{CODE_SPAN}|\\[\\`])"
    r"|(?P<comment><!--|\{/\*)|(?P<tag></?[A-Za-z])|(?P<space>\{(?:' '|\" \")\})"
    r"|!\[(?P<image>[^\[\]]{0,900}+)\](?:\((?:[^()\n]|\([^()\n]*+\)){0,2000}+\)|\[[^\[\]\n]*+\])"
    r"|(?<![\w\]])\[(?P<words>[^\[\]]{1,300}+)\](?:\[(?P<label>[^\[\]]{0,300}+)\])?(?!\()"
    r"|\\(?P<escaped>[_\[\]{}<>()$&-]|(?<=\d\\)\.)"
    r"|&(?P<entity>#[xX][0-9a-fA-F]{1,6};|#[0-9]{1,7};|[A-Za-z0-9]{2,30};))"
)
_DEFINITION = re.compile(
    r"""^ {0,3}\[(?!\^)([^\[\]\n]{1,300}+)\]:\s{1,9}+<?(?=[^\s/#.]*+[/#.])([^\s<>]++)>?"""
    r"""(?: ++(?:"[^"\n]*+"|'[^'\n]*+'|\([^()\n]*+\)))? *+$""",
    re.M,
)
_INLINE_TAGS = {"a", "abbr", "b", "code", "del", "em", "font", "i", "ins", "kbd", "mark", "s"}
_INLINE_TAGS |= {"samp", "small", "span", "strong", "sub", "sup", "tt", "u", "var"}
_MEDIA_TAGS = {"col", "iframe", "img", "input", "link", "meta", "source", "track", "video"}
_TABLE_TAGS = {"tr", "td", "th"}
_WORDS_OF_A_CAPTION = 5


class Markup:
    def __init__(self, prose: str) -> None:
        """`prose` is all of a page's: a link's address or a closing tag may be anywhere in it."""
        definitions = _DEFINITION.findall(prose) if "]:" in prose else []
        self._addresses = {_label(label): address for label, address in reversed(definitions)}
        self._closed = set(re.findall(r"</([A-Za-z][\w.]*+)\s*+>", prose))

    def plain(self, text: str) -> str:
        return _Reader(text, self._addresses, self._closed).plain()


class _Reader:
    def __init__(self, text: str, addresses: dict[str, str], closed: set[str]) -> None:
        self.text = _DEFINITION.sub("", text) if addresses else text
        self.addresses, self.closed, self.tags = addresses, closed, TagReader(self.text)
        self.parts: list[str] = []
        self.missing: set[str] = set()
        self.table_start: int | None = None

    def plain(self) -> str:
        at = 0
        while match := _MARKUP.search(self.text, at):
            self.parts.append(self.text[at : match.start()])
            replacement, at = self._replace(match)
            self.parts.append(replacement)
        return "".join([*self.parts, self.text[at:]]).replace(_ROW, " ").replace(_CELL, " ")

    def _replace(self, match: re.Match[str]) -> tuple[str, int]:
        """What takes the place of the markup, and where it ends."""
        start, end = match.span()
        if kept := match["kept"] or match["escaped"]:
            return kept, end
        if match["comment"]:
            closing = self._after("-->" if match[0] == "<!--" else "*/}", end)
            return ("", closing) if closing else (match[0], end)
        if match["tag"]:
            tag = self.tags.read(start)
            return (
                self._tag(tag, start) if tag and self._is_markup(tag, start) else ("<", start + 1)
            )
        if match["words"]:
            return self._reference(match)
        if entity := match["entity"]:
            known = entity[0] == "#" or entity in html5
            text = visible(html.unescape(match[0])) if known else match[0]
            return {"\n": " ", "\xa0": " ", "|": "\\|"}.get(text, text), end
        if match["space"]:
            return " ", end
        words = match["image"].split()
        is_caption = len(words) >= _WORDS_OF_A_CAPTION and not self._line_before(start).strip()
        return f"(Image: {' '.join(words)})" * is_caption, end

    def _reference(self, match: re.Match[str]) -> tuple[str, int]:
        label = _label(match["label"] or match["words"])
        if label not in self.addresses:
            return "[", match.start() + 1
        # The address is given once, so that a page cannot grow by repeating a long one.
        address, self.addresses[label] = self.addresses[label], ""
        words = _Reader(match["words"], {}, self.closed).plain()
        return f"[{words}]({address})" if address and words else words, match.end()

    def _is_markup(self, tag: Tag, start: int) -> bool:
        """As against a placeholder such as `<name>`, or a type's parameter as in `Array<Item>`."""
        name, has_values = tag.name, bool(tag.values or tag.scripts)
        if tag.is_closing or name.lower() in ("br", "hr") or (name in _MEDIA_TAGS and has_values):
            return True
        if name[0].islower():
            return name in self.closed or (name in _INLINE_TAGS and has_values)
        follows_word = self.text[start - 1 : start].isalnum()
        return tag.is_empty or has_values or (name in self.closed and not follows_word)

    def _tag(self, tag: Tag, start: int) -> tuple[str, int]:
        name, end = tag.name, tag.end
        line = self._line_before(start).strip()
        id = tag.values.get("id") or tag.values.get("name", "")
        anchor = f"\x02{id}\x03" * bool(id)
        if name in _INLINE_TAGS:
            return {"a": anchor, "code": "`"}.get(name, ""), end
        if name == "table" or (name in _TABLE_TAGS and self.table_start is not None):
            return self._table_part(tag), end
        if name in ("pre", "script", "style") and not tag.is_closing and not line:
            if closing := self._after(f"</{name}>", end):
                return _code(self.text[end:closing]) if name == "pre" else "", closing
        elif not tag.is_closing and not line.startswith("|") and self.table_start is None:
            if name == "li":
                return "\n- ", self._past_space(end)
            if re.fullmatch("h[1-6]", name):
                return "\n" * bool(line) + f"{'#' * int(name[1])} {anchor}", self._past_space(end)
        elif re.fullmatch("h[1-6]", name) and not line.startswith("|"):
            return "\n", end
        if name[0].isupper() and not tag.is_closing and name not in ("BR", "HR"):
            if text := component_text(tag):
                continues = text[0] == "-" and not tag.is_empty
                return text + " ", self._past_space(end) if continues else end
            if tag.is_empty and line:
                return f"<{name} />", end  # part of a sentence, or a table's tick
        return " " * (bool(line) and not self.text[end : end + 1].isspace()), end

    def _table_part(self, tag: Tag) -> str:
        """Marks an HTML table's rows and cells, and at its end rewrites all that it holds."""
        if self.table_start is None:
            if not tag.is_closing and self._after("</table>", tag.end):
                self.table_start = len(self.parts)
            return ""
        if not tag.is_closing:
            return _ROW if tag.name == "tr" else _CELL
        if tag.name != "table":
            return " "
        marked = "".join(self.parts[self.table_start :])
        del self.parts[self.table_start :]
        self.table_start = None
        return _table(marked)

    def _after(self, closing: str, start: int) -> int:
        """Where the next `closing` ends, or 0. A search that failed is not made again."""
        if closing not in self.missing and (found := self.text.find(closing, start)) >= 0:
            return found + len(closing)
        self.missing.add(closing)
        return 0

    def _line_before(self, at: int) -> str:
        return self.text[max(0, at - 1000) : at].rpartition("\n")[2]

    def _past_space(self, at: int) -> int:
        following = self.text[at : at + 100]
        text = following.lstrip()
        return at + len(following) - len(text) if text else at


def _label(text: str) -> str:
    return " ".join(text.lower().split())


def _code(preformatted: str) -> str:
    code = html.unescape(re.sub(r"</?(?:a|b|code|em|i|pre|span)\b[^<>]*+>", "", preformatted))
    return "\n".join([*fenced(visible(code).strip("\n").split("\n")), ""])


def _table(marked: str) -> str:
    marked = re.sub(r"(?<!\\)\|", r"\\|", " ".join(marked.split()))
    caption, *rows = (row.strip().removeprefix(_CELL) for row in marked.split(_ROW))
    cells = [[cell.strip() for cell in row.split(_CELL)] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in cells if any(row)]
    lines[1:1] = ["|-" * len(row) + "|" for row in cells if any(row)][:1]
    return "\n".join(["", caption.replace(_CELL, " "), "", *lines, "", ""])
