"""What is kept of a module once it has been parsed: its names, and what each is bound to."""

import ast
from dataclasses import dataclass, field

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.formats.python.skeleton import PARSE_ERRORS, FunctionText
from gemdocs_hooks.build.formats.source_files import SourceFiles


@dataclass(eq=False)
class PackageCode:
    """The modules of one package: the one that is being read, or a neighbour."""

    package: Package
    files: SourceFiles
    modules: "dict[str, PythonModule]" = field(default_factory=dict)


@dataclass(eq=False)
class PythonModule:
    name: str
    code: PackageCode
    source_file: str = ""
    stub_file: str = ""
    is_compiled: bool = False
    is_package: bool = False
    children: "dict[str, PythonModule]" = field(default_factory=dict)

    def absolute(self, relative: str, level: int) -> str:
        """The module that `from ..relative import` means here."""
        if not level:
            return relative
        parts = self.name.split(".")
        kept = len(parts) - level + int(self.is_package)
        return ".".join(filter(None, [*parts[:kept], relative]))


@dataclass(eq=False, slots=True)
class BindingScope:
    """The body of a module or a class, in a source file or in a stub."""

    module: PythonModule
    file: str
    owner: "Class | None" = None
    doc: str = ""
    names: "dict[str, Binding]" = field(default_factory=dict)
    stars: "list[Import]" = field(default_factory=list)
    effects: list[ast.stmt] = field(default_factory=list)
    """The statements that do something other than bind a name."""
    typing_only: set[str] = field(default_factory=set)
    """The names that are bound under `if TYPE_CHECKING` alone."""
    runtime_only: set[str] = field(default_factory=set)
    """The names that it hides from type checkers, under `if not TYPE_CHECKING`."""
    deleted: set[str] = field(default_factory=set)

    @property
    def is_stub(self) -> bool:
        return not self.file.endswith(".py")

    def unconditional_calls(self) -> list[ast.Call]:
        """Those that a module makes as statements of their own, in no branch."""
        values = [node.value for node in self.effects if isinstance(node, ast.Expr)]
        return [call for call in values if isinstance(call, ast.Call) and not call.col_offset]


@dataclass(eq=False, slots=True)
class Binding:
    name: str
    scope: BindingScope
    line: int
    branch: int = field(default=0, init=False)
    """Tells apart the branches of `if` and `try`. It is 0 outside them."""
    rival: "Binding | None" = field(default=None, init=False)
    """What another branch binds to the same name."""
    is_uncertain: bool = field(default=False, init=False)
    """Whether the name may stand for something else when the code runs."""

    @property
    def is_doubtful(self) -> bool:
        """Whether it, or the class that holds it, may not be what is there when the code runs."""
        if self.is_uncertain or self.name in self.scope.typing_only:
            return True
        return self.scope.owner is not None and self.scope.owner.is_doubtful


@dataclass(eq=False, slots=True)
class Import(Binding):
    module: str
    member: str
    """Empty if it is the module itself that is bound."""
    is_reexport: bool = False
    """Whether it is spelt as one: `import a as a`."""
    is_starred: bool = False


@dataclass(eq=False, slots=True)
class Variable(Binding):
    value: ast.expr | None = None
    annotation: str = ""
    value_code: str = ""
    """Empty if it is long."""
    doc: str = ""


@dataclass(eq=False, slots=True)
class Function(Binding):
    text: FunctionText
    decorators: list[ast.expr]
    is_async: bool
    overloads: "tuple[Function, ...]" = ()
    """The overloads that come before it."""

    @property
    def doc(self) -> str:
        literal = self.text.doc_literal
        if literal.endswith('"""') and (literal[0] == "r" or "\\" not in literal):
            return literal.lstrip("rRuU")[3:-3]
        try:
            return docstring_in(ast.parse(literal).body)
        except PARSE_ERRORS:
            return ""

    def is_decorated(self, *names: str) -> bool:
        return any(last_name(decorator) in names for decorator in self.decorators)

    def tree(self) -> ast.FunctionDef | None:
        """The whole function, parsed now."""
        source = f"def f({self.text.parameters}):\n{self.text.body}"
        try:
            tree = ast.parse(source if self.text.body.strip() else source + " pass").body[0]
        except PARSE_ERRORS:
            return None
        return tree if isinstance(tree, ast.FunctionDef) else None


@dataclass(eq=False, slots=True)
class Class(Binding):
    bases: list[ast.expr]
    bases_code: str
    metaclass: ast.expr | None
    decorators: list[ast.expr]
    body: BindingScope

    @property
    def doc(self) -> str:
        return self.body.doc

    @property
    def is_enumeration(self) -> bool:
        return any(last_name(base).endswith(("Enum", "Flag")) for base in self.bases)

    def methods(self) -> list[Function]:
        return [member for member in self.body.names.values() if isinstance(member, Function)]


@dataclass(frozen=True, slots=True)
class External:
    """A name in the standard library, or in a package that has not been opened."""

    path: str
    importer: PackageCode


Definition = PythonModule | Class | Function | Variable | External


def last_name(node: ast.expr) -> str:
    """`c` for `a.b.c`, `a.b.c(x)` and `a.b.c[x]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def dotted_name(node: ast.expr | None) -> str:
    """`a.b.c` as text. It is empty for any other kind of expression."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (start := dotted_name(node.value)):
        return f"{start}.{node.attr}"
    return ""


def callee_name(node: ast.expr) -> str:
    """`a.b` for `a.b`, `a.b(x)`, `a.b(x)(y)` and `a.b[x]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return dotted_name(node)


def string_in(node: ast.expr | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def docstring_in(statements: list[ast.stmt]) -> str:
    if statements and isinstance(statements[0], ast.Expr):
        return string_in(statements[0].value)
    return ""


def arguments_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def assigned_in(statement: ast.AST) -> list[str]:
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def defaults_of(function: ast.FunctionDef) -> dict[str, ast.expr]:
    declared = function.args
    positional = zip(declared.args[::-1], declared.defaults[::-1], strict=False)
    keyword_only = zip(declared.kwonlyargs, declared.kw_defaults, strict=True)
    return {parameter.arg: value for parameter, value in (*positional, *keyword_only) if value}
