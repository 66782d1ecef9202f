"""Reads a JavaScript or TypeScript file as the check of a write does, but for one failure."""

from gemdocs_hooks.code.failures.failure import (
    NO_MEMBER,
    NO_MODULE,
    NO_VALUE,
    WRONG_CALL,
    Complaint,
    Failure,
    StackFrame,
)
from gemdocs_hooks.code.failures.sighting import MOST_CALLS, LibraryCall, Sighting
from gemdocs_hooks.code.typescript.nodes import ancestors, contains, field, first_part, text
from gemdocs_hooks.code.typescript.overloads import parameter_shape
from gemdocs_hooks.code.typescript.shapes import Shape
from gemdocs_hooks.code.typescript.source import FUNCTIONS, WrittenFile
from gemdocs_hooks.code.typescript.suspects import (
    MEMBER,
    PATH,
    Suspect,
    dependency_of,
    find_suspects,
)
from gemdocs_hooks.code.typescript.values import Values, arguments_of
from gemdocs_hooks.core.symbols import Symbol

_CALLS = ("call_expression", "new_expression")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from gemdocs_hooks.code.misuse import Misuse, TableFinder


def inspect(failure: Failure, site: StackFrame, code: str, table_for: "TableFinder") -> Sighting:
    try:
        return _sighting(Values(WrittenFile(code, site.path), table_for), failure, site)
    except RecursionError:  # a chain of hundreds of calls
        return Sighting()


def _sighting(values: Values, failure: Failure, site: StackFrame) -> Sighting:
    sighting = Sighting()
    node = _node_at(values.source, site)
    call = _call_at(node, failure.is_from_compiler) if node else None
    if failure.complaint:
        _add_misuses(sighting, values, failure.complaint, site, call)
    if call and failure.library_frames:
        sighting.called_name = text(_callee(call)).rpartition(".")[2]
    sighting.call = _library_call(values, call) if call else None
    if node and not call and failure.complaint and failure.complaint.kind == WRONG_CALL:
        sighting.call = _declared(values, node.parent) if _is_property(node) else None
    if sighting.call and text(node) in sighting.call.options and failure.is_from_compiler:
        sighting.call.faulty_option = text(node)
    sighting.calls = _calls_near(values, site)
    return sighting


def _is_property(node: "Node") -> bool:
    return field(node.parent, "property") == node


def _calls_near(values: Values, site: StackFrame) -> list[LibraryCall]:
    nodes = [node for kind in _CALLS for node in values.source.all(kind)]
    nodes.sort(key=lambda node: abs(node.start_point[0] + 1 - site.line))
    return list(filter(None, [_library_call(values, node) for node in nodes[:MOST_CALLS]]))


def _add_misuses(
    sighting: Sighting, values: Values, complaint: Complaint, site: StackFrame, call: "Node | None"
) -> None:
    if suspects := _suspects(values, complaint, site, call):
        from gemdocs_hooks.code.typescript.wording import worded

        sighting.misuses = worded(suspects, values)
        if faces := suspects[0].owner.faces:
            sighting.holder = Symbol("", "type")
            sighting.holder.bases = [face.symbol.name for face in faces]
    elif call and complaint.kind == NO_MEMBER:
        sighting.misuses = _missing_from_function(values, call, complaint.name)


def _callee(call: "Node") -> "Node | None":
    return field(call, "function") or field(call, "constructor")


def _node_at(source: WrittenFile, site: StackFrame) -> "Node | None":
    point = (max(site.line - 1, 0), max(site.column - 1, 0))
    return source.root.named_descendant_for_point_range(point, point) if site.column else None


def _call_at(node: "Node", may_be_in_arguments: bool) -> "Node | None":
    """A compiler points at an argument that does not fit, and a stack at the callee itself.

    A callback's body is the project's own, and no part of the call that it is given to.
    """
    for around in (node, *ancestors(node)):
        inner = _value_of(around)
        if inner and inner.type in _CALLS:
            return inner
        is_in_body = around.type in FUNCTIONS and contains(field(around, "body"), node)
        if is_in_body or (around.type == "arguments" and not may_be_in_arguments):
            break
    return None


def _value_of(node: "Node") -> "Node | None":
    """What is awaited, or the call that fills a pattern, if no argument of it can be at fault."""
    if node.type == "await_expression":
        return first_part(node)
    value = field(node.parent, "value") if node.type == "object_pattern" else None
    return value if value and not arguments_of(value) else node


def _suspects(
    values: Values, complaint: Complaint, site: StackFrame, call: "Node | None"
) -> list[Suspect]:
    missing = [suspect for suspect in find_suspects(values) if not suspect.deprecated]
    if complaint.kind == WRONG_CALL:
        return [suspect for suspect in missing if _is_directly_in(call, suspect.node)]
    if complaint.kind == NO_MEMBER:
        missing += _missing_methods(values, complaint.name)
    meant = [suspect for suspect in missing if _is_meant(suspect, complaint, site)]
    return meant[:1]


def _is_directly_in(call: "Node | None", node: "Node") -> bool:
    return next((around for around in ancestors(node) if around.type in _CALLS), node) == call


def _is_meant(suspect: Suspect, complaint: Complaint, site: StackFrame) -> bool:
    if complaint.kind == NO_MODULE:
        stem = suspect.name.rpartition("/")[2].removesuffix(".js")
        return suspect.role == PATH and stem in complaint.name
    if site.line and suspect.node.start_point[0] + 1 != site.line:
        return False
    # What a project adds to a library's interface, as a user to a request, is its own affair.
    if suspect.role == MEMBER and suspect.owner.is_extensible and not _is_called(suspect.node):
        return False
    if complaint.kind == NO_VALUE:
        member = suspect.node.parent
        return text(field(member.parent if member else None, "property")) == complaint.name
    return suspect.name == complaint.name


def _is_called(name: "Node") -> bool:
    member = name.parent
    return member is not None and field(member.parent, "function") == member


def _missing_methods(values: Values, name: str) -> list[Suspect]:
    """Also of what the declarations leave open, since the run has shown them to be missing."""
    found = []
    for member in values.source.all("member_expression"):
        node = field(member, "property")
        if node and text(node) == name and _is_called(node):
            owner = values.shape(field(member, "object"))
            if owner.faces and not owner.faces_with(name):
                found.append(Suspect(MEMBER, node, name, dependency_of(owner.faces[0])))
                found[-1].owner = owner
    return found


def _missing_from_function(values: Values, call: "Node", name: str) -> "list[Misuse]":
    """A function has no members to choose from, so `fire.slowly` may be `fireSlowly` by now."""
    member = field(call, "function")
    function = _declared(values, field(member, "object"))
    if not function or text(field(member, "property")) != name:
        return []
    if not values.shape(field(member, "object")).calls or values.callee(call).calls:
        return []
    from gemdocs_hooks.code import advice

    table = function.table
    misuse = advice.missing_member(table, call.start_point[0] + 1, function.symbol, name)
    joined = table.get(function.symbol.name + name[:1].upper() + name[1:])
    if joined:
        misuse.instead = list(dict.fromkeys([joined, *misuse.instead]))
        misuse.is_fix_known = True
    return [misuse]


def _library_call(values: Values, node: "Node") -> LibraryCall | None:
    call = _declared(values, _callee(node))
    if not call:
        return None
    literals = [at for at, given in enumerate(arguments_of(node)) if given.type == "object"]
    for overload in values.offered(node):
        last = len(overload.facts.get("parameters", ())) - 1
        for place in [*literals, max(last, 0)]:
            _add_options(call, parameter_shape(overload, place))
    return call


def _declared(values: Values, callee: "Node | None") -> LibraryCall | None:
    owner, name = _owner_and_name(values, callee)
    faces = owner.faces_with(name) if name else owner.faces
    if not faces:
        return None
    table = dependency_of(faces[0]).table
    symbol = table.get(faces[0].members[name]) if name else faces[0].symbol
    return LibraryCall(table, symbol) if symbol else None


def _add_options(call: LibraryCall, parameter: Shape) -> None:
    for face in parameter.faces:
        for name in filter(face.has, face.members) if face.symbol.kind != "class" else ():
            call.options.setdefault(name, face.members[name])


def _owner_and_name(values: Values, callee: "Node | None") -> tuple[Shape, str]:
    """What has the callee as a member, and under which name. With no name, the callee itself."""
    if callee and callee.type == "member_expression":
        return values.shape(field(callee, "object")), text(field(callee, "property"))
    binding = values.source.binding(callee) if callee else None
    taken = _taken_from(values, binding.parent, text(binding)) if binding else None
    return taken or (values.shape(callee), "")


def _taken_from(values: Values, declaration: "Node | None", name: str) -> tuple[Shape, str] | None:
    """For a name that an import or a pattern declares."""
    if declaration and declaration.type == "object_pattern":
        return values.pattern_shape(declaration), name
    module = values.imports.module_of(declaration) if declaration else None
    exported = text(field(declaration, "name"))
    if module and (exported or not module.assigned):
        return module.shape, exported or "default"
    return None
