"""Which functions, classes and parameters a package deprecates, or says that it has removed."""

import ast
import re
from functools import cache

from gemdocs_hooks.build.formats.python.body_warnings import WarningBody
from gemdocs_hooks.build.formats.python.decorators import Decorators
from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    BindingScope,
    Class,
    Definition,
    Function,
    Variable,
    arguments_of,
    callee_name,
    dotted_name,
    last_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.names import callee_of
from gemdocs_hooks.build.formats.python.notices import (
    BARE_NOTICE,
    Notices,
    gathered,
    tidied,
    warning_in,
)
from gemdocs_hooks.build.formats.python.values import GAP, Evaluator, Frame

_ABOUT_PARAMETERS = re.compile(r"(?i)(deprecat|renam|remov|delet)\w*?(param|arg|kw|keyword|option)")
_ABOUT_POSITIONS = re.compile(r"(?i)position|nonkey|non_key|keyword_only")
_OLD_NAME_KEYWORD = re.compile(r"old.*|name|.*(warn|deprecated|removed)|args?|param(eter)?s?")
_NEW_NAME_KEYWORD = re.compile(r"new.*|alternative|replacement")
_IS_NOTICE = re.compile(r"(deprecat(ed|ion)|removed)_(details|message|msg|reason|_)$")
_MAKES_DEPRECATED = re.compile(r"deprecat(e|ed)(_|$)|^Deprecated(?!.*(Since|Warning))")
_CUES = ("eprecat", "RemovedIn", "FutureWarning", " removed", " renamed", "no longer")


class Deprecations:
    def __init__(self, evaluator: Evaluator, decorators: Decorators) -> None:
        self._evaluator = evaluator
        self._decorators = decorators
        self._told_by_wrapper = cache(self._read_only_wrapper)

    def of_function(self, function: Function) -> Notices:
        notices = self.of_decorated(function)
        if function.is_decorated("overload"):
            everyone = [self.of_decorated(overload).whole for overload in function.overloads]
            notices.whole = notices.whole if all(everyone) else ""
        is_helper = "deprecat" in function.name or "warn" in function.name.split("_")
        if not is_helper and _may_tell(function.text.body) and (tree := function.tree()):
            body = WarningBody(self._evaluator, function.scope, tree, notices)
            body.read()
            body.read_refusal(function.name)
        return notices

    def of_decorated(self, decorated: Function | Class) -> Notices:
        notices = Notices()
        for node in decorated.decorators:
            name = last_name(node)
            frame = Frame(decorated.scope)
            if _ABOUT_POSITIONS.search(name):
                notices.understood.append(node)
            elif _ABOUT_PARAMETERS.search(name):
                self._read_parameters(node, frame, notices)
            elif self._decorators.deprecates(node, decorated.scope) or _says_so(node, decorated):
                notices.whole = gathered(node, decorated.name, self._evaluator, frame)
                notices.understood.append(node)
            if node not in notices.understood:
                self._read_wrapper(node, frame, decorated.name, notices)
        return notices

    def _read_wrapper(self, node: ast.expr, frame: Frame, name: str, notices: Notices) -> None:
        """A decorator of any name may make a wrapper that warns."""
        told = self._told_by_wrapper(callee_of(self._evaluator.resolver, node, frame.scope))
        if told.whole:
            from_arguments = gathered(node, name, self._evaluator, frame)
            is_filled_in = GAP in told.whole and from_arguments != BARE_NOTICE
            notices.whole = notices.whole or (from_arguments if is_filled_in else told.whole)
        notices.deprecated = told.deprecated | notices.deprecated

    def _read_only_wrapper(self, decorator: Definition | None) -> Notices:
        told = Notices()
        if not isinstance(decorator, Function) or not _may_tell(decorator.text.body):
            return told
        if wrapper := _only_wrapper(decorator.tree()):
            WarningBody(self._evaluator, decorator.scope, wrapper, told).read()
        return told

    def of_class(self, owner: Class) -> Notices:
        notices = self.of_decorated(owner)
        for name, member in owner.body.names.items():
            if "deprecat" in name or "removed" in name:
                notices.whole = notices.whole or self._stated_by(member)
        return notices

    def _stated_by(self, member: Binding) -> str:
        """For a class attribute such as `deprecation_message`."""
        if (
            not isinstance(member, Variable)
            or not member.value
            or not _IS_NOTICE.search(member.name)
        ):
            return ""
        value = self._evaluator.constant(member.value, Frame(member.scope))
        texts = value.values() if isinstance(value, dict) else [value]
        return tidied(" ".join(filter(_is_sentence, texts)))

    def of_variable(self, variable: Variable) -> str:
        """For `old = deprecated_alias(new)` and the like."""
        call = variable.value
        if not isinstance(call, ast.Call) or "deprecat" in variable.name.lower():
            return ""
        if not _MAKES_DEPRECATED.search(last_name(call)) and not self._wraps_to_warn(
            variable, call
        ):
            return ""
        if _ABOUT_PARAMETERS.search(last_name(call)) or _ABOUT_POSITIONS.search(last_name(call)):
            return ""
        told = call.func if isinstance(call.func, ast.Call) else call
        return gathered(told, variable.name, self._evaluator, Frame(variable.scope))

    def _wraps_to_warn(self, variable: Variable, call: ast.Call) -> bool:
        maker = self._evaluator.resolver.find(callee_name(call), variable.scope)
        return bool(self._told_by_wrapper(maker).whole)

    def of_module(self, scope: BindingScope) -> str:
        for call in scope.unconditional_calls():
            message = warning_in(call, self._evaluator, Frame(scope))
            if message and "__name__" not in map(dotted_name, call.args[1:]):
                return message
        return ""

    def _read_parameters(self, node: ast.expr, frame: Frame, notices: Notices) -> None:
        if not isinstance(node, ast.Call):
            return
        is_removal = "removed" in last_name(node).lower()
        told = notices.removed if is_removal else notices.deprecated
        records = filter(None, (self._record(argument, frame) for argument in node.args))
        found: dict[str, str] = {}
        for call, its_frame in list(records) or [(node, frame)]:
            found |= self._parameters_named(call, its_frame, is_removal)
        if _is_silent_renaming(node):
            notices.accepted += found
        else:
            told |= found
        if found:
            notices.understood.append(node)

    def _record(self, argument: ast.expr, frame: Frame) -> tuple[ast.Call, Frame] | None:
        """An argument such as `Renamed(name="a", new_name="b")`, perhaps by way of a constant."""
        if name := dotted_name(argument):
            found = self._evaluator.resolver.find(name, frame.scope)
            if isinstance(found, Variable) and found.value:
                argument = found.value
                frame = Frame(found.scope)
        is_record = isinstance(argument, ast.Call) and last_name(argument)[:1].isupper()
        return (argument, frame) if is_record and isinstance(argument, ast.Call) else None

    def _parameters_named(self, call: ast.Call, frame: Frame, is_removal: bool) -> dict[str, str]:
        values = {
            word.arg or "": self._evaluator.constant(word.value, frame) for word in call.keywords
        }
        positional = [self._evaluator.constant(argument, frame) for argument in call.args]
        old, new = _old_and_new(positional, values)
        if not old:
            return _notices_by_keyword(values)
        opening = "Removed." if is_removal else "Deprecated."
        advice = f"Use `{new}` instead." if new else ""
        sentences = [text for text in (*positional, *values.values()) if _is_sentence(text)]
        return dict.fromkeys(old, tidied(" ".join([opening, advice, *sentences])))


def _old_and_new(positional: list[object], values: dict[str, object]) -> tuple[list[str], str]:
    names = [name for value in positional for name in _names_in(value)]
    is_pair = len(names) == 2 and not any(isinstance(value, list) for value in positional)
    new = [names.pop()] if is_pair else []
    for keyword, value in values.items():
        if _NEW_NAME_KEYWORD.fullmatch(keyword):
            new += _names_in(value)
        elif _OLD_NAME_KEYWORD.fullmatch(keyword):
            names += _names_in(value)
    if new == names:
        return [], ""  # it is some of the parameter's values that are renamed
    return names, "".join(new[:1])


def _names_in(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [name for name in values if isinstance(name, str) and name.isidentifier()]


def _is_sentence(value: object) -> bool:
    return isinstance(value, str) and " " in value.strip()


def _notices_by_keyword(values: dict[str, object]) -> dict[str, str]:
    """The form `old=("2.0", "Use new instead.")`."""
    found = {}
    for keyword, value in values.items():
        if isinstance(value, list) and (sentences := list(filter(_is_sentence, value))):
            found[keyword] = tidied(sentences[0])
    return found


def _says_so(decorator: ast.expr, decorated: Function | Class) -> bool:
    """Whether a decorator of any name is given a message that deprecates what it decorates."""
    texts = map(string_in, arguments_of(decorator)) if isinstance(decorator, ast.Call) else ()
    stated = rf"\W?(\w+\.)*{decorated.name}(\(\))?\W? (is|has been) deprecated( in favou?r|[.,;])"
    return any(re.match(stated, text) for text in texts)


def _only_wrapper(tree: ast.FunctionDef | None) -> ast.FunctionDef | None:
    """The function with `**` that a decorator always makes, however deep it is nested."""
    while tree:
        inner = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        may_choose = any(isinstance(node, ast.If | ast.Try) for node in tree.body)
        if len(inner) != 1 or may_choose:
            return None
        tree = inner[0]
        if tree.args.kwarg:
            return tree
    return None


def _may_tell(body: str) -> bool:
    return any(map(body.__contains__, _CUES))


def _is_silent_renaming(call: ast.Call) -> bool:
    """With no version, a helper that only renames gives no warning."""
    is_dated = any(string_in(argument)[:1].isdigit() for argument in arguments_of(call))
    return not is_dated and not re.search(r"(?i)deprecat|remov|delet", last_name(call))
