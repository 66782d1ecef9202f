"""The shape of an expression or a variable, as far as it comes from an installed package."""

from gemdocs_hooks.code.typescript.annotations import annotated_shape
from gemdocs_hooks.code.typescript.expectations import Expectations
from gemdocs_hooks.code.typescript.imports import Imports, loaded_path
from gemdocs_hooks.code.typescript.nodes import (
    ancestors,
    contains,
    field,
    first_part,
    has_word,
    key_of,
    parts,
    text,
)
from gemdocs_hooks.code.typescript.overloads import possible_overloads, takes_so_many
from gemdocs_hooks.code.typescript.shapes import UNKNOWN, Overload, Shape, loosened
from gemdocs_hooks.code.typescript.source import FUNCTIONS, WrittenFile
from gemdocs_hooks.code.typescript.types import (
    Type,
    awaited_shape,
    element_shape,
    member_shape,
    result_shape,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tree_sitter import Node

    from gemdocs_hooks.code.misuse import TableFinder

_CHAINING = {"member_expression", "call_expression", "subscript_expression", "non_null_expression"}


class Values:
    def __init__(self, source: WrittenFile, table_for: "TableFinder") -> None:
        self.source = source
        self.imports = Imports(table_for)
        self.expectations = Expectations(self)
        self._shapes: dict[int, Shape] = {}
        self._overloads: dict[int, list[Overload]] = {}

    def shape(self, node: "Node | None") -> Shape:
        rule = _EXPRESSIONS.get(node.type) if node else None
        return self._once(node, rule) if node and rule else UNKNOWN

    def pattern_shape(self, pattern: "Node | None") -> Shape:
        """Of what a declared name, or a pattern of names, is given."""
        return self._once(pattern, _given) if pattern else UNKNOWN

    def annotated(self, annotation: "Node | None") -> Shape:
        return annotated_shape(self, annotation)

    def offered(self, call: "Node") -> list[Overload]:
        """The known overloads of what is called. If that is vague, it may have others."""
        callee = self.callee(call)
        return callee.constructors if call.type == "new_expression" else callee.calls

    def callee(self, call: "Node") -> Shape:
        callee = field(call, "function") or field(call, "constructor")
        return self.shape(first_part(callee) if _has_await_inside(call) else callee)

    def meant(self, call: "Node") -> list[Overload]:
        """The overloads that a call may mean. If none fits, those that take as many arguments."""
        if call.id not in self._overloads:
            offered = self.offered(call)
            if len(offered) > 1:
                arguments = arguments_of(call)
                by_count = [each for each in offered if takes_so_many(each, len(arguments))]
                offered = possible_overloads(offered, arguments) or by_count
            self._overloads[call.id] = offered
        return self._overloads[call.id]

    def _once(self, node: "Node", rule: "Callable[[Values, Node], Shape]") -> Shape:
        if node.id not in self._shapes:
            self._shapes[node.id] = UNKNOWN  # what `const a = a.b` finds
            self._shapes[node.id] = rule(self, node)
        return self._shapes[node.id]


def arguments_of(call: "Node") -> "list[Node]":
    """A tagged template is taken for its one argument."""
    arguments = field(call, "arguments")
    return [arguments] if arguments and arguments.type != "arguments" else parts(arguments)


def _variable(values: Values, node: "Node") -> Shape:
    binding = values.source.binding(node)
    if binding and values.source.is_caught(binding):
        return _tested_class(values, node)
    return values.pattern_shape(binding)


def _tested_class(values: Values, error: "Node") -> Shape:
    """Inside `if (error instanceof Class)`."""
    for around in ancestors(error):
        test = first_part(field(around, "condition")) if around.type == "if_statement" else None
        is_test = text(field(test, "operator")) == "instanceof"
        is_about_it = is_test and text(field(test, "left")) == text(error)
        if is_about_it and contains(field(around, "consequence"), error):
            error_class = values.shape(field(test, "right"))
            return UNKNOWN if error_class.is_vague else result_shape(error_class.constructors)
        if around.type in FUNCTIONS:
            break
    return UNKNOWN


def _member(values: Values, node: "Node") -> Shape:
    owner = field(node, "object")
    name = text(field(node, "property"))
    if owner and owner.type == "this":
        return _own_field(values, node, name)
    return member_shape(values.shape(owner), name)


def _own_field(values: Values, use: "Node", name: str) -> Shape:
    for around in ancestors(use) if values.source.is_compiled else ():
        if around.type == "class_body":
            return _field_in(values, around, name)
        parent = around.parent
        has_own_this = around.type in FUNCTIONS and around.type != "arrow_function"
        if has_own_this and (parent is None or parent.type != "class_body"):
            break
    return UNKNOWN


def _field_in(values: Values, body: "Node", name: str) -> Shape:
    for member in parts(body):
        member_name = text(field(member, "name"))
        if member_name == name and member.type == "public_field_definition":
            return _declared(values, member)
        if member_name == "constructor":
            for parameter in parts(field(member, "parameters")):
                if text(field(parameter, "pattern")) == name and _is_field_too(parameter):
                    return values.annotated(field(parameter, "type"))
    return UNKNOWN


def _is_field_too(parameter: "Node") -> bool:
    return has_word(parameter, "accessibility_modifier") or has_word(parameter, "readonly")


def _has_await_inside(call: "Node") -> bool:
    """The grammar reads `await f<T>()` as `(await f)<T>()`."""
    callee = field(call, "function")
    return callee is not None and callee.type == "await_expression"


def _result(values: Values, call: "Node") -> Shape:
    result = result_shape(values.meant(call))
    if values.callee(call).is_vague:
        result = loosened(result)
    if not _has_await_inside(call):
        return result
    is_chained = call.parent is not None and call.parent.type in _CHAINING
    return UNKNOWN if is_chained else awaited_shape(result)


def _call(values: Values, node: "Node") -> Shape:
    path = loaded_path(node)
    if not path:
        return _result(values, node)
    module = values.imports.module(path)
    if module is None or not is_real_loader(values.source, node):
        return UNKNOWN
    if text(field(node, "function")) == "require":
        return module.required()
    return Type(["promise", ["shape", module.shape]], module.dependency, {}).shape()


def is_real_loader(source: WrittenFile, call: "Node") -> bool:
    """Whether `require` is Node's, or made by `createRequire`."""
    binding = source.binding(field(call, "function") or call)
    return binding is None or "createRequire(" in text(binding.parent)


def _cast(values: Values, node: "Node") -> Shape:
    operands = parts(node)
    return values.annotated(operands[1]) if len(operands) > 1 else values.shape(operands[0])


def _element(values: Values, node: "Node") -> Shape:
    index = field(node, "index")
    if index is None or index.type != "number":
        return UNKNOWN
    return element_shape(values.shape(field(node, "object")))


def _inner(values: Values, node: "Node") -> Shape:
    return values.shape(first_part(node))


def _given(values: Values, pattern: "Node") -> Shape:
    parent = pattern.parent
    rule = _PATTERNS.get(parent.type) if parent else None
    if parent is None or rule is None:
        return UNKNOWN
    is_annotated = field(parent, "type") is not None
    if not is_annotated and text(pattern) in values.source.reassigned:
        return UNKNOWN
    return rule(values, parent, pattern)


def _declared(values: Values, declaration: "Node", *_: "Node") -> Shape:
    annotation = field(declaration, "type")
    return values.annotated(annotation) if annotation else values.shape(field(declaration, "value"))


def _parameter(values: Values, parameter: "Node", pattern: "Node") -> Shape:
    annotation = field(parameter, "type")
    if annotation:
        return values.annotated(annotation)
    listed = parameter.parent
    if listed is None or listed.parent is None:
        return UNKNOWN
    named = [each for each in parts(listed) if text(field(each, "pattern")) != "this"]
    if parameter not in named:
        return UNKNOWN
    return values.expectations.parameter(listed.parent, named.index(parameter), len(named))


def _entry(values: Values, entry: "Node", pattern: "Node") -> Shape:
    return member_shape(values.pattern_shape(entry.parent), text(key_of(entry)))


def _loop_variable(values: Values, loop: "Node", pattern: "Node") -> Shape:
    if text(field(loop, "operator")) != "of":
        return UNKNOWN
    return element_shape(values.shape(field(loop, "right")))


def _imported(values: Values, clause: "Node", pattern: "Node") -> Shape:
    module = values.imports.module_of(clause)
    if module is None:
        return UNKNOWN
    name = text(field(clause, "name"))
    if clause.type == "import_clause" or name == "default":
        return module.default()
    if clause.type == "import_require_clause":
        return module.required()
    return member_shape(module.shape, name) if name else module.shape


_EXPRESSIONS: "dict[str, Callable[[Values, Node], Shape]]" = {
    "as_expression": _cast,
    "await_expression": lambda values, node: awaited_shape(_inner(values, node)),
    "call_expression": _call,
    "identifier": _variable,
    "member_expression": _member,
    "nested_identifier": _member,
    "new_expression": _call,
    "non_null_expression": _inner,
    "parenthesized_expression": _inner,
    "satisfies_expression": _inner,
    "subscript_expression": _element,
}
_PATTERNS: "dict[str, Callable[[Values, Node, Node], Shape]]" = {
    "array_pattern": lambda values, whole, _: element_shape(values.pattern_shape(whole)),
    "arrow_function": lambda values, function, _: values.expectations.parameter(function, 0, 1),
    "for_in_statement": _loop_variable,
    "import_clause": _imported,
    "import_require_clause": _imported,
    "import_specifier": _imported,
    "namespace_import": _imported,
    "object_pattern": lambda values, whole, key: member_shape(
        values.pattern_shape(whole), text(key)
    ),
    "optional_parameter": _parameter,
    "pair_pattern": _entry,
    "required_parameter": _parameter,
    "variable_declarator": _declared,
}
