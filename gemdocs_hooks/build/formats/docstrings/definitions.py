"""What one Python file defines and imports."""

import ast
import inspect
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from gemdocs_hooks.build.formats.includes import editor_lines

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
_PROPERTIES = ("property", "attribute", "accessor")
_ACCESSORS = ("setter", "deleter", "getter", "expression", "register")


@dataclass(eq=False)
class PythonObject:
    kind: str
    """module, class, function, property or attribute"""
    module: str
    node: ast.AST | None = None
    doc: str = ""
    members: dict[str, "PythonObject | str"] = field(default_factory=dict)
    """A string is the dotted name of what was imported."""
    stars: list[str] = field(default_factory=list)
    """The modules from which it imports `*`."""
    exported: list[str] | None = None
    """Its `__all__`."""

    @property
    def decorators(self) -> list[str]:
        return decorators_of(self.node)


def parsed(text: str) -> ast.Module | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # someone else's invalid escapes
        try:
            return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def read_module(name: str, text: str, is_package: bool) -> PythonObject:
    module = PythonObject("module", name)
    if tree := parsed(text):
        module.doc = ast.get_docstring(tree) or ""
        package = name if is_package else name.rpartition(".")[0]
        _DefinitionReader(name, package, editor_lines(text)).read(tree.body, module)
    return module


def last_name(node: ast.AST) -> str:
    """For `a.b`, `a.b(1)` and `a.b[1]`: `b`."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    if isinstance(node, ast.Subscript):
        return last_name(node.value)
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def decorators_of(node: ast.AST | None) -> list[str]:
    return [last_name(decorator) for decorator in getattr(node, "decorator_list", [])]


def string_in(node: ast.AST | None) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return ""


class _DefinitionReader:
    def __init__(self, module: str, package: str, lines: list[str]) -> None:
        self._module = module
        self._package = package
        self._lines = lines

    def read(self, body: list[ast.stmt], owner: PythonObject) -> None:
        for statement, following in _statements(body):
            if isinstance(statement, FunctionNode):
                self._add_function(statement, owner)
            elif isinstance(statement, ast.ClassDef):
                self._add_class(statement, owner)
            elif isinstance(statement, ast.Import):
                self._add_import(statement, owner)
            elif isinstance(statement, ast.ImportFrom):
                self._add_import_from(statement, owner)
            else:
                for target in _targets(statement):
                    if isinstance(target, ast.Name):
                        self._add_attribute(target.id, statement, following, owner)

    def _add_function(self, node: FunctionNode, owner: PythonObject) -> None:
        decorators = decorators_of(node)
        known = owner.members.get(node.name)
        if known and decorators and decorators[-1] in _ACCESSORS:
            return
        if node.name == "__init__":
            self._add_instance_attributes(node, owner)
        is_property = any(word in name.lower() for name in decorators for word in _PROPERTIES)
        kind = "property" if is_property else "function"
        doc = ast.get_docstring(node) or getattr(known, "doc", "")
        node.body = []  # most of a file's tree, and no longer needed
        owner.members[node.name] = PythonObject(kind, self._module, node, doc)

    def _add_instance_attributes(self, constructor: FunctionNode, owner: PythonObject) -> None:
        for statement, following in _statements(constructor.body):
            for target in _targets(statement):
                if isinstance(target, ast.Attribute) and last_name(target.value) == "self":
                    self._add_instance_attribute(target.attr, statement, following, owner)

    def _add_instance_attribute(
        self, name: str, statement: ast.stmt, following: ast.stmt | None, owner: PythonObject
    ) -> None:
        if doc := self._attribute_doc(statement, following):
            annotation = getattr(statement, "annotation", None)
            node = annotation and ast.AnnAssign(ast.Name(name), annotation, None, 1)
            owner.members[name] = PythonObject("attribute", self._module, node, doc)

    def _add_class(self, node: ast.ClassDef, owner: PythonObject) -> None:
        definition = PythonObject("class", self._module, node, ast.get_docstring(node) or "")
        self.read(node.body, definition)
        owner.members[node.name] = definition

    def _add_import(self, node: ast.Import, owner: PythonObject) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            owner.members[alias.asname or top] = alias.name if alias.asname else top

    def _add_import_from(self, node: ast.ImportFrom, owner: PythonObject) -> None:
        origin = node.module or ""
        if node.level:
            package = self._package.rsplit(".", node.level - 1)[0]
            origin = f"{package}.{origin}".strip(".")
        for alias in node.names:
            if alias.name == "*":
                owner.stars.append(origin)
            else:
                owner.members[alias.asname or alias.name] = f"{origin}.{alias.name}"

    def _add_attribute(
        self, name: str, statement: ast.stmt, following: ast.stmt | None, owner: PythonObject
    ) -> None:
        value = getattr(statement, "value", None)
        if name == "__all__":
            owner.exported = [string_in(item) for item in getattr(value, "elts", [])] or None
            return
        doc = self._attribute_doc(statement, following)
        if not doc and isinstance(value, ast.Name) and value.id in owner.members:
            owner.members[name] = owner.members[value.id]
        elif doc or name not in owner.members:
            owner.members[name] = PythonObject("attribute", self._module, statement, doc)

    def _attribute_doc(self, statement: ast.stmt, following: ast.stmt | None) -> str:
        """The string below an assignment, or the `#:` comments above or beside it."""
        if isinstance(following, ast.Expr) and string_in(following.value):
            return inspect.cleandoc(string_in(following.value))
        start = statement.lineno - 1
        while start > 0 and self._lines[start - 1].lstrip().startswith("#:"):
            start -= 1
        comments = self._lines[start : statement.lineno - 1]
        if comments:
            return "\n".join(line.lstrip()[2:].removeprefix(" ") for line in comments)
        return self._lines[statement.lineno - 1].partition(" #: ")[2].strip()


def _statements(body: list[ast.stmt]) -> Iterator[tuple[ast.stmt, ast.stmt | None]]:
    """Each statement with the next one, also inside `if` and `try`. A first branch comes last."""
    for statement, following in zip(body, [*body[1:], None], strict=False):
        if isinstance(statement, ast.If):
            yield from _statements(statement.orelse)
            yield from _statements(statement.body)
        elif isinstance(statement, ast.Try | ast.With):
            yield from _statements(statement.body)
        else:
            yield statement, following


def _targets(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, ast.Assign):
        return statement.targets
    return [statement.target] if isinstance(statement, ast.AnnAssign) else []
