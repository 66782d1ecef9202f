"""Parses front matter as the host's js-yaml does: YAML 1.2 values, and no duplicate keys."""

import datetime
import re
from dataclasses import dataclass

import yaml

from gemdocs_hooks.check.config_file import MAX_DEPTH, ConfigFile, Where, too_deep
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


def parse_yaml(file: ConfigFile, span: slice) -> None:
    _FrontMatter(file, file.text[span], span.start).parse()


@dataclass(frozen=True)
class _FrontMatter:
    """The YAML `source`, which lies at `start` in the file."""

    file: ConfigFile
    source: str
    start: int

    def parse(self) -> None:
        if re.search(rf"(?:[\[{{]\s*+){{{MAX_DEPTH}}}", self.source):  # PyYAML is slow to give up
            raise too_deep()
        # PyYAML follows YAML 1.1, where these end a line.
        if odd := re.search("[\x85\u2028\u2029\ufeff]|\r(?!\n)", self.source):
            raise self._doubt(odd.start())
        try:
            root = yaml.compose(self.source, yaml.BaseLoader)
        except RecursionError:
            raise too_deep() from None
        except yaml.MarkedYAMLError as error:
            self._report_error(error)
        except (yaml.YAMLError, ValueError, OverflowError):
            raise self._doubt(0) from None
        else:
            self.file.data = self._value(root, ()) if root else None
            self.file.is_parsed = True

    def _report_error(self, error: yaml.MarkedYAMLError) -> None:
        offset = error.problem_mark.index if error.problem_mark else 0
        if "\t" in self.source and not _TAB_INDENT.search(self.source):
            raise self._doubt(offset)
        for pattern, problem, fix in _PROBLEMS:
            if re.search(pattern, f"{error.context} {error.problem}"):
                return self._report(offset, problem, fix)
        raise self._doubt(offset)

    def _report(self, offset: int, problem: str, fix: str) -> None:
        # A skill's loader has a laxer parser to fall back on, and an agent's may get one.
        if self.file.kind == "agent" and not self.file.is_refused("loose syntax"):
            raise self._doubt(offset)
        words = f"YAML syntax error in the front matter: {problem}"
        self.file.add_syntax(self.start + offset, problem, words, fix)

    def _doubt(self, offset: int) -> Exception:
        return self.file.doubt(self.start + offset)

    def _value(self, node: yaml.Node, where: Where) -> object:
        if len(where) > MAX_DEPTH:
            raise too_deep()
        offset = node.start_mark.index
        # Anchors and tags are rare here, and an alias can make a small file huge.
        if self.source.startswith(("&", "!"), offset):
            raise self._doubt(offset)
        self.file.offsets.setdefault(where, self.start + offset)
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*where, index)) for index, item in enumerate(node.value)]
        if not isinstance(node, yaml.ScalarNode):
            return self._mapping(node, where)
        if node.style:  # it is quoted, or a block
            return node.value
        if _RARE_SCALAR.fullmatch(node.value):
            raise self._doubt(offset)
        return _plain_value(node.value)

    def _mapping(self, node: yaml.Node, where: Where) -> dict[str, object]:
        mapping: dict[str, object] = {}
        for key, value in node.value:
            offset = key.start_mark.index
            if not isinstance(key, yaml.ScalarNode) or key.value == "<<":
                raise self._doubt(offset)
            inner = (*where, key.value)
            if key.value in mapping:
                fix = f"Keep one {subject(inner)}."
                self._report(offset, "a key is defined twice (duplicate)", fix)
            self.file.offsets[inner] = self.start + offset
            mapping[key.value] = self._value(value, inner)
        return mapping


def _plain_value(text: str) -> object:
    if _NUMBER.fullmatch(text):
        return float(text)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text, re.ASCII):
        return datetime.date.min  # no field takes a date, so only the type matters
    return _WORDS.get(text, text)
