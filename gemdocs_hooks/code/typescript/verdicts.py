"""Decides which suspects are proven, since declarations alone do not tell all."""

from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.code.typescript.file_search import FileSearch
from gemdocs_hooks.code.typescript.guards import Guards
from gemdocs_hooks.code.typescript.installed import Installed, is_export, is_member, is_read
from gemdocs_hooks.code.typescript.nodes import ancestors, first_part, has_word, text
from gemdocs_hooks.code.typescript.notation import declared_name
from gemdocs_hooks.code.typescript.project import Project, is_read_back, is_supplied
from gemdocs_hooks.code.typescript.suspects import (
    DEFAULT,
    EXPORT,
    MEMBER,
    OPTION,
    PATH,
    PROMISE,
    PROP,
    Suspect,
)
from gemdocs_hooks.code.typescript.values import Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_OF_ALL_PROPS = ("Attributes", "IntrinsicAttributes", "IntrinsicClassAttributes")
MOST_SEARCHES = 12
"""Each missing name costs a search through files. Further ones wait for the next write."""


def proven_misuses(suspects: list[Suspect], values: Values) -> list[Misuse]:
    judge = _Judge(values, [suspect.name for suspect in suspects if not suspect.deprecated])
    suspects.sort(key=lambda suspect: suspect.node.start_byte)
    proven = list(filter(judge.is_proven, suspects))
    if not proven:
        return []
    from gemdocs_hooks.code.typescript.wording import worded

    return worded(proven, values)


class _Judge:
    def __init__(self, values: Values, names: list[str]) -> None:
        self._values = values
        self._source = values.source
        self._guards = Guards(values.source)
        self._project = Project(values.source, values.imports.table_for, names)
        self._in_packages = FileSearch(names)
        self._searches = 0
        self._absent: dict[tuple[str, str, str], bool] = {}

    def is_proven(self, suspect: Suspect) -> bool:
        path = suspect.name if suspect.role == PATH else suspect.dependency.import_path
        if self._guards.cover(suspect) or self._project.redirects(path):
            return False
        if suspect.deprecated or suspect.role == PROMISE:
            return True
        if suspect.role == PATH:
            return self._is_path_absent(suspect)
        if suspect.role == MEMBER and not self._is_relied_on(suspect):
            return False
        return self._is_absent_once(suspect)

    def _is_absent_once(self, suspect: Suspect) -> bool:
        key = (suspect.role, suspect.owner.faces[0].symbol.name, suspect.name)
        if key not in self._absent:
            self._absent[key] = self._is_absent(suspect)
        return self._absent[key]

    def _is_path_absent(self, suspect: Suspect) -> bool:
        installed = Installed(self._source.path, suspect.name, suspect.dependency.table)
        if not installed.lacks_path(is_type_only=self._may_be_for_types(suspect)):
            return False
        return self._project.adds(suspect.name, set()) is False

    def _may_be_for_types(self, suspect: Suspect) -> bool:
        """TypeScript drops an import of types, whether or not it says `type`."""
        return self._source.is_compiled and suspect.node.type == "string"

    def _is_relied_on(self, suspect: Suspect) -> bool:
        """JavaScript may read what an object lacks, and gets `undefined`."""
        if self._source.is_compiled or _is_of_module(suspect):
            return True
        return is_called(suspect) and (_has_methods(suspect) or _is_near_miss(suspect))

    def _is_absent(self, suspect: Suspect) -> bool:
        if suspect.role == DEFAULT:
            return self._is_default_absent(suspect)
        if self._may_be_undeclared(suspect):
            return False
        if self._may_be_extended(suspect) and not _is_near_miss(suspect):
            return False
        owners = _owner_names(suspect)
        if self._project.dependency_adds(suspect.name, owners, _is_of_module(suspect)):
            return False
        self._searches += 1
        if self._searches > MOST_SEARCHES:
            return False
        answers = self._sightings(suspect, owners)
        return not any(answers) and (None not in answers or _is_near_miss(suspect))

    def _sightings(self, suspect: Suspect, owners: set[str]) -> list[bool | None]:
        """For each place that may supply the name, whether it does. None if that is unknown."""
        if _is_of_module(suspect):
            # Projects add members to interfaces, but hardly ever exports to modules.
            is_added: bool | None = bool(self._project.adds(suspect.name, owners))
        elif self._source.is_compiled:
            is_added = self._project.adds(suspect.name, owners)
        else:
            in_code = is_supplied if suspect.role == MEMBER else is_read_back
            is_added = self._project.adds(suspect.name, owners, in_code)
        if is_added or self._source.is_compiled:
            return [is_added]
        return [is_added, self._is_in_code(suspect)]

    def _may_be_extended(self, suspect: Suspect) -> bool:
        """By a package whose symbols are not at hand. Options are declared by direct ones."""
        is_typed_option = self._source.is_compiled and suspect.role in (OPTION, PROP)
        return suspect.owner.is_extensible and not is_typed_option

    def _is_default_absent(self, suspect: Suspect) -> bool:
        module = self._values.imports.module_of(suspect.node)
        if module is None or any(has_word(around, "type") for around in ancestors(suspect.node)):
            return False
        calls = self._source.all("call_expression", "new_expression")
        callees = map(text, map(first_part, calls))
        installed = Installed(self._source.path, module.path, suspect.dependency.table)
        return installed.lacks_default(is_called=text(suspect.node) in callees)

    def _may_be_undeclared(self, suspect: Suspect) -> bool:
        if suspect.name.startswith("_") and suspect.role != EXPORT:  # private, by custom
            return True
        if suspect.role == PROP and self._project.has_other_jsx():
            return True
        for face in suspect.owner.faces:
            if suspect.name in face.context.library.facts(face.symbol.name).get("private", ()):
                return True
        # A key such as `".js"` or `404` is data, whatever the declarations say.
        return not suspect.name.replace("$", "_").replace("-", "_").isidentifier()

    def _is_in_code(self, suspect: Suspect) -> bool | None:
        module = self._values.imports.module_named(suspect.owner.faces[0].symbol.name)
        path = module.path if module else suspect.dependency.import_path
        installed = Installed(self._source.path, path, suspect.dependency.table)
        # What moved to another entry point is in the package's code anyway.
        if module and (installed.is_static() or _has_moved(suspect)):
            is_exported = installed.exports(suspect.name)
            if is_exported is not None:
                return is_exported
        files = [face.symbol.file for face in suspect.owner.faces]
        others = {file.partition(":")[0] for file in files if ":" in file}
        return installed.defines(suspect.name, _way_of_defining(suspect), others, self._in_packages)


def _owner_names(suspect: Suspect) -> set[str]:
    """The interfaces that an augmentation could name in order to add the member."""
    names = set(_OF_ALL_PROPS if suspect.role == PROP else ())
    for face in suspect.owner.faces:
        names.add(declared_name(face.symbol.name))
        names.add(face.context.library.facts(face.symbol.name).get("declared", ""))
    return names - {""}


def _way_of_defining(suspect: Suspect) -> "Callable[[bytes, bytes], bool]":
    if suspect.role in (OPTION, PROP):
        return is_read
    owner = suspect.owner
    is_namespace = _is_of_module(suspect) and len(owner.faces) == 1 and not owner.calls
    return is_export if is_namespace else is_member


def is_called(suspect: Suspect) -> bool:
    member = suspect.node.parent
    after = member.next_named_sibling if member else None
    return after is not None and after.type in ("arguments", "type_arguments")


def _has_methods(suspect: Suspect) -> bool:
    """A type with none is often only a view of a larger object, such as `globalThis`."""
    symbols = map(suspect.dependency.symbol, suspect.owner.members().values())
    return any(symbol and symbol.kind == "method" for symbol in symbols)


def _is_of_module(suspect: Suspect) -> bool:
    return suspect.role == EXPORT or suspect.owner.faces[0].symbol.kind == "module"


def _has_moved(suspect: Suspect) -> bool:
    """Whether another of the package's entry points exports it, so that its code has it anyway."""
    table = suspect.dependency.table
    for namesake in table.namesakes(suspect.name):
        holder = table.get(namesake.name.rpartition(".")[0])
        if holder and holder.kind == "module" and holder is not suspect.owner.faces[0].symbol:
            return True
    return False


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
