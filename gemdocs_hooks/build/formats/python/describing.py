"""Fills in a symbol's signature, parameters, deprecation and doc from its definition."""

import re
from functools import cache

from gemdocs_hooks.build.formats.history import history_in
from gemdocs_hooks.build.formats.python import parameters as parameter_lists
from gemdocs_hooks.build.formats.python.analysis import Analysis
from gemdocs_hooks.build.formats.python.calls import Call, Calls
from gemdocs_hooks.build.formats.python.decorators import is_property
from gemdocs_hooks.build.formats.python.definitions import (
    Class,
    External,
    Function,
    Variable,
    last_name,
)
from gemdocs_hooks.build.formats.python.doc_blocks import list_item
from gemdocs_hooks.build.formats.python.docstrings import Docstring, read_docstring
from gemdocs_hooks.build.formats.python.notices import BARE_NOTICE, notice_in_prose, tidied
from gemdocs_hooks.build.formats.python.parameters import Parameter, compact, parameters_of
from gemdocs_hooks.core.symbols import Symbol

MOST_OVERLOADS = 4
_LONGEST_OPENING = 400
_DEPRECATED_DEFAULT = re.compile(r"""(?i)= ?(\w+\.)*["'_]?deprecated(["']|\(\))?$""")
_ALIAS_KINDS = ("Union", "Optional", "Literal", "Callable", "Annotated", "NewType", "TypeAliasType")


class DefinitionDescriber:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._calls = Calls(analysis)
        self._own_doc = cache(self._read_own_doc)

    def function(self, symbol: Symbol, function: Function) -> None:
        doc = self._doc(symbol, function)
        call = self._calls.of_function(function, function.scope.owner)
        if is_property(function):
            symbol.kind = "property"
            returns = self._returns(function)
            symbol.signature = symbol.last_name + (f": {returns}" if returns else "")
        else:
            symbol.kind = "method" if function.scope.owner else "function"
            symbol.signature = self._signature(symbol.last_name, function, call.declared)
            _add_parameters(symbol, call, doc)
        _finish(symbol, function, doc, call.notices.whole)
        self._inherit_doc(symbol, function)

    def _inherit_doc(self, symbol: Symbol, member: Function) -> None:
        """An override with no doc has its base's, as in `help()`. It proves no deprecation."""
        owner = member.scope.owner
        if symbol.doc or not symbol.is_public or not owner:
            return
        classes = self._analysis.classes
        for base in classes.facts(owner).classes:
            overridden = classes.facts(base).members.get(member.name)
            if isinstance(overridden, Function) and (doc := self._own_doc(overridden)).blocks:
                symbol.doc = doc.text
                symbol.summary = doc.summary
                symbol.is_doc_borrowed = True
                return

    def _read_own_doc(self, function: Function) -> Docstring:
        raw = self._analysis.docs.raw(function)
        return Docstring() if "eprecated" in raw[:_LONGEST_OPENING] else read_docstring(raw)

    def klass(self, symbol: Symbol, owner: Class) -> None:
        symbol.kind = "class"
        notices = self._analysis.deprecations.of_class(owner)
        doc = self._doc(symbol, owner)
        call = self._calls.of_class(owner)
        symbol.signature = self._class_signature(symbol.last_name, owner, call)
        constructor = call.constructor
        if constructor and constructor.scope.owner is owner:
            symbol.is_only_call_deprecated = bool(call.notices.whole) and not notices.whole
            notices.whole = notices.whole or call.notices.whole
            its_doc = self._doc(symbol, constructor)
            doc.blocks += its_doc.blocks
            doc.parameters |= its_doc.parameters
        call.notices = notices.with_those_of(call.notices, [])
        _add_parameters(symbol, call, doc)
        _finish(symbol, owner, doc, notices.whole)

    def _class_signature(self, name: str, owner: Class, call: Call) -> str:
        """With its parameters, or with its bases where those say more."""
        declared = call.declared
        if call.constructor and call.constructor.scope.owner is not owner and self._is_error(owner):
            declared = []
        elif call.constructor and parameter_lists.is_uninformative(declared):
            declared = parameters_of(self._telling_forms(call.constructor)[0])
        if declared and not parameter_lists.is_uninformative(declared):
            return f"class {name}({parameter_lists.listed(declared)})"
        return f"class {name}({compact(owner.bases_code)})" if owner.bases_code else f"class {name}"

    def variable(self, symbol: Symbol, variable: Variable) -> None:
        symbol.kind = "type" if _is_type_alias(variable) else "variable"
        declared = parameter_lists.as_parameter(variable)
        symbol.signature = variable.name + declared.details
        twin = self._analysis.resolver.twin(variable) if variable.scope.owner else None
        if isinstance(twin, Function) and not is_property(twin):  # a method that a call makes
            symbol.signature = self._signature(variable.name, twin, parameters_of(twin))
        doc = read_docstring(declared.doc) if declared.doc else self._doc(symbol, variable)
        notice = declared.deprecation or self._analysis.deprecations.of_variable(variable)
        _finish(symbol, variable, doc, tidied(notice) if notice else "")

    def _doc(self, symbol: Symbol, definition: Class | Function | Variable) -> Docstring:
        raw = self._analysis.docs.raw(definition, name=symbol.name)
        return read_docstring(raw) if symbol.is_public or "eprecat" in raw else Docstring()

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

    def _is_error(self, owner: Class) -> bool:
        ancestors = self._analysis.classes.facts(owner).ancestors
        paths = [ancestor.path for ancestor in ancestors if isinstance(ancestor, External)]
        return any(path.endswith(("Exception", "Error", "Warning")) for path in paths)


def _is_type_alias(variable: Variable) -> bool:
    if variable.annotation or not variable.value:
        return variable.annotation.endswith("TypeAlias")
    return last_name(variable.value) in _ALIAS_KINDS


def _add_parameters(symbol: Symbol, call: Call, doc: Docstring) -> None:
    _add_annotated_docs(call.declared, doc)
    told = _deprecated_in_prose(call.declared, doc)
    for name, message in call.notices.deprecated.items():
        told[name] = _better_notice(message, told.get(name, ""))
    for name in call.notices.removed:
        told.pop(name, None)
    symbol.deprecated_parameters = told
    symbol.removed_parameters = call.notices.removed
    if call.keywords is not None:
        symbol.parameters = list(dict.fromkeys([*call.keywords, *call.notices.deprecated]))


def _deprecated_in_prose(declared: list[Parameter], doc: Docstring) -> dict[str, str]:
    told = {one.name: tidied(one.deprecation) for one in declared if one.deprecation}
    for name, text in doc.parameters.items():
        if name not in told and (notice := notice_in_prose(text, name, [])):
            told[name] = notice
    for parameter in declared:
        if parameter.name not in told and _DEPRECATED_DEFAULT.search(parameter.details):
            told[parameter.name] = _notice_from(doc.parameters.get(parameter.name, ""))
    return told


def _notice_from(text: str) -> str:
    """For a parameter that is known to be deprecated: what its doc says after describing it."""
    _, mark, rest = text.partition("Deprecated")
    return tidied(mark + rest if mark else f"{BARE_NOTICE} {text}")


def _better_notice(first: str, second: str) -> str:
    """The first, unless only the second advises something."""
    advises = re.compile(r"(?i)\b(use|instead|renamed|replaced|favou?r|prefer|moved|now)\b").search
    return second if not first or (advises(second) and not advises(first)) else first


def _add_annotated_docs(declared: list[Parameter], doc: Docstring) -> None:
    items = []
    for parameter in declared:
        if parameter.doc:
            described = read_docstring(parameter.doc)
            doc.parameters[parameter.name] = described.text
            items.append(list_item([parameter.name.strip("*")], "", described.blocks))
    if items:
        doc.blocks += ["**Parameters**", "\n".join(items)]


def _finish(
    symbol: Symbol, definition: Class | Function | Variable, doc: Docstring, notice: str
) -> None:
    symbol.file = definition.scope.file
    if doc.blocks:
        symbol.doc = doc.text
        symbol.summary = doc.summary
        symbol.history = history_in(symbol.doc, doc.parameters)
        own = "\n\n".join([block for block in doc.blocks if block not in doc.asides])
        if stated := notice_in_prose(own, definition.name, doc.parameters):
            notice = _better_notice(notice, stated)
    if not definition.is_uncertain:
        symbol.deprecation = notice
