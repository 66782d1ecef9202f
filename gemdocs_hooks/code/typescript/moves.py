"""Where a missing name is now, in the ways that only types can show."""

from gemdocs_hooks.code.places import current_namesakes
from gemdocs_hooks.code.typescript.shapes import Shape
from gemdocs_hooks.code.typescript.types import member_shape
from gemdocs_hooks.core.symbols import Symbol, SymbolTable

MOST_LOOKED_INTO = 80
_VERBS = ("get", "create", "to", "use")


def nested_place(table: SymbolTable, owner: Shape, name: str) -> tuple[str, Symbol] | None:
    """A member that now holds the name, as `form.errors` became `form.formState.errors`."""
    is_declared_elsewhere = bool(current_namesakes(table, name, owner.faces[0].symbol.name))
    for member, target in list(owner.members().items())[:MOST_LOOKED_INTO]:
        declared = table.get(target)
        if not (is_declared_elsewhere or (declared and name in declared.signature)):
            continue  # working out each member's type takes a hook too long
        inner = member_shape(owner, member)
        for face in inner.faces_with(name):
            symbol = face.context.library.symbol(face.members[name])
            if symbol and not symbol.deprecation:
                return f"{member}.{name}", symbol
    return None


def helper_function(table: SymbolTable, name: str) -> tuple[str, Symbol] | None:
    """A function that does a method's work, as `request.cookie()` became `getCookie()`."""
    for verb in _VERBS:
        for function in table.namesakes(verb + name[0].upper() + name[1:]):
            if function.kind in ("function", "variable") and not function.deprecation:
                return function.name, function
    return None


def factory_with_method(table: SymbolTable, name: str) -> tuple[str, Symbol] | None:
    """A function whose result has the name, as `render()` became `createRoot().render()`."""
    for method in table.namesakes(name):
        holder = method.name.rpartition(".")[0]
        module = table.get(holder.rpartition(".")[0])
        if module is None or method.kind != "method" or method.deprecation:
            continue
        for function in filter(
            None, map(table.get, list(module.members.values())[:MOST_LOOKED_INTO])
        ):
            if function.kind == "function" and function.value_type == holder:
                return f"{function.name}().{name}", function
    return None


def makers_of(table: SymbolTable, module: Symbol, type_name: str) -> list[Symbol]:
    """The module's functions that return a type."""
    symbols = filter(None, map(table.get, list(module.members.values())[:MOST_LOOKED_INTO]))
    made = module.members[type_name]
    return [one for one in symbols if one.value_type == made and not one.deprecation]
