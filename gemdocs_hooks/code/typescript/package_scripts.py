"""Puts a suspect to the installed package's own code, where declarations are not proof enough."""

from gemdocs_hooks.code.file_search import FileSearch
from gemdocs_hooks.code.typescript.installed import Installed, is_export, is_member, is_read
from gemdocs_hooks.code.typescript.nodes import ancestors, first_part, has_word, text
from gemdocs_hooks.code.typescript.suspects import CALL, MEMBER, OPTION, PROP, Suspect, is_of_module
from gemdocs_hooks.code.typescript.values import Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class PackageScripts:
    def __init__(self, values: Values, names: list[str]) -> None:
        """`names` are all that it may be asked about."""
        self._values = values
        self._source = values.source
        self._in_packages = FileSearch(names)

    def lacks_path(self, suspect: Suspect) -> bool:
        # TypeScript drops an import of types, whether or not it says `type`.
        may_be_for_types = self._source.is_compiled and suspect.node.type == "string"
        installed = self._installed(suspect, suspect.name)
        return installed.lacks_path(is_type_only=may_be_for_types)

    def lacks_default(self, suspect: Suspect) -> bool:
        if suspect.role == CALL:
            installed = self._installed(suspect, suspect.name)
            return installed.lacks_default(is_called=True)
        module = self._values.imports.module_of(suspect.node)
        if module is None or any(has_word(around, "type") for around in ancestors(suspect.node)):
            return False
        calls = self._source.all("call_expression", "new_expression")
        callees = map(text, map(first_part, calls))
        installed = self._installed(suspect, module.path)
        return installed.lacks_default(is_called=text(suspect.node) in callees)

    def lacks_value(self, suspect: Suspect) -> bool:
        """A type may share its name with a value that is declared in another file."""
        module = self._values.imports.module_of(suspect.node.parent or suspect.node)
        path = module.path if module else suspect.dependency.import_path
        installed = self._installed(suspect, path)
        return installed.exports(suspect.name) is False

    def defines(self, suspect: Suspect) -> bool | None:
        """None if that cannot be told."""
        module = self._values.imports.module_named(suspect.owner.faces[0].symbol.name)
        path = module.path if module else suspect.dependency.import_path
        installed = self._installed(suspect, path)
        # What moved to another entry point is in the package's code anyway.
        if module and (installed.is_static() or _has_moved(suspect)):
            is_exported = installed.exports(suspect.name)
            if is_exported is not None:
                return is_exported
        if _is_anothers_method(suspect):
            return False
        files = [face.symbol.file for face in suspect.owner.faces]
        others = {file.partition(":")[0] for file in files if ":" in file}
        return installed.defines(suspect.name, _way_of_defining(suspect), others, self._in_packages)

    def _installed(self, suspect: Suspect, import_path: str) -> Installed:
        return Installed(self._source.path, import_path, suspect.dependency.table)


def _way_of_defining(suspect: Suspect) -> "Callable[[bytes, bytes], bool]":
    if suspect.role in (OPTION, PROP):
        return is_read
    owner = suspect.owner
    is_namespace = is_of_module(suspect) and len(owner.faces) == 1 and not owner.calls
    return is_export if is_namespace else is_member


def _has_moved(suspect: Suspect) -> bool:
    """Whether another of the package's entry points exports it, so that its code has it anyway."""
    table = suspect.dependency.table
    for namesake in table.namesakes(suspect.name):
        holder = table.get(namesake.name.rpartition(".")[0])
        if holder and holder.kind == "module" and holder is not suspect.owner.faces[0].symbol:
            return True
    return False


def _is_anothers_method(suspect: Suspect) -> bool:
    """Whether the package's own declarations account for the name being in its code."""
    if suspect.role != MEMBER or any(":" in face.symbol.file for face in suspect.owner.faces):
        return False
    table = suspect.dependency.table
    methods = [symbol for symbol in table.namesakes(suspect.name) if symbol.kind == "method"]
    return bool(methods) and not table.package.startswith("@types/")
