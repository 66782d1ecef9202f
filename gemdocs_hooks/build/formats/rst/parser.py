"""docutils' parser, made to read one level of blocks at a time and to run no directive.

What a list item, cell or directive holds comes back as lines, and a paragraph as its raw text. So
no tree of a whole page is ever built, and nothing is registered with docutils: it opens no file.
"""

import re
from collections.abc import Iterator
from functools import cache
from types import SimpleNamespace
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, languages, states
from docutils.statemachine import StringList

CHUNK_LINES = 500
MAX_BLOCK_LINES = 10_000
_DIRECTIVE = re.compile(r"\.\. ++(?:\|(\S[^|]*+)\| ++)?(\w[\w.:+-]*?) ?::(?: ++|$)")
_ITEM = re.compile(r"(?:[-*+]|\d++[.)]|:\S[^:]*+:|\.\.|__|-[\w-]++ ) |\| .*[^|+]$")
_TABLE_BORDER = re.compile(r"=++(?: ++=++)++$")
_RULE = re.compile(r"(\W)\1*+$")


class Unparsed(nodes.Element):
    lines: list[str]


class Title(nodes.Element):
    style: object


class RstTable(nodes.Element):
    head: list[list[Any]]
    body: list[list[Any]]
    """A cell is its further rows, further columns, offset and lines; None where one spans."""


class DirectiveBlock(nodes.Element):
    name: str
    substitution: str
    lines: list[str]


class _ForgetfulTree(nodes.document):
    """It keeps no record of names and lines, which only docutils' own transforms would use."""

    def _forget(self, *arguments: Any, **keywords: Any) -> None:
        pass

    note_source = note_explicit_target = note_implicit_target = _forget
    note_anonymous_target = note_indirect_target = note_refname = note_substitution_ref = _forget
    note_autofootnote = note_autofootnote_ref = note_footnote = note_footnote_ref = _forget
    note_symbol_footnote = note_symbol_footnote_ref = note_citation = note_citation_ref = _forget


class _OneLevel(states.RSTState):
    """What is changed in each of docutils' states."""

    state_machine: Any
    parent: Any

    def __init__(self, state_machine: Any, debug: bool = False) -> None:
        super().__init__(state_machine, debug)
        self.nested_sm = _Machine
        self.nested_sm_kwargs = {"state_classes": (), "initial_state": "Body"}

    def nested_parse(self, block: Any, input_offset: int, node: Any, **options: Any) -> int:  # type: ignore[override]
        if "state_machine_kwargs" in options:  # a quoted literal block
            options["state_machine_class"] = states.NestedStateMachine
            return int(super().nested_parse(block, input_offset, node, **options))
        content = Unparsed()
        content.lines = block.data
        node.append(content)
        return input_offset + len(block)

    def inline_text(self, text: str, lineno: int) -> tuple[list[nodes.Node], list[Any]]:
        return [nodes.Text(text)], []

    def section(self, title: str, source: str, style: object, lineno: int, messages: Any) -> None:
        node = Title(title)
        node.style = style
        self.parent.append(node)

    def build_table(self, tabledata: Any, tableline: int) -> RstTable:
        table = RstTable()
        _, table.head, table.body = tabledata
        return table

    def explicit_list(self, blank_finish: bool) -> None:
        """The next comment or directive is read like the first."""

    def explicit_construct(self, match: re.Match[str]) -> tuple[list[nodes.Node], bool]:
        start = _DIRECTIVE.match(match.string)
        if start is None:
            return super().explicit_construct(match)  # type: ignore[misc,no-any-return]
        block = self.state_machine.get_first_known_indented(start.end(), strip_top=False)[0]
        node = DirectiveBlock()
        node.substitution = start[1] or ""
        node.name = start[2].lower()
        node.lines = block.data
        return [node], True

    def run_directive(self, *arguments: Any) -> tuple[list[nodes.Node], bool]:
        """Only a substitution that names its directive on its second line comes this way."""
        return [], True


_STATES = {
    state.__name__: type(state.__name__, (_OneLevel, state), {}) for state in states.state_classes
}


class _StatesOnDemand(dict[str, Any]):
    """docutils makes fifteen states for each list, which takes longer than reading the list."""

    def __init__(self, machine: "_Machine") -> None:
        self._machine = machine

    def __missing__(self, name: str) -> Any:
        self[name] = _STATES[name](self._machine)
        if hasattr(self._machine, "memo"):
            self[name].runtime_init()
        return self[name]


class _Machine(states.NestedStateMachine):
    def add_states(self, state_classes: Any) -> None:
        self.states = _StatesOnDemand(self)

    def attach_observer(self, observer: Any) -> None:
        """Nobody asks for line numbers."""


@cache
def settings() -> Any:
    values = frontend.get_default_settings(Parser)
    values.file_insertion_enabled = False
    values.raw_enabled = False
    return values


class BlockParser:
    def __init__(self) -> None:
        silent = utils.Reporter("", report_level=5, halt_level=5, stream=False)
        self.memo = SimpleNamespace(
            document=_ForgetfulTree(settings(), silent),
            reporter=silent,
            language=languages.get_language("en"),
            inliner=SimpleNamespace(adjust_uri=lambda address: address),
        )
        self._machine: Any = _Machine((), "Body")

    def parse(self, lines: list[str]) -> Iterator[nodes.Element]:
        for chunk in _chunks(lines):
            root: Any = nodes.Element()
            self._machine.run(StringList(chunk), 0, self.memo, root, match_titles=True)
            yield from root.children


def _chunks(lines: list[str]) -> Iterator[list[str]]:
    """docutils copies the rest of its input at each list, so a long page is read in parts."""
    start = 0
    in_table = False
    for at, line in enumerate(lines):
        if line[:1] in ("", " "):
            continue
        is_due = at - start >= CHUNK_LINES and not in_table and _starts_block(line, lines[at - 1])
        if is_due or at - start >= MAX_BLOCK_LINES:
            yield lines[start:at]
            start = at
        if _TABLE_BORDER.match(line):
            in_table = not in_table or any(lines[at + 1 : at + 2])
    yield lines[start:]


def _starts_block(line: str, previous: str) -> bool:
    if line.startswith("#."):  # its number depends on the items before it
        return False
    if not previous:
        return True
    if previous[0] == " ":
        return not _RULE.match(line)
    return bool(_ITEM.match(line))
