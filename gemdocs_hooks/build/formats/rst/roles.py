"""What Sphinx shows for a role such as :class:`~a.B`, as Markdown."""

import re
from collections.abc import Callable

from docutils import nodes

from gemdocs_hooks.build.formats.markdown_text import escaped_inline, inline_code
from gemdocs_hooks.build.formats.rst.project import codebase_of, reference_name
from gemdocs_hooks.build.formats.rst.scope import RstPage

_TITLED = re.compile(r"(.+?) ?(?<![\0<])<([^<>]++)>", re.S)
_OBJECT_PATH = re.compile(r"[~.]++[\w.]++")
_CALLED = {"func", "meth"}
_OBJECTS = _CALLED | {"class", "exc", "attr", "data", "const", "mod", "obj", "type", "deco", "any"}
_OBJECTS |= {"member", "macro", "struct", "enum", "enumerator", "var", "paramref"}
_NAMES = {"confval", "download", "envvar", "fixture", "keyword", "option", "setting", "token"}
_NAMES |= {"dir", "role"}
_LITERALS = {"", "code", "literal", "math", "file", "samp", "kbd", "command", "program", "regexp"}
_LITERALS |= {"mimetype", "makevar", "mailheader", "manpage", "expr", "texpr"}
_FORMS = {
    "strong": "**{}**",
    "emphasis": "*{}*",
    "dfn": "*{}*",
    "sup": "^{}",
    "superscript": "^{}",
    "sub": "_{}",
    "subscript": "_{}",
    "del": "~~{}~~",
    "strike": "~~{}~~",
    "pep": "PEP {}",
    "rfc": "RFC {}",
    "cve": "CVE-{}",
    "cwe": "CWE-{}",
}
_TRACKERS = {"issue", "issues", "pr", "pull", "ticket", "bug", "gh"}


def role_text(page: RstPage, role: str, text: str, markup: Callable[[str], str]) -> str:
    """`text` has a NUL for each backslash. `markup` converts the title that a reference shows."""
    name = _role_name(page, role, text)
    text = " ".join(text.split())
    if name == "raw":
        return ""
    if name in _LITERALS or name.startswith("code-"):
        return inline_code(nodes.unescape(text, restore_backslashes=name in ("math", "code", "")))
    title, target = _title_and_target(text)
    if name in _OBJECTS:
        return inline_code(title or _object_name(page, name, target))
    if name in _NAMES or name in page.project.code_roles:
        return inline_code(title or target)
    return escaped_inline(title) or _untitled(page, name, target, markup)


def _role_name(page: RstPage, role: str, text: str) -> str:
    """Where bare backticks name an object, a `.` or `~` before it is no part of the text."""
    if role or not _OBJECT_PATH.fullmatch(text):
        return page.roles.get(role, role).rpartition(":")[2]
    default = page.project.setting("default_role").rpartition(":")[2]
    return default if default in _OBJECTS else ""


def _title_and_target(text: str) -> tuple[str, str]:
    titled = _TITLED.fullmatch(text) if text.endswith(">") else None
    if titled:
        return nodes.unescape(titled[1]), nodes.unescape(titled[2])
    return "", nodes.unescape(text).removeprefix("!")


def _object_name(page: RstPage, role: str, target: str) -> str:
    name = target.lstrip("~.")
    first, dot, rest = name.partition(".")
    if target.startswith("~"):
        name = name.rpartition(".")[2]
    elif dot and _is_shorthand(page, first):
        name = rest
    if role in _CALLED and not name.endswith(")"):
        return f"{name}()"
    return f"@{name}" if role == "deco" else name


def _is_shorthand(page: RstPage, prefix: str) -> bool:
    """Whether `conf.py` has a table in which this private prefix stands for a module."""
    if not prefix.startswith("_"):
        return False
    codebase = codebase_of(page.includes.repository)
    meanings = [page.project.table(name).get(prefix) for name in page.project.settings]
    return codebase is not None and any(map(codebase.has_module, map(str, meanings)))


def _untitled(page: RstPage, role: str, target: str, markup: Callable[[str], str]) -> str:
    if role in ("ref", "numref"):
        label = reference_name(target)
        return markup(
            page.titles.get(label) or page.project.title_of_label(label)
        ) or escaped_inline(target)
    if role == "doc":
        return markup(page.project.title_of_page(target, page.path)) or escaped_inline(
            target.lstrip("/")
        )
    if role in ("guilabel", "menuselection"):
        return escaped_inline(re.sub(r"&(?=\S)", "", target).replace("-->", "→"))
    return escaped_inline(_numbered(page, role, target))


def _numbered(page: RstPage, role: str, target: str) -> str:
    link = page.project.table("extlinks").get(role)
    if isinstance(link, list) and "%s" in str(link[-1]):
        return str(link[-1]).replace("%s", target, 1)
    if role in _TRACKERS and target.isdigit():
        return f"#{target}"
    if role.startswith("su") and role in _FORMS and not target.lstrip("-").isalnum():
        target = f"({target})"
    return _FORMS.get(role, "{}").format(target)
