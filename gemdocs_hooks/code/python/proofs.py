"""When a library's symbols prove that a member or a keyword is not there."""

from gemdocs_hooks.code.python.values import BUILT, Instance, Named
from gemdocs_hooks.core.symbols import Symbol, words_of

ADDED_TO_MODULES = "*modules"
"""A hidden symbol. Its members are those of `ADDED_NAMES` that a module may be given."""
ANY_HOLDER = "*."
"""In a Python package's `AUGMENTATIONS`, it stands for a class that is not known."""
_OF_EVERY_CLASS = ("mro", "register")


def lacks_submodule(parent: Named, name: str) -> bool:
    """For a name that has no module's symbol. Tests and compiled code are members without one."""
    if not parent.symbol.has_all_submodules or name.startswith("_"):
        return False
    if name not in parent.symbol.members:
        return True
    member = parent.table.member(parent.symbol, name)
    return member is not None and member.kind in ("function", "class") and member.is_public


def lacks_member(holder: Named | Instance, name: str, is_called: bool) -> bool:
    owner = holder.named
    symbol = owner.symbol
    if owner.table.removal(symbol, name) is not None:
        return not owner.own or owner.own.is_plain
    if (
        name.startswith("_")
        or symbol.kind not in ("module", "class")
        or _fits_a_pattern(owner, name)
    ):
        return False
    if isinstance(holder, Instance):
        return _object_lacks(holder, name, is_called)
    return _name_lacks(owner, name, is_called)


def _name_lacks(owner: Named, name: str, is_called: bool) -> bool:
    is_open_to_submodules = owner.symbol.kind == "module" and not owner.symbol.is_closed
    if is_open_to_submodules and name.islower() and not is_called:
        return False
    return not owner.own and name not in _OF_EVERY_CLASS and _has_all_methods(owner)


def _object_lacks(instance: Instance, name: str, is_called: bool) -> bool:
    owner = instance.of
    if owner.own:
        is_exact = instance.certainty == BUILT or not owner.own.may_have_heirs
        return owner.own.is_plain and is_exact and is_called and _has_all_methods(owner)
    if _may_be_overridden(instance, name):
        return False
    if is_called or is_respelt(owner, name):
        return _has_all_methods(owner)
    return owner.table.is_closed(owner.symbol)


def is_respelt(owner: Named, name: str) -> bool:
    """As `inputSchema` for `input_schema`. Data is hardly ever named so like a member."""
    words = words_of(name)
    spellings = ("_".join(words), "".join([*words[:1], *map(str.capitalize, words[1:])]))
    members = owner.table.members(owner.symbol)
    return len(words) > 1 and any(members.get(spelling) for spelling in spellings)


def is_overridden(instance: Instance, name: str) -> bool:
    """Whether the object may be of a known subclass, whose member may be of another type."""
    return instance.certainty < BUILT and name in (instance.of.symbol.subclass_members or ())


def _may_be_overridden(instance: Instance, name: str) -> bool:
    """Whether the object may be of a subclass that has its own member of this name."""
    added = instance.of.symbol.subclass_members
    return instance.certainty < BUILT if added is None else name in added


def _has_all_methods(owner: Named) -> bool:
    lineage = owner.table.lineage(owner.symbol)
    return all(known.is_closed or known.has_all_methods for known in lineage)


def _fits_a_pattern(owner: Named, name: str) -> bool:
    """A member such as `set_*_request` stands for names that the class makes."""
    for member in owner.table.members(owner.symbol):
        start, star, end = member.partition("*")
        if star and name.startswith(start) and name.endswith(end):
            return True
    return False


def lacks_keyword(callee: Named, name: str) -> bool:
    symbol = callee.symbol
    if symbol.parameters is None or name in symbol.parameters or name.startswith("_"):
        return False
    if "**" in symbol.signature and _may_forward_elsewhere(callee):
        return False
    receiver = callee.receiver
    if not receiver or receiver.certainty == BUILT:
        return True
    return not _may_be_overridden(receiver, symbol.last_name)


def _may_forward_elsewhere(callee: Named) -> bool:
    """A subclass may override the method that the other keywords are passed on to."""
    if not callee.receiver:
        return callee.own is not None
    owner = callee.receiver.of
    return owner.own is not None or callee.symbol.name not in owner.symbol.members.values()


def is_refused(callee: Symbol, name: str, literal: str) -> bool:
    """A parameter that is still declared may be refused only when it is switched on."""
    notice = callee.removed_parameters.get(name)
    if notice is None:
        return False
    if name not in callee.signature:
        return True
    return literal != "False" and is_deprecated_so(notice, name, literal)


def is_deprecated_so(notice: str, name: str, literal: str) -> bool:
    """A notice that speaks of `name=True` holds for that value alone."""
    if not notice or literal == "None":
        return False
    spoken_of = notice.partition("deprecated")[0].partition(f"{name}=")[2]
    if not spoken_of[:1].isalnum() and spoken_of[:1] not in ("'", '"'):
        return True
    return bool(literal) and spoken_of.replace('"', "'").startswith(literal)
