"""The blocks of reStructuredText as blocks of Markdown."""

import re
from collections.abc import Callable
from typing import Any

from docutils import nodes

from gemdocs_hooks.build.formats.markdown_text import code_block, inline_code, list_item, paragraph
from gemdocs_hooks.build.formats.rst import directives, fields, tables
from gemdocs_hooks.build.formats.rst.inline import inline, note_address, preformatted
from gemdocs_hooks.build.formats.rst.parser import DirectiveBlock, RstTable, Title, Unparsed
from gemdocs_hooks.build.formats.rst.project import reference_name
from gemdocs_hooks.build.formats.rst.scope import (
    LONGEST_ANCHOR,
    RstPage,
    RstScope,
    Target,
    directive_of,
)

_ERROR = 3
_ROLE_MARKUP = re.compile(r"(?<![\w:]):[\w:]++(?=`)|<[^<>]*+>(?=`)")
_WORD_START = re.compile(r"[^\W\d_]{2}(?!\w*+[.)](?: |$))|``|:[\w:]++`")


def read_rst(scope: RstScope, lines: list[str]) -> list[str]:
    if text := _lone_paragraph(lines):
        return [paragraph(inline(scope.page, text))]
    outer_targets = scope.page.targets
    scope.page.targets = []
    blocks: list[str] = []
    for node in scope.page.parser.parse(lines):
        waiting = scope.page.targets
        written = _WRITERS.get(type(node), _nothing)(scope, node)
        if any(written):
            if not isinstance(node, Title):
                blocks += _unclaimed(scope, waiting)
            blocks += filter(None, written)
    blocks += _unclaimed(scope, scope.page.targets)
    scope.page.targets = outer_targets
    return blocks


def _lone_paragraph(lines: list[str]) -> str:
    """Most list items and cells are plain words, for which the parser would take far longer."""
    text = "\n".join(lines[:20]).strip("\n")
    is_plain = len(lines) <= 20 and all(map(_WORD_START.match, text.split("\n")))
    return text if is_plain and not text.endswith("::") else ""


def _unclaimed(scope: RstScope, targets: list[Target]) -> list[str]:
    """What the targets say that no heading followed."""
    scope.page.label = ""
    scope.page.targets = []
    return [block for target in targets for block in target.text]


def _nothing(scope: RstScope, node: Any) -> list[str]:
    return []


def _title(scope: RstScope, node: Title) -> list[str]:
    page = scope.page
    text = inline(page, node.rawsource)
    page.addresses.setdefault(reference_name(node.rawsource), "")
    if not (scope.has_headings and scope.has_titles):
        return [f"**{text}**"]
    if node.style not in scope.styles:
        scope.styles.append(node.style)
    level = scope.base_level + scope.styles.index(node.style) + 1
    anchor = _anchor(page, node.rawsource)
    others = [target for target in page.targets if not _is_named_in(text, target)]
    return [*_unclaimed(scope, others), page.heading(level, text, anchor)]


def _anchor(page: RstPage, title: str) -> str:
    """That of a target above the title, or else docutils' own, or else that of its label."""
    named = [target for target in page.targets if _is_named_in(title, target)]
    if named:
        return max(named, key=lambda target: len(target.name)).anchor
    for target in page.targets:
        if not target.text:
            return target.anchor
    anchor = nodes.make_id(_ROLE_MARKUP.sub("", title))
    return anchor if anchor and anchor not in page.anchors else nodes.make_id(page.label)


def _is_named_in(title: str, target: Target) -> bool:
    return target.name.lower() in title[:LONGEST_ANCHOR].lower()


def _paragraph(scope: RstScope, node: Any) -> list[str]:
    return [paragraph(inline(scope.page, node.astext()))]


def _literal_block(scope: RstScope, node: Any) -> list[str]:
    return [code_block(node.astext(), scope.page.language)]


def _doctest_block(scope: RstScope, node: Any) -> list[str]:
    return [code_block(node.astext(), "pycon")]


def _bullet_list(scope: RstScope, node: Any) -> list[str]:
    return [_list([_item(scope, "- ", item) for item in node])]


def _enumerated_list(scope: RstScope, node: Any) -> list[str]:
    numbered = enumerate(node, node.get("start", 1))
    return [_list([_item(scope, f"{number}. ", item) for number, item in numbered])]


def _item(scope: RstScope, marker: str, item: Any) -> str:
    return list_item(marker, "\n\n".join(scope.nested(_content(item))))


def _list(items: list[str]) -> str:
    return ("\n\n" if any("\n" in item for item in items) else "\n").join(items)


def _definition_list(scope: RstScope, node: Any) -> list[str]:
    items = []
    for *terms, definition in node:
        term = inline(scope.page, " : ".join(part.astext() for part in terms)).removesuffix(":")
        items.append(fields.described(term, scope.nested(_content(definition))))
    return [_list(items)]


def _option_list(scope: RstScope, node: Any) -> list[str]:
    items = []
    for options, description in node:
        items.append(
            fields.described(inline_code(options.astext()), scope.nested(_content(description)))
        )
    return [_list(items)]


def _field_list(scope: RstScope, node: Any) -> list[str]:
    return fields.write(scope, [(name.astext(), _content(body)) for name, body in node])


def _block_quote(scope: RstScope, node: Any) -> list[str]:
    """Most are slips of indentation, so none is marked as a quote."""
    blocks = scope.blocks(_content(node))
    for attribution in node.findall(nodes.attribution):
        blocks.append(f"— {inline(scope.page, attribution.astext())}")
    return blocks


def _line_block(scope: RstScope, node: Any) -> list[str]:
    lines = [paragraph(inline(scope.page, line.astext())) for line in node.findall(nodes.line)]
    return ["\n".join(lines).strip()]


def _footnote(scope: RstScope, node: Any) -> list[str]:
    name = "".join(node["names"]) or "note"
    return [list_item(f"[^{name}]: ", " ".join(scope.nested(_content(node))))]


def _target(scope: RstScope, node: Any) -> list[str]:
    note_address(scope.page, node)
    if node["names"] and "refuri" not in node:
        scope.page.label = node["names"][0]
    return []


def _mistake(scope: RstScope, node: Any) -> list[str]:
    """A table or title that docutils gives up on still says something."""
    texts = [block.astext() for block in node.findall(nodes.literal_block)]
    if node["level"] < _ERROR:
        return []
    return [preformatted(scope.page, text.split("\n")) for text in texts]


def _directive(scope: RstScope, node: DirectiveBlock) -> list[str]:
    directive = directive_of(node.name, node.lines)
    if node.substitution:
        directives.define_substitution(scope, node.substitution, directive)
        return []
    return directives.write(scope, directive)


def _content(node: Any) -> list[str]:
    return [line for child in node if isinstance(child, Unparsed) for line in child.lines]


_WRITERS: dict[type, Callable[[RstScope, Any], list[str]]] = {
    Title: _title,
    RstTable: tables.drawn,
    DirectiveBlock: _directive,
    nodes.paragraph: _paragraph,
    nodes.literal_block: _literal_block,
    nodes.doctest_block: _doctest_block,
    nodes.bullet_list: _bullet_list,
    nodes.enumerated_list: _enumerated_list,
    nodes.definition_list: _definition_list,
    nodes.option_list: _option_list,
    nodes.field_list: _field_list,
    nodes.block_quote: _block_quote,
    nodes.line_block: _line_block,
    nodes.footnote: _footnote,
    nodes.citation: _footnote,
    nodes.target: _target,
    nodes.system_message: _mistake,
}
