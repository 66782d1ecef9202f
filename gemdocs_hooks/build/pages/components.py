"""Reads an HTML or MDX tag, and writes out the text that a component holds in its attributes."""

import html
import re
from typing import NamedTuple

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
_LABELS = ("label", "title", "caption", "summary")
_PARAMETERS = ("path", "body", "query", "header", "name")
_DEEPEST_LIST = 6


class Tag(NamedTuple):
    name: str
    is_closing: bool
    is_empty: bool
    """It closes itself, as `<Check />` does."""
    values: dict[str, str]
    scripts: list[str]
    """The values in braces, other than plain strings."""
    end: int


class TagReader:
    def __init__(self, text: str) -> None:
        self._text, self._braces_close = text, True

    def read(self, start: int) -> Tag | None:
        if not (name := _NAME.match(self._text, start)):
            return None
        values, scripts, at = {}, [], name.end()
        while not (end := _END.match(self._text, at)):
            if not (attribute := _ATTRIBUTE.match(self._text, at)):
                return None
            at, value = attribute.end(), attribute[2] or attribute[3] or attribute[4]
            if self._text.startswith("{", at):
                if not (script := self._script(at)):
                    return None
                at += len(script)
                if re.fullmatch(_STRING, script[1:-1].strip()):
                    value = _string(script[1:-1].strip())
                else:
                    scripts.append(script)
            if value:
                values[attribute[1]] = " ".join(value.split())
        return Tag(name[2], bool(name[1]), bool(end[1]), values, scripts, end.end())

    def _script(self, start: int) -> str:
        if not self._braces_close:
            return ""
        depth = 0
        for token in _SCRIPT_TOKEN.finditer(self._text, start):
            depth += (token[0] == "{") - (token[0] == "}")
            if not depth and _may_follow_attribute(self._text, token.end()):
                return self._text[start : token.end()]
            if not depth:
                break
        self._braces_close = False  # to read this far again for every tag would be quadratic
        return ""


def _may_follow_attribute(text: str, at: int) -> bool:
    return text[at : at + 1].isspace() or text.startswith((">", "/>"), at)


def component_text(tag: Tag) -> str:
    """Markdown for what the attributes say. A parameter becomes a list item that names it."""
    values = {name: html.unescape(value) for name, value in tag.values.items()}
    parts = [f"**{values[name]}**" for name in _LABELS if name in values]
    parameter = next((values[name] for name in _PARAMETERS if name in values), "")
    if parameter and tag.name.endswith(("Field", "Param", "Property")):
        default = f"default: {values['default']}" if "default" in values else ""
        details = ", ".join(filter(None, (values.get("type"), default)))
        parts = [f"- `{parameter}`" + f" ({details})" * bool(details) + ":"]
    elif parameter and not parts:
        parts = [f"**{parameter}**"]
    parts += [values["description"]] if "description" in values else []
    parts += [f"`{values['text']}`"] if "text" in values else []
    return " ".join(parts) + "".join(map(_records, tag.scripts))


def _records(script: str) -> str:
    """Objects such as `{name: 'port', type: 'number', description: '…'}`, as a nested list."""
    parts: list[str] = []
    depth, open_items = 0, list[int]()
    for token in _FIELD.finditer(script):
        depth += (token[0] == "{") - (token[0] == "}")
        while open_items and open_items[-1] > depth:
            open_items.pop()
        if not token[1] or not (value := _string(token[2])):
            continue
        is_open = open_items[-1:] == [depth]
        if token[1] == "text":
            parts.append(f" `{value}`")
        elif token[1] == "type":
            parts.append(f" (`{value}`)")
        elif is_open or token[1] == "description":
            parts.append(f": {value}")
        else:
            name = f"`{value}`" if token[1] == "name" else f"**{value}**"
            parts.append(f"\n{'  ' * min(len(open_items), _DEEPEST_LIST)}- {name}")
            open_items.append(depth)
    return "".join(parts) + "\n\n" * bool(parts)


def _string(literal: str) -> str:
    text = literal[1:-1]
    if literal[0] == "(":
        text = re.sub(r"<[^<>]*+>|\{' '\}", "", re.sub(r"</?code>", "`", text))
    return " ".join(re.sub(r"""\\(['"`\\])""", r"\1", text).split())
