"""Puts a proven suspect into words, with the fix that `code/advice.py` finds for it."""

from gemdocs_hooks.code import advice
from gemdocs_hooks.code.hints import listed, tell_like
from gemdocs_hooks.code.likeness import MissingName
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.code.suggestions import FAIR_LIKENESS, Usage
from gemdocs_hooks.code.typescript.moves import (
    factory_with_method,
    helper_function,
    makers_of,
    nested_place,
)
from gemdocs_hooks.code.typescript.nodes import field, text
from gemdocs_hooks.code.typescript.overloads import parameter_shape
from gemdocs_hooks.code.typescript.spelling import (
    following_member,
    imported_names,
    readable,
    spelt_owner,
)
from gemdocs_hooks.code.typescript.suspects import (
    CALL,
    DEFAULT,
    EXPORT,
    OPTION,
    OVERLOAD,
    PATH,
    PROMISE,
    PROP,
    VALUE,
    Suspect,
    is_called,
)
from gemdocs_hooks.code.typescript.types import member_shape
from gemdocs_hooks.code.typescript.values import Values
from gemdocs_hooks.core.symbols import Symbol, SymbolTable

MOST_EXPORTS_LISTED = 40


def worded(suspects: list[Suspect], values: Values) -> list[Misuse]:
    """One for each name on each line."""
    misuses: dict[tuple[int, str], Misuse] = {}
    first: dict[tuple[str, str, str], Misuse] = {}
    # A deprecated name's overloads repeat its notice.
    notices = {one.deprecated.deprecation for one in suspects if one.deprecated} - {""}
    for suspect in suspects:
        if suspect.notice in notices:
            continue
        line = _line(suspect)
        key = (spelt_owner(suspect, values), suspect.name, suspect.notice)
        if key not in first:
            first[key] = _misuse(suspect, values, key[0])
            _name_the_declarations(first[key], suspect)
        misuse = Misuse(first[key].table, line, "", "")
        vars(misuse).update(vars(first[key]), line=line)
        misuses.setdefault((line, misuse.name), misuse)
    return sorted(misuses.values(), key=lambda misuse: misuse.line)


def _name_the_declarations(misuse: Misuse, suspect: Suspect) -> None:
    """Those of an `@types` package may be for another version than the one that is installed."""
    faces = suspect.owner.faces
    symbol = suspect.deprecated or (faces[0].symbol if faces else None)
    if symbol and symbol.file.startswith("@types/"):
        release = f"{misuse.table.package} {misuse.table.version}"
        declarer = symbol.file.partition(":")[0]
        misuse.cause = misuse.cause.replace(release, f"{release} (by {declarer})", 1)


def _line(suspect: Suspect) -> int:
    method = field(field(suspect.node, "function"), "property")
    return (method or suspect.node).start_point[0] + 1


def _misuse(suspect: Suspect, values: Values, owner: str) -> Misuse:
    table = suspect.dependency.table
    line = _line(suspect)
    if suspect.deprecated:
        return _deprecation(suspect, suspect.deprecated, owner, following_member(suspect, values))
    if suspect.role == PROMISE:
        return _unawaited(suspect, owner)
    if suspect.role == PATH:
        paths = _paths(suspect, values)
        names = [name for name in imported_names(suspect.node) if name != paths.name]
        return advice.missing_module(table, line, suspect.name, paths, names)
    holder = _holder(suspect, owner)
    if suspect.role in (OPTION, PROP):
        return _missing_option(suspect, holder)
    if suspect.role == VALUE:
        return _only_a_type(suspect, holder)
    if suspect.role == DEFAULT:
        return _missing_default(suspect, holder, values)
    if suspect.role == CALL:
        return _no_function(suspect, holder)
    return _missing_member(suspect, holder, values)


def _missing_member(suspect: Suspect, holder: Symbol, values: Values) -> Misuse:
    table = suspect.dependency.table
    line = _line(suspect)
    if holder.kind == "module" and (misuse := _of_default_export(suspect, holder)):
        return misuse
    for maker in suspect.owner.makers[:1]:
        holder.parameters = list(parameter_shape(maker, 0).members())
    usage = Usage(is_called(suspect))
    usage.is_value = _is_used_as_value(suspect, values)
    usage.followed_by = following_member(suspect, values)
    misuse = advice.missing_member(table, line, holder, suspect.name, usage=usage)
    _add_new_place(misuse, suspect, holder)
    if values.source.is_compiled:  # the package's code was not searched
        misuse.cause = misuse.cause.replace(" has no `", " declares no `", 1)
    return misuse


def _of_default_export(suspect: Suspect, module: Symbol) -> Misuse | None:
    """A module may have gathered its named exports into one object."""
    table = suspect.dependency.table
    target = member_shape(suspect.owner, "default").members().get(suspect.name)
    if target is None:
        return None
    cause = f"In {table.package} {table.version}, `{module.name}` exports no `{suspect.name}`. "
    cause += f'Its default export has it: `import a from "{module.name}"`, then `a.{suspect.name}`.'
    misuse = Misuse(table, _line(suspect), f"{module.name}.{suspect.name}", cause)
    misuse.instead = list(filter(None, [table.get(target)]))
    misuse.is_fix_known = True
    return misuse


def _is_used_as_value(suspect: Suspect, values: Values) -> bool:
    if suspect.role != EXPORT:
        return suspect.node.type != "type_identifier"
    code = values.source.code
    marks = (f"<{suspect.name} ", f"{suspect.name}(", f"{suspect.name}.", f"</{suspect.name}>")
    return not values.source.is_compiled or suspect.name[0].islower() or any(map(code.count, marks))


def _add_new_place(misuse: Misuse, suspect: Suspect, holder: Symbol) -> None:
    if misuse.is_fix_known:
        return
    if holder.kind == "module":
        found = factory_with_method(misuse.table, suspect.name)
    else:
        found = nested_place(misuse.table, suspect.owner, suspect.name)
    if not found and is_called(suspect):
        found = helper_function(misuse.table, suspect.name)
    if found and f"`{found[0]}`" not in misuse.cause:
        statement, _, rest = misuse.cause.partition("`. ")
        misuse.cause = f"{statement.removesuffix('`.')}`. There is `{found[0]}`. {rest}".rstrip()
        misuse.instead = list(dict.fromkeys([found[1], *misuse.instead]))[: advice.MOST_INSTEAD]


def _missing_option(suspect: Suspect, options: Symbol) -> Misuse:
    table = suspect.dependency.table
    symbols = {name: table.get(member) for name, member in options.members.items()}
    options.kind = "type"
    options.parameters = []
    for name, symbol in symbols.items():
        if not name.startswith("_") and not (symbol and symbol.deprecation):
            options.parameters.append(name)
    misuse = advice.missing_keyword(table, _line(suspect), options, suspect.name)
    misuse.name = f"{options.name}.{suspect.name}"
    misuse.cause = misuse.cause.replace(f"{options.name}()", options.name, 1)
    misuse.instead = [symbol for symbol in misuse.instead if symbol in symbols.values()]
    _add_new_place(misuse, suspect, options)
    return misuse


def _deprecation(suspect: Suspect, symbol: Symbol, owner: str, followed_by: str) -> Misuse:
    table = suspect.dependency.table
    if suspect.role != OVERLOAD:
        spelt = f"{owner}.{suspect.name}" if owner else suspect.name
        return advice.deprecated(table, _line(suspect), symbol, spelt, followed_by)
    overload = Symbol(symbol.name, symbol.kind)
    overload.deprecation = suspect.notice
    misuse = advice.deprecated(table, _line(suspect), overload, f"{readable(symbol.name)}()")
    misuse.cause = misuse.cause.replace(" deprecates `", " deprecates this form of `", 1)
    misuse.instead = list(dict.fromkeys([symbol, *misuse.instead]))
    return misuse


def _only_a_type(suspect: Suspect, module: Symbol) -> Misuse:
    """A class that has become an interface is now made by a function."""
    table = suspect.dependency.table
    name = f"{module.name}.{suspect.name}"
    cause = f"In {table.package} {table.version}, `{name}` is only a type, and not a value."
    misuse = Misuse(table, _line(suspect), name, cause)
    makers = makers_of(table, module, suspect.name)
    if makers:
        misuse.cause += f" These give one: {listed([maker.last_name for maker in makers])}."
    misuse.instead = makers[: advice.MOST_INSTEAD] or tell_like(
        misuse, module, suspect.name, FAIR_LIKENESS
    )
    return misuse


def _unawaited(suspect: Suspect, promise: str) -> Misuse:
    table = suspect.dependency.table
    cause = f"In {table.package} {table.version}, `{promise}` is a promise, which has no "
    cause += f"`{suspect.name}`. Use `(await {promise}).{suspect.name}`."
    misuse = Misuse(table, _line(suspect), f"{promise}.{suspect.name}", cause)
    misuse.is_fix_known = True
    return misuse


def _missing_default(suspect: Suspect, module: Symbol, values: Values) -> Misuse:
    table = suspect.dependency.table
    local = text(suspect.node)
    cause = f"In {table.package} {table.version}, `{module.name}` has no default export."
    misuse = Misuse(table, _line(suspect), f"{module.name}.default", cause)
    misuse.is_fix_known = True
    names = _exports_for(local, module, table)
    if f"{local}." in values.source.code and names != [local]:
        misuse.cause += f' Use `import * as {local} from "{module.name}"`, or import by name.'
    if names:
        misuse.cause += f' A named import is `import {{ {names[0]} }} from "{module.name}"`.'
    return _with_exports(misuse, module, names)


def _no_function(suspect: Suspect, module: Symbol) -> Misuse:
    table = suspect.dependency.table
    load = f'require("{suspect.name}")'
    cause = f"In {table.package} {table.version}, `{load}` cannot be called."
    misuse = Misuse(table, _line(suspect), f"{suspect.name}()", cause)
    misuse.is_fix_known = True
    variable = text(field(suspect.node.parent, "name"))
    names = _exports_for(variable or suspect.name, module, table)
    if names:
        misuse.cause += f" Take a name from it: `const {{ {names[0]} }} = {load}`."
    return _with_exports(misuse, module, names)


def _with_exports(misuse: Misuse, module: Symbol, names: list[str]) -> Misuse:
    """The cause has the first of them already."""
    if names[1:]:
        misuse.cause += f" Its other exports include {listed(names[1:])}."
    symbols = [misuse.table.member(module, name) for name in names[: advice.MOST_INSTEAD]]
    misuse.instead = list(filter(None, symbols))
    return misuse


def _exports_for(local: str, module: Symbol, table: SymbolTable) -> list[str]:
    """The name that the file gives it is often like the export's. The main ones follow."""
    if local in module.members:
        return [local]
    wanted = MissingName(local)
    alike = sorted(wanted.possibly_alike(module.members), key=wanted.likeness, reverse=True)
    names = []
    for name in dict.fromkeys([*alike[:2], *list(module.members)[:MOST_EXPORTS_LISTED]]):
        symbol = table.member(module, name)
        if not symbol or not (symbol.deprecation or symbol.is_only_a_type):
            names.append(name)
    return names


def _holder(suspect: Suspect, spelt: str) -> Symbol:
    """One symbol for all that the owner is made of."""
    holder = Symbol(spelt, suspect.owner.faces[0].symbol.kind)
    holder.members = suspect.owner.members()
    if suspect.role in (EXPORT, DEFAULT):
        holder.kind = "module"
    return holder


def _paths(suspect: Suspect, values: Values) -> Symbol:
    """A module whose members are the package's entry points, and what the main one exports."""
    from gemdocs_hooks.code.typescript.installed import Installed

    installed = Installed(values.source.path, suspect.name, suspect.dependency.table)
    paths = Symbol(installed.name, "module")
    for subpath in installed.subpaths:
        if subpath.startswith("./") and subpath != "./package.json":
            paths.members[installed.name + subpath[1:]] = installed.name + subpath[1:]
    main = suspect.dependency.table.get(installed.name)
    paths.members |= main.members if main else {}
    return paths
