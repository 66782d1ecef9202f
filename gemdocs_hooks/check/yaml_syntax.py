"""Parses front matter as the host's js-yaml does: YAML 1.2 values, and no duplicate keys."""

import datetime
import re

import yaml

from gemdocs_hooks.check.document import MAX_DEPTH, Document, Where, parser_doubt, too_deep
from gemdocs_hooks.check.wording import subject

_WORDS = {
    spelling: value
    for word, value in (("true", True), ("false", False), ("null", None), ("~", None), ("", None))
    for spelling in (word, word.title(), word.upper())
}
_NUMBER = re.compile(r"(?:[-+]?\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_RARE_SCALAR = re.compile(r"[-+]?(?:0[box][\da-f_]+|\.inf|\.nan|[\d.]+_[\d._e]*)|<<", re.IGNORECASE)
_QUOTE = 'Put the whole value in quotes, as in `description: "Use when: ..."`.'
_INDENT = "Indent the keys of one level alike, with spaces, and put the whole of a value in quotes."
# Part of PyYAML's message, the problem, and its fix. Its messages may quote the file.
_PROBLEMS = (
    (
        "mapping values are not allowed",
        "an unquoted value holds a colon and a space, or a key has the wrong indentation",
        _QUOTE,
    ),
    (
        "scanning an alias|undefined alias",
        "an unquoted `*` starts an alias",
        'Put the value in quotes, as in `"*"`.',
    ),
    ("character '[@`%]' that cannot start", "an unquoted value starts with a symbol", _QUOTE),
    (r"character '\\t' that cannot start", "a tab is used for indentation", "Indent with spaces."),
    ("unknown escape", "a backslash starts an invalid escape", "Use single quotes, or `\\\\`."),
    ("quoted scalar.*end of stream", "a quote is unclosed", "Add the closing quote."),
    ("flow .*<stream end>|flow .*got ':'", "a bracket is unclosed", "Add the closing `]` or `}`."),
    ("could not find expected ':'", "a line is not `key: value`", "Add the colon and a space."),
    ("expected <block end>", "the indentation is wrong, or text follows a quote", _INDENT),
    ("sequence entries are not allowed", "a list starts on its key's line", "Write `[a, b]`."),
)
# PyYAML refuses every tab between tokens. js-yaml refuses one that indents the first list item.
_TAB_INDENT = re.compile(r":[ ]*\r?\n\t+(?:- |[\w-]+:\s)")


def parse_yaml(document: Document, span: slice, consequence: str) -> None:
    source = document.text[span]

    def report(offset: int, problem: str, fix: str) -> None:
        cause = f"YAML syntax error in the front matter: {problem}, so {consequence}."
        document.add_syntax(span.start + offset, problem, cause, fix)

    def doubt(offset: int) -> Exception:
        return parser_doubt("YAML", document.line_at(span.start + offset))

    def build(node: yaml.Node, where: Where) -> object:
        if len(where) > MAX_DEPTH:
            raise too_deep()
        start = node.start_mark.index
        # Anchors and tags are rare here, and an alias can make a small file huge.
        if source.startswith(("&", "!"), start):
            raise doubt(start)
        document.offsets.setdefault(where, span.start + start)
        if isinstance(node, yaml.SequenceNode):
            return [build(item, (*where, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            if not node.style and _RARE_SCALAR.fullmatch(node.value):
                raise doubt(start)
            return node.value if node.style else _plain_value(node.value)
        mapping: dict[str, object] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value == "<<":
                raise doubt(key.start_mark.index)
            inner = (*where, key.value)
            if key.value in mapping:
                report(
                    key.start_mark.index,
                    "a key is defined twice (duplicate)",
                    f"Keep one {subject(inner)}.",
                )
            document.offsets[inner] = span.start + key.start_mark.index
            mapping[key.value] = build(value, inner)
        return mapping

    if re.search(rf"(?:[\[{{]\s*+){{{MAX_DEPTH}}}", source):  # PyYAML is slow to give up on this
        raise too_deep()
    # PyYAML follows YAML 1.1, where these end a line.
    if odd := re.search("[\x85\u2028\u2029\ufeff]|\r(?!\n)", source):
        raise doubt(odd.start())
    try:
        root = yaml.compose(source, yaml.BaseLoader)
    except RecursionError:
        raise too_deep() from None
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        known = [p[1:] for p in _PROBLEMS if re.search(p[0], f"{error.context} {error.problem}")]
        if not known or ("\t" in source and not _TAB_INDENT.search(source)):
            raise doubt(offset) from None
        report(offset, *known[0])
    except (yaml.YAMLError, ValueError, OverflowError):
        raise doubt(0) from None
    else:
        document.data = build(root, ()) if root else None
        document.parsed = True


def _plain_value(text: str) -> object:
    if _NUMBER.fullmatch(text):
        return float(text)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text, re.ASCII):
        return datetime.date.min  # no field takes a date, so only the type matters
    return _WORDS.get(text, text)
