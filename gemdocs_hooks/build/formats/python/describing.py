"""Fills in a symbol's signature, parameters, deprecation and doc from its definition."""

import ast
import re
from functools import cache

from gemdocs_hooks.build.formats.python import parameters as parameter_lists
from gemdocs_hooks.build.formats.python.analysis import Analysis
from gemdocs_hooks.build.formats.python.decorators import is_property
from gemdocs_hooks.build.formats.python.definitions import (
    Class,
    External,
    Function,
    Variable,
    callee_name,
    last_name,
)
from gemdocs_hooks.build.formats.python.doc_blocks import list_item
from gemdocs_hooks.build.formats.python.docstrings import Doc, read_docstring
from gemdocs_hooks.build.formats.python.history import history_in
from gemdocs_hooks.build.formats.python.notices import Notices, notice_in_prose, tidied
from gemdocs_hooks.build.formats.python.parameters import Parameter, compact, parameters_of
from gemdocs_hooks.core.symbols import Symbol

MOST_OVERLOADS = 4
_ALIAS_KINDS = ("Union", "Optional", "Literal", "Callable", "Annotated", "NewType", "TypeAliasType")
_ALTERS_CONSTRUCTOR = re.compile(r"__init__|__new__|setattr\(|^\s+class ", re.MULTILINE)


class Describer:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._is_called_otherwise = cache(self._has_calling_hook)
        self._notices_of_constructor = cache(analysis.deprecations.of_function)

    def function(self, symbol: Symbol, function: Function) -> None:
        notices = self._analysis.deprecations.of_function(function)
        doc = self._doc(symbol, function)
        if is_property(function):
            symbol.kind = "property"
            returns = self._returns(function)
            symbol.signature = symbol.last_name + (f": {returns}" if returns else "")
        else:
            symbol.kind = "method" if function.scope.owner else "function"
            declared = parameters_of(function)
            symbol.signature = self._signature(symbol.last_name, function, declared)
            symbol.parameters = self._keywords(function, declared, notices)
            _add_parameters(symbol, declared, doc, notices)
        _finish(symbol, function, doc, notices.whole)

    def klass(self, symbol: Symbol, owner: Class) -> None:
        symbol.kind = "class"
        bases = f"({compact(owner.bases_code)})" if owner.bases_code else ""
        symbol.signature = f"class {symbol.last_name}{bases}"
        notices = self._analysis.deprecations.of_decorated(owner)
        doc = self._doc(symbol, owner)
        declared = self._fields(owner)
        if declared is None and (constructor := self._constructor(owner)):
            declared = self._read_constructor(symbol, owner, constructor, doc, notices)
        elif declared is not None:
            symbol.parameters = parameter_lists.keywords_in(declared)
        if declared and not parameter_lists.is_uninformative(declared):
            symbol.signature = f"class {symbol.last_name}({parameter_lists.listed(declared)})"
        if not self._is_built_plainly(owner):
            symbol.parameters = None
        _add_parameters(symbol, declared or [], doc, notices)
        _finish(symbol, owner, doc, notices.whole)

    def variable(self, symbol: Symbol, variable: Variable) -> None:
        symbol.kind = "type" if _is_type_alias(variable) else "variable"
        declared = _as_parameter(variable)
        symbol.signature = variable.name + declared.details
        doc = read_docstring(declared.doc) if declared.doc else self._doc(symbol, variable)
        notice = declared.deprecation or self._analysis.deprecations.of_variable(variable)
        _finish(symbol, variable, doc, tidied(notice) if notice else "")

    def _doc(self, symbol: Symbol, definition: Class | Function | Variable) -> Doc:
        raw = self._analysis.docs.raw(definition)
        return read_docstring(raw) if symbol.is_public or "eprecat" in raw else Doc()

    def _returns(self, function: Function) -> str:
        twin = None if function.text.returns else self._analysis.resolver.twin(function)
        is_declared = isinstance(twin, Function) and not twin.overloads
        declaring = twin if is_declared and isinstance(twin, Function) else function
        return compact(declaring.text.returns).strip()

    def _signature(self, name: str, function: Function, declared: list[Parameter]) -> str:
        shown = [function]
        if parameter_lists.is_uninformative(declared) or function.is_decorated("overload"):
            shown = self._telling_forms(function)
        lines = []
        for form in shown:
            listed = parameter_lists.listed(declared if form is function else parameters_of(form))
            returns = self._returns(form)
            start = "async def" if function.is_async else "def"
            lines.append(f"{start} {name}({listed})" + (f" -> {returns}" if returns else ""))
        return "\n".join(dict.fromkeys(lines))

    def _telling_forms(self, function: Function) -> list[Function]:
        """Its first few overloads, or what its stub declares."""
        twin = None if function.overloads else self._analysis.resolver.twin(function)
        if isinstance(twin, Function):
            function = twin
        is_a_form = function.is_decorated("overload") or not function.overloads
        forms = [*function.overloads, function] if is_a_form else list(function.overloads)
        current = [form for form in forms if not form.is_decorated("deprecated")]
        return (current or forms)[:MOST_OVERLOADS]

    def _keywords(
        self, function: Function, declared: list[Parameter], notices: Notices
    ) -> list[str] | None:
        keywords = parameter_lists.keywords_in(declared)
        if keywords is None or not self._analysis.is_as_declared(function, notices):
            return None
        for overload in function.overloads:
            more = parameter_lists.keywords_in(parameters_of(overload))
            if more is None and function.is_decorated("overload"):
                return None
            keywords += more or ()
        if function.scope.is_stub and any(
            "/" in form.text.parameters for form in (function, *function.overloads)
        ):
            return None  # compiled code often takes by name what its stub does not
        return list(dict.fromkeys([*keywords, *notices.deprecated, *notices.accepted]))

    def _constructor(self, owner: Class) -> Function | None:
        for name in ("__init__", "__new__"):
            found = self._analysis.resolver.follow(self._analysis.classes.inherited(owner, name))
            if isinstance(found, Function):
                return found
        return None

    def _read_constructor(
        self, symbol: Symbol, owner: Class, constructor: Function, doc: Doc, notices: Notices
    ) -> list[Parameter]:
        its_notices = self._notices_of_constructor(constructor)
        notices.deprecated |= its_notices.deprecated
        notices.removed |= its_notices.removed
        declared = parameters_of(constructor)
        symbol.parameters = self._keywords(constructor, declared, its_notices)
        if constructor.scope.owner is owner:
            symbol.is_only_call_deprecated = bool(its_notices.whole) and not notices.whole
            notices.whole = notices.whole or its_notices.whole
            its_doc = self._doc(symbol, constructor)
            doc.blocks += its_doc.blocks
            doc.parameters |= its_doc.parameters
        elif self._is_error(owner):
            return []  # its bases say more than what it is raised with
        if parameter_lists.is_uninformative(declared):
            return parameters_of(self._telling_forms(constructor)[0])
        return declared

    def _is_error(self, owner: Class) -> bool:
        ancestors = self._analysis.classes.facts(owner).ancestors
        paths = [ancestor.path for ancestor in ancestors if isinstance(ancestor, External)]
        return any(path.endswith(("Exception", "Error", "Warning")) for path in paths)

    def _fields(self, owner: Class) -> list[Parameter] | None:
        """The parameters of a dataclass or a named tuple."""
        if not self._has_fields(owner) or "__init__" in owner.body.names:
            return None
        fields = {}
        for holder in reversed([owner, *self._analysis.classes.facts(owner).classes()]):
            members = holder.body.names.values() if self._has_fields(holder) else ()
            for member in members:
                if isinstance(member, Variable) and _is_field(member):
                    fields[member.name] = _as_parameter(member)
        return list(fields.values())

    def _has_fields(self, owner: Class) -> bool:
        for node in (*owner.decorators, *owner.bases):
            if last_name(node) in ("dataclass", "NamedTuple") and "arg='init'" not in ast.dump(
                node
            ):
                found = self._analysis.resolver.find(callee_name(node), owner.scope)
                return isinstance(found, External) and found.path.startswith(("datac", "typing"))
        return False

    def _is_built_plainly(self, owner: Class) -> bool:
        """Whether a call of the class goes straight to the one constructor that was found."""
        classes = self._analysis.classes
        if classes.inherited(owner, "__new__") and classes.inherited(owner, "__init__"):
            return False
        for holder in (owner, *classes.facts(owner).ancestors):
            if isinstance(holder, External) or self._may_alter_constructor(holder):
                return False
            if "__init__" in holder.body.names or self._has_fields(holder):
                break
            if classes.facts(holder).has_unknown_base:
                return False
        lineage = (owner, *classes.facts(owner).classes())
        return not owner.is_uncertain and not any(map(self._is_called_otherwise, lineage))

    def _may_alter_constructor(self, holder: Class) -> bool:
        for node in holder.decorators:
            source = self._analysis.decorators.source(node, holder.scope)
            if source is None or _ALTERS_CONSTRUCTOR.search(source):
                return True
        return False

    def _has_calling_hook(self, holder: Class) -> bool:
        metaclasses = self._analysis.classes.metaclasses(holder)
        if metaclasses is None:
            return True
        sources = [
            self._analysis.decorators.source_of(metaclass) or "" for metaclass in metaclasses
        ]
        hook = holder.body.names.get("__init_subclass__")
        sources += [hook.text.body] if isinstance(hook, Function) else []
        is_called = any("__call__" in metaclass.body.names for metaclass in metaclasses)
        return is_called or bool(re.search(r"""__init__ =|["']__init__""", "".join(sources)))


def _is_type_alias(variable: Variable) -> bool:
    if variable.annotation or not variable.value:
        return variable.annotation.endswith("TypeAlias")
    return last_name(variable.value) in _ALIAS_KINDS


def _is_field(member: Variable) -> bool:
    is_declared = member.annotation and member.name != "_" and "ClassVar" not in member.annotation
    return bool(is_declared) and "init=False" not in member.value_code


def _as_parameter(variable: Variable) -> Parameter:
    details = f": {variable.annotation}" if variable.annotation else ""
    if variable.value:
        details += f" = {variable.value_code or '...'}"
    if "Annotated[" in variable.annotation:
        return parameter_lists.without_annotated(variable.name, details)
    return Parameter(variable.name, compact(details))


def _add_parameters(symbol: Symbol, declared: list[Parameter], doc: Doc, notices: Notices) -> None:
    _add_annotated_docs(declared, doc)
    told = _deprecated_in_prose(declared, doc)
    for name, message in notices.deprecated.items():
        told[name] = _better_notice(message, told.get(name, ""))
    for name in notices.removed:
        told.pop(name, None)
    symbol.deprecated_parameters = told
    symbol.removed_parameters = notices.removed
    if symbol.parameters is not None:
        symbol.parameters += [name for name in notices.deprecated if name not in symbol.parameters]


def _deprecated_in_prose(declared: list[Parameter], doc: Doc) -> dict[str, str]:
    told = {one.name: tidied(one.deprecation) for one in declared if one.deprecation}
    for name, text in doc.parameters.items():
        if name not in told and (notice := notice_in_prose(text, name, [])):
            told[name] = notice
    return told


def _better_notice(first: str, second: str) -> str:
    """The first, unless only the second advises something."""
    advises = re.compile(r"(?i)\b(use|instead|renamed|replaced|favou?r|prefer|moved|now)\b").search
    return second if not first or (advises(second) and not advises(first)) else first


def _add_annotated_docs(declared: list[Parameter], doc: Doc) -> None:
    items = []
    for parameter in declared:
        if parameter.doc:
            described = read_docstring(parameter.doc)
            doc.parameters[parameter.name] = described.text
            items.append(list_item([parameter.name.strip("*")], "", described.blocks))
    if items:
        doc.blocks += ["**Parameters**", "\n".join(items)]


def _finish(symbol: Symbol, definition: Class | Function | Variable, doc: Doc, notice: str) -> None:
    symbol.file = definition.scope.file
    if doc.blocks:
        symbol.doc = doc.text
        symbol.summary = doc.summary
        symbol.history = history_in(symbol.doc)
        if stated := notice_in_prose(symbol.doc, definition.name, doc.parameters):
            notice = _better_notice(notice, stated)
    if not definition.is_uncertain:
        symbol.deprecation = notice
