"""Decides which suspects are proven, since declarations alone do not tell all."""

from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.code.typescript.guards import Guards
from gemdocs_hooks.code.typescript.imports import loaded_path
from gemdocs_hooks.code.typescript.nodes import field
from gemdocs_hooks.code.typescript.notation import ANY_MEMBER, declared_name
from gemdocs_hooks.code.typescript.project import Project, is_read_back, is_supplied
from gemdocs_hooks.code.typescript.suspects import (
    CALL,
    DEFAULT,
    EXPORT,
    MEMBER,
    OPTION,
    PATH,
    PROMISE,
    PROP,
    VALUE,
    Suspect,
    is_called,
    is_of_module,
)
from gemdocs_hooks.code.typescript.values import Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.misuse import Additions
    from gemdocs_hooks.code.typescript.package_scripts import PackageScripts

_OF_ALL_PROPS = ("Attributes", "IntrinsicAttributes", "IntrinsicClassAttributes")
_CALLED = ("method", "function")
MOST_SEARCHES = 12
"""Each missing name costs a search through files. Further ones wait for the next write."""


def proven_misuses(suspects: list[Suspect], values: Values, additions: "Additions") -> list[Misuse]:
    names = [suspect.name for suspect in suspects if not suspect.deprecated]
    judge = _Judge(values, names, additions() if names else set())
    suspects.sort(key=lambda suspect: suspect.node.start_byte)
    proven = list(filter(judge.is_proven, suspects))
    if not proven:
        return []
    from gemdocs_hooks.code.typescript.wording import worded

    return worded(proven, values)


class _Judge:
    def __init__(self, values: Values, names: list[str], additions: set[str]) -> None:
        self._additions = additions
        self._values = values
        self._source = values.source
        self._guards = Guards(values.source, names)
        self._project = Project(values.source, values.imports.table_for, names)
        self._names = names
        self._scripts: PackageScripts | None = None
        self._searches = 0
        self._absent: dict[tuple[str, str, str], bool] = {}

    def is_proven(self, suspect: Suspect) -> bool:
        path = suspect.name if suspect.role == PATH else suspect.dependency.import_path
        if self._guards.cover(suspect) or self._project.redirects(path):
            return False
        if suspect.deprecated or suspect.role == PROMISE:
            return True
        if suspect.role == VALUE and self._source.is_compiled:
            return self._code().lacks_value(suspect)
        if suspect.role == PATH:
            return self._is_path_absent(suspect)
        if suspect.role == MEMBER and not self._is_relied_on(suspect):
            return False
        return self._is_absent_once(suspect)

    def _code(self) -> "PackageScripts":
        """Most of what TypeScript gets wrong is proven without it, so it is loaded late."""
        from gemdocs_hooks.code.typescript.package_scripts import PackageScripts

        self._scripts = self._scripts or PackageScripts(self._values, self._names)
        return self._scripts

    def _is_path_absent(self, suspect: Suspect) -> bool:
        return self._code().lacks_path(suspect) and self._project.adds(suspect.name, set()) is False

    def _is_absent_once(self, suspect: Suspect) -> bool:
        key = (suspect.role, suspect.owner.faces[0].symbol.name, suspect.name)
        if key not in self._absent:
            self._absent[key] = self._is_absent(suspect)
        return self._absent[key]

    def _is_relied_on(self, suspect: Suspect) -> bool:
        """JavaScript may read what an object lacks, and gets `undefined`."""
        if self._source.is_compiled or is_of_module(suspect):
            return True
        is_needed = is_called(suspect) or self._is_step_from_import(suspect)
        return is_needed and (_has_methods(suspect) or _is_near_miss(suspect))

    def _is_step_from_import(self, suspect: Suspect) -> bool:
        """As `b` in `imported.b.c`. Other objects, such as a request, are often given more."""
        member = suspect.node.parent
        if member is None or field(member.parent, "object") != member:
            return False
        binding = self._source.binding(field(member, "object") or member)
        declaration = binding.parent if binding else None
        if declaration and declaration.type == "object_pattern":
            return bool(loaded_path(field(declaration.parent, "value") or declaration))
        return declaration is not None and declaration.type.startswith("import_")

    def _is_absent(self, suspect: Suspect) -> bool:
        if suspect.role in (DEFAULT, CALL):
            return self._code().lacks_default(suspect)
        if self._may_be_undeclared(suspect):
            return False
        if self._may_be_extended(suspect) and not _is_near_miss(suspect):
            return False
        owners = _owner_names(suspect)
        if not self._additions.isdisjoint(_as_additions(suspect, owners)):
            return False
        self._searches += 1
        if self._searches > MOST_SEARCHES:
            return False
        answers = self._sightings(suspect, owners)
        return not any(answers) and (None not in answers or _is_near_miss(suspect))

    def _sightings(self, suspect: Suspect, owners: set[str]) -> list[bool | None]:
        """For each place that may supply the name, whether it does. None if that is unknown."""
        if is_of_module(suspect):
            # Projects add members to interfaces, but hardly ever exports to modules.
            is_added: bool | None = bool(self._project.adds(suspect.name, owners))
        elif self._source.is_compiled:
            is_added = self._project.adds(suspect.name, owners)
        else:
            in_code = is_supplied if suspect.role == MEMBER else is_read_back
            is_added = self._project.adds(suspect.name, owners, in_code)
        if is_added or self._source.is_compiled:
            return [is_added]
        return [is_added, self._code().defines(suspect)]

    def _may_be_extended(self, suspect: Suspect) -> bool:
        """By a package whose symbols are not at hand. Options are declared by direct ones."""
        is_typed_option = self._source.is_compiled and suspect.role in (OPTION, PROP)
        return suspect.owner.is_extensible and not is_typed_option

    def _may_be_undeclared(self, suspect: Suspect) -> bool:
        if suspect.name.startswith("_") and suspect.role != EXPORT:  # private, by custom
            return True
        if suspect.role == PROP and self._project.has_other_jsx():
            return True
        for face in suspect.owner.faces:
            if suspect.name in face.symbol.facts.get("private", ()):
                return True
        # A key such as `".js"` or `404` is data, whatever the declarations say.
        return not suspect.name.replace("$", "_").replace("-", "_").isidentifier()


def _owner_names(suspect: Suspect) -> set[str]:
    """The interfaces that an augmentation could name in order to add the member."""
    names = set(_OF_ALL_PROPS if suspect.role == PROP else ())
    for face in suspect.owner.faces:
        names.add(declared_name(face.symbol.name))
        names.add(face.symbol.facts.get("declared", ""))
    return names - {""}


def _as_additions(suspect: Suspect, owners: set[str]) -> list[str]:
    """Each way in which a package that adds the name may list it."""
    spellings = [suspect.name] if is_of_module(suspect) else []
    for owner in owners:
        spellings += [f"{owner}.{suspect.name}", owner + ANY_MEMBER]
    return spellings


def _has_methods(suspect: Suspect) -> bool:
    """A type with none is often only a view of a larger object, such as `globalThis`."""
    symbols = map(suspect.dependency.symbol, suspect.owner.members().values())
    is_function = bool(suspect.owner.calls)
    return is_function or any(symbol and symbol.kind in _CALLED for symbol in symbols)


def _is_near_miss(suspect: Suspect) -> bool:
    """Where others may add names, one counts as missing only if it is a real one misspelt."""
    name = suspect.name
    members = suspect.owner.members()
    if any(real.lower() == name.lower() for real in members):
        return True
    if not is_called(suspect) or len(name) < 3:
        return False
    for real in filter(lambda real: real.startswith(name), members):
        symbol = suspect.dependency.symbol(members[real])
        is_shortened = symbol is not None and real[len(name) :].islower() and len(name) == 3
        if real == f"{name}s" or is_shortened:
            return True
    return False
