"""A Go module's symbols, named as `example.com/kiln/pots.Pot.Fire`."""

from collections.abc import Iterator

from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.doc_comments import summary_of
from gemdocs_hooks.build.formats.go.comments import deprecation_in, to_markdown
from gemdocs_hooks.build.formats.go.declarations import GoDeclaration, GoFile, is_exported
from gemdocs_hooks.build.formats.go.packages import GoPackage, Packages
from gemdocs_hooks.core.symbols import Symbol

MOST_TYPES_ADOPTED = 50


def read_symbols(request: SymbolRequest) -> Iterator[Symbol]:
    packages = Packages(request)
    paths_by_name: dict[str, list[str]] = {}
    for import_path in packages.public_paths():
        if package := packages.get(import_path):
            yield from _GoSymbols(packages, package).symbols()
            paths_by_name.setdefault(package.name, []).append(import_path)
        packages.forget(import_path)
    for name, import_paths in paths_by_name.items():
        if name not in import_paths:
            yield _as_code_names_it(name, min(import_paths, key=len))


class _GoSymbols:
    def __init__(self, packages: Packages, package: GoPackage) -> None:
        self._packages = packages
        self._package = package
        self._exported = [
            found for name, found in package.declarations.items() if is_exported(name)
        ]
        self._aliases: dict[tuple[str, str], str] = {}
        """The public names that this package gives to types from elsewhere."""
        for found in self._exported:
            if found.alias_of:
                self._aliases[_place(found.file, found.alias_of)] = self._name(found)

    def symbols(self) -> Iterator[Symbol]:
        package = self._package
        module = Symbol(package.import_path, "module")
        module.signature = f'package {package.name} // import "{package.import_path}"'
        module.file = package.file
        module.doc = to_markdown(package.comment, has_sections=True)
        module.summary = summary_of(module.doc)
        module.deprecation = deprecation_in(package.comment)
        module.members = {found.name: self._name(found) for found in self._exported}
        module.is_closed = package.is_complete
        yield module
        for found in self._exported:
            if found.kind in ("class", "type"):
                yield from self._type(found)
            else:
                yield self._symbol(self._name(found), found)

    def _name(self, found: GoDeclaration) -> str:
        return f"{self._package.import_path}.{found.name}"

    def _symbol(self, name: str, found: GoDeclaration) -> Symbol:
        symbol = Symbol(name, found.kind)
        symbol.signature = found.signature
        symbol.file = found.file.path
        symbol.deprecation = found.deprecation
        _describe(symbol, found)
        if found.value_type:
            place = _place(found.file, found.value_type)
            symbol.value_type = self._public_name(place) or self._aliases.get(place, "")
        return symbol

    def _type(self, found: GoDeclaration) -> Iterator[Symbol]:
        symbol = self._symbol(self._name(found), found)
        holders = self._holders(symbol, found)
        if found.alias_of and holders[1:]:
            _take_over(symbol, holders[1])
        members: dict[str, GoDeclaration] = {}
        for holder in reversed(holders):
            members |= holder.members
        symbol.members = {name: f"{symbol.name}.{name}" for name in members}
        yield symbol
        for name, member in members.items():
            yield self._symbol(symbol.members[name], member)

    def _holders(self, symbol: Symbol, found: GoDeclaration) -> list[GoDeclaration]:
        """The type, then those with no public name whose members are given as its own."""
        symbol.is_closed = True
        holders = [found]
        for holder in holders:
            symbol.is_closed &= self._is_whole(holder)
            for written in [holder.alias_of] if holder.alias_of else holder.embedded:
                hidden = self._add_base(symbol, holder, written)
                if hidden and hidden not in holders and len(holders) < MOST_TYPES_ADOPTED:
                    holders.append(hidden)
        symbol.is_closed &= len(holders) < MOST_TYPES_ADOPTED
        return holders

    def _add_base(
        self, symbol: Symbol, holder: GoDeclaration, written: str
    ) -> GoDeclaration | None:
        """Returns the type instead, if it can be read and has no public name in this module."""
        place = _place(holder.file, written)
        import_path, name = place
        is_worth_reading = holder.alias_of or self._packages.is_own(import_path)
        if is_worth_reading and not self._public_name(place):
            package = self._packages.get(import_path)
            if package and name in package.declarations:
                return package.declarations[name]
        if is_exported(name):
            symbol.bases.append(f"{import_path}.{name}")
        else:
            symbol.is_closed = False
        return None

    def _public_name(self, place: tuple[str, str]) -> str:
        import_path, name = place
        is_public = is_exported(name) and self._packages.is_public(import_path)
        return f"{import_path}.{name}" if is_public else ""

    def _is_whole(self, holder: GoDeclaration) -> bool:
        package = self._packages.get(holder.file.import_path)
        return bool(package and package.is_complete) and not holder.has_unseen_fields


def _as_code_names_it(name: str, import_path: str) -> Symbol:
    """Code says `pgxpool.New`, and `yaml.Marshal` for what `gopkg.in/yaml.v3` has."""
    symbol = Symbol(name, "module")
    symbol.bases = [import_path]
    symbol.is_public = False
    return symbol


def _place(file: GoFile, written: str) -> tuple[str, str]:
    """The import path and the name of a type as a file writes it."""
    qualifier, _, name = written.rpartition(".")
    return (file.imports.get(qualifier, qualifier) if qualifier else file.import_path), name


def _describe(symbol: Symbol, found: GoDeclaration) -> None:
    if found.comment:
        symbol.doc = to_markdown(found.comment, has_sections=False)
        symbol.summary = summary_of(symbol.doc)


def _take_over(alias: Symbol, target: GoDeclaration) -> None:
    alias.kind = target.kind
    alias.signature += f"\n{target.signature}"
    if len(target.comment) > len(alias.doc):
        own = alias.doc
        _describe(alias, target)
        alias.doc = f"{own}\n\n{alias.doc}".lstrip()
