"""The keywords that a wrapper takes beside those of the function that it wraps.

A wrapper can tell a keyword only by its name, so that name is written down somewhere: among its
parameters, in its code, in a table that the code reads, or in the decorator's arguments. That does
not hold for one that drops or respells whatever it is given.
"""

import ast
import re
from functools import cache

from gemdocs_hooks.build.formats.python.decorators import Decorators, gives_function_back
from gemdocs_hooks.build.formats.python.definitions import (
    BindingScope,
    Definition,
    Function,
    Variable,
    last_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.names import Resolver, callee_of

MOST_KEYWORDS = 100
_WORD = re.compile(r"[a-z]\w*|[A-Z]")
_TAKES_KEYWORDS = re.compile(r"\*\*(\w+)")
_Loop = ast.For | ast.DictComp | ast.ListComp | ast.SetComp | ast.GeneratorExp


class Wrappers:
    def __init__(self, resolver: Resolver, decorators: Decorators) -> None:
        self._resolver = resolver
        self._decorators = decorators
        self.keywords_known_to = cache(self._keywords_known_to)

    def keywords_added_by(self, decorator: ast.expr, scope: BindingScope) -> list[str] | None:
        """Too many rather than too few. None if the decorated function may take any."""
        if self._decorators.keeps_keywords(decorator, scope):
            return []
        found = callee_of(self._resolver, decorator, scope)
        functions = self._decorators.functions_behind(found)
        known = self.keywords_known_to(found)
        if known is None or not any(map(gives_function_back, functions)):
            return None
        return known + self._names_in(decorator, scope)

    def _keywords_known_to(self, wrapper: Definition | None) -> list[str] | None:
        functions = self._decorators.functions_behind(wrapper)
        names: set[str] = set()
        for function in functions:
            tree = function.tree()
            if tree is None or "exec(" in function.text.body or _takes_any_keyword(tree):
                return None
            names.update(self._names_in(tree, function.scope), _wrappers_parameters(function, tree))
        return sorted(names) if functions and len(names) <= MOST_KEYWORDS else None

    def _names_in(self, tree: ast.AST, scope: BindingScope) -> list[str]:
        """Those that it spells out, itself or in the module's variables that it reads."""
        names = _spelt_out(tree)
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                found = self._resolver.find(node.id, scope)
                if isinstance(found, Variable) and found.value:
                    names += _spelt_out(found.value)
        return names


def _spelt_out(tree: ast.AST) -> list[str]:
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg:
            names.append(node.arg)
        elif isinstance(node, ast.Constant) and _WORD.fullmatch(string_in(node)):
            names.append(string_in(node))
    return names


def _wrappers_parameters(function: Function, tree: ast.FunctionDef) -> list[str]:
    """Those of the functions that it defines, or its own if it is the wrapper itself."""
    lists = [node for node in ast.walk(tree) if isinstance(node, ast.arguments)]
    if function.name != "__call__" and not tree.args.kwarg:
        lists.remove(tree.args)
    return [one.arg for declared in lists for one in declared.args + declared.kwonlyargs]


def _takes_any_keyword(tree: ast.FunctionDef) -> bool:
    """Whether it throws keywords away, or goes through them to leave some out or rename them."""
    code = ast.unparse(tree)
    for name in {"kwargs", *_TAKES_KEYWORDS.findall(code)}:
        if _is_thrown_away(name, tree) or any(_sifts(loop, name) for loop in _loops(tree)):
            return True
    return False


def _is_thrown_away(name: str, tree: ast.FunctionDef) -> bool:
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
            and node is not tree
        ):
            is_taken = node.args.kwarg is not None and node.args.kwarg.arg == name
            if is_taken and not any(_is_passed_on(inner) for inner in ast.walk(node)):
                return True
    return False


def _is_passed_on(node: ast.AST) -> bool:
    return isinstance(node, ast.keyword) and node.arg is None


def _loops(tree: ast.AST) -> list[_Loop]:
    return [node for node in ast.walk(tree) if isinstance(node, _Loop)]


def _sifts(loop: _Loop, name: str) -> bool:
    head = loop if isinstance(loop, ast.For) else loop.generators[0]
    if not re.search(rf"\b{name}\b", ast.unparse(head.iter)):
        return False
    if isinstance(loop, ast.For):
        return any(map(_moves_an_item, ast.walk(loop)))
    is_respelt = isinstance(loop, ast.DictComp) and not isinstance(loop.key, ast.Name)
    return is_respelt or bool(loop.generators[0].ifs)


def _moves_an_item(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript):
        return not isinstance(node.ctx, ast.Load)
    return isinstance(node, ast.Call) and last_name(node) in ("pop", "setattr", "update")
