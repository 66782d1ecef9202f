"""Turns the HTML, components, escapes and reference links in prose into plain Markdown."""

import html
import re
from html.entities import html5

from gemdocs_hooks.build.pages.callouts import shortcode_text
from gemdocs_hooks.build.pages.components import TagReader, tag_name
from gemdocs_hooks.build.pages.escapes import unescaped
from gemdocs_hooks.build.pages.limits import Growth
from gemdocs_hooks.build.pages.notation import LONGEST_ADDRESS, is_worth_keeping
from gemdocs_hooks.build.pages.prose import Prose
from gemdocs_hooks.build.pages.tags import TagWriter
from gemdocs_hooks.core.safety import visible

CODE_SPAN = (
    r"(?P<ticks>`++)"
    r"(?:(?:[^`\n]++|\n(?![ \t]*+[\n|])|(?!(?P=ticks)(?!`))`++){1,40}+(?P=ticks))?"
)
_VALUE = r"""(?:"[^"\n]*+"|'[^'\n]*+'|[^\s{}"']++)"""
_ATTRIBUTE = rf"(?:\.[a-zA-Z][\w-]*+|#[^\s{{}}]++|[\w-]++={_VALUE})"
_ADDRESS = r"(?:[^()\n]|\([^()\n]*+\))"
_LINK_WORDS = r"(?:[^\[\]]|\[[^\[\]]{0,300}+\]){0,300}+"
# The name of each outer group is that of the `_MarkupReplacer` method which replaces it.
_MARKUP = re.compile(
    rf"(?=[`<{{\\&!\[$])(?:(?P<literal>{CODE_SPAN}|\$\$\s[^$`]{{1,2000}}+\$\$)"
    r"|(?P<comment><!--|\{/\*)"
    r"|(?P<tag></?[A-Za-z])"
    r"|(?P<space>\{(?:' '|\" \")\})"
    r"|(?P<shortcode>\{\{[<%](?P<call>[^{}]{1,2000}?)[>%]\}\})"
    rf"|(?P<attributes>(?<![{{$])\{{:? *+{_ATTRIBUTE}(?: ++{_ATTRIBUTE})*+ *+\}}(?!\}}))"
    r"|(?P<image>!\[(?P<alt>[^\[\]]{0,900}+)\]"
    rf"(?:\((?P<source>{_ADDRESS}{{0,2000}}+)\)|\[[^\[\]\n]*+\]))"
    rf"|(?P<bulky_link>!?\[(?P<shown>{_LINK_WORDS})\]"
    rf"\((?:<?data:[^()\n]*+|(?:[^()\s\[]|\([^()\s]*+\)){{{LONGEST_ADDRESS + 1},}}+)\))"
    r"|(?P<reference>(?<![\w\]])\[(?P<words>[^\[\]]{1,300}+)\]"
    r"(?:\[(?P<label>[^\[\]]{0,300}+)\])?(?!\())"
    r"|(?P<escape>\\(?:[!-\-/:-@\[-`{}~]|(?<=\d\\)\.))"
    r"|(?P<entity>&(?:#[xX][0-9a-fA-F]{1,6}|#[0-9]{1,7}|[A-Za-z0-9]{2,30});))"
)
_DEFINITION = re.compile(
    r"""^ {0,3}\[(?!\^)([^\[\]\n]{1,300}+)\]:\s{1,9}+<?(?=[^\s/#.]*+[/#.])([^\s<>]++)>?"""
    r"""(?: ++(?:"[^"\n]*+"|'[^'\n]*+'|\([^()\n]*+\)))? *+$""",
    re.M,
)
_DOTTED_NAME = re.compile(r"[A-Za-z_]\w++(?:\.\w++)++")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w.]*+)\s*+>")
_BLANK_LINE_OR_COMMENT = re.compile(r"\n[ \t]*+\n|<!--|-->")
_PLAIN_ENTITIES = {"\n": " ", "\xa0": " ", "|": "\\|"}

Replacement = tuple[str, int]
"""What takes the place of some markup, and where that markup ends."""


class Markup:
    def __init__(self, prose: str) -> None:
        """`prose` is all of a page's: a link's address or a closing tag may be anywhere in it."""
        self.addresses: dict[str, str] = {}
        if "]:" in prose:
            for label, address in _DEFINITION.findall(prose):
                self.addresses.setdefault(_label(label), address)
        self.closed_tags = {tag_name(tag[1]) for tag in _CLOSING_TAG.finditer(prose)}
        self.growth = Growth()

    def plain(self, text: str) -> str:
        if self.addresses:
            text = _DEFINITION.sub("", text)
        return _MarkupReplacer(text, self).plain()


class _MarkupReplacer:
    def __init__(self, text: str, page: Markup) -> None:
        self._page = page
        self._prose = Prose(text)
        self._tag_reader = TagReader(text)
        self._tag_writer = TagWriter(self._prose, page.closed_tags, page.growth)

    def plain(self) -> str:
        text = self._prose.text
        parts = self._prose.parts
        at = 0
        while match := _MARKUP.search(text, at):
            parts.append(text[at : match.start()])
            replacement, at = getattr(self, f"_{match.lastgroup}")(match)
            parts.append(replacement)
        parts.append(text[at:])
        return "".join(parts)

    def _literal(self, match: re.Match[str]) -> Replacement:
        return match[0], match.end()

    def _space(self, match: re.Match[str]) -> Replacement:
        return " ", match.end()

    def _shortcode(self, match: re.Match[str]) -> Replacement:
        return shortcode_text(match["call"]), match.end()

    def _comment(self, match: re.Match[str]) -> Replacement:
        if match[0] == "<!--" and self._prose.line_before(match.start()).strip(" \t>-"):
            # One that opens within a paragraph must close there, or it is only text.
            stop = _BLANK_LINE_OR_COMMENT.search(self._prose.text, match.end())
            end = stop.end() if stop and stop[0] == "-->" else 0
        else:
            end = self._prose.after("-->" if match[0] == "<!--" else "*/}", match.end())
        return ("", end) if end else self._literal(match)

    def _tag(self, match: re.Match[str]) -> Replacement:
        tag = self._tag_reader.read(match.start())
        if tag and self._tag_writer.is_markup(tag):
            return self._tag_writer.replace(tag)
        return "<", match.start() + 1

    def _attributes(self, match: re.Match[str]) -> Replacement:
        """A list such as `{.button #id}`. Only a heading's id says anything."""
        before = self._prose.line_before(match.start())
        ends_line = not self._prose.line_after(match.end()).strip()
        if before.startswith("#") and ends_line:
            if anchor := re.search(r"[{: ]#([^\s{}]+)", match[0]):
                return f"{{#{anchor[1]}}}", match.end()
            if "." in match[0] or match[0].startswith("{:"):
                return "", match.end()
        is_marked = match[0].lstrip("{ ")[0] in ".:"
        follows_markup = before.endswith(("`", "*", "]")) or re.search(r"\]\(.*\)$", before)
        if follows_markup or (is_marked and ends_line):
            return "", match.end()
        return "{", match.start() + 1

    def _image(self, match: re.Match[str]) -> Replacement:
        shown = self._tag_writer.picture(match["alt"], match["source"] or "", match.start())
        return shown, match.end()

    def _bulky_link(self, match: re.Match[str]) -> Replacement:
        if match[0].startswith("!"):
            return self._tag_writer.picture(match["shown"], "", match.start()), match.end()
        return _MarkupReplacer(match["shown"], self._page).plain(), match.end()

    def _reference(self, match: re.Match[str]) -> Replacement:
        label = _label(match["label"] or match["words"])
        if label not in self._page.addresses:
            if _names_an_object(match):
                return _MarkupReplacer(match["words"], self._page).plain(), match.end()
            return "[", match.start() + 1
        # The address is given once, so that a page cannot grow by repeating a long one.
        address = self._page.addresses[label]
        self._page.addresses[label] = ""
        words = _MarkupReplacer(match["words"], self._page).plain()
        if words and is_worth_keeping(address):
            return f"[{words}]({address})", match.end()
        return words, match.end()

    def _escape(self, match: re.Match[str]) -> Replacement:
        following = self._prose.text[match.end() : match.end() + 1]
        before = self._prose.line_before(match.start())
        return unescaped(match[0][1], before, following), match.end()

    def _entity(self, match: re.Match[str]) -> Replacement:
        if match[0][1] != "#" and match[0][1:] not in html5:
            return self._literal(match)
        text = visible(html.unescape(match[0]))
        return _PLAIN_ENTITIES.get(text, text), match.end()


def _names_an_object(reference: re.Match[str]) -> bool:
    """MkDocs finds the address of `[Pot][kiln.Pot]` by itself, so the page defines none."""
    if reference["label"] is None:
        return False
    target = reference["label"] or reference["words"]
    return reference["words"].startswith("`") or bool(_DOTTED_NAME.fullmatch(target))


def _label(text: str) -> str:
    return " ".join(text.lower().split())
