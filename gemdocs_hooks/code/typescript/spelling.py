"""How the thing that a suspect belongs to is called in a message."""

from gemdocs_hooks.code.typescript.nodes import ancestors, field, first_part, key_of, parts, text
from gemdocs_hooks.code.typescript.suspects import (
    EXPORT,
    OPTION,
    OVERLOAD,
    PATH,
    PROMISE,
    PROP,
    Suspect,
)
from gemdocs_hooks.code.typescript.values import Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node


def imported_names(path: "Node") -> list[str]:
    """What an import, or the declaration around a `require`, takes from the module."""
    statement = path.parent
    if statement and statement.type == "await_expression":
        statement = statement.parent
    nodes = parts(statement)[:1]
    names = []
    for node in nodes:
        name = key_of(node) if node.named_child_count else node
        if name:
            names.append(text(name))
        else:
            nodes += parts(node)
    return list(filter(str.isidentifier, names))


def following_member(suspect: Suspect, values: Values) -> str:
    """`c` for the `b` of `a.b.c`, and for an imported `b` that is used as `b.c`."""
    uses = values.source.spelt(suspect.name) if suspect.role == EXPORT else [suspect.node.parent]
    for use in filter(None, uses):
        around = use.parent
        if around and around.type == "member_expression" and field(around, "object") == use:
            return text(field(around, "property"))
    return ""


def spelt_owner(suspect: Suspect, values: Values) -> str:
    if suspect.role in (PATH, OVERLOAD):
        return suspect.deprecated.name if suspect.role == OVERLOAD and suspect.deprecated else ""
    if suspect.role == PROMISE:
        return _spelt_promise(field(suspect.node.parent, "object"))
    if suspect.role in (OPTION, PROP):
        return _spelt_options(suspect)
    owner = suspect.owner.faces[0].symbol.name
    module = values.imports.module_of(suspect.node) or values.imports.module_named(owner)
    return module.path if module else readable(owner)


def readable(name: str) -> str:
    """`express.Response` for `express~Response`, and `a.f(options)` for `a.f(options)~2`."""
    front, _, last = name.rstrip("0123456789").rstrip("~").partition("~")
    if "~" not in name:
        return name
    return f"{front}.{last}" if last else front


def _spelt_options(suspect: Suspect) -> str:
    """`useQuery(options)`, `QueryClient(options).defaultOptions.queries`, `Route(props)`."""
    keys = ""
    for around in list(ancestors(suspect.node))[1:]:
        if around.type.endswith("_element"):
            return f"{text(field(around, 'name'))}(props){keys}"
        if around.type in ("call_expression", "new_expression"):
            callee = field(around, "function") or field(around, "constructor")
            return f"{_callee_name(callee)}(options){keys}"
        if around.type in ("pair", "jsx_attribute"):
            keys = f".{text(key_of(around) or first_part(around))}{keys}"
        elif around.type.endswith(("statement", "declarator", "function", "satisfies_expression")):
            break
    faces = suspect.owner.faces_with(suspect.name) or suspect.owner.faces
    return readable(faces[0].symbol.name)


def _spelt_promise(value: "Node | None") -> str:
    callee = field(value, "function")
    return f"{_callee_name(callee)}()" if callee else _callee_name(value)


def _callee_name(callee: "Node | None") -> str:
    if callee and callee.type == "await_expression":
        callee = first_part(callee)
    name = text(field(callee, "property") or callee)
    return name if name.replace("$", "_").isidentifier() else "call"
