"""Directives that describe something by name. Each gets a section, with the anchor Sphinx gives."""

import re
import textwrap
from typing import NamedTuple

from gemdocs_hooks.build.formats.markdown_text import code_block, inline_code
from gemdocs_hooks.build.formats.rst.inline import inline
from gemdocs_hooks.build.formats.rst.scope import Directive, RstScope, Target, sphinx_id

# For each of Python's and JavaScript's directives, what is written before a signature.
PREFIXES = {
    **dict.fromkeys(["function", "method", "attribute", "data"], ""),
    **dict.fromkeys(["decorator", "decoratormethod"], "@"),
    **dict.fromkeys(["coroutinefunction", "coroutinemethod"], "async "),
    **{name: f"{name} " for name in ("class", "exception", "property", "type")},
    **{name: f"{name} " for name in ("classmethod", "staticmethod", "abstractmethod")},
}
_FLAGS = ("abstractmethod", "classmethod", "staticmethod", "async", "final")
_OPTION_NAME = re.compile(r"(?:^|, )([-+/]{0,2}[^\s=,\[]++)")
_C_NAME = re.compile(r"\(\*(\w++)\)|(?<![\w:~])([\w:~]++)\s*+(?:[(=\[]|:\s|$)")
_GLOSSARY_ENTRY = re.compile(
    r"^(?P<terms>(?:(?!\.\. |: )\S.*+\n)++)(?P<definition>(?:(?::? .*+)?\n)*+)", re.M
)


class Description(NamedTuple):
    title: str
    anchor: str
    signatures: list[str]
    owner: str = ""
    """The class that holds what is described inside it."""


def object_section(scope: RstScope, description: Description, body: list[str]) -> list[str]:
    page = scope.page
    level = page.level
    blocks = opening(scope, description)
    blocks += scope.blocks(body, owner=description.owner, has_titles=False)
    page.level = level
    return blocks


def opening(scope: RstScope, description: Description) -> list[str]:
    """Its heading, and its signatures unless they say no more."""
    title = inline_code(description.title)
    blocks = []
    if scope.has_headings:
        blocks.append(scope.page.heading(scope.page.level + 1, title, description.anchor))
    if not all(map(description.title.endswith, description.signatures)):
        blocks.append(code_block("\n".join(description.signatures)))
    return blocks or [title]


def code_object(scope: RstScope, directive: Directive) -> list[str]:
    """A Python or JavaScript function, class and so on."""
    kind = directive.name.rpartition(":")[2]
    options = directive.options
    signatures = _signatures(directive)
    path = _inside(scope.owner, re.split(r"[(\[\s]", signatures[0])[0])
    module = "" if directive.name.startswith("js:") else options.get("module", scope.page.module)
    full_name = f"{module}.{path}" if module else path
    prefix = _flags(options) + PREFIXES.get(kind, "")
    title = full_name
    if "." in path or kind.endswith(("method", "attribute")):
        title = ".".join(full_name.split(".")[-2:])
    else:
        prefix += full_name.removesuffix(path)
    shown = [prefix + signature + _typed_value(options) for signature in signatures]
    owner = path if kind in ("class", "exception") else path.rpartition(".")[0]
    return object_section(
        scope, Description(title, sphinx_id(full_name), shown, owner), directive.body
    )


def c_object(scope: RstScope, directive: Directive) -> list[str]:
    """Sphinx's anchors for C++ encode the types, so those get the name alone."""
    signatures = _signatures(directive)
    found = _C_NAME.search(signatures[0])
    name = (found[1] or found[2]) if found else signatures[0]
    path = f"{scope.owner}.{name}" if scope.owner else name
    anchor = sphinx_id(f"c.{path}" if directive.name.startswith("c:") else path)
    return object_section(scope, Description(path, anchor, signatures, path), directive.body)


def option(scope: RstScope, directive: Directive) -> list[str]:
    signatures = _signatures(directive)
    first = "".join(_OPTION_NAME.findall(signatures[0])[:1])
    kind = "" if first.startswith(("-", "/")) else "arg"
    anchor = sphinx_id(f"cmdoption-{scope.page.program}-{kind}-{first}")
    return object_section(scope, Description(", ".join(signatures), anchor, []), directive.body)


def named_object(scope: RstScope, directive: Directive) -> list[str]:
    """A setting, environment variable, command or whatever else a project describes."""
    kind = directive.name.removeprefix("std:").removeprefix("rst:")
    signatures = _signatures(directive)
    name = signatures[0]
    anchor = "" if kind in ("describe", "object") else sphinx_id(f"{kind}-{name}")
    if scope.page.project.kinds.get(kind) == "object":
        # An extension that parses its signatures names them by their first word, as of a command.
        scope.page.program = re.split(r"[\s(]", name)[0]
        anchor = sphinx_id(f"{kind}-{scope.page.program}")
    facts = [f":{key}: {directive.options.get(key, '')}" for key in ("type", "default")]
    description = Description(name, anchor, signatures)
    return object_section(scope, description, [*facts, "", *directive.body])


def crossref(scope: RstScope, directive: Directive) -> list[str]:
    """A mark for the heading below. With a body of its own it is a section."""
    if any(directive.body):
        return named_object(scope, directive)
    mark_next_heading(scope, directive, [])
    return []


def mark_next_heading(scope: RstScope, directive: Directive, text: list[str]) -> None:
    name = directive.argument
    target = Target(name, sphinx_id(f"std-{directive.name}-{name}"), text)
    scope.page.targets.append(target)


def glossary(scope: RstScope, directive: Directive) -> list[str]:
    page = scope.page
    level = page.level
    blocks = []
    for entry in _GLOSSARY_ENTRY.finditer("\n".join([*directive.body, ""])):
        terms = [line.partition(" : ")[0] for line in entry["terms"].splitlines()]
        title = ", ".join(inline(page, term) for term in terms)
        if scope.has_headings:
            title = page.heading(level + 1, title, sphinx_id(f"term-{terms[0]}"))
        definition = textwrap.dedent(re.sub(r"(?m)^: ", "  ", entry["definition"]))
        blocks += [title, *scope.blocks(definition.split("\n"))]
    page.level = level
    return blocks


def _signatures(directive: Directive) -> list[str]:
    """One to a line, unless a line ends in a backslash or inside brackets."""
    signatures: list[str] = []
    open_brackets = 0
    for line in "\n".join(directive.arguments).replace("\\\n", " ").split("\n"):
        text = re.sub(r"\\(?=[*_])", "", " ".join(line.split()))
        if open_brackets > 0 and len(signatures[-1]) < 5000:
            signatures[-1] += f" {text}"
        else:
            signatures.append(text)
        open_brackets += text.count("(") - text.count(")")
    return signatures


def _inside(owner: str, name: str) -> str:
    """A member may be written with its class or without."""
    return f"{owner}.{name}" if owner and not f"{name}.".startswith(f"{owner}.") else name


def _flags(options: dict[str, str]) -> str:
    return "".join(f"{flag} " for flag in _FLAGS if flag in options)


def _typed_value(options: dict[str, str]) -> str:
    text = f": {options['type']}" if options.get("type") else ""
    return f"{text} = {options['value']}" if options.get("value") else text
