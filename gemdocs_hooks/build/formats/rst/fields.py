"""Field lists, among them the parameters and results of Sphinx's `:param x:` and its like."""

from gemdocs_hooks.build.formats.markdown_text import inline_code, list_item, paragraph
from gemdocs_hooks.build.formats.rst.inline import inline
from gemdocs_hooks.build.formats.rst.scope import RstScope, labelled

_GROUPS = {
    **dict.fromkeys(["param", "parameter", "arg", "argument"], "Parameters"),
    **dict.fromkeys(["key", "keyword", "kwarg", "kwparam"], "Keyword arguments"),
    **dict.fromkeys(["var", "ivar", "cvar"], "Variables"),
    **dict.fromkeys(["raise", "raises", "except", "exception", "throws"], "Raises"),
}
_TYPES = {"type", "vartype", "kwtype", "paramtype"}
_LABELS = {"return": "Returns", "rtype": "Return type", "yield": "Yields", "ytype": "Yield type"}
_FOR_SPHINX = {"meta", "orphan", "nosearch", "no-search", "tocdepth", "nocomments", "hide-toc"}


def write(scope: RstScope, fields: list[tuple[str, list[str]]]) -> list[str]:
    types = _types(scope, fields)
    blocks = []
    group = ""
    for name, body in fields:
        kind, _, subject = name.partition(" ")
        if kind in _FOR_SPHINX or (kind in _TYPES and subject in types):
            continue
        text = scope.nested(body)
        if kind not in _GROUPS or not subject:
            label = _LABELS.get(name) or inline(scope.page, name[:1].upper() + name[1:])
            blocks += labelled(f"**{label}:**", text) if text else []
            group = ""
            continue
        if group != _GROUPS[kind]:
            group = _GROUPS[kind]
            blocks.append(f"**{group}:**")
        blocks.append(described(_subject(scope, subject, types), text))
    return blocks


def described(term: str, description: list[str]) -> str:
    """A list item that names something and says what it is."""
    blocks = labelled(f"{paragraph(term)}:", description) if description else [paragraph(term)]
    return list_item("- ", "\n\n".join(blocks))


def _types(scope: RstScope, fields: list[tuple[str, list[str]]]) -> dict[str, str]:
    """For each parameter that is described, what its `:type x:` says."""
    named = [(*name.partition(" "), body) for name, body in fields]
    subjects = {subject for kind, _, subject, _ in named if kind in _GROUPS and subject}
    types = {}
    for kind, _, subject, body in named:
        if kind in _TYPES and subject in subjects:
            types[subject] = inline(scope.page, "\n".join(body))
    return types


def _subject(scope: RstScope, subject: str, types: dict[str, str]) -> str:
    """`subject` is a name, perhaps after its type."""
    if subject.endswith("`"):
        return inline(scope.page, subject)
    given_type, _, name = subject.rpartition(" ")
    shown_type = inline(scope.page, given_type) or types.get(subject)
    code = inline_code(name.replace("\\", "").lstrip("~."))
    return f"{code} ({shown_type})" if shown_type else code
