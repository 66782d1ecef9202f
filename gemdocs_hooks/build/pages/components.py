"""Reads an HTML or MDX tag, and writes out the text that a component holds in its attributes."""

import html
import re
from typing import NamedTuple

from gemdocs_hooks.build.pages.callouts import callout_label
from gemdocs_hooks.build.pages.notation import WARNING_KINDS

_NAME = re.compile(r"<(/?)([A-Za-z][\w.]*+)")
_ATTRIBUTE = re.compile(
    r"""\s++(?:([\w:@.-]++)(?:\s?=\s?(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>{]++)|(?=\{)))?|(?=\{))"""
)
_END = re.compile(r"\s*+(/?)>")
_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|`(?:[^`\\]|\\.)*+`"""
_SCRIPT_TOKEN = re.compile(rf"[{{}}]|\\.|{_STRING}", re.S)
_ELEMENT = r"\(\s*+<(?:[^()]|\([^()]*+\))*+\)"
_FIELD = re.compile(
    rf"[{{}}]|\\.|\b(name|title|type|description|text):\s*+({_STRING}|{_ELEMENT})|{_STRING}", re.S
)
_DEPTH_CHANGES = {"{": 1, "}": -1}
_LABELS = ("label", "title", "caption", "summary")
_PARAMETERS = ("path", "body", "query", "header", "name")
_KINDS = ("type", "variant", "kind", "severity")
_DEEPEST_LIST = 6
# Any other name in capitals is a component's, or a placeholder.
_SHOUTED_TAGS = {
    "BR",
    "HR",
    "SUP",
    "SUB",
    "DEL",
    "TABLE",
    "THEAD",
    "TBODY",
    "TR",
    "TH",
    "TD",
    "PRE",
}


class Tag(NamedTuple):
    name: str
    is_closing: bool
    is_empty: bool
    """It closes itself, as `<Check />` does."""
    values: dict[str, str]
    scripts: list[str]
    """The values in braces, other than plain strings."""
    start: int
    end: int

    @property
    def has_values(self) -> bool:
        return bool(self.values or self.scripts)


class TagReader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._braces_close = True

    def read(self, start: int) -> Tag | None:
        opening = _NAME.match(self._text, start)
        if not opening:
            return None
        values: dict[str, str] = {}
        scripts: list[str] = []
        at = opening.end()
        while not (end := _END.match(self._text, at)):
            at = self._read_attribute(at, values, scripts)
            if not at:
                return None
        name = tag_name(opening[2])
        return Tag(name, bool(opening[1]), bool(end[1]), values, scripts, start, end.end())

    def _read_attribute(self, start: int, values: dict[str, str], scripts: list[str]) -> int:
        """Adds it to `values` or `scripts`. Gives where it ends, or 0 if there is none."""
        attribute = _ATTRIBUTE.match(self._text, start)
        if not attribute:
            return 0
        end = attribute.end()
        value = attribute[2] or attribute[3] or attribute[4]
        if self._text.startswith("{", end):
            script = self._script(end)
            if not script:
                return 0
            end += len(script)
            value = _constant(script)
            if value is None:
                scripts.append(script)
        if value:
            values[attribute[1] or ""] = " ".join(value.split())
        return end

    def _script(self, start: int) -> str:
        if not self._braces_close:
            return ""
        depth = 0
        for token in _SCRIPT_TOKEN.finditer(self._text, start):
            depth += _DEPTH_CHANGES.get(token[0], 0)
            if not depth and _may_follow_attribute(self._text, token.end()):
                return self._text[start : token.end()]
            if not depth:
                break
        self._braces_close = False  # to read this far again for every tag would be quadratic
        return ""


def tag_name(written: str) -> str:
    return written.lower() if written in _SHOUTED_TAGS else written


def _constant(script: str) -> str | None:
    """The string or number between the braces, if that is all."""
    expression = script[1:-1].strip()
    if re.fullmatch(_STRING, expression):
        return _string(expression)
    return expression if expression.isdecimal() else None


def _may_follow_attribute(text: str, at: int) -> bool:
    return text[at : at + 1].isspace() or text.startswith((">", "/>"), at)


def component_text(tag: Tag) -> str:
    """Markdown for what the attributes say. A parameter becomes a list item that names it."""
    if tag.is_closing:
        return ""
    values = {name: html.unescape(value) for name, value in tag.values.items()}
    parameter = next((values[name] for name in _PARAMETERS if name in values), "")
    if parameter and tag.name.endswith(("Field", "Param", "Property")):
        parts = [_parameter_item(parameter, values)]
    else:
        parts = _labels(tag.name, values, parameter)
    if "description" in values:
        parts.append(values["description"])
    if "text" in values:
        parts.append(f"`{values['text']}`")
    return " ".join(parts) + "".join(map(_records, tag.scripts))


def _parameter_item(parameter: str, values: dict[str, str]) -> str:
    details = []
    if "type" in values:
        details.append(values["type"])
    if "default" in values:
        details.append(f"default: {values['default']}")
    if not details:
        return f"- `{parameter}`:"
    return f"- `{parameter}` ({', '.join(details)}):"


def _labels(component: str, values: dict[str, str], parameter: str) -> list[str]:
    titles = [values[name] for name in _LABELS if name in values]
    if parameter and not titles:
        titles = [parameter]
    labels = [f"**{title}**" for title in titles]
    if warning := _warning_kind(component, values):
        labels[:1] = [callout_label(warning, *titles[:1])]
    return labels


def _warning_kind(component: str, values: dict[str, str]) -> str:
    if "text" in values:
        return ""  # a badge, whose kind is only its colour
    for kind in (component, *(values.get(name, "") for name in _KINDS)):
        if kind.lower() in WARNING_KINDS:
            return kind
    return ""


def _records(script: str) -> str:
    """Objects such as `{name: 'port', type: 'number', description: '…'}`, as a nested list."""
    parts: list[str] = []
    depth = 0
    item_depths: list[int] = []
    for token in _FIELD.finditer(script):
        depth += _DEPTH_CHANGES.get(token[0], 0)
        while item_depths and item_depths[-1] > depth:
            item_depths.pop()
        if token[1] and (value := _string(token[2])):
            parts.append(_field_text(token[1], value, depth, item_depths))
    return "".join(parts) + "\n\n" if parts else ""


def _field_text(field: str, value: str, depth: int, item_depths: list[int]) -> str:
    """An object's first name or title opens an item, and is added to `item_depths`."""
    if field == "text":
        return f" `{value}`"
    if field == "type":
        return f" (`{value}`)"
    if field == "description" or item_depths[-1:] == [depth]:
        return f": {value}"
    indent = "  " * min(len(item_depths), _DEEPEST_LIST)
    item_depths.append(depth)
    name = f"`{value}`" if field == "name" else f"**{value}**"
    return f"\n{indent}- {name}"


def _string(literal: str) -> str:
    text = literal[1:-1]
    if literal[0] == "(":
        text = re.sub(r"<[^<>]*+>|\{' '\}", "", re.sub(r"</?code>", "`", text))
    return " ".join(re.sub(r"""\\(['"`\\])""", r"\1", text).split())
