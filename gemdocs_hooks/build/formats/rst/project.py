"""What a Sphinx project says of all its pages. Its `conf.py` is read, and never run."""

import ast
import posixpath
import re
from functools import cached_property
from typing import Any

from gemdocs_hooks.build.formats.base import Original, Repository
from gemdocs_hooks.build.formats.docstrings.codebase import Codebase
from gemdocs_hooks.build.formats.docstrings.definitions import parsed
from gemdocs_hooks.build.formats.includes import nearest_file, remembered, text_or_nothing

_REGISTRATION = re.compile(
    r"""\.add_(crossref|object)_type\(\s*+(?:directivename=)?["']([\w-]++)["'],"""
    r"""\s*+(?:rolename=)?["']([\w-]++)["']"""
)
_OPTION_ALIAS = re.compile(r"""\.add_directive\(\s*+["']([\w-]++)["'],\s*+Cmdoption\b""")
_UNDERLINE = r"(?P<rule>[!-/:-@\[-`{-~])(?P=rule){2,}+ *+$"
_TITLE = rf" *+(?P<title>\S.*+)\n *+{_UNDERLINE}"
_OVERLINE = r"(?: *+[!-/:-@\[-`{-~]{3,}+ *+\n)?"
_FIRST_TITLE = re.compile(rf"^{_TITLE}|^# ++(?P<heading>.++)", re.M)
_LABEL = re.compile(
    r"\.\. _`?(?P<label>[^`\n:]++)`?: *+\n"
    rf"(?=(?:\s*+\.\. .*+\n){{0,20}}+\s*+{_OVERLINE}{_TITLE})",
    re.M,
)
_MYST_LABEL = re.compile(r"^\((?P<label>[^\s()]++)\)=\s++#{1,6} ++(?P<title>.++)", re.M)


class SphinxProject:
    def __init__(self, repository: Repository | None, conf_path: str) -> None:
        self._repository = repository
        self.root = posixpath.dirname(conf_path)
        self.is_sphinx = bool(conf_path)
        self.settings = _constants(self._text(conf_path))
        self.kinds: dict[str, str] = {}
        """For each directive that an extension adds: crossref, object or option."""
        self.code_roles: set[str] = set()
        if conf_path:
            self._read_extensions()

    def setting(self, name: str) -> str:
        value = self.settings.get(name)
        return value if isinstance(value, str) else ""

    def table(self, name: str) -> dict[Any, Any]:
        value = self.settings.get(name)
        return value if isinstance(value, dict) else {}

    def title_of_label(self, label: str) -> str:
        return self._titles.get(label, "")

    def title_of_page(self, name: str, page: str) -> str:
        """`name` is as in `:doc:`: from the project's root if it starts with `/`."""
        folder = self.root if name.startswith("/") else posixpath.dirname(page)
        path = posixpath.normpath(posixpath.join(folder, name.lstrip("/")))
        return self._titles.get("/" + path, "")

    @cached_property
    def _titles(self) -> dict[str, str]:
        """By label, and by a page's path with `/` before it and no suffix."""
        titles: dict[str, str] = {}
        for path in self._files((".rst", ".txt", ".md")):
            text = self._text(path)
            titles |= labelled_titles(text)
            if first := _FIRST_TITLE.search(text, 0, 20_000):
                titles["/" + path.rpartition(".")[0]] = first["title"] or first["heading"]
        return titles

    def _read_extensions(self) -> None:
        for path in self._files((".py",)):
            if path.endswith("conf.py") or "ext" in path[len(self.root) :]:
                text = self._text(path)
                for kind, directive, role in _REGISTRATION.findall(text):
                    self.kinds[directive] = kind
                    self.code_roles.add(role)
                self.kinds |= dict.fromkeys(_OPTION_ALIAS.findall(text), "option")

    def _files(self, suffixes: tuple[str, ...]) -> list[str]:
        prefix = posixpath.join(self.root, "")
        names = self._repository.names() if self._repository else ()
        return sorted(name for name in names if name.startswith(prefix) and name.endswith(suffixes))

    def _text(self, path: str) -> str:
        data = self._repository.read(path) if self._repository else None
        return text_or_nothing(data).replace("\r\n", "\n")


def project_of(original: Original) -> SphinxProject:
    if original.repository is None:
        return SphinxProject(None, "")
    conf_path = nearest_file(original.repository, original.path, ["conf.py"])
    return remembered(original.repository, SphinxProject, conf_path)


def codebase_of(repository: Repository | None) -> Codebase | None:
    return None if repository is None else remembered(repository, Codebase)


def labelled_titles(text: str) -> dict[str, str]:
    """The title that follows each label."""
    matches = list(_LABEL.finditer(text))
    if ")=" in text:
        matches += _MYST_LABEL.finditer(text)
    return {reference_name(match["label"]): match["title"].strip() for match in matches}


def reference_name(name: str) -> str:
    return " ".join(name.lower().split())


def _constants(code: str) -> dict[str, Any]:
    """The names that are plainly assigned a literal. A dict keeps the entries that are one."""
    constants = {}
    tree = parsed(code)
    for statement in tree.body if tree else []:
        if isinstance(statement, ast.Assign):
            for target in statement.targets:
                if isinstance(target, ast.Name):
                    constants[target.id] = _literal(statement.value)
    return constants


def _literal(node: ast.expr | None) -> Any:
    if isinstance(node, ast.Dict):
        entries = zip(node.keys, node.values, strict=True)
        return {str(_literal(key)): _literal(value) for key, value in entries}
    if isinstance(node, ast.Tuple | ast.List):
        return list(map(_literal, node.elts))
    return node.value if isinstance(node, ast.Constant) else None
