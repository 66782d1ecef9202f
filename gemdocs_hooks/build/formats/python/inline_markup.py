"""reStructuredText's and mkdocstrings' inline markup, as plain Markdown."""

import re

_MARKUP = re.compile(
    r"``(?P<literal>.+?)``(?!`)"
    r"|:(?:[\w-]++:)?(?P<role>[\w-]++):`++(?P<target>[^`]++)`++"
    r"|`(?P<title>[^`<]*+)<(?P<address>[^`>]++)>`__?"
    r"|`(?P<quoted>[^`]++)`(?P<link_mark>__?(?!\w))?"
    r"|\[(?P<label>`[^`]++`|[^][`]++)\]\[(?:[A-Za-z_]\w*+\.[\w.]++)?\]"
    r"|(?P<citation>\[[\w#-]++\])_(?!\w)"
    r"|(?<!\S)\|(?P<substitution>\w[\w.()-]*+)\|_?",
    re.DOTALL,
)
_PROSE_ROLES = ("ref", "doc", "term", "abbr", "guilabel", "dfn", "emphasis")
_NUMBERED_ROLES = {"pep": "PEP ", "rfc": "RFC ", "issue": "#", "pr": "#", "ticket": "#"}


def plain_inline(text: str) -> str:
    if "`" in text or "]" in text or "|" in text:
        return _MARKUP.sub(_replacement, text)
    return text


def _replacement(found: re.Match[str]) -> str:
    if found["literal"]:
        return found[0] if "`" in found["literal"] else f"`{found['literal']}`"
    if found["role"]:
        return _role(found["role"], found["target"])
    if found["address"]:
        return _link(found["title"].strip(), found["address"])
    if found["quoted"]:
        return found["quoted"] if found["link_mark"] else f"`{_shown_name(found['quoted'])}`"
    return found["label"] or found["citation"] or f"`{found['substitution']}`"


def _role(role: str, target: str) -> str:
    title, bracket, _ = target.rpartition("<")
    if bracket and target.endswith(">") and title.strip():
        target = title.strip()
    if role in _NUMBERED_ROLES:
        return _NUMBERED_ROLES[role] + target
    if role in _PROSE_ROLES:
        return target
    if role == "math":
        return f"`{target}`"
    # A first step such as `_orm` is a shorthand of the docs' own, and cannot be imported.
    return "`" + re.sub(r"^_[a-z]+\.(?=\w)", "", _shown_name(target.lstrip("!"))) + "`"


def _shown_name(target: str) -> str:
    """Without the marks that tell Sphinx how to find and to show it."""
    if target.startswith("~") and "." in target and "/" not in target:
        return target.lstrip("~.")
    return target[1:] if target[:1] == "." and target[1:2].isupper() else target


def _link(title: str, address: str) -> str:
    address = "".join(address.split())
    if "://" not in address:
        return title or address
    return f"[{title}]({address})" if title else address
