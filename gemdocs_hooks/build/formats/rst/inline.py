"""A paragraph's text as Markdown.

A link's address or a substitution may be defined anywhere in a page. So each use leaves a mark, in
control characters that the page no longer has, and `finished` fills the marks in at the end.
"""

import copy
import re
from functools import cache
from types import SimpleNamespace
from typing import Any

from docutils import nodes
from docutils.parsers.rst import states

from gemdocs_hooks.build.formats.markdown_text import code_block, escaped_inline, inline_code
from gemdocs_hooks.build.formats.rst.parser import settings
from gemdocs_hooks.build.formats.rst.project import reference_name
from gemdocs_hooks.build.formats.rst.roles import role_text
from gemdocs_hooks.build.formats.rst.scope import RstPage

MAX_HOPS = 5
_MARKUP = re.compile(r"[`*|\\]|_(?<=[^\W_]_|\]_)_?(?!\w)")
# docutils takes quadratic time over one paragraph, so a very long one is read in pieces.
_PIECE = re.compile(r".{1,3000}(?:\Z|\.\s)|.{1,3000}\s|.{1,3000}", re.S)
_LINK_MARK = re.compile("\x01([^\x01-\x03]*+)\x02([^\x01-\x03]*+)\x03")
_SUBSTITUTION_MARK = re.compile("\x04([^\x04]*+)\x04")
_ADDRESS = re.compile(r"(?:https?|ftp|mailto):\S++")
_MARKDOWN = re.compile(r"\\(\W)|`|\[([^\[\]]*+)\]\([^\s()]++\)")
_CONF_SUBSTITUTIONS = ("project", "version", "release")


class _Written(nodes.Element):
    """Its `rawsource` is Markdown already."""


@cache
def _patterns() -> Any:
    strict: Any = states.Inliner()
    strict.init_customizations(settings())
    anywhere = copy.copy(settings())
    anywhere.character_level_inline_markup = True
    loose: Any = states.Inliner()
    loose.init_customizations(anywhere)
    # A plural such as :class:`Kiln`s is a common slip, which docutils would leave as markup.
    ending = {"interpreted_or_phrase_ref": loose.patterns.interpreted_or_phrase_ref}
    return SimpleNamespace(**(vars(strict.patterns) | ending))


class _Inliner(states.Inliner):
    def __init__(self, page: RstPage) -> None:
        super().__init__()
        self.patterns = _patterns()
        self._page = page
        self._hops = 0

    def markdown(self, text: str) -> str:
        if not _MARKUP.search(text):
            return escaped_inline(text)
        if self._hops > 1:  # a title that refers to itself
            return ""
        self._hops += 1
        memo = self._page.parser.memo
        parts: list[str] = []
        for piece in _PIECE.findall(text):
            found, _ = self.parse(piece, 0, memo, memo.document)
            parts += map(self._markdown_of, found)
        self._hops -= 1
        return "".join(parts)

    def interpreted(self, rawsource: str, text: str, role: str, lineno: int) -> Any:
        return [_Written(role_text(self._page, role.lower(), text, self.markdown))], []

    def problematic(self, text: str, rawsource: str, message: Any) -> Any:
        return nodes.Text(text)

    def _markdown_of(self, node: Any) -> str:
        if isinstance(node, nodes.Text):
            return escaped_inline(node.astext())
        if isinstance(node, _Written):
            return node.rawsource
        if isinstance(node, nodes.literal):
            return inline_code(node.astext())
        if isinstance(node, nodes.emphasis | nodes.strong):
            stars = "**" if isinstance(node, nodes.strong) else "*"
            text = node.astext()
            inner = self.markdown(text) if "`" in text else ""
            return stars + (inner or escaped_inline(text)) + stars
        return self._reference(node)

    def _reference(self, node: Any) -> str:
        if isinstance(node, nodes.substitution_reference):
            return f"\x04{node.astext()}\x04"
        if isinstance(node, nodes.footnote_reference | nodes.citation_reference):
            return f"[^{node.get('refname') or 'note'}]"
        if isinstance(node, nodes.target):
            note_address(self._page, node)
            return escaped_inline(node.astext())
        words = "".join(map(self._markdown_of, node.children))
        if "refuri" in node:
            return _link(words, node["refuri"])
        if node.get("anonymous"):
            self._page.anonymous_links += 1
            return f"\x01{words}\x02 {self._page.anonymous_links}\x03"
        # Without a target, `from_` is a name that ends in an underscore.
        ending = "_" if node.rawsource == node.astext() + "_" else ""
        return f"\x01{words}\x02{node['refname']}{ending}\x03"


def inline(page: RstPage, text: str) -> str:
    """On one line."""
    return " ".join(_inliner(page).markdown(text).split())


def _inliner(page: RstPage) -> _Inliner:
    inliner: _Inliner = page.inliner or _Inliner(page)
    page.inliner = inliner
    return inliner


def note_address(page: RstPage, target: nodes.Element) -> None:
    address = target.get("refuri") or target.get("refname") or ""
    if target.get("anonymous"):
        page.anonymous_addresses += 1
        page.addresses[f" {page.anonymous_addresses}"] = address
    for name in target["names"]:
        page.addresses[name] = page.addresses.get(name) or address


def preformatted(page: RstPage, lines: list[str]) -> str:
    """A code block of lines that hold markup, with the text that the markup shows."""
    shown = []
    for line in lines:
        text = finished(page, _inliner(page).markdown(line))
        shown.append(_MARKDOWN.sub(r"\1\2", text))
    return code_block("\n".join(shown))


def finished(page: RstPage, markdown: str) -> str:
    for _ in range(MAX_HOPS):
        markdown = _SUBSTITUTION_MARK.sub(lambda mark: _substitute(page, mark[1]), markdown)
    markdown = _SUBSTITUTION_MARK.sub(r"\1", markdown)
    markdown = _LINK_MARK.sub(lambda mark: _named_link(page, mark[1], mark[2]), markdown)
    return re.sub("\x02[^\x01-\x03]*+\x03|[\x01-\x04]", "", markdown)


def _substitute(page: RstPage, name: str) -> str:
    text = page.substitutions.get(name, page.substitutions.get(reference_name(name)))
    if text is None and name in _CONF_SUBSTITUTIONS:
        text = escaped_inline(page.project.setting(name)) or None
    if text is None:  # |x| is more likely a length than a name
        return escaped_inline(name if len(name) > 2 else f"|{name}|")
    return page.includes.take([text])[0]


def _named_link(page: RstPage, words: str, name: str) -> str:
    address = name.removesuffix("_")
    if name.endswith("_") and address not in page.addresses:
        return words + "_"
    for _ in range(MAX_HOPS):
        address = page.addresses.get(address, address)
    return _link(words, page.includes.take([address])[0])


def _link(words: str, address: str) -> str:
    """Only an address that can be followed from anywhere is kept."""
    if not words or not _ADDRESS.fullmatch(address) or words == escaped_inline(address):
        return words
    return f"[{words}]({address.replace('(', '%28').replace(')', '%29')})"
