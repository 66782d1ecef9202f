"""The shape of an expression or a variable, as far as it comes from an installed package."""

from gemdocs_hooks.code.typescript.annotations import annotated_shape, own_function
from gemdocs_hooks.code.typescript.expectations import Expectations
from gemdocs_hooks.code.typescript.imports import Imports, loaded_path
from gemdocs_hooks.code.typescript.inference import for_key, with_type_arguments
from gemdocs_hooks.code.typescript.nodes import (
    ancestors,
    contains,
    field,
    first_part,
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
        self._callees: dict[int, Shape] = {}
        self._overloads: dict[int, list[Overload]] = {}

    def shape(self, node: "Node | None") -> Shape:
        if node is None:
            return UNKNOWN
        return self._shapes.get(node.id) or self._once(node, _EXPRESSIONS.get(node.type))

    def pattern_shape(self, pattern: "Node | None") -> Shape:
        """Of what a declared name, or a pattern of names, is given."""
        if pattern is None:
            return UNKNOWN
        return self._shapes.get(pattern.id) or self._once(pattern, _given)

    def annotated(self, annotation: "Node | None") -> Shape:
        return annotated_shape(self, annotation)

    def declared(self, declaration: "Node") -> Shape:
        """Of a variable or a field."""
        annotation = field(declaration, "type")
        return self.annotated(annotation) if annotation else self.shape(field(declaration, "value"))

    def offered(self, call: "Node") -> list[Overload]:
        """The known overloads of what is called. If that is vague, it may have others."""
        callee = self.callee(call)
        return callee.constructors if call.type == "new_expression" else callee.calls

    def callee(self, call: "Node") -> Shape:
        if call.id not in self._callees:
            callee = field(call, "function") or field(call, "constructor")
            is_awaited = callee is not None and callee.type == "await_expression"
            self._callees[call.id] = self.shape(first_part(callee) if is_awaited else callee)
        return self._callees[call.id]

    def meant(self, call: "Node") -> list[Overload]:
        """The overloads that a call may mean. If none fits, those that take as many arguments."""
        if call.id not in self._overloads:
            offered = self.offered(call)
            self._overloads[call.id] = self._chosen(offered, call) if offered else []
        return self._overloads[call.id]

    def _chosen(self, overloads: list[Overload], call: "Node") -> list[Overload]:
        arguments = arguments_of(call)
        if len(overloads) > 1:
            by_count = [each for each in overloads if takes_so_many(each, len(arguments))]
            overloads = possible_overloads(overloads, arguments) or by_count
        if type_arguments := field(call, "type_arguments"):
            given = list(map(self.annotated, parts(type_arguments)))
            return [with_type_arguments(overload, given) for overload in overloads]
        if len(arguments) > 1 and arguments[0].type == "string":
            return for_key(overloads, arguments[0]) or overloads
        return overloads

    def _once(self, node: "Node", rule: "Callable[[Values, Node], Shape] | None") -> Shape:
        if rule is None:
            return UNKNOWN
        key = node.id
        self._shapes[key] = UNKNOWN  # what `const a = a.b` finds
        shape = self._shapes[key] = rule(self, node)
        return shape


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
        from gemdocs_hooks.code.typescript.own_classes import field_shape

        return field_shape(values, node, name)
    return member_shape(values.shape(owner), name)


def _this(values: Values, node: "Node") -> Shape:
    from gemdocs_hooks.code.typescript.own_classes import this_shape

    return this_shape(values, node)


def _own_class(values: Values, declaration: "Node", name: "Node") -> Shape:
    from gemdocs_hooks.code.typescript.own_classes import subclass_shape

    return subclass_shape(values, declaration)


def _has_await_inside(call: "Node") -> bool:
    """The grammar reads `await f<T>()` as `(await f)<T>()`."""
    callee = field(call, "function")
    return callee is not None and callee.type == "await_expression"


def _result(values: Values, call: "Node") -> Shape:
    callee = values.callee(call)
    if callee is UNKNOWN:
        return UNKNOWN
    result = result_shape(values.meant(call))
    if callee.is_vague:
        result = loosened(result)
    if not _has_await_inside(call):
        return result
    is_chained = call.parent is not None and call.parent.type in _CHAINING
    return UNKNOWN if is_chained else awaited_shape(result)


def _call(values: Values, node: "Node") -> Shape:
    path = loaded_path(node) if values.source.may_load_by_call else ""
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
        return _assigned_later(values, parent, pattern)
    return rule(values, parent, pattern)


def _assigned_later(values: Values, declaration: "Node", name: "Node") -> Shape:
    """For `let page;`, which one statement sets, as in a test's set-up."""
    if declaration.type != "variable_declarator" or field(declaration, "value"):
        return UNKNOWN
    statement = declaration.parent or declaration
    return values.shape(values.source.only_value(text(name), statement.parent))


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
    "arrow_function": own_function,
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
    "this": _this,
}
_PATTERNS: "dict[str, Callable[[Values, Node, Node], Shape]]" = {
    "array_pattern": lambda values, whole, _: element_shape(values.pattern_shape(whole)),
    "arrow_function": lambda values, function, _: values.expectations.parameter(function, 0, 1),
    "class_declaration": _own_class,
    "for_in_statement": _loop_variable,
    "function_declaration": lambda values, function, _: own_function(values, function),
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
    "variable_declarator": lambda values, declaration, _: values.declared(declaration),
}
