"""The directives `include` and `literalinclude`."""

import ast
import difflib
import posixpath
import re
import textwrap

from gemdocs_hooks.build.formats.docstrings.definitions import parsed
from gemdocs_hooks.build.formats.includes import (
    MAX_DEPTH,
    File,
    editor_lines,
    folders_upwards,
    in_ranges,
)
from gemdocs_hooks.build.formats.markdown_text import code_block
from gemdocs_hooks.build.formats.rst.inline import inline
from gemdocs_hooks.build.formats.rst.scope import Directive, RstScope, rst_lines
from gemdocs_hooks.core.safety import visible

MAX_DIFF_LINES = 4000
DirectiveOptions = dict[str, str]


def find_file(scope: RstScope, target: str, avoided: tuple[str, ...] = ()) -> File | None:
    """A path starts at the page, or with `/` at the folder of `conf.py`."""
    page = scope.page
    if not target.startswith("/"):
        folders = [posixpath.dirname(page.path), posixpath.dirname(scope.chain[-1])]
    elif page.project.is_sphinx:
        folders = [page.project.root]
    else:
        folders = folders_upwards(page.path)
    return page.includes.find(target.lstrip("/"), folders, avoided)


def include(scope: RstScope, directive: Directive) -> list[str]:
    options = directive.options
    if not scope.follows_includes or len(scope.chain) > MAX_DEPTH:
        return []
    file = find_file(scope, directive.argument, () if options else scope.chain)
    if file is None:
        return []
    lines = file.lines[_number(options, "start-line") : _number(options, "end-line")]
    text = _between("\n".join(lines), options)
    scope.page.includes.take([text])
    if not text.strip():
        return []
    if "literal" in options or "code" in options:
        return [code_block(text, options.get("code", ""))]
    if file.path.endswith(".md") and scope.syntax is scope.rst:
        return ["\n".join(rst_lines(text)).strip()]
    return scope.blocks(rst_lines(text), chain=(*scope.chain, file.path))


def literal_include(scope: RstScope, directive: Directive) -> list[str]:
    options = directive.options
    file = find_file(scope, directive.argument)
    if file is None:
        return []
    lines = _difference(scope, file, options["diff"]) if "diff" in options else _part(file, options)
    if not any(lines):
        return []
    code = "\n".join(scope.page.includes.take(lines))
    code = "\n".join([options.get("prepend", ""), code, options.get("append", "")])
    language = "diff" if "diff" in options else options.get("language") or file.language
    return captioned(scope, options, code_block(visible(code), language))


def captioned(scope: RstScope, options: DirectiveOptions, block: str) -> list[str]:
    caption = inline(scope.page, options.get("caption", ""))
    return [f"{caption.rstrip('.:')}:", block] if caption else [block]


def _number(options: DirectiveOptions, name: str) -> int | None:
    value = options.get(name, "")
    return int(value) if re.fullmatch(r"-?[0-9]{1,9}", value) else None


def _between(text: str, options: DirectiveOptions) -> str:
    """Unlike those of `literalinclude`, these marks cut inside a line."""
    if start := options.get("start-after"):
        text = text.partition(start)[2]
    if end := options.get("end-before"):
        text = text[: max(text.find(end), 0)]
    return text


def _part(file: File, options: DirectiveOptions) -> list[str]:
    """Sphinx applies the options in this order."""
    lines = file.lines
    if name := options.get("pyobject"):
        lines = _python_object(lines, name)
    lines = _up_to_mark(_from_mark(lines, options), options)
    if ranges := options.get("lines"):
        lines = [line for part in in_ranges(lines, ranges.split(",")) for line in part]
    if columns := _number(options, "dedent"):
        return [line[columns:] for line in lines]
    return editor_lines(textwrap.dedent("\n".join(lines))) if "dedent" in options else lines


def _from_mark(lines: list[str], options: DirectiveOptions) -> list[str]:
    mark = options.get("start-at") or options.get("start-after")
    if not mark:
        return lines
    for at, line in enumerate(lines):
        if mark in line:
            return lines[at:] if "start-at" in options else lines[at + 1 :]
    return []


def _up_to_mark(lines: list[str], options: DirectiveOptions) -> list[str]:
    mark = options.get("end-at") or options.get("end-before")
    if not mark:
        return lines
    for at, line in enumerate(lines):
        if mark in line and "end-at" in options:
            return lines[: at + 1]
        if mark in line and at > 0:
            return lines[:at]
    return []


def _python_object(lines: list[str], dotted: str) -> list[str]:
    node: ast.AST | None = parsed("\n".join(lines))
    for name in dotted.split("."):
        children = getattr(node, "body", [])
        node = next((child for child in children if getattr(child, "name", "") == name), None)
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return []
    first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
    return lines[first - 1 : node.end_lineno]


def _difference(scope: RstScope, file: File, older: str) -> list[str]:
    old = find_file(scope, older)
    if old is None or len(old.lines) + len(file.lines) > MAX_DIFF_LINES:
        return []
    return list(difflib.unified_diff(old.lines, file.lines, old.path, file.path, lineterm=""))
