"""`autoclass` and its like: an object's signature and docstring, from the repository's code."""

import re
from dataclasses import replace

from gemdocs_hooks.build.formats.docstrings.codebase import Codebase
from gemdocs_hooks.build.formats.docstrings.descriptions import (
    Found,
    MemberFilter,
    find_object,
    members_of,
    signature_of,
    text_of_object,
)
from gemdocs_hooks.build.formats.markdown_text import inline_code
from gemdocs_hooks.build.formats.rst.fields import described
from gemdocs_hooks.build.formats.rst.objects import Description, opening
from gemdocs_hooks.build.formats.rst.project import codebase_of
from gemdocs_hooks.build.formats.rst.scope import Directive, RstScope, rst_lines, sphinx_id

DEEPEST_MEMBER = 3
_LISTING_OPTIONS = ("members", "private-members", "special-members")
_NAME = re.compile(r"~?([\w.:]++)\s*+(.*+)")


def autodoc_blocks(scope: RstScope, directive: Directive) -> list[str]:
    """If the object is not found, there is only what the page itself says of it."""
    codebase = codebase_of(scope.page.includes.repository)
    asked = _NAME.match(directive.argument)
    name = asked[1].replace("::", ".") if asked else ""
    if directive.name == "automodule":
        scope.page.module = name
    located = _locate(scope, codebase, name, directive.name == "automodule") if codebase else None
    if not (asked and codebase and located):
        return _page_text_only(scope, name, directive)
    full_name, found = located
    writer = _AutodocWriter(
        replace(scope, syntax=scope.rst), codebase, _selection(scope, directive)
    )
    if found.definition.kind == "module":
        return writer.module(found, full_name) + scope.blocks(directive.body)
    return writer.section(found, full_name, asked[2], directive.body, scope)


def summary(scope: RstScope, directive: Directive) -> list[str]:
    """`autosummary`: each name with the start of its docstring."""
    codebase = codebase_of(scope.page.includes.repository)
    items = []
    for asked in filter(None, map(_NAME.match, directive.content)):
        located = _locate(scope, codebase, asked[1], is_module=False) if codebase else None
        start = located[1].definition.doc.partition("\n\n")[0] if located else ""
        lines = scope.page.includes.take(rst_lines(start))
        text = scope.blocks(lines, syntax=scope.rst, has_headings=False)
        items.append(described(inline_code(asked[1]), text))
    return ["\n".join(items)]


def _page_text_only(scope: RstScope, name: str, directive: Directive) -> list[str]:
    if not any(directive.body) or not name or directive.name == "automodule":
        return scope.blocks(directive.body)
    level = scope.page.level
    full_name = ".".join(filter(None, [scope.page.module, scope.owner, name]))
    blocks = opening(scope, Description(name, sphinx_id(full_name), []))
    blocks += scope.blocks(directive.body, owner=name, has_titles=False)
    scope.page.level = level
    return blocks


def _locate(
    scope: RstScope, codebase: Codebase, name: str, is_module: bool
) -> tuple[str, Found] | None:
    if is_module:
        module = codebase.module(name) or codebase.find(name)
        return (name, Found(name, module, None)) if module else None
    module_name = scope.page.module
    for prefix in (f"{module_name}.{scope.owner}", scope.owner, module_name, ""):
        full_name = ".".join(filter(None, [*prefix.split("."), name]))
        if found := find_object(codebase, full_name):
            return full_name, found
    return None


def _selection(scope: RstScope, directive: Directive) -> MemberFilter:
    options = {}
    for name, value in scope.page.project.table("autodoc_default_options").items():
        if value is not False and f"no-{name}" not in directive.options:
            options[name] = value if isinstance(value, str) else ""
    options |= directive.options
    listed = " ".join(options.get(name, "") for name in _LISTING_OPTIONS)
    return MemberFilter(
        named=tuple(re.findall(r"\w+", listed)),
        all_public=options.get("members") == "" or "inherited-members" in options,
        undocumented="undoc-members" in options,
        inherited="inherited-members" in options,
        excluded=tuple(re.findall(r"\w+", options.get("exclude-members", ""))),
    )


class _AutodocWriter:
    def __init__(self, scope: RstScope, codebase: Codebase, selection: MemberFilter) -> None:
        self._scope = scope
        self._codebase = codebase
        self._selection = selection

    def module(self, found: Found, name: str) -> list[str]:
        """Unlike an object's docstring, a module's may have sections."""
        page = self._scope.page
        level = page.level
        blocks = self._scope.blocks(self._docstring(found), styles=[], base_level=level)
        page.level = level
        return blocks + self._members(found, name)

    def section(
        self, found: Found, full_name: str, given: str, body: list[str], outer: RstScope
    ) -> list[str]:
        """`given` is a signature that the page writes itself, and `body` what it adds."""
        page = self._scope.page
        level = page.level
        is_member = found.owner is not None and found.owner.kind == "class"
        title = ".".join(full_name.split(".")[-2:]) if is_member else full_name
        shown_name = found.name if is_member else full_name
        signature = signature_of(self._codebase, found, shown_name)
        if given:
            signature = signature.partition(shown_name)[0] + shown_name + given
        blocks = opening(self._scope, Description(title, sphinx_id(full_name), [signature]))
        page.includes.take(blocks)
        owner = full_name.removeprefix(f"{page.module}.")
        blocks += self._scope.blocks(self._docstring(found), owner=owner, has_titles=False)
        blocks += outer.blocks(body, owner=owner, has_titles=False)
        blocks += self._members(found, full_name)
        page.level = level
        return blocks

    def _members(self, found: Found, full_name: str) -> list[str]:
        if full_name.count(".") > found.definition.module.count(".") + DEEPEST_MEMBER:
            return []
        takes_all = self._selection.all_public or found.definition.kind == "module"
        selection = replace(self._selection, named=(), all_public=takes_all)
        inner = _AutodocWriter(self._scope, self._codebase, selection)
        blocks = []
        for member in members_of(self._codebase, found.definition, self._selection):
            blocks += inner.section(member, f"{full_name}.{member.name}", "", [], self._scope)
        return blocks

    def _docstring(self, found: Found) -> list[str]:
        text = "\n\n".join(text_of_object(self._codebase, found))
        return self._scope.page.includes.take(rst_lines(text))
