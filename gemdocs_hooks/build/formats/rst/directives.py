"""What each directive of docutils, Sphinx and its usual extensions says, and any other too."""

import re
from collections.abc import Callable

from docutils.parsers.rst.directives import unicode_code

from gemdocs_hooks.build.formats.docstrings.definitions import parsed
from gemdocs_hooks.build.formats.markdown_text import code_block, escaped_inline
from gemdocs_hooks.build.formats.rst import autodoc, inclusion, objects, tables
from gemdocs_hooks.build.formats.rst.inline import inline, preformatted
from gemdocs_hooks.build.formats.rst.project import reference_name
from gemdocs_hooks.build.formats.rst.scope import Directive, RstScope, labelled

DirectiveWriter = Callable[[RstScope, Directive], list[str]]

_CHANGES = {
    "added": "Added in version",
    "changed": "Changed in version",
    "deprecated": "Deprecated since version",
    "removed": "Removed in version",
}
_CODE_LANGUAGES = {"doctest": "pycon", "testcode": "python", "testoutput": "text", "math": "latex"}
_CODE_NAME = re.compile(r"code|console|shell|prompt|script|python|jupyter|exec|plot|mermaid|uml")
_CODE_LINE = re.compile(
    r"\s*+(?:\$ |>>> |import |from \S++ import |def |class \w++[:(]|@\w|[\w.]++(?: = |\())|.*[{};]$"
)
_LOOKS = re.compile(
    r"class.*|name|width|height|scale|align|alt|icon|color|margin|padding|gutter|sync|selected"
    r"|open|link.*|target|linenos|no-?index|no-.*|hidden|columns|maxdepth|depth|include.*"
)


def write(scope: RstScope, directive: Directive) -> list[str]:
    name = directive.name
    domain, _, kind = name.rpartition(":")
    writer = _PROJECT_KINDS.get(scope.page.project.kinds.get(name, ""))
    if domain in ("", "py", "std", "js"):
        writer = _WRITERS.get(kind) or writer
    elif domain in ("c", "cpp"):
        writer = _nothing if kind.startswith(("namespace", "alias")) else objects.c_object
    elif domain.startswith("rst"):
        writer = objects.named_object
    return (writer or _unknown)(scope, directive)


def define_substitution(scope: RstScope, name: str, directive: Directive) -> None:
    if directive.name == "unicode":
        text = "".join(map(_character, directive.argument.partition(" .. ")[0].split()))
    elif directive.name == "replace":
        text = inline(scope.page, "\n".join(directive.content))
    elif directive.name == "image":
        text = escaped_inline(directive.options.get("alt", name))
    else:
        text = " " if "<br" in " ".join(directive.content) else ""
    scope.page.substitutions[name] = text
    scope.page.substitutions.setdefault(reference_name(name), text)


def _character(code: str) -> str:
    try:
        character: str = unicode_code(code)
    except ValueError:
        return ""
    return escaped_inline(character) if character.isprintable() else " "


def _nothing(scope: RstScope, directive: Directive) -> list[str]:
    return []


def _body(scope: RstScope, directive: Directive) -> list[str]:
    return scope.blocks(directive.body)


def _content(scope: RstScope, directive: Directive) -> list[str]:
    return scope.blocks(directive.content)


def _only(scope: RstScope, directive: Directive) -> list[str]:
    """The page is read as it is built for the web."""
    words = set(re.findall(r"\w+", directive.argument))
    is_for_print = words <= {"latex", "man", "texinfo", "epub", "text", "pdf", "or"}
    return [] if is_for_print or words == {"not", "html"} else _body(scope, directive)


def _admonition(scope: RstScope, directive: Directive) -> list[str]:
    label = "See also" if directive.name == "seealso" else directive.name.capitalize()
    return labelled(f"**{label}:**", scope.blocks(directive.content, has_titles=False))


def _titled(scope: RstScope, directive: Directive) -> list[str]:
    """A box, tab or table with a title of its own."""
    return tables.table_caption(scope, directive) + scope.blocks(directive.body, has_titles=False)


def _change(scope: RstScope, directive: Directive) -> list[str]:
    label = _CHANGES[directive.name.removeprefix("version").lstrip("-")]
    version, _, text = "\n".join(directive.arguments).replace("\n", " \n", 1).partition(" ")
    blocks = scope.nested([*text.strip().split("\n"), "", *directive.body])
    label = f"{label} {inline(scope.page, version)}" if version else label.split()[0]
    return labelled(f"**{label}:**", blocks) if blocks else [f"**{label}.**"]


def _code(scope: RstScope, directive: Directive) -> list[str]:
    language = _CODE_LANGUAGES.get(directive.name) or directive.argument or scope.page.language
    lines = directive.content if directive.name in ("math", "productionlist") else directive.body
    if not any(lines):
        lines = directive.arguments[1:]  # the blank line before the code was forgotten
    if "hide" in directive.options or not any(lines):
        return []
    block = code_block("\n".join(lines), language.partition(" ")[0])
    return inclusion.captioned(scope, directive.options, block)


def _code_tab(scope: RstScope, directive: Directive) -> list[str]:
    language, _, label = directive.argument.partition(" ")
    return [
        f"**{escaped_inline(label or language)}**",
        code_block("\n".join(directive.body), language),
    ]


def _parsed_literal(scope: RstScope, directive: Directive) -> list[str]:
    return [preformatted(scope.page, directive.content)]


def _figure(scope: RstScope, directive: Directive) -> list[str]:
    alt = escaped_inline(directive.options.get("alt", ""))
    if scope.has_headings and alt:
        alt = f"(Image: {alt})"
    return [alt, *scope.nested(directive.body)]


def _module(scope: RstScope, directive: Directive) -> list[str]:
    if not directive.name.startswith("js:"):
        scope.page.module = "" if directive.argument == "None" else directive.argument
    notes = ["**Deprecated.**"] if "deprecated" in directive.options else []
    return notes + scope.blocks(directive.body)


def _program(scope: RstScope, directive: Directive) -> list[str]:
    scope.page.program = "" if directive.argument == "None" else directive.argument
    return []


def _highlight(scope: RstScope, directive: Directive) -> list[str]:
    scope.page.language = directive.argument
    return []


def _role(scope: RstScope, directive: Directive) -> list[str]:
    name, _, base = directive.argument.lower().partition("(")
    if base:
        scope.page.roles[name.strip()] = base.strip(" )")
    return []


def _unknown(scope: RstScope, directive: Directive) -> list[str]:
    """A project's own directive. Its name becomes a label, and all its text is kept."""
    if re.fullmatch("auto[a-z_]+", directive.name):
        return autodoc.autodoc_blocks(scope, directive)
    if _holds_code(directive):
        lines = directive.body if any(directive.body) else directive.arguments
        return inclusion.captioned(scope, directive.options, code_block("\n".join(lines)))
    blocks = _labelled_text(scope, directive)
    if directive.argument and not any(directive.body):
        objects.mark_next_heading(scope, directive, blocks)
        return []
    return blocks


def _holds_code(directive: Directive) -> bool:
    lines = list(filter(None, directive.body))
    if any(line.lstrip().startswith(".. ") or line.endswith("::") for line in lines):
        return False
    if _CODE_NAME.search(directive.name):
        return bool(lines or directive.arguments[1:])
    code_lines = len(list(filter(_CODE_LINE.match, lines)))
    if 2 * code_lines > len(lines):
        return True
    return code_lines > 0 and parsed("\n".join(directive.body[:1000])) is not None


def _labelled_text(scope: RstScope, directive: Directive) -> list[str]:
    page = scope.page
    label = re.sub(r"[\W_]+", " ", directive.name).capitalize()
    options = dict(directive.options)
    version = "" if directive.argument else options.pop("version", "")
    level = page.level
    blocks = []
    if version and scope.has_headings:
        blocks.append(page.heading(level + 1, f"{label} {escaped_inline(version)}", ""))
    facts = _facts(options)
    if facts:
        label += f" ({inline(page, facts)})"
    # What an extension does with an include is unknown: it may show none of it.
    text = scope.blocks(directive.content, follows_includes=False)
    page.level = level
    return blocks + (labelled(f"**{label}:**", text) if text or facts else [])


def _facts(options: dict[str, str]) -> str:
    """The options that say something, as against those that choose a look."""
    telling = [name for name in options if options[name] and not _LOOKS.fullmatch(name)]
    return "; ".join(f"{name}: {options[name]}" for name in telling)


def _each(names: str, writer: DirectiveWriter) -> dict[str, DirectiveWriter]:
    return dict.fromkeys(names.split(), writer)


_WRITERS = {
    **_each("toctree contents index meta raw title sectnum target-notes header footer", _nothing),
    **_each("sectionauthor moduleauthor codeauthor tabularcolumns todo todolist", _nothing),
    **_each("default-domain default-role testsetup testcleanup highlightlang spelling", _nothing),
    **_each("graphviz graph digraph inheritance-diagram", _nothing),
    **_each("container div rst-class cssclass ifconfig hlist tabs tab-set tab-set-code", _body),
    **_each("grid grid-item card-carousel", _body),
    **_each("compound epigraph highlights pull-quote centered acks", _content),
    **_each("note tip hint important attention caution warning danger error seealso", _admonition),
    **_each("admonition topic sidebar rubric table dropdown collapse card grid-item-card", _titled),
    **_each("tab tab-item group-tab", _titled),
    **_each("deprecated versionadded versionchanged versionremoved", _change),
    **_each("version-deprecated version-added version-changed version-removed", _change),
    **_each("code code-block sourcecode code-cell doctest testcode testoutput", _code),
    **_each("math productionlist", _code),
    **_each("image figure", _figure),
    **_each("module currentmodule", _module),
    **_each("option cmdoption", objects.option),
    **_each("envvar confval describe object", objects.named_object),
    **_each("setting fixture", objects.crossref),
    **_each(" ".join(objects.PREFIXES), objects.code_object),
    **_each("include mdinclude", inclusion.include),
    "autosummary": autodoc.summary,
    "code-tab": _code_tab,
    "csv-table": tables.csv_table,
    "glossary": objects.glossary,
    "highlight": _highlight,
    "list-table": tables.list_table,
    "literalinclude": inclusion.literal_include,
    "only": _only,
    "parsed-literal": _parsed_literal,
    "program": _program,
    "role": _role,
}
_PROJECT_KINDS: dict[str, DirectiveWriter] = {
    "crossref": objects.crossref,
    "object": objects.named_object,
    "option": objects.option,
}
